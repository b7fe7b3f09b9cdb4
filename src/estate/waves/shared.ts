// What many pipelines share, and would draw them all into one lump if it were not set apart.

import { reachable, reversed, union } from "../digraph.ts";
import type { Estate, Hub } from "../model.ts";
import type { Family } from "./families.ts";
import type { Needs } from "./needs.ts";

const FEWEST_CALLERS = 3;
const LARGEST_HELPER = 10;
const FEWEST_KEEPERS = { entries: 3, pipelines: 10 };

/**
 * The widely shared helpers, with all that they call. They move before everything else, so a
 * pipeline that needs data from outside them is not one, however many call it.
 */
export function sharedHelpers({ pipelines, feeds, calls }: Needs): Set<number> {
  const callers = reversed(calls);
  const neededBy = union(feeds, callers);
  const all = Array.from({ length: pipelines }, (_, pipeline) => pipeline);
  let helpers = all.filter((pipeline) =>
    callers[pipeline].length >= FEWEST_CALLERS &&
    reachable(calls, [pipeline], LARGEST_HELPER).size <= LARGEST_HELPER
  );
  while (true) {
    const shared = reachable(calls, helpers);
    const held = reachable(neededBy, all.filter((pipeline) => !shared.has(pipeline)));
    if (helpers.every((helper) => !held.has(helper))) return shared;
    helpers = helpers.filter((helper) => !held.has(helper));
  }
}

/** The run logs and the like: assets that many pipelines each both write and read. */
export function sharedState(estate: Estate, familyOf: readonly Family[]): Set<string> {
  const entryOf = new Map(estate.pipelines.map((name, number) => [name, familyOf[number].entry]));
  const [writes, reads] = [estate.writes, estate.reads].map((hubs) =>
    Map.groupBy(hubs, ({ asset }) => asset)
  );
  const users = (hubs: Hub[] = []): Set<string> =>
    new Set(hubs.flatMap(({ accesses }) => accesses.map(({ pipeline }) => pipeline)));
  return new Set(
    writes.keys().filter((asset) => {
      const keepers = [...users(writes.get(asset)).intersection(users(reads.get(asset)))];
      return keepers.length >= FEWEST_KEEPERS.pipelines ||
        new Set(keepers.map((name) => entryOf.get(name))).size >= FEWEST_KEEPERS.entries;
    }),
  );
}
