// An estate as boxes and arrows. Data is a box of its own, so a table with many writers and readers
// costs their sum, and two boxes are joined by a path only where the estate has that link.

import { grouped } from "../base/names.ts";
import { append, distinctBy } from "../estate/collections.ts";
import { type End, type Estate, type Hub, isProven, type LinkKind } from "../estate/model.ts";

/** What to draw, in terms that any drawing language has. */
export interface Diagram {
  /** The pipelines, then the data that they hand one another. */
  boxes: Box[];
  /** The arrows, each once. */
  arrows: Arrow[];
}

/** A pipeline, or data. */
export interface Box {
  /** Letters and digits, unique in the diagram. */
  id: string;
  /** What it stands for. */
  shape: "pipeline" | "data";
  /** Its text, not yet escaped. */
  lines: string[];
}

/** An arrow between two boxes. */
export interface Arrow {
  /** The id of the box that it leaves. */
  from: string;
  /** The id of the box that it points at. */
  to: string;
  /** Thick for a call or wait, thin for data, dashed where it is only likely. */
  line: "thick" | "thin" | "dashed";
  /** Words of plumbline's own, or none. */
  label: string;
}

/** One end of an arrow, with how it is drawn. */
type Tip = Omit<Arrow, "from">;

const LABELS: Record<LinkKind, string> = {
  call: "calls",
  wait: "awaited by",
  identity: "",
  containment: "read as part",
  signature: "likely: signature",
  default_schema: "likely: default_schema",
};
const MOST_NAMES = 4;
const LINE_WIDTH = 48;

/** Lays out no coordinates: only which boxes and arrows there are. */
export function diagramOf(estate: Estate): Diagram {
  const boxes: Box[] = [];
  const add = (shape: Box["shape"], lines: string[]): string => {
    const id = `n${boxes.length + 1}`;
    boxes.push({ id, shape, lines });
    return id;
  };
  const ids = new Map<string, string>();
  const idOf = (pipeline: string): string =>
    ids.getOrInsertComputed(pipeline, () => add("pipeline", [pipeline]));
  const tip = (kind: LinkKind, end: End): Tip => tipAt(idOf(end.pipeline), kind, end.stopped);
  estate.pipelines.forEach(idOf);
  const arrows = estate.controls.map(({ kind, from, to }): Arrow => ({
    from: idOf(from.pipeline),
    ...tip(kind, to),
  }));

  const ends = new Map([...estate.writes, ...estate.reads].map((hub) => [hub, endsOf(hub)]));
  const across = (near: Hub, far: Hub): End[] => {
    const [own = [], others = []] = [ends.get(near), ends.get(far)];
    return others.length > 1 ? own : own.filter(({ pipeline }) => pipeline !== others[0].pipeline);
  };
  const tips = new Map<Hub, Tip[]>();
  const readersOf = new Map<Hub, Hub[]>();
  for (const [position, handoffs] of Map.groupBy(estate.handoffs, ({ read }) => read)) {
    const read = estate.reads[position];
    const readers = ends.get(read) ?? [];
    // A folder that many fill and many read gets a box too.
    const folder = Math.min(handoffs.length, readers.length) > 2 && add("data", wrap(read.asset));
    if (folder) {
      for (const end of readers) arrows.push({ from: folder, ...tip("identity", end) });
    }
    for (const { kind, write } of handoffs) {
      const written = estate.writes[write];
      const found = folder
        ? [tipAt(folder, kind)]
        : across(read, written).map((end) => tip(kind, end));
      for (const each of found) append(tips, written, each);
      if (found.length > 0) append(readersOf, written, read);
    }
  }

  const handed = estate.writes.filter((hub) => tips.has(hub)).map((hub) => {
    const reads = readersOf.get(hub) ?? [];
    const readers = distinctBy(reads.flatMap((read) => ends.get(read)?.slice(0, 2) ?? []), nameOf);
    const writers = (ends.get(hub) ?? []).map(nameOf)
      .filter((name) => readers.length > 1 || name !== readers[0].pipeline);
    return { asset: hub.asset, writers, tips: tips.get(hub) ?? [] };
  });
  // Assets that pass between the very same pipelines share a box.
  for (const alike of Map.groupBy(handed, (it) => JSON.stringify([it.writers, it.tips])).values()) {
    const id = add("data", listed(alike.map(({ asset }) => asset)));
    for (const name of alike[0].writers) {
      arrows.push({ from: idOf(name), ...tipAt(id, "identity") });
    }
    for (const each of alike[0].tips) arrows.push({ from: id, ...each });
  }
  return { boxes, arrows: distinctBy(arrows, (arrow) => JSON.stringify(arrow)) };
}

/** A name with each character that cannot be seen, or that reorders text, spelled out. */
export function visible(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function tipAt(to: string, kind: LinkKind, stopped?: boolean): Tip {
  const line = kind === "call" || kind === "wait" ? "thick" : isProven(kind) ? "thin" : "dashed";
  return {
    to,
    line,
    label: [LABELS[kind], stopped && "stopped trigger"].filter(Boolean).join(", "),
  };
}

/** One end for each pipeline, which is stopped only if all of that pipeline's are. */
function endsOf({ accesses }: Hub): End[] {
  return [...Map.groupBy(accesses, nameOf)].map(([pipeline, all]) => ({
    pipeline,
    stopped: all.every(({ stopped }) => stopped),
  }));
}

function nameOf({ pipeline }: End): string {
  return pipeline;
}

function listed(assets: readonly string[]): string[] {
  if (assets.length <= MOST_NAMES) return assets.flatMap(wrap);
  const shown = assets.slice(0, MOST_NAMES - 1);
  return [...shown.flatMap(wrap), `and ${grouped(assets.length - shown.length)} more`];
}

/** A long address over several lines, broken after slashes. */
function wrap(asset: string): string[] {
  const lines: string[] = [];
  for (const part of asset.split(/(?<=[^:/]\/)/)) {
    const fits = lines.length > 0 && lines[lines.length - 1].length + part.length <= LINE_WIDTH;
    lines.push(fits ? lines.pop() + part : part);
  }
  return lines;
}
