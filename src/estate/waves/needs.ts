import { type Digraph, digraph } from "../digraph.ts";
import { pipelinesOf } from "../links.ts";
import { type Estate, type Hub, isProven } from "../model.ts";

/** What orders a migration. Pipelines are numbered first, then the hubs that several of them use. */
export interface Needs {
  /** How many of the nodes are pipelines. */
  pipelines: number;
  /** Proven hand-offs and waits, from what must move first; hand-offs pass through their hubs. */
  feeds: Digraph;
  /** From each caller to what it calls. Hubs call nothing. */
  calls: Digraph;
}

/** The estate as numbered graphs, with at most an edge for each access, hand-off, wait and call. */
export function needsOf({ pipelines, controls, writes, reads, handoffs }: Estate): Needs {
  const numbers = new Map(pipelines.map((name, number) => [name, number]));
  const [feeds, calls]: Edge[][] = [[], []];
  for (const { kind, from, to } of controls) {
    const [a, b] = [numbers.get(from.pipeline), numbers.get(to.pipeline)];
    if (a !== undefined && b !== undefined && a !== b) {
      (kind === "call" ? calls : feeds).push([a, b]);
    }
  }

  let size = pipelines.length;
  const nodes = new Map<Hub, number>();
  // A hub that one pipeline alone uses needs no node of its own.
  const nodeOf = (hub: Hub, edge: (user: number, hub: number) => Edge): number =>
    nodes.getOrInsertComputed(hub, () => {
      const users = pipelinesOf(hub).map((name) => numbers.get(name)).filter((n) =>
        n !== undefined
      );
      if (users.length === 1) return users[0];
      for (const user of users) feeds.push(edge(user, size));
      return size++;
    });
  for (const { write, read } of handoffs.filter(({ kind }) => isProven(kind))) {
    const from = nodeOf(writes[write], (writer, hub) => [writer, hub]);
    const to = nodeOf(reads[read], (reader, hub) => [hub, reader]);
    if (from !== to) feeds.push([from, to]);
  }
  return { pipelines: pipelines.length, feeds: digraph(size, feeds), calls: digraph(size, calls) };
}

type Edge = [from: number, to: number];
