// Applies the rules to one string, which may be an expression.

import { MASK } from "../asset/template.ts";
import { ASSIGNMENT_HINT, findAssignments } from "./assignments.ts";
import { NAME_HINT, type Secrecy } from "./names.ts";
import { secureSpans } from "./secure.ts";
import { findShapes, SHAPE_HINT } from "./shapes.ts";
import { type Part, readStrands, type Strand } from "./strands.ts";
import { type Hit, secretPart, type Span } from "./values.ts";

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

const HINT = new RegExp(
  [...new Set([NAME_HINT, ASSIGNMENT_HINT, SHAPE_HINT, MASK].join("|").split("|"))].join("|"),
  "i",
);

/** Whether a string in an ordinary place is worth a closer look. */
export function mayHoldSecret(text: string): boolean {
  return text.length > 4 && HINT.test(text);
}

/** Masks the secrets in a string, leaving the run-time parts of its expressions as they are. */
export function maskString(source: string, place: Place): MaskedText {
  const masks: Hit[] = [];
  const suppliers: string[] = [];
  const strands = readStrands(source);
  // A strand that may become a secret's value joins the queue again, as a secret.
  const queue = strands.map((strand, index): [Strand, Place] => [strand, index ? "none" : place]);
  const queued = new Set<Strand>();
  for (const [strand, place] of queue) {
    let first = 0;
    for (const hit of merge(findHits(strand.text, place))) {
      while (strand.parts[first + 1]?.at <= hit.start) first++;
      const { literals, holes } = cut(strand, first, hit);
      const secrets = holes.length === 0
        ? literals
        : literals.filter((span) => !isLabel(source.slice(span.start, span.end)));
      for (const span of secrets) masks.push({ ...span, rule: hit.rule });
      for (const hole of holes) {
        const isUserName = strand.text[hole.at + 1] === ":";
        if (secrets.length === 0 && !isUserName) suppliers.push(source.slice(hole.start, hole.end));
        for (const choice of hole.choices!) {
          if (!queued.has(choice)) queue.push([choice, "secret"]);
          queued.add(choice);
        }
      }
    }
  }
  const merged = merge(masks);
  const rule = merged[0]?.rule ?? (source.includes(MASK) ? "declared_type" : undefined);
  return { text: replace(source, merged), rule, suppliers };
}

function findHits(text: string, place: Place): Hit[] {
  const inside = mayHoldSecret(text) ? findShapes(text).concat(findAssignments(text)) : [];
  if (place === "declared") {
    return secureSpans(text).map((span) => ({ ...span, rule: "declared_type" })).concat(inside);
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
