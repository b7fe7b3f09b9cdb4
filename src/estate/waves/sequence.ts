import { between, condense, type Digraph, reversed, tied, union } from "../digraph.ts";
import type { Needs } from "./needs.ts";

/** Pipelines that move together, and when. */
export interface Move {
  /** The pipelines, in order. */
  members: number[];
  /** How many moves must come one after another before it. */
  wave: number;
}

/**
 * Orders the pipelines so that every hand-off goes forward, and every callee comes before its
 * caller where hand-offs allow. Each list in `together` is one move, and so is each cycle.
 */
export function sequence(needs: Needs, together: readonly (readonly number[])[]): Move[] {
  const { groups, groupOf } = condense(tied(needs.feeds, together));
  const must = between(needs.feeds, groupOf, groups.length);
  const should = between(reversed(needs.calls), groupOf, groups.length);
  const earliest = groups.map(() => 0);
  const moves: Move[] = [];
  for (const group of order(must, should)) {
    const members = groups[group].filter((node) => node < needs.pipelines);
    const wave = earliest[group];
    if (members.length > 0) moves.push({ members, wave });
    // A hub only passes on the wave of its writers. A call that was given up is already placed.
    for (const next of [...must[group], ...should[group]]) {
      earliest[next] = Math.max(earliest[next], wave + Math.min(members.length, 1));
    }
  }
  return moves;
}

/** A topological order of `must`, which gives up an edge of `should` only inside a cycle. */
function* order(must: Digraph, should: Digraph): Generator<number> {
  const [mustLeft, shouldLeft] = [must, should].map((graph) =>
    reversed(graph).map(({ length }) => length)
  );
  const { groups: knots, groupOf: knotOf } = condense(union(must, should));
  const placed = new Set<number>();
  for (const [knot, nodes] of knots.entries()) {
    // When nothing is free, a writer goes ahead of what it calls: that is what unties the knot.
    const [free, writers, others]: number[][] = [[], [], []];
    const offer = (node: number): void => {
      if (knotOf[node] !== knot || mustLeft[node] > 0) return;
      (shouldLeft[node] === 0 ? free : unties.has(node) ? writers : others).push(node);
    };
    const unties = new Set(nodes.filter((node) => must[node].some((to) => knotOf[to] === knot)));
    nodes.toReversed().forEach(offer);
    for (let node; (node = free.pop() ?? writers.pop() ?? others.pop()) !== undefined;) {
      if (placed.has(node)) continue;
      placed.add(node);
      yield node;
      for (const next of must[node]) mustLeft[next]--;
      for (const next of should[node]) shouldLeft[next]--;
      [...must[node], ...should[node]].forEach(offer);
    }
  }
}
