import { Marked } from "marked";

// Whatever lies in docs/ is built into the front end, so that it can be read with no network.
const TEXTS = import.meta.glob<string>("./*.md", {
  base: "../../../docs",
  query: "?raw",
  import: "default",
  eager: true,
});
const PICTURES = import.meta.glob<string>("./images/**", {
  base: "../../../docs",
  query: "?url",
  import: "default",
  eager: true,
});

const FIRST = "reviewing";

export const PAGES = Object.entries(TEXTS)
  .map(([file, text]) => ({
    name: file.slice("./".length, -".md".length),
    title: /^# (.*)/m.exec(text)?.[1] ?? file,
    text,
  }))
  .sort((a, b) => Number(b.name === FIRST) - Number(a.name === FIRST) || a.title.localeCompare(b.title));

/** As GitHub makes it, so that the same links work there and here. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

const markdown = new Marked({
  walkTokens(token) {
    if (token.type === "link") token.href = token.href.replace(/^([\w-]+)\.md/, "/manual/$1");
  },
  renderer: {
    heading({ depth, text, tokens }) {
      return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
    },
    // The repository's other files are not served.
    link({ href, tokens }) {
      return href.startsWith("../") && this.parser.parseInline(tokens);
    },
  },
});

export const htmlOf = (text: string) =>
  markdown
    .parse(text, { async: false })
    .replace(/(?<=<img [^>]*src=")[^"]*/g, (file) => PICTURES[`./${file}`])
    // What scrolls sideways must be within the keyboard's reach.
    .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
