import { type Digraph, digraph } from "../digraph.ts";
import { type Estate, type Hub, isProven } from "../model.ts";

/** What orders a migration. Pipelines are numbered first, then the written hubs, then the read. */
export interface Needs {
  /** How many of the nodes are pipelines. */
  pipelines: number;
  /** Proven hand-offs and waits, from what must move first; hand-offs pass through their hubs. */
  feeds: Digraph;
  /** From each caller to what it calls. Hubs call nothing. */
  calls: Digraph;
}

/** The estate as numbered graphs, one edge for each read, write, hand-off, wait and call. */
export function needsOf({ pipelines, controls, writes, reads, handoffs }: Estate): Needs {
  const numbers = new Map(pipelines.map((name, number) => [name, number]));
  const [firstWrite, firstRead] = [pipelines.length, pipelines.length + writes.length];
  const users = ({ accesses }: Hub): number[] =>
    accesses.flatMap(({ pipeline }) => numbers.get(pipeline) ?? []);
  const [feeds, calls]: [number, number][][] = [[], []];
  for (const { kind, from, to } of controls) {
    const [a, b] = [numbers.get(from.pipeline), numbers.get(to.pipeline)];
    if (a !== undefined && b !== undefined && a !== b) {
      (kind === "call" ? calls : feeds).push([a, b]);
    }
  }
  for (const [write, hub] of writes.entries()) {
    for (const writer of users(hub)) feeds.push([writer, firstWrite + write]);
  }
  for (const { kind, write, read } of handoffs) {
    if (isProven(kind)) feeds.push([firstWrite + write, firstRead + read]);
  }
  for (const [read, hub] of reads.entries()) {
    for (const reader of users(hub)) feeds.push([firstRead + read, reader]);
  }
  const size = firstRead + reads.length;
  return { pipelines: pipelines.length, feeds: digraph(size, feeds), calls: digraph(size, calls) };
}
