// ADF's expression language, from text to a tree.

import { createMemo } from "../../../base/memo.ts";

/** An expression. Function names are in lower case, since ADF ignores theirs. */
export type Expression =
  | { kind: "text"; value: string }
  | { kind: "number"; digits: string }
  | { kind: "constant"; name: string }
  | { kind: "call"; name: string; args: Expression[] }
  | { kind: "member"; of: Expression; key: Expression }
  | { kind: "unread" };

/** The longest expression that is read. ADF's own limit is 8,192 characters. */
export const MAX_EXPRESSION_LENGTH = 100_000;

/** The deepest that calls and member accesses may nest. Real ones stay under 20. */
export const MAX_EXPRESSION_DEPTH = 200;

/** The parts that ADF joins to get a string's value. Never throws: a bad part is `unread`. */
export function parseValue(source: string): readonly Expression[] {
  return parsed(source, readValue);
}

const parsed = createMemo<readonly Expression[]>();

function readValue(source: string): Expression[] {
  if (/^@(?![@{])/.test(source)) return [parseExpression(source.slice(1))];
  const parts: Expression[] = [];
  const addText = (value: string): void => {
    if (value !== "") parts.push({ kind: "text", value });
  };
  const marks = /^@@\{?|@@\{|@\{/g;
  let position = 0;
  for (let mark; (mark = marks.exec(source));) {
    addText(source.slice(position, mark.index));
    position = marks.lastIndex;
    if (mark[0] === "@{") {
      const end = closingBrace(source, position);
      parts.push(end < 0 ? { kind: "unread" } : parseExpression(source.slice(position, end)));
      position = marks.lastIndex = end < 0 ? source.length : end + 1;
    } else addText(mark[0].slice(1));
  }
  addText(source.slice(position));
  return parts;
}

// A brace inside quotes is text. A doubled quote closes and reopens, so it needs no case of its own.
function closingBrace(source: string, start: number): number {
  let quoted = false;
  for (let index = start; index < source.length; index++) {
    if (source[index] === "'") quoted = !quoted;
    else if (source[index] === "}" && !quoted) return index;
  }
  return -1;
}

interface Cursor {
  source: string;
  position: number;
}

const TEXT = /\s*'([^']*(?:''[^']*)*)'/y;
const NUMBER = /\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)/y;
const NAME = /\s*([\p{L}_$][\p{L}\p{N}_$]*)/uy;
// One revision of the docs writes `?Name` with no dot.
const MEMBER = /\s*(?:\?\s*\.|\?|\.)\s*([\p{L}\p{N}_$@#-]+)/uy;
const SUBSCRIPT = /\s*((?:\?\.?)?\[)/y;
const MARK = { "(": /\s*(\()/y, ")": /\s*(\))/y, "]": /\s*(\])/y, ",": /\s*(,)/y };
const CONSTANTS = ["true", "false", "null"];

function parseExpression(source: string): Expression {
  if (source.length > MAX_EXPRESSION_LENGTH) return { kind: "unread" };
  const cursor = { source: source.trimEnd(), position: 0 };
  const tree = access(cursor, 0);
  return tree && cursor.position === cursor.source.length ? tree : { kind: "unread" };
}

function access(cursor: Cursor, depth: number): Expression | undefined {
  let of = depth < MAX_EXPRESSION_DEPTH ? primary(cursor, depth) : undefined;
  while (of && depth++ < MAX_EXPRESSION_DEPTH) {
    const name = take(cursor, MEMBER);
    if (name !== undefined) of = { kind: "member", of, key: { kind: "text", value: name } };
    else if (take(cursor, SUBSCRIPT)) {
      const key = access(cursor, depth);
      of = key && take(cursor, MARK["]"]) ? { kind: "member", of, key } : undefined;
    } else return of;
  }
  return undefined;
}

function primary(cursor: Cursor, depth: number): Expression | undefined {
  const text = take(cursor, TEXT);
  if (text !== undefined) return { kind: "text", value: text.replaceAll("''", "'") };
  const digits = take(cursor, NUMBER);
  if (digits !== undefined) return { kind: "number", digits };
  const name = take(cursor, NAME)?.toLowerCase();
  if (name === undefined) return undefined;
  if (!take(cursor, MARK["("])) {
    return CONSTANTS.includes(name) ? { kind: "constant", name } : undefined;
  }
  const args: Expression[] = [];
  if (take(cursor, MARK[")"])) return { kind: "call", name, args };
  do {
    const argument = access(cursor, depth + 1);
    if (!argument) return undefined;
    args.push(argument);
  } while (take(cursor, MARK[","]));
  return take(cursor, MARK[")"]) ? { kind: "call", name, args } : undefined;
}

function take(cursor: Cursor, token: RegExp): string | undefined {
  token.lastIndex = cursor.position;
  const match = token.exec(cursor.source);
  if (match) cursor.position = token.lastIndex;
  return match?.[1];
}

/** The name in `owner().name` or `owner()['name']`, with the function that owns it. */
export function parameterOf(tree: Expression): { owner: string; name: string } | undefined {
  if (tree.kind !== "member" || tree.key.kind !== "text") return undefined;
  const { of, key } = tree;
  return of.kind === "call" && of.args.length === 0
    ? { owner: of.name, name: key.value }
    : undefined;
}
