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

  function setUpMenu() {
    const button = $(".menu");
    const show = (open) => button.setAttribute("aria-expanded", html.classList.toggle("menu-open", open));
    button.addEventListener("click", () => show(!html.classList.contains("menu-open")));
    $(".kinds").addEventListener("click", (event) => event.target.closest("a") && show(false));
    addEventListener("keydown", (event) => event.key === "Escape" && show(false));
    const current = $(".kinds [aria-current]");
    if (current) $(".kinds").scrollTop = current.offsetTop - innerHeight / 2;
  }

  // reveal opens the tree down to the field in the address, or to the nearest that this version has.
  function reveal() {
    let id = location.hash.slice(1);
    while (id && !document.getElementById(id)) id = id.slice(0, Math.max(0, id.lastIndexOf(".")));
    const field = id && document.getElementById(id);
    $(".current")?.classList.remove("current");
    if (!field || !field.matches(".fields > li")) return;
    for (let level = field.closest("details"); level; level = level.parentElement.closest("details")) level.open = true;
    field.classList.add("current");
    field.scrollIntoView();
    $(".name", field).focus({ preventScroll: true });
    for (const link of $$(".versions a")) link.hash = location.hash;
  }

  function setUpTree() {
    const setAll = (open) => $$("details.children").forEach((level) => (level.open = open));
    $(".expand")?.addEventListener("click", () => setAll(true));
    $(".collapse")?.addEventListener("click", () => setAll(false));
    addEventListener("hashchange", reveal);
    // No hashchange follows a link to the present address, whose field may have been closed since.
    addEventListener("click", (event) => event.target.closest("a")?.href === location.href && reveal());
    reveal();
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

  // The trail names the objects around the field at the top of the window.
  function setUpTrail() {
    const trail = $(".trail");
    if (!trail) return;
    let shown;
    const update = () => {
      const tree = $(".fields").getBoundingClientRect();
      const top = $(".top").offsetHeight + parseFloat(getComputedStyle(html).fontSize) * 3.5;
      const field = document.elementsFromPoint(tree.right - 2, top).find((e) => e.matches(".fields > li"));
      markInOutline(field);
      const parent = field?.parentElement.closest("li");
      if (parent === shown) return;
      const links = [];
      for (let li = (shown = parent); li; li = li.parentElement.closest("li")) {
        links.unshift(Object.assign(element("a", "", $(".name", li).textContent), { href: "#" + li.id }));
      }
      trail.replaceChildren(element("span", "", $("h1").textContent), ...links);
      trail.hidden = !parent;
      trail.scrollLeft = trail.scrollWidth;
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
    for (const [name, apiVersion, page, root, isPreferred] of apiFields.kinds) {
      const kind = { apiVersion, page, rank: here?.endsWith("/" + page) ? 0 : isPreferred ? 1 : 2 };
      const add = (parent, name, type, object) => {
        const lower = name.toLowerCase();
        const entry = { kind, parent, name, type, lower, path: parent ? parent.path + "." + lower : lower, depth: parent ? parent.depth + 1 : 0 };
        entries.push(entry);
        for (const row of apiFields.objects[object] ?? []) add(entry, ...row);
      };
      add(null, name, "kind", root);
    }
    return entries;
  }

  const mostResults = 40;

  // find returns the best entries whose path holds the words of a query in order, the last one in the entry's own name.
  function find(entries, query) {
    const words = query.toLowerCase().replace(/\[[\d*]*\]/g, "").split(/[\s.]+/).filter(Boolean);
    const last = words.at(-1), whole = words.join("."), outer = words.slice(0, -1);
    const byScore = [];
    let count = 0;
    for (const entry of last ? entries : []) {
      if (!entry.lower.includes(last)) continue;
      let at = 0;
      for (const word of outer) {
        at = entry.path.indexOf(word, at);
        if (at < 0) break;
        at += word.length;
      }
      if (at < 0 || entry.path.indexOf(last, at) < 0) continue;
      const fit = (entry.path.includes(whole) ? 0 : 3) + (entry.lower === last ? 0 : entry.lower.startsWith(last) ? 1 : 2);
      const place = entry.depth === 0 ? Math.max(entry.kind.rank - 1, 0) : entry.kind.rank;
      const equals = (byScore[(place * 6 + fit) * 32 + Math.min(entry.depth, 31)] ??= []);
      if (equals.length < mostResults) equals.push(entry);
      count++;
    }
    return { best: byScore.flat().slice(0, mostResults), count, last };
  }

  // idPart is the function of that name in kind.go.
  const idPart = (name) =>
    name.replace(/[^\w-]/gu, (c) => [...new TextEncoder().encode(c)].map((b) => "~" + b.toString(16).toUpperCase().padStart(2, "0")).join("")) || "~";

  function element(tag, className, ...children) {
    const e = Object.assign(document.createElement(tag), { className });
    e.append(...children);
    return e;
  }

  function resultOf(entry, word, position) {
    const names = [];
    for (let e = entry; e; e = e.parent) names.unshift(e.name);
    const at = entry.lower.indexOf(word);
    const name = element("b", "", entry.name.slice(0, at), element("mark", "", entry.name.slice(at, at + word.length)), entry.name.slice(at + word.length));
    const above = names.slice(0, -1).flatMap((n) => [n + ".", document.createElement("wbr")]);
    const link = element("a", "", element("span", "path", ...above, name), element("span", "about", entry.type + " · " + entry.kind.apiVersion));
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
      const { best, count, last } = find((entries ??= listFields()), input.value);
      list.replaceChildren(...best.map((entry, i) => resultOf(entry, last, i)));
      $("[role=status]", box).textContent =
        count === 0 ? "No field has such a path." : count > best.length ? `${best.length} of ${count} matches. Narrow it with more of the path.` : count === 1 ? "1 match" : `${count} matches`;
      show(Boolean(last));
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
    list.addEventListener("click", () => show(false));
    input.addEventListener("blur", () => show(false));
    addEventListener("keydown", (event) => {
      if (event.target === input || !(event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey)))) return;
      event.preventDefault();
      input.focus();
      input.select();
    });
  }

  addEventListener("DOMContentLoaded", () => [setUpTheme, setUpMenu, setUpTree, setUpTrail, setUpCopy, setUpSearch].forEach((setUp) => setUp()));
})();
