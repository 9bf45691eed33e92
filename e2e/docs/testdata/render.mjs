// Compiles the files that the arguments name, MDX or AsciiDoc, and writes what each shows to a file of HTML beside it.
// It runs in the folder that has the compilers. Anything that MDX would run as JavaScript is an error, as is a warning of Asciidoctor.
import { readFileSync, writeFileSync } from "node:fs";

const escape = (text) => String(text).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
const textOf = (node) => node.value ?? node.children.map(textOf).join("");

function serialize(node) {
  if (node.type === "text") return escape(node.value);
  if (node.type === "root") return node.children.map(serialize).join("");
  const isElement = node.type === "element", tag = node.tagName ?? node.name;
  if (!tag) throw new Error(`line ${node.position.start.line} is read as ${node.type}`);
  const attributes = isElement ? Object.entries(node.properties) : node.attributes.map((a) => [a.name, a.value]);
  if (/^h\d$/.test(tag)) attributes.push(["id", textOf(node).toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")]);
  const opening = `<${tag}${attributes.map(([name, value]) => ` ${name}="${escape(value)}"`).join("")}>`;
  return tag === "br" ? opening : `${opening}${node.children.map(serialize).join("")}</${tag}>`;
}

async function mdx(source) {
  const [{ compile }, gfm, frontMatter] = await Promise.all([import("@mdx-js/mdx"), import("remark-gfm"), import("remark-frontmatter")]);
  let html;
  const record = () => (tree) => void (html = serialize(tree));
  await compile(source, { format: "mdx", remarkPlugins: [frontMatter.default, gfm.default], rehypePlugins: [record] });
  return html;
}

async function asciidoc(source) {
  const { convert, LoggerManager, MemoryLogger } = await import("@asciidoctor/core");
  const logger = new MemoryLogger();
  LoggerManager.setLogger(logger);
  const html = await convert(source, { attributes: { showtitle: true } });
  if (logger.getMessages().length > 0) throw new Error(logger.getMessages().map((m) => m.getText()).join("\n"));
  return html;
}

for (const path of process.argv.slice(2)) {
  try {
    const html = await (path.endsWith(".adoc") ? asciidoc : mdx)(readFileSync(path, "utf8"));
    writeFileSync(path.replace(/\.\w+$/, ".html"), `<main>${html.replace(/(href="[^":]*)\.md\b/g, "$1.html")}</main>`);
  } catch (error) {
    console.error(`${path}:${error.line ?? ""}: ${error.message}`);
    process.exitCode = 1;
  }
}
