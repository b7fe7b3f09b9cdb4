import { openReason } from "../asset/asset.ts";
import { type Piece, render, type Template } from "../asset/template.ts";
import type { Dialect } from "./dialect.ts";
import { type NamePart, quoteEnd, unquote } from "./name.ts";
import { type Token, token } from "./token.ts";

/** Holds a slot's place in the text. It reads as a letter, so it joins the word it touches. */
const HOLE = "\uE000";
const SPACE = /\s+/y;
const REST_OF_LINE = /[^\r\n]*/y;
const NUMBER = /\d+(?:\.\d*)?(?:(?=from\b)|(?![\w$\u0080-\uFFFF])|(?=\s))/iy;
const CLOSERS = new Map([["[", "]"], ["(", ")"], ["{", "}"], ["<", ">"]]);
const A_NUMBER = token("number");
const MARKS = new Map([..."(),.;=<>+-*/"].map((mark) => [mark, token("mark", mark)]));

/** The words, quoted names, literals and marks of SQL with slots, without its comments. */
export function* tokenize(sql: Template, dialect: Dialect): Generator<Token> {
  const slots = new Map<number, Piece>();
  let text = "";
  for (const piece of sql) {
    if (typeof piece !== "string") slots.set(text.length, piece);
    text += typeof piece === "string" ? piece : HOLE;
  }

  // Long scripts repeat themselves, so each spelling is read once.
  const known = new Map<string, Token>();
  let startsLine = true;
  for (let at = 0; at < text.length;) {
    const [kind, end] = nextLexeme(text, at, dialect, startsLine);
    if (end === undefined) return yield token("broken");
    const spelling = text.slice(at, end);
    if (kind === "word" || kind === "quoted") {
      const found = known.get(spelling) ??
        nameToken(spelling, kind === "quoted", (offset) => slots.get(at + offset));
      if (!spelling.includes(HOLE)) known.set(spelling, found);
      // A slot that touches a closing quote may carry the name on.
      const touching = slots.get(end);
      // Each name is a token of its own, since its place decides what it means.
      yield touching ? { ...found, open: openReason([touching]) } : { ...found };
    } else if (kind === "string") yield token(kind, "", [unquote(spelling)]);
    else if (kind === "mark") yield MARKS.get(spelling) ?? token(kind, spelling);
    else if (kind !== "space") yield kind === "number" ? A_NUMBER : token(kind);
    startsLine = kind === "space" && (startsLine || /[\r\n]/.test(spelling));
    at = end;
  }
}

type Lexeme = "space" | "word" | "quoted" | "string" | "number" | "mark" | "batch_end";

/** What starts at an index, and where it ends, if it does. */
function nextLexeme(
  text: string,
  at: number,
  dialect: Dialect,
  startsLine: boolean,
): [Lexeme, number | undefined] {
  const endOf = (pattern: RegExp | undefined) => {
    if (!pattern) return undefined;
    pattern.lastIndex = at;
    return pattern.test(text) ? pattern.lastIndex : undefined;
  };
  const first = text[at];
  let end: number | undefined;
  if ((end = endOf(SPACE))) return ["space", end];
  if (endOf(dialect.lineComment)) return ["space", endOf(REST_OF_LINE)];
  if (text.startsWith("/*", at)) return ["space", commentEnd(text, at, dialect)];
  if (startsLine && (end = endOf(dialect.batchEnd))) return ["batch_end", end];
  if ((end = endOf(dialect.specialString))) return ["string", specialEnd(text, at, end)];
  if (dialect.nameQuotes.includes(first)) {
    return ["quoted", quoteEnd(text, at + 1, CLOSERS.get(first) ?? first)];
  }
  if (first === "'" || first === '"') {
    return ["string", quoteEnd(text, at + 1, first, dialect.backslashEscapes)];
  }
  if ((end = endOf(NUMBER))) return ["number", end];
  if ((end = endOf(dialect.word))) return ["word", end];
  return ["mark", at + 1];
}

function commentEnd(text: string, start: number, { nestedComments }: Dialect): number | undefined {
  for (let at = start + 2, depth = 1; at < text.length; at++) {
    if (text.startsWith("*/", at)) {
      if (--depth === 0) return at + 2;
      at++;
    } else if (nestedComments && text.startsWith("/*", at)) {
      depth++;
      at++;
    }
  }
  return undefined;
}

function specialEnd(text: string, start: number, inside: number): number | undefined {
  const opener = text.slice(start, inside);
  const last = opener.slice(-1);
  if (/^e/i.test(opener)) return quoteEnd(text, inside, last, true);
  let closer = opener;
  if (/^r/i.test(opener)) closer = last;
  else if (/^n?q/i.test(opener)) closer = `${CLOSERS.get(last) ?? last}'`;
  const found = text.indexOf(closer, inside);
  return found < 0 ? undefined : found + closer.length;
}

function nameToken(
  spelling: string,
  quoted: boolean,
  slotAt: (offset: number) => Piece | undefined,
): Token {
  const slots: Piece[] = [];
  const text = !spelling.includes(HOLE) ? spelling : spelling.replaceAll(HOLE, (_, offset) => {
    const slot = slotAt(offset);
    if (slot) slots.push(slot);
    return slot ? render([slot]) : HOLE;
  });
  const part: NamePart = quoted ? unquote(text) : { text, quoted };
  if (slots.length > 0) return { ...token("name", "", [part]), open: openReason(slots) };
  return token("name", quoted ? "" : text.toUpperCase(), [part]);
}
