// Which of a pipeline's tasks are drawn. Past a few hundred, a drawing is slow and no one can read it.

import type { ReportTask } from "../../model.ts";

const MOST_TASKS = 200;
const MOST_ARROWS = 500;

/** A task, and where it sits in its pipeline. */
export interface Entry {
  task: ReportTask;
  parent?: Entry;
  /** The label of its branch in the parent. */
  branch?: string;
  /** The tasks that it runs after, and those that run after it. */
  neighbours: Entry[];
}

/** Every task at any depth, by key, in source order. */
export function entriesOf(tasks: readonly ReportTask[]): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const enter = (task: ReportTask, parent?: Entry, branch?: string): void => {
    const entry = { task, parent, branch, neighbours: [] };
    entries.set(task.key, entry);
    for (const [label, children] of task.branches ?? []) {
      for (const child of children) enter(child, entry, label);
    }
  };
  for (const task of tasks) enter(task);
  for (const entry of entries.values()) {
    for (const { upstream, resolved } of entry.task.after) {
      const other = resolved ? entries.get(upstream) : undefined;
      other?.neighbours.push(entry);
      if (other) entry.neighbours.push(other);
    }
  }
  return entries;
}

/** An entry and the containers around it, outermost first. */
export function ancestry(entry: Entry): Entry[] {
  return entry.parent ? [...ancestry(entry.parent), entry] : [entry];
}

/** The tasks to draw: all if they fit, else those nearest one, by dependency and then by order. */
export function windowOf(entries: ReadonlyMap<string, Entry>, around?: Entry): Set<Entry> {
  const all = [...entries.values()];
  const start = around ? all.indexOf(around) : 0;
  const drawn = new Set<Entry>();
  const reached = new Set<Entry>();
  let arrows = 0;
  for (const seed of [...all.slice(start), ...all.slice(0, start).reverse()]) {
    const queue = reached.has(seed) ? [] : [seed];
    reached.add(seed);
    for (const next of queue) {
      for (const entry of ancestry(next).filter((entry) => !drawn.has(entry))) {
        arrows += entry.neighbours.filter((other) => drawn.has(other)).length;
        if (drawn.size >= MOST_TASKS || arrows > MOST_ARROWS) return drawn;
        drawn.add(entry);
      }
      for (const other of next.neighbours) {
        if (!reached.has(other)) queue.push(other);
        reached.add(other);
      }
    }
  }
  return drawn;
}
