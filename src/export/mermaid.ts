import { count, grouped, spellOut } from "../base/words.ts";
import { type Arrow, type Box, type Diagram, visible } from "./diagram.ts";
import type { Exported } from "./exported.ts";

const LINES: Record<Arrow["line"], string> = { thick: "==>", thin: "-->", dashed: "-.->" };

// Mermaid's own limits, which a diagram cannot raise.
const MOST_ARROWS = 500;
const MOST_CHARACTERS = 50_000;

/** A diagram as a Mermaid flowchart. */
export function toMermaid({ boxes, arrows }: Diagram): Exported {
  // Azure DevOps wikis know `graph`, but not its newer name `flowchart`.
  const chunks = ["graph LR", ...boxes.map(boxLine), ...arrows.map(arrowLine)]
    .map((line) => `${line}\n`);
  const size = chunks.reduce((sum, { length }) => sum + length, 0);
  const tooLarge = `That is ${count(arrows.length, "arrow")} in ${count(size, "character")}, and ` +
    `by default Mermaid draws ${MOST_ARROWS} in ${grouped(MOST_CHARACTERS)}. ` +
    `Give a selector, or use --format dot.`;
  return { chunks, notes: arrows.length > MOST_ARROWS || size > MOST_CHARACTERS ? [tooLarge] : [] };
}

function boxLine({ id, shape, lines }: Box): string {
  const text = `"${lines.map(escape).join("<br>") || " "}"`;
  return shape === "data" ? `  ${id}[(${text})]` : `  ${id}[${text}]`;
}

function arrowLine({ from, to, line, label, both }: Arrow): string {
  return `  ${from} ${both ? "<" : ""}${LINES[line]}${label && `|"${label}"|`} ${to}`;
}

// Even in quotes Mermaid reads HTML, Markdown, maths, icons and directives, so only what is known to
// be plain stays as it is: letters, digits, and a few marks between them.
const NOT_PLAIN =
  /[^\p{L}\p{N}/ _.-]|(?<![\p{L}\p{N}])[ _.-]|[_.](?![\p{L}\p{N}])|(?<=direction) |(?<=www)\./giu;

// Mermaid swaps its own escapes for these while it parses, and back afterwards.
const RESERVED = /\ufb02(?=°)|¶(?=ß)/g;

function escape(text: string): string {
  return spellOut(visible(text), RESERVED).replace(NOT_PLAIN, (mark) => `#${mark.codePointAt(0)};`);
}
