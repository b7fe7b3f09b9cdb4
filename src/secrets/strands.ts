// The texts that an expression builds, so that a secret split over its literals is seen whole.
// ADF and ARM expressions share the grammar. It is read loosely, as a text that no parser accepts
// must be masked too.

import { HOLE, matchAt, type Span } from "./values.ts";

/** A literal or a run-time part of a strand; its span is in the source. */
export interface Part extends Span {
  /** Its offset in the strand's text. */
  at: number;
  /** Only on a run-time part: the strands that may become its value, as an `if`'s branches do. */
  choices?: Strand[];
}

/** One text that an expression builds, with `HOLE` for each run-time part. */
export interface Strand {
  text: string;
  parts: Part[];
}

/** Functions whose result spells out their arguments, in order. */
const JOINING =
  /^(?:concat|string|trim|tolower|toupper|json|base64|base64tostring|(?:encode|decode)?uricomponent)?$/i;

/** Functions that return some of their arguments, and which ones. */
const CHOOSING = new Map<string, (argument: number) => boolean>([
  ["if", (argument) => argument > 0],
  ["coalesce", () => true],
  ["replace", (argument) => argument === 0],
]);

interface Call {
  /** The strand that the current argument adds to. */
  strand: Strand;
  /** Its place in the caller's strand; a joining function has none. */
  hole?: Part;
  name: string;
  argument: number;
}

const TOKEN = /\s+|(\w*)\s*\(|[?.\w-]+|[[\]),']/y;
const WHOLE = /^(?:@\s*(?:\w+\s*\(|')|\[\s*\w+\s*\()/;

/** The strands of a text: first its own value, then those of the arguments within it. */
export function readStrands(source: string): Strand[] {
  if (WHOLE.test(source)) {
    const strands = [newStrand()];
    const { end, isSound } = readExpression(source, 1, strands);
    if (isSound && source.slice(end) === (source[0] === "[" ? "]" : "")) return strands;
  }
  const root = newStrand();
  const strands = [root];
  let done = 0;
  for (let at = source.indexOf("@{"); at >= 0; at = source.indexOf("@{", at)) {
    const inner = [newStrand()];
    const isEscaped = source[at - 1] === "@";
    const { end, isSound } = readExpression(source, at + 2, inner);
    if (isSound && !isEscaped && source[end] === "}") {
      addLiteral(root, source, done, at);
      for (const part of inner[0].parts) {
        root.parts.push({ ...part, at: part.at + root.text.length });
      }
      root.text += inner[0].text;
      for (const strand of inner.slice(1)) strands.push(strand);
      done = end + 1;
    }
    at = end;
  }
  addLiteral(root, source, done, source.length);
  return strands;
}

/** Reads into the first strand, and adds a strand for each argument that is not joined to it. */
function readExpression(
  source: string,
  at: number,
  strands: Strand[],
): { end: number; isSound: boolean } {
  const calls: Call[] = [{ strand: strands[0], name: "", argument: 0 }];
  const startArgument = (call: Call): void => {
    strands.push(call.strand = newStrand());
    if (CHOOSING.get(call.name)?.(call.argument)) call.hole!.choices!.push(call.strand);
  };
  for (let token; (token = matchAt(TOKEN, source, at));) {
    const call = calls.at(-1)!;
    const [text, name] = token;
    let end = at + text.length;
    if (text === "'") {
      end = readLiteral(source, end, call.strand);
      if (end < 0) return { end: at, isSound: false };
    } else if (name !== undefined && JOINING.test(name)) {
      calls.push({ strand: call.strand, name, argument: 0 });
    } else if (name !== undefined || text === "[") {
      const hole = addHole(call.strand, at, end, text === "[");
      calls.push({ strand: call.strand, hole, name: name?.toLowerCase() ?? "", argument: 0 });
      startArgument(calls.at(-1)!);
    } else if (text === ")" || text === "]") {
      if (calls.length === 1) break;
      calls.pop();
      if (call.hole) call.hole.end = end;
    } else if (text === ",") {
      call.argument++;
      if (call.hole) startArgument(call);
    } else if (/\S/.test(text)) addHole(call.strand, at, end, /^[?.]/.test(text));
    at = end;
  }
  return { end: at, isSound: calls.length === 1 };
}

/** Adds a quoted literal, and gives the offset after it, or -1 if it never closes. */
function readLiteral(source: string, start: number, strand: Strand): number {
  for (;;) {
    const quote = source.indexOf("'", start);
    if (quote < 0) return -1;
    addLiteral(strand, source, start, quote);
    if (source[quote + 1] !== "'") return quote + 1;
    strand.parts.push({ at: strand.text.length, start: quote, end: quote + 2 });
    strand.text += "'";
    start = quote + 2;
  }
}

function newStrand(): Strand {
  return { text: "", parts: [] };
}

function addLiteral(strand: Strand, source: string, start: number, end: number): void {
  if (start === end) return;
  strand.parts.push({ at: strand.text.length, start, end });
  strand.text += source.slice(start, end);
}

/** Adds a run-time part, or lengthens the last one by a property or a subscript. */
function addHole(strand: Strand, start: number, end: number, isAccess: boolean): Part {
  const last = strand.parts.at(-1);
  if (isAccess && last?.choices) return Object.assign(last, { end });
  const hole = { at: strand.text.length, start, end, choices: [] };
  strand.parts.push(hole);
  strand.text += HOLE;
  return hole;
}
