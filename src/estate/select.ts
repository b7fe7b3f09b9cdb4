import { Refusal } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { linksOf } from "./links.ts";
import type { Access, Control, Estate, Hub, Link } from "./model.ts";
import { parseSelector, type Selector } from "./selector.ts";
import { trace } from "./trace.ts";

/** Some pipelines and the links between them: what `lineage --json` prints. */
export interface EstateLineage {
  /** The pipelines, by name. */
  pipelines: string[];
  /** The links, each between two of them. */
  links: Link[];
}

const MOST_PAIRS = 10_000_000;

/**
 * The pipelines that a selector takes, or all, with their links. Throws a `Refusal` when it takes
 * none, or past ten million links.
 */
export function lineageOf(estate: Estate, selector?: string): EstateLineage {
  const part = selectEstate(estate, selector);
  const pairs = part.handoffs.reduce(
    (sum, { write, read }) =>
      sum + part.writes[write].accesses.length * part.reads[read].accesses.length,
    0,
  );
  if (pairs > MOST_PAIRS) {
    throw new Refusal(
      `That is ${grouped(pairs)} pairs of writer and reader, and the most listed is ` +
        `${grouped(MOST_PAIRS)}. Give a narrower selector.`,
    );
  }
  return { pipelines: part.pipelines, links: [...linksOf(part)] };
}

/** The part of an estate that a selector takes, or all of it. Throws a `Refusal` for no match. */
export function selectEstate(estate: Estate, selector?: string | Selector): Estate {
  if (selector === undefined) return estate;
  const selection = typeof selector === "string" ? parseSelector(estate, selector) : selector;
  // A table or path by itself stands for all that touch it.
  const alone = selection.upstream + selection.downstream === 0;
  const traces = (["upstream", "downstream"] as const)
    .filter((direction) => alone || selection[direction] > 0)
    .map((direction) => trace(estate, selection, direction));
  const pipelines = new Set(traces.flatMap((found) => [...found.pipelines]));
  const wasPassed = (item: Access | Control): boolean =>
    traces.some(({ passed }) => passed.has(item));
  const byTask = selection.assets.length > 0;
  return restrict(
    { ...estate, pipelines: [...pipelines].sort() },
    byTask ? wasPassed : ({ pipeline }) => pipelines.has(pipeline),
    byTask
      ? wasPassed
      : ({ from, to }) => pipelines.has(from.pipeline) && pipelines.has(to.pipeline),
  );
}

/** The other pipelines that depend on any of some pipelines, however far away, by name. */
export function downstreamOf(estate: Estate, pipelines: readonly string[]): string[] {
  const selector = { pipelines: [...pipelines], assets: [], upstream: 0, downstream: Infinity };
  return [...trace(estate, selector, "downstream").pipelines.difference(new Set(pipelines))].sort();
}

function restrict(
  estate: Estate,
  keepsAccess: (access: Access) => boolean,
  keepsControl: (control: Control) => boolean,
): Estate {
  const [writes, reads] = [estate.writes, estate.reads].map((hubs) => {
    const kept: Hub[] = [];
    const positions = hubs.map((hub) => {
      const accesses = hub.accesses.filter(keepsAccess);
      return accesses.length > 0 ? kept.push({ ...hub, accesses }) - 1 : -1;
    });
    return { kept, positions };
  });
  return {
    pipelines: estate.pipelines,
    controls: estate.controls.filter(keepsControl),
    writes: writes.kept,
    reads: reads.kept,
    handoffs: estate.handoffs
      .map(({ kind, write, read }) => ({
        kind,
        write: writes.positions[write],
        read: reads.positions[read],
      }))
      .filter(({ write, read }) => write >= 0 && read >= 0),
  };
}
