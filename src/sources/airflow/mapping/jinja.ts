// Jinja by the path rule: only what is provably literal is text, and everything else is a slot.

import { type Piece, RUN_TIME, type Template, template } from "../../../asset/template.ts";

const CLOSERS: Record<string, string> = { "{{": "}}", "{%": "%}", "{#": "#}" };
const OPENS_BLOCK = /^(if|for|macro|call|filter|block|with)\b|^set\s+\w+$/;
const PRINTS_NOTHING = /^(set|import|from|do)\b/;
// Stands for a slot that the text already has, so that a tag may have one inside it.
const HELD = "\uFFFF";

/** A templated field as it is once rendered. A block such as `{% if %}` is one slot as a whole. */
export function rendered(text: Template): Template {
  const held = text.filter((piece) => typeof piece !== "string");
  const whole = text.map((piece) =>
    typeof piece === "string" ? piece.replaceAll(HELD, "\uFFFD") : HELD
  ).join("");
  const pieces: Piece[] = [];
  let [next, depth, from, trim] = [0, 0, 0, false];
  const literal = (part: string): void =>
    part.split(HELD).forEach((piece, index) => {
      const slot = index > 0 ? held[next++] : "";
      if (depth === 0) pieces.push(slot, piece);
    });
  const opener = /\{[{%#]/g;
  for (let found; (found = opener.exec(whole));) {
    const end = whole.indexOf(CLOSERS[found[0]], opener.lastIndex);
    const inside = whole.slice(opener.lastIndex, end < 0 ? undefined : end);
    const before = trim
      ? whole.slice(from, found.index).trimStart()
      : whole.slice(from, found.index);
    literal(inside.startsWith("-") ? before.trimEnd() : before);
    next += inside.split(HELD).length - 1;
    trim = inside.endsWith("-");
    from = opener.lastIndex = end < 0 ? whole.length : end + 2;
    const tag = inside.replace(/^[-+]|[-+]$/g, "").trim();
    if (found[0] === "{{" && depth === 0) {
      pieces.push(/^(['"])([^'"\\\uFFFF]*)\1$/.exec(tag)?.[2] ?? RUN_TIME);
    }
    if (found[0] !== "{%") continue;
    if (tag === "raw") {
      opener.lastIndex = whole.indexOf("endraw", from);
      opener.lastIndex = opener.lastIndex < 0
        ? whole.length
        : Math.max(from, whole.lastIndexOf("{%", opener.lastIndex));
    } else if (/^end(?!raw)/.test(tag)) depth = Math.max(0, depth - 1);
    else {
      if (depth === 0 && tag !== "endraw" && !PRINTS_NOTHING.test(tag)) pieces.push(RUN_TIME);
      if (OPENS_BLOCK.test(tag)) depth++;
    }
  }
  literal(trim ? whole.slice(from).trimStart() : whole.slice(from));
  return template(pieces);
}

/** The XComs that Jinja or Python text pulls from tasks of its own DAG, where it names them. */
export function pulledIn(text: string): { id: string; key: string }[] {
  return [...text.matchAll(/\bxcom_pull\(([^()]{0,500})\)/g)].flatMap(([, args]) => {
    const ids = /(?:^\s*|\btask_ids\s*=\s*)(?:(["'][^"']*["'])|\[([^\]]*)\])\s*(?:,|$)/.exec(args);
    const key = /\bkey\s*=\s*["']([^"']*)["']\s*(?:,|$)/.exec(args)?.[1] ??
      (/\bkey\s*=/.test(args) ? undefined : "return_value");
    if (!ids || key === undefined || /\bdag_id\s*=/.test(args)) return [];
    return (ids[1] ?? ids[2]).split(",").flatMap((item) => {
      const id = /^["']([^"']+)["']$/.exec(item.trim())?.[1];
      return id === undefined ? [] : [{ id, key }];
    });
  });
}
