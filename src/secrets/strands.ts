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
  /** The stretches of its text that `base64` encodes. */
  encoded?: Span[];
  /** Only on the first argument of a comparison or a `coalesce`: all of its arguments. */
  peers?: Strand[];
}

/** Functions whose result spells out their arguments, in order. */
const JOINING =
  /^(?:concat|string|trim|tolower|toupper|json|base64|base64tostring|(?:encode|decode)?uricomponent)?$/i;

/** Functions that return some of their arguments, and which ones. */
const CHOOSING = new Map<string, (argument: number) => boolean>([
  ["if", (argument) => argument > 0],
  ["coalesce", () => true],
  ["createarray", () => true],
  ["replace", (argument) => argument === 0],
]);

/** Functions whose arguments are alike, so that all are secret if one is. */
export const LIKENING = /\b(?:equals|startswith|endswith|coalesce)\b/i;

interface Call {
  /** The strand that the current argument adds to. */
  strand: Strand;
  /** Its place in the caller's strand; a joining function has none. */
  hole?: Part;
  name: string;
  /** How long the caller's text was when the call began. */
  from: number;
  /** The strands of its arguments so far, but for those that are joined to the caller's. */
  given: Strand[];
  /** Only on `format`: what fills each `{0}` of its first argument. */
  fillers?: Map<number, Strand[]>;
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
      for (const { start, end } of inner[0].encoded ?? []) {
        (root.encoded ??= []).push({
          start: start + root.text.length,
          end: end + root.text.length,
        });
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
  const calls: Call[] = [{ strand: strands[0], name: "", from: 0, given: [] }];
  const startArgument = (call: Call): void => {
    strands.push(call.strand = newStrand());
    const argument = call.given.push(call.strand) - 1;
    if (CHOOSING.get(call.name)?.(argument)) call.hole!.choices!.push(call.strand);
    call.fillers?.get(argument)?.push(call.strand);
  };
  for (let token; (token = matchAt(TOKEN, source, at));) {
    const call = calls.at(-1)!;
    const [text, name] = [token[0], token[1]?.toLowerCase()];
    let end = at + text.length;
    if (text === "'") {
      end = readLiteral(source, end, call);
      if (end < 0) return { end: at, isSound: false };
    } else if (name !== undefined || text === "[") {
      const { strand } = call;
      const inner: Call = { strand, name: name ?? text, from: strand.text.length, given: [] };
      calls.push(inner);
      if (name === "format") inner.fillers = new Map();
      else if (!JOINING.test(inner.name)) {
        inner.hole = addHole(strand, at, end, text === "[");
        startArgument(inner);
      }
    } else if (text === ")" || text === "]") {
      if (calls.length === 1) break;
      endCall(calls.pop()!, end);
    } else if (text === ",") {
      if (call.hole || call.fillers) startArgument(call);
    } else if (/\S/.test(text)) addHole(call.strand, at, end, /^[?.]/.test(text));
    at = end;
  }
  return { end: at, isSound: calls.length === 1 };
}

function endCall({ name, strand, hole, from, given }: Call, end: number): void {
  if (hole) hole.end = end;
  if (name === "base64") (strand.encoded ??= []).push({ start: from, end: strand.text.length });
  else if (LIKENING.test(name)) given[0].peers = given;
}

/** Adds a quoted literal, and gives the offset after it, or -1 if it never closes. */
function readLiteral(source: string, start: number, call: Call): number {
  const { strand, fillers, given } = call;
  for (;;) {
    const quote = source.indexOf("'", start);
    if (quote < 0) return -1;
    if (fillers && given.length === 0) addFormat(strand, source, { start, end: quote }, fillers);
    else addLiteral(strand, source, start, quote);
    if (source[quote + 1] !== "'") return quote + 1;
    strand.parts.push({ at: strand.text.length, start: quote, end: quote + 2 });
    strand.text += "'";
    start = quote + 2;
  }
}

/** Adds the text of a `format`, in which each `{0}` is a run-time part that an argument fills. */
function addFormat(
  strand: Strand,
  source: string,
  { start, end }: Span,
  fillers: Map<number, Strand[]>,
): void {
  let done = start;
  for (const gap of source.slice(start, end).matchAll(/\{(\d+)\}/g)) {
    const argument = Number(gap[1]);
    if (!fillers.has(argument)) fillers.set(argument, []);
    addLiteral(strand, source, done, start + gap.index);
    done = start + gap.index + gap[0].length;
    addHole(strand, start + gap.index, done, false).choices = fillers.get(argument);
  }
  addLiteral(strand, source, done, end);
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
