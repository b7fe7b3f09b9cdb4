// Applies the rules to one string, which may be an expression.

import { MASK } from "../asset/template.ts";
import { findAssignments, KEYWORD_HINT } from "./assignments.ts";
import { NEARBY } from "./extent.ts";
import { isSecretName, NAME_HINT, type Secrecy } from "./names.ts";
import { secureSpans } from "./secure.ts";
import { findShapes, SHAPE_HINT } from "./shapes.ts";
import { type Part, readStrands, type Strand } from "./strands.ts";
import { type Hit, HOLE, secretPart, type Span } from "./values.ts";

/** What a value's place says of it: `declared` by a secure type, or else what its name says. */
export type Place = Secrecy | "declared";

/** A string after masking. */
export interface MaskedText {
  text: string;
  /** The rule that found its first secret, if it holds one. */
  rule?: string;
  /** The run-time parts, as written, that supply a secret. */
  suppliers: string[];
}

// An expression may cut a telling word in two.
const JOINS_LITERALS = String.raw`concat\(|@\{'`;
const HINT = new RegExp([NAME_HINT, KEYWORD_HINT, SHAPE_HINT, JOINS_LITERALS, MASK].join("|"), "i");

/** A string that still changes after so many passes is masked whole. */
const MOST_PASSES = 8;

/** Whether a string in an ordinary place is worth a closer look. */
export function mayHoldSecret(text: string): boolean {
  return text.length > 4 && HINT.test(text);
}

/**
 * Masks the secrets in a string, leaving the run-time parts of its expressions as they are.
 * `secure` has the lower-case names of the parameters that are declared secure around it.
 */
export function maskString(source: string, place: Place, secure?: ReadonlySet<string>): MaskedText {
  const first = maskOnce(source, place, secure);
  // In malformed text, hiding one secret can change how the rest reads, and so show another.
  let [before, text] = [source, first.text];
  for (let passes = 1; text !== before; passes++) {
    [before, text] = [text, passes < MOST_PASSES ? maskOnce(text, place, secure).text : MASK];
  }
  return { ...first, text };
}

function maskOnce(source: string, place: Place, secure?: ReadonlySet<string>): MaskedText {
  const masks: Hit[] = [];
  const suppliers: string[] = [];
  const strands = readStrands(source);
  const places = new Map([[strands[0], place]]);
  // A strand comes before its arguments, so it is known by then which of them it makes secret.
  for (const strand of strands) {
    const { text, parts, peers } = strand;
    for (const peer of peers ? besideSecret(peers, source, secure) : []) places.set(peer, "secret");
    let first = 0;
    for (
      const hit of merge(findHits(strand, places.get(strand) ?? "none"))
    ) {
      while (parts[first + 1]?.at <= hit.start) first++;
      const { literals, holes } = cut(strand, first, hit);
      const secrets = literals.filter(({ start, end }) =>
        holes.length === 0 || !isLabel(source.slice(start, end))
      );
      for (const span of secrets) masks.push({ ...span, rule: hit.rule });
      // The user or the warehouse in a secure connection string is hidden there, but is no secret.
      const isBystander = hit.rule === "declared_type" && hit.end - hit.start < text.length;
      for (const { at, start, end, choices } of holes) {
        const isUserName = text[at + 1] === ":";
        if (secrets.length === 0 && !isBystander && !isUserName) {
          suppliers.push(source.slice(start, end));
        }
        for (const choice of choices!) places.set(choice, place === "declared" ? place : "secret");
      }
    }
  }
  const merged = merge(masks);
  const text = replace(source, merged);
  // Where the mask was there already, it stands for a secure value that was evaluated earlier.
  const rule = place === "declared" || text === source ? "declared_type" : merged[0].rule;
  return { text, rule: text.includes(MASK) ? rule : undefined, suppliers };
}

const LAST_NAME = /(?:\.(\w+)|\['([^']*)'\]|^(?:variables|parameters)\('([^']*)'\))$/i;

/** The arguments that are compared with a secret or stand in for it, if one of them reads a secret. */
function besideSecret(peers: Strand[], source: string, secure?: ReadonlySet<string>): Strand[] {
  const others = peers.filter(({ text, parts: [part] }) => {
    if (text !== HOLE) return true;
    const read = LAST_NAME.exec(source.slice(Math.max(part.start, part.end - NEARBY), part.end));
    const name = read?.[1] ?? read?.[2] ?? read?.[3] ?? "";
    return !isSecretName(name) && !secure?.has(name.toLowerCase());
  });
  return others.length < peers.length ? others : [];
}

function findHits({ text, encoded }: Strand, place: Place): Hit[] {
  const inside = mayHoldSecret(text) ? findShapes(text).concat(findAssignments(text)) : [];
  for (const span of encoded ?? []) {
    const isLogin = /\bbasic +$/i.test(text.slice(Math.max(0, span.start - 20), span.start));
    if (isLogin) inside.push({ ...span, rule: "token" });
  }
  if (place === "declared") {
    return inside.concat(secureSpans(text).map((span) => ({ ...span, rule: "declared_type" })));
  }
  const whole = secretPart(text, { start: 0, end: text.length }, place);
  return whole ? [{ ...whole, rule: "name" }, ...inside] : inside;
}

/** The literals, as spans of the source, and the run-time parts that a span of a strand covers. */
function cut(
  { parts, text }: Strand,
  first: number,
  span: Span,
): { literals: Span[]; holes: Part[] } {
  const literals: Span[] = [];
  const holes: Part[] = [];
  for (let index = first; parts[index]?.at < span.end; index++) {
    const part = parts[index];
    const partEnd = parts[index + 1]?.at ?? text.length;
    if (part.choices) holes.push(part);
    else {
      const start = part.start + Math.max(0, span.start - part.at);
      literals.push({ start, end: part.end - Math.max(0, partEnd - span.end) });
    }
  }
  return { literals, holes };
}

/** Whether a literal beside a run-time part only frames it: `'Bearer '`, `'user:'`, `'?sig='`. */
function isLabel(literal: string): boolean {
  return !/[\p{L}\d]/u.test(literal.replace(/bearer|basic/i, "")) || /[^=][:=]$/.test(literal);
}

/** The hits in order, without empty ones, and joined where they touch. */
function merge(hits: Hit[]): Hit[] {
  const merged: Hit[] = [];
  for (const hit of hits.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && hit.start <= last.end) last.end = Math.max(last.end, hit.end);
    else if (hit.start < hit.end) merged.push(hit);
  }
  return merged;
}

function replace(source: string, spans: Span[]): string {
  const kept = spans.map(({ start }, index) => source.slice(spans[index - 1]?.end ?? 0, start));
  return [...kept, source.slice(spans.at(-1)?.end ?? 0)].join(MASK);
}
