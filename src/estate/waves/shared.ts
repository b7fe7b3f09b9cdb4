import { reachable, reversed, union } from "../digraph.ts";
import type { Needs } from "./needs.ts";

const FEWEST_CALLERS = 3;
const LARGEST_HELPER = 10;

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
