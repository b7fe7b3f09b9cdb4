// Directed graphs over the numbers 0 to n - 1, walked without recursion so that no chain is too long.

/** For each node, the nodes that its edges lead to. */
export type Digraph = readonly (readonly number[])[];

/** A graph of some size from its edges. */
export function digraph(size: number, edges: Iterable<readonly [number, number]>): number[][] {
  const next = Array.from({ length: size }, (): number[] => []);
  for (const [from, to] of edges) next[from].push(to);
  return next;
}

/** Every edge of a graph. */
export function edgesOf(graph: Digraph): [number, number][] {
  return graph.flatMap((next, from) => next.map((to): [number, number] => [from, to]));
}

/** A graph with every edge turned round. */
export function reversed(graph: Digraph): number[][] {
  return digraph(graph.length, edgesOf(graph).map(([from, to]) => [to, from]));
}

/** The nodes that some nodes lead to, themselves included. It stops once past `limit`. */
export function reachable(graph: Digraph, starts: Iterable<number>, limit = Infinity): Set<number> {
  const found = new Set(starts);
  for (const node of found) {
    for (const next of graph[node]) if (found.add(next).size > limit) return found;
  }
  return found;
}

/** A graph with each cycle drawn together into one group. */
export interface Condensed {
  /** The nodes of each group, in order. No edge leads to an earlier group. */
  groups: number[][];
  /** Each node's group. */
  groupOf: number[];
}

/** Finds the strongly connected groups, by Kosaraju's two passes. */
export function condense(graph: Digraph): Condensed {
  const finished: number[] = [];
  const tried = graph.map(() => -1);
  for (let root = graph.length - 1; root >= 0; root--) {
    if (tried[root] >= 0) continue;
    tried[root] = 0;
    for (const path = [root]; path.length > 0;) {
      const node = path[path.length - 1];
      const next = graph[node][tried[node]++];
      if (next === undefined) {
        finished.push(node);
        path.pop();
      } else if (tried[next] < 0) {
        tried[next] = 0;
        path.push(next);
      }
    }
  }
  const back = reversed(graph);
  const groups: number[][] = [];
  const groupOf = graph.map(() => -1);
  for (const root of finished.reverse()) {
    if (groupOf[root] >= 0) continue;
    const group = [root];
    groupOf[root] = groups.length;
    for (const node of group) {
      for (const other of back[node]) {
        if (groupOf[other] >= 0) continue;
        groupOf[other] = groups.length;
        group.push(other);
      }
    }
    groups.push(group.sort((a, b) => a - b));
  }
  return { groups, groupOf };
}

/** A graph between groups of another's nodes, with no edge twice and none from a group to itself. */
export function between(graph: Digraph, groupOf: readonly number[], size: number): number[][] {
  const edges = edgesOf(graph).map(([from, to]): [number, number] => [groupOf[from], groupOf[to]]);
  return digraph(size, edges.filter(([from, to]) => from !== to)).map((next) => [...new Set(next)]);
}
