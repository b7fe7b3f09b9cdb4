import { between, condense, type Digraph, reversed } from "../digraph.ts";

/** Why a pipeline heads a group: nothing calls it, its caller's group was too large, or several do. */
export type Role = "entry_point" | "sub_orchestrator" | "common_callee";

/** A pipeline with those that only it, or they, call. */
export interface Family {
  /** The pipeline through which every call from outside enters, or one of a call cycle that does. */
  head: number;
  /** Why it is a head. */
  role: Role;
  /** The head and the rest. */
  members: number[];
}

/** Groups every node by entry point, and splits a group past `maxUnit` at its sub-orchestrators. */
export function familiesOf(calls: Digraph, maxUnit: number): Family[] {
  // With each call cycle drawn into one node, callers come before what they call.
  const { groups, groupOf } = condense(calls);
  const callers = reversed(between(calls, groupOf, groups.length));
  const sizes = groups.map(({ length }) => length);
  const splits = splitPoints(callers, headsOf(callers, new Set()), sizes, maxUnit);
  const heads = headsOf(callers, splits);
  return [...Map.groupBy(groups.keys(), (node) => heads[node])].map(([head, nodes]) => ({
    head: groups[head][0],
    role: callers[head].length === 0
      ? "entry_point"
      : splits.has(head)
      ? "sub_orchestrator"
      : "common_callee",
    members: nodes.flatMap((node) => groups[node]),
  }));
}

/** Each node's head: the one that all its callers share, else itself. */
function headsOf(callers: Digraph, splits: ReadonlySet<number>): number[] {
  const heads: number[] = [];
  for (const [node, above] of callers.entries()) {
    const theirs = new Set(above.map((caller) => heads[caller]));
    heads.push(theirs.size === 1 && !splits.has(node) ? heads[above[0]] : node);
  }
  return heads;
}

// From the bottom up, so that a long chain is cut into full pieces and not at every link.
function splitPoints(
  callers: Digraph,
  heads: readonly number[],
  ownSizes: readonly number[],
  maxUnit: number,
): Set<number> {
  const followers = callers.keys().filter((node) => heads[node] !== node);
  const children = Map.groupBy(followers, (node) => callers[node].at(-1));
  const sizes = [...ownSizes];
  const splits = new Set<number>();
  const total = (nodes: number[]): number => nodes.reduce((sum, node) => sum + sizes[node], 0);
  for (let node = callers.length - 1; node >= 0; node--) {
    const below = children.get(node) ?? [];
    if (sizes[node] + total(below) > maxUnit) {
      for (const child of below) if (children.has(child) || ownSizes[child] > 1) splits.add(child);
    }
    sizes[node] += total(below.filter((child) => !splits.has(child)));
  }
  return splits;
}
