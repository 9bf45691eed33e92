"use strict";
(() => {
  const html = document.documentElement;
  const $ = (selector, within = document) => within.querySelector(selector);
  const $$ = (selector, within = document) => within.querySelectorAll(selector);

  // This part runs before the page is painted. Storage may be refused to a page on disk.
  const themeKey = "crdwright-theme";
  html.classList.add("scripted");
  try {
    html.dataset.theme = localStorage.getItem(themeKey) ?? "";
  } catch {}

  function setUpTheme() {
    $(".theme").addEventListener("click", () => {
      const isDark = html.dataset.theme ? html.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      html.dataset.theme = isDark ? "light" : "dark";
      try {
        localStorage.setItem(themeKey, html.dataset.theme);
      } catch {}
    });
  }

  function showMenu(open) {
    $(".menu").setAttribute("aria-expanded", html.classList.toggle("menu-open", open));
    if (open) centerMenu();
  }

  // centerMenu has no effect on a menu that is not shown.
  function centerMenu() {
    const current = $(".kinds [aria-current]");
    if (current) $(".kinds").scrollTop = current.offsetTop - innerHeight / 2;
  }

  function setUpMenu() {
    $(".menu").addEventListener("click", () => showMenu(!html.classList.contains("menu-open")));
    $(".kinds").addEventListener("click", (event) => event.target.closest("a") && showMenu(false));
    addEventListener("keydown", (event) => event.key === "Escape" && showMenu(false));
    centerMenu();
  }

  // markTarget marks the field in the address, and returns what is to be shown. If this version lacks the field, that is
  // a line which says so, above the nearest field that it has.
  function markTarget() {
    $(".current")?.classList.remove("current");
    $(".missing")?.remove();
    const wanted = location.hash.slice(1);
    for (const link of $$(".versions a")) link.hash = wanted;
    let id = wanted;
    while (id && !document.getElementById(id)) id = id.slice(0, Math.max(0, id.lastIndexOf(".")));
    const field = id && document.getElementById(id);
    if (!wanted || (field && !field.matches(".fields > li"))) return null;
    if (id === wanted) {
      field.classList.add("current");
      return field;
    }
    const version = $("h1").textContent + " " + $(".versions [aria-current]").textContent;
    const line = element("p", "warning missing", version + " has no field ", element("code", "", pathOf(wanted)), ".");
    line.role = "status";
    if (field) {
      line.append(" The nearest is ", element("code", "", pathOf(id)), ".");
      field.prepend(line);
    } else $(".bar").after(line);
    return line;
  }

  function pathOf(id) {
    try {
      return decodeURIComponent(id.replace(/~(?=[0-9A-F]{2})/g, "%"));
    } catch {
      return id;
    }
  }

  // reveal opens the tree down to the field in the address.
  function reveal() {
    const target = markTarget();
    if (!target) return;
    for (let level = target.closest("details"); level; level = level.parentElement.closest("details")) level.open = true;
    target.scrollIntoView();
    $(".current > .head > .name")?.focus({ preventScroll: true });
  }

  // Each entry of the history holds the open parts of the tree and the scroll position, since the browser restores only the latter.
  function rememberView() {
    const open = [...$$("main details")].flatMap((level, position) => (level.open ? [position] : []));
    history.replaceState({ open, scrollY }, "");
  }

  function arrive() {
    const view = history.state;
    if (!view) return reveal();
    markTarget();
    const open = new Set(view.open);
    $$("main details").forEach((level, position) => (level.open = open.has(position)));
    scrollTo(0, view.scrollY);
  }

  function setUpTree() {
    if (!$(".fields")) return;
    const setAll = (open) => $$("details.children").forEach((level) => (level.open = open));
    $(".expand").addEventListener("click", () => setAll(true));
    $(".collapse").addEventListener("click", () => setAll(false));
    history.scrollRestoration = "manual";
    addEventListener("hashchange", arrive);
    addEventListener("click", (event) => {
      const link = event.target.closest("a");
      // No hashchange follows a link to the present address, whose field may have been closed since.
      if (link?.href === location.href) reveal();
      else if (link) rememberView();
    });
    // Safari allows only a few changes of the history each second.
    let timer;
    const rememberSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(rememberView, 400);
    };
    addEventListener("scroll", rememberSoon, { passive: true });
    addEventListener("toggle", rememberSoon, true);
    arrive();
    // The browser scrolls to the anchor once more when the page has loaded.
    const { state } = history;
    if (state) addEventListener("load", () => scrollTo(0, state.scrollY));
  }

  // markInOutline marks the entry of a field, or of the nearest around it that has one.
  function markInOutline(field) {
    const id = field?.id.split(".", 2).join(".");
    const marked = $(".outline [aria-current]"), entry = id ? $(`.outline [href="#${id}"]`) : null;
    if (entry === marked) return;
    marked?.removeAttribute("aria-current");
    entry?.setAttribute("aria-current", "location");
    if (entry) $(".outline").scrollTop = entry.offsetTop - innerHeight / 2;
  }

  // The trail names the version, and the objects around the field at the top of the window.
  function setUpTrail() {
    const trail = $(".trail");
    if (!trail) return;
    const path = $("nav", trail);
    let shown = null;
    const update = () => {
      trail.hidden = $(".versions").getBoundingClientRect().top >= $(".top").offsetHeight;
      const tree = $(".fields").getBoundingClientRect();
      const top = $(".top").offsetHeight + parseFloat(getComputedStyle(html).fontSize) * 3.5;
      const field = document.elementsFromPoint(tree.right - 2, top).find((e) => e.matches(".fields > li"));
      markInOutline(field);
      const parent = field?.parentElement.closest("li") ?? undefined;
      if (parent === shown) return;
      const links = [];
      for (let li = (shown = parent); li; li = li.parentElement.closest("li")) {
        links.unshift(Object.assign(element("a", "", $(".name", li).textContent), { href: "#" + li.id }));
      }
      path.replaceChildren(element("span", "", $("h1").textContent), ...links);
      path.scrollLeft = path.scrollWidth;
    };
    addEventListener("scroll", update, { passive: true });
    update();
  }

  function setUpCopy() {
    const button = $(".copy");
    button?.addEventListener("click", async () => {
      const code = $(".example code");
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        // A page that is served over plain HTTP has no clipboard.
        getSelection().selectAllChildren(code);
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
  }

  // listFields expands the index of fields.js into an entry for each kind and each path.
  function listFields() {
    const entries = [];
    const here = $(".versions [aria-current]")?.pathname;
    for (const [name, apiVersion, page, root, isPreferred, aliases] of apiFields.kinds) {
      const rank = here?.endsWith("/" + page) ? 0 : isPreferred ? 1 : 2;
      const kind = { apiVersion, page, aliases, rank, lower: name.toLowerCase(), group: apiVersion.split("/")[0] };
      const add = (parent, name, type, goType, object) => {
        const lower = name.toLowerCase(), path = parent ? parent.path + "." + lower : lower, depth = parent ? parent.depth + 1 : 0;
        const entry = { kind, parent, name, type, goType, lower, lowerType: goType.toLowerCase(), path, depth };
        entries.push(entry);
        for (const row of apiFields.objects[object] ?? []) add(entry, ...row);
      };
      add(null, name, "kind", "", root);
    }
    return entries;
  }

  function parseQuery(text) {
    const words = text.toLowerCase().replace(/\[[\d*]*\]/g, "").split(/[\s.]+/).filter(Boolean);
    return { words, last: words.at(-1), outer: words.slice(0, -1), whole: words.join("."), joined: words.join("") };
  }

  // How well an entry fits a query, the best first. A loose fit is one whose words are not next to each other in the path.
  const Fit = { name: 0, type: 1, start: 2, part: 3, group: 4, loose: 5, partOfType: 8, none: 9 };

  // pathFit looks for the words in order in the entry's path, and for the last one in its own name.
  function pathFit(entry, { outer, last, whole }) {
    if (!entry.lower.includes(last)) return Fit.none;
    const { aliases, lower: kind } = entry.kind;
    // As in kubectl explain, a path may start with any name of its kind.
    const path = entry.parent && aliases.includes(outer[0]) ? outer[0] + entry.path.slice(kind.length) : entry.path;
    let at = 0;
    for (const word of outer) {
      at = path.indexOf(word, at);
      if (at < 0) return Fit.none;
      at += word.length;
    }
    if (path.indexOf(last, at) < 0) return Fit.none;
    const closeness = entry.lower === last ? 0 : entry.lower.startsWith(last) ? 1 : 2;
    return path.includes(whole) ? [Fit.name, Fit.start, Fit.part][closeness] : Fit.loose + closeness;
  }

  // nameFit takes all words for one name: that of the entry or its type, or the plural, a short name or the group of a kind.
  function nameFit({ lower, lowerType, parent, kind }, { whole, joined, outer }) {
    if (lower === joined) return Fit.name;
    if (!parent && kind.aliases.some((alias) => alias === joined || alias + "." + kind.group === whole)) return Fit.name;
    if (lowerType === joined) return Fit.type;
    if (outer.length > 0 && lower.includes(joined)) return lower.startsWith(joined) ? Fit.start : Fit.part;
    if (!parent && ("." + kind.apiVersion).includes("." + whole)) return Fit.group;
    return lowerType.includes(joined) ? Fit.partOfType : Fit.none;
  }

  const mostResults = 40;

  // find returns the best entries: by their page, how well they fit, their depth, and then how short their name is.
  function find(entries, query) {
    const byScore = [];
    let count = 0;
    for (const entry of query.last ? entries : []) {
      const fit = Math.min(pathFit(entry, query), nameFit(entry, query));
      if (fit === Fit.none) continue;
      // A kind counts as part of the present page, unless it fits only by its group.
      const place = entry.depth === 0 && fit !== Fit.group ? Math.max(entry.kind.rank - 1, 0) : entry.kind.rank;
      const score = ((place * Fit.none + fit) * 16 + Math.min(entry.depth, 15)) * 64 + Math.min(entry.name.length, 63);
      const equals = (byScore[score] ??= []);
      if (equals.length < mostResults) equals.push(entry);
      count++;
    }
    return { best: byScore.flat().slice(0, mostResults), count };
  }

  // idPart is the function of that name in kind.go.
  const idPart = (name) =>
    name.replace(/[^\w-]/gu, (c) => [...new TextEncoder().encode(c)].map((b) => "~" + b.toString(16).toUpperCase().padStart(2, "0")).join("")) || "~";

  function element(tag, className, ...children) {
    const e = Object.assign(document.createElement(tag), { className });
    e.append(...children);
    return e;
  }

  // marked returns a name with a mark on the first of some texts that it holds.
  function marked(name, ...texts) {
    const lower = name.toLowerCase(), text = texts.find((text) => lower.includes(text)), at = lower.indexOf(text);
    return text ? [name.slice(0, at), element("mark", "", name.slice(at, at + text.length)), name.slice(at + text.length)] : [name];
  }

  function resultOf(entry, query, position) {
    const names = [];
    for (let e = entry; e; e = e.parent) names.unshift(e.name);
    const name = element("b", "", ...marked(entry.name, query.joined, query.last));
    const above = names.slice(0, -1).flatMap((n) => [n + ".", document.createElement("wbr")]);
    const type = entry.lowerType.includes(query.joined) ? marked(entry.goType, query.joined) : [entry.type];
    const about = element("span", "about", ...type, " · " + entry.kind.apiVersion);
    const link = element("a", "", element("span", "path", ...above, name), about);
    const id = names.slice(1).map(idPart).join(".");
    link.href = (entry.kind.rank === 0 && id ? "" : html.dataset.root + entry.kind.page) + (id && "#" + id);
    return Object.assign(link, { id: "page:result-" + position, role: "option", tabIndex: -1 });
  }

  function setUpSearch() {
    const box = $(".search"), input = $("input", box), panel = $(".results", box), list = $("[role=listbox]", box);
    let entries, selected = 0;
    const show = (open) => {
      panel.hidden = !open;
      input.setAttribute("aria-expanded", open);
    };
    const select = (position) => {
      list.children[selected]?.removeAttribute("aria-selected");
      const option = list.children[(selected = position)];
      input.setAttribute("aria-activedescendant", option?.id ?? "");
      option?.setAttribute("aria-selected", true);
      option?.scrollIntoView({ block: "nearest" });
    };
    const update = () => {
      const query = parseQuery(input.value), { best, count } = find((entries ??= listFields()), query);
      list.replaceChildren(...best.map((entry, i) => resultOf(entry, query, i)));
      $("[role=status]", box).textContent =
        count === 0 ? "No kind, type or field has such a name." : count > best.length ? `${best.length} of ${count} matches. Narrow it with more of the path.` : count === 1 ? "1 match" : `${count} matches`;
      show(Boolean(query.last));
      select(0);
    };
    input.addEventListener("input", update);
    input.addEventListener("focus", update);
    input.addEventListener("keydown", (event) => {
      const count = list.children.length, step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];
      if (event.key === "Escape" && !panel.hidden) show(false);
      else if (event.key === "Enter" && !panel.hidden && !event.isComposing) list.children[selected]?.click();
      else if (step === undefined || count === 0) return;
      else if (panel.hidden) show(true);
      else select((selected + step) % count);
      event.preventDefault();
    });
    // Safari does not focus a link, so the panel would close before the click.
    panel.addEventListener("mousedown", (event) => event.preventDefault());
    list.addEventListener("click", () => {
      // A phone's keyboard goes with the focus.
      input.blur();
      showMenu(false);
    });
    input.addEventListener("blur", () => show(false));
    addEventListener("keydown", (event) => {
      if (event.target === input || !(event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey)))) return;
      event.preventDefault();
      input.focus({ preventScroll: true });
      input.select();
    });
  }

  addEventListener("DOMContentLoaded", () => [setUpTheme, setUpMenu, setUpTree, setUpTrail, setUpCopy, setUpSearch].forEach((setUp) => setUp()));
})();
