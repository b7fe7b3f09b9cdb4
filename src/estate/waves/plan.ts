import { compareText } from "../../base/names.ts";
import { condense, tied } from "../digraph.ts";
import type { Estate, Link } from "../model.ts";
import { familiesOf, type Family, type Role } from "./families.ts";
import { type Needs, needsOf } from "./needs.ts";
import { explain } from "./reasons.ts";
import { sequence } from "./sequence.ts";
import { sharedHelpers } from "./shared.ts";

/** The most pipelines that move as one unit, unless the user says otherwise. */
export const DEFAULT_MAX_UNIT = 25;

/** What moves together, and in what order. Every pipeline is in `shared` or in one unit. */
export interface WavePlan {
  /** The widely shared helpers and what they call, which move before the first wave. */
  shared: string[];
  /** The waves, first to last. No unit needs data from a later wave, or from another in its own. */
  waves: Wave[];
  /** The size that only a cycle may pass. */
  max_unit: number;
  /** Calls whose caller moves first, because hand-offs allow no other order. */
  early_callers: Link[];
  /** Likely links that would change the order if true: for each read, that from its latest writer. */
  likely_links: Link[];
}

/** Units that can move side by side. */
export interface Wave {
  /** Its number, from 1. */
  wave: number;
  /** Its units, largest first. */
  units: Unit[];
}

/** Pipelines that move together. */
export interface Unit {
  /** The wave's number and the unit's within it, as in `2.3`. */
  id: string;
  /** The pipeline that it is named for. */
  name: string;
  /** Why that pipeline heads a group, or `cycle` where hand-offs merged several groups. */
  role: Role | "cycle";
  /** Which piece it is of a group that was too large and had no sub-orchestrator to split at. */
  part?: { number: number; of: number };
  /** The pipelines, by name. */
  pipelines: string[];
  /** In a cycle, the assets that its pipelines hand each other. */
  cycle_via?: string[];
  /** The units that it waits for, latest first: those it calls, and each read's latest writer. */
  waits_for: Wait[];
}

/** Why one unit moves after another. */
export interface Wait {
  /** The id of the unit that moves first. */
  unit: string;
  /** One link that makes it so. */
  link: Link;
}

/** Plans a migration from calls and proven hand-offs. */
export function planWaves(estate: Estate, maxUnit: number = DEFAULT_MAX_UNIT): WavePlan {
  const all = needsOf(estate);
  const shared = sharedHelpers(all);
  const needs = without(all, shared);
  const pieces = piecesOf(needs, maxUnit);
  const pieceOf = new Map(pieces.map((piece) => [piece.members[0], piece]));
  const nameOf = (pipeline: number): string => estate.pipelines[pipeline];

  const moves = sequence(needs, pieces.map(({ members }) => members))
    .filter(({ members }) => !shared.has(members[0]))
    .flatMap(({ members, wave }) => {
      const piece = pieceOf.get(members[0]);
      return piece ? { ...piece, wave: wave + 1, name: nameOf(piece.head) } : [];
    })
    .sort((a, b) =>
      a.wave - b.wave || b.members.length - a.members.length || compareText(a.name, b.name)
    );
  const waves = [...Map.groupBy(moves, ({ wave }) => wave)].map(([wave, units]): Wave => ({
    wave,
    units: units.map(({ name, role, part, members }, index) => ({
      id: `${wave}.${index + 1}`,
      name,
      role,
      ...part && { part },
      pipelines: members.map(nameOf),
      waits_for: [],
    })),
  }));
  const names = [...shared].map(nameOf).sort();
  return { shared: names, max_unit: maxUnit, ...explain(estate, names, waves) };
}

/** A unit before it has a place in the order. */
interface Piece extends Omit<Family, "role">, Pick<Unit, "role" | "part"> {}

/** The families, merged where they hand data round in a cycle, and cut to size where they can be. */
function piecesOf(needs: Needs, maxUnit: number): Piece[] {
  const calls = needs.calls.slice(0, needs.pipelines);
  const families = familiesOf(calls, maxUnit);
  const { groupOf } = condense(tied(needs.feeds, families.map(({ members }) => members)));
  // What cannot be cut: a pipeline, or a cycle of them. In order, so that cutting makes no cycle.
  const atoms = sequence(needs, condense(calls).groups).map(({ members }) => members);
  const atomsOf = Map.groupBy(atoms, ([pipeline]) => groupOf[pipeline]);

  return [...Map.groupBy(families, ({ head }) => groupOf[head])].flatMap(([group, merged]) => {
    const { head, role } = merged.reduce((a, b) => b.members.length > a.members.length ? b : a);
    const parts = cut(atomsOf.get(group) ?? [], maxUnit);
    return parts.map((members, index): Piece => ({
      head,
      role: merged.length > 1 ? "cycle" : role,
      part: parts.length > 1 ? { number: index + 1, of: parts.length } : undefined,
      members: members.sort((a, b) => a - b),
    }));
  });
}

/** Lists joined, in order, into parts of about one size, none past `limit` unless a list is. */
function cut(lists: readonly number[][], limit: number): number[][] {
  const total = lists.reduce((sum, { length }) => sum + length, 0);
  const size = Math.ceil(total / Math.ceil(total / limit));
  const parts: number[][] = [];
  for (const list of lists) {
    const last = parts.at(-1);
    if (!last || last.length >= size || last.length + list.length > limit) parts.push([...list]);
    else for (const item of list) last.push(item);
  }
  return parts;
}

function without(needs: Needs, gone: ReadonlySet<number>): Needs {
  const [feeds, calls] = [needs.feeds, needs.calls].map((graph) =>
    graph.map((next, node) => gone.has(node) ? [] : next.filter((to) => !gone.has(to)))
  );
  return { ...needs, feeds, calls };
}
