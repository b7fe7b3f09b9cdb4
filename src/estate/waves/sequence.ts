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
  const successors = union(must, should);
  const earliest = groups.map(() => 0);
  const moves: Move[] = [];
  for (const group of order(must, should)) {
    const members = groups[group].filter((node) => node < needs.pipelines);
    const wave = earliest[group];
    if (members.length > 0) moves.push({ members, wave });
    // A hub only passes on the wave of its writers. A call that was given up is already placed.
    for (const next of successors[group]) {
      earliest[next] = Math.max(earliest[next], wave + Math.min(members.length, 1));
    }
  }
  return moves;
}

/** A topological order of `must`, which gives up an edge of `should` only inside a cycle. */
function* order(must: Digraph, should: Digraph): Generator<number> {
  const { groups: knots, groupOf: knotOf } = condense(union(must, should));
  const inKnot = (graph: Digraph, node: number): number[] =>
    graph[node].filter((next) => knotOf[next] === knotOf[node]);
  const [mustLeft, shouldLeft] = [must.map(() => 0), should.map(() => 0)];
  const placed = new Set<number>();
  for (const nodes of knots) {
    if (nodes.length === 1) {
      yield nodes[0];
      continue;
    }
    for (const node of nodes) {
      for (const next of inKnot(must, node)) mustLeft[next]++;
      for (const next of inKnot(should, node)) shouldLeft[next]++;
    }
    // When nothing is free, a writer goes ahead of what it calls: that is what unties the knot.
    const [free, writers, others]: number[][] = [[], [], []];
    const offer = (node: number): void => {
      if (mustLeft[node] > 0) return;
      if (shouldLeft[node] === 0) free.push(node);
      else if (unties.has(node)) writers.push(node);
      else others.push(node);
    };
    const unties = new Set(nodes.filter((node) => inKnot(must, node).length > 0));
    nodes.toReversed().forEach(offer);
    for (let node; (node = free.pop() ?? writers.pop() ?? others.pop()) !== undefined;) {
      if (placed.has(node)) continue;
      placed.add(node);
      yield node;
      const [fed, callers] = [inKnot(must, node), inKnot(should, node)];
      for (const next of fed) mustLeft[next]--;
      for (const next of callers) shouldLeft[next]--;
      [...fed, ...callers].forEach(offer);
    }
  }
}
