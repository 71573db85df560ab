/** Markdown from a model or a document, made safe to show: HTML stays text, and nothing is fetched. */
import DOMPurify from "dompurify";
import hljs from "highlight.js/lib/common";
import { Marked, type Token, type Tokens } from "marked";
import { type Bar, bars } from "./chart";

/** A table that is drawn with bars. Its texts are safe HTML. */
export interface Chart {
  head: string[];
  rows: { label: string; amount: string; bar: Bar }[];
  /** The length of the longest amount. */
  widest: number;
}

/** A top-level piece of a text. While a reply streams, only its last one changes. */
export type Block =
  | { kind: "code"; language: string; code: string; html: string }
  | { kind: "table"; html: string; chart: Chart | undefined }
  | { kind: "text"; html: string };

/** Highlighting is slow on long texts, and nobody reads them for their colours. */
const MAX_HIGHLIGHTED = 20_000;

const POLICY = {
  ALLOWED_TAGS: "a blockquote br code del em h2 h3 h4 h5 h6 hr li ol p pre span strong table tbody td th thead tr ul".split(" "),
  ALLOWED_ATTR: ["href", "title", "align", "start"],
  ALLOWED_URI_REGEXP: /^(https?:\/\/|mailto:)/i,
  ADD_URI_SAFE_ATTR: ["align", "start"],
};

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const marked = new Marked({
  breaks: true,
  // With no tokens for HTML, it is read as the ordinary text that it should stay.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image: ({ href, text }) => `<a href="${escaped(href)}" title="${escaped(href)}">${escaped(text || "Image")}</a>`,
    link({ href, tokens }) {
      // The tooltip is always the true address: a link's words can claim anything.
      return `<a href="${escaped(href)}" title="${escaped(href)}">${this.parser.parseInline(tokens)}</a>`;
    },
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    heading({ depth, tokens }) {
      const level = Math.max(2, depth);
      return `<h${level}>${this.parser.parseInline(tokens)}</h${level}>`;
    },
  },
});

function codeBlock({ text: code, lang }: Tokens.Code): Block {
  const language = lang?.split(/\s/)[0] ?? "";
  const highlights = code.length <= MAX_HIGHLIGHTED && hljs.getLanguage(language);
  return { kind: "code", language, code, html: highlights ? hljs.highlight(code, { language }).value : escaped(code) };
}

function chart(table: Tokens.Table): Chart | undefined {
  const html = (cell?: Tokens.TableCell) => DOMPurify.sanitize(marked.parseInline(cell?.text ?? "", { async: false }), POLICY);
  const rows = bars(table)?.map((bar, index) => ({ label: html(table.rows[index]?.[0]), amount: html(table.rows[index]?.[1]), bar }));
  return rows && { head: table.header.map(html), rows, widest: Math.max(...rows.map(({ amount }) => amount.length)) };
}

function render(token: Token): Block {
  if (token.type === "code") return codeBlock(token as Tokens.Code);
  const html = DOMPurify.sanitize(marked.parser([token]), POLICY);
  return token.type === "table" ? { kind: "table", html, chart: chart(token as Tokens.Table) } : { kind: "text", html };
}

/** A text's words on one line, without the marks that a glance or a screen reader would trip over. */
export function unmarked(text: string): string {
  return text.replace(/^\s*[-*](\s|$)|[*#`|]+/gm, "").replace(/\s+/g, " ").trim();
}

/** A text without the backslashes that keep its signs from being taken for markup. */
export function unescaped(text: string): string {
  return text.replace(/\\([!-/:-@[-`{-~])/g, "$1");
}

/** A text as it reads, a line for each paragraph, item or row. Code is left out. */
export function readable(text: string): string[] {
  const html = marked.parser(marked.lexer(text).filter(({ type }) => type !== "code"));
  const page = new DOMParser().parseFromString(DOMPurify.sanitize(html, POLICY), "text/html").body;
  for (const row of page.querySelectorAll("tr")) row.replaceChildren([...row.children].map((cell) => cell.textContent).join(", "));
  for (const part of page.querySelectorAll("br, p, ul, ol, table, h2, h3, h4, h5, h6")) part.before("\n");
  return (page.textContent ?? "").split("\n").map((line) => line.trim()).filter(Boolean);
}

/** Makes a renderer for one growing text. It keeps the blocks that have not changed since its last call. */
export function markdownRenderer(): (text: string) => Block[] {
  let previous: { source: string; block: Block }[] = [];
  return (text) => {
    const tokens = marked.lexer(text);
    // A link may be defined after the block that uses it.
    const links = JSON.stringify(tokens.links);
    previous = tokens
      .filter(({ type }) => type !== "space" && type !== "def")
      .map((token, index) => {
        const [known, source] = [previous[index], token.raw + links];
        return known?.source === source ? known : { source, block: render(token) };
      });
    return previous.map(({ block }) => block);
  };
}
