// Takes from each graph all that discover writes, so that the graphs are never all held at once.

import type { Discovering } from "../graph/discovery.ts";
import type { SourceGraph } from "../graph/model.ts";
import { type Profile, profileOf } from "../inventory/profile.ts";
import { projectGraph, type Projection } from "../inventory/project.ts";
import { type LineageTally, NO_LINEAGE, tallyLineage } from "../lineage/tally.ts";
import { seal, type SealedDocument } from "./seal.ts";

/** What is left of the graphs. */
export interface Gathered {
  /** Their document. */
  document: SealedDocument;
  /** Their parts of the inventory. */
  projections: Projection[];
  /** Their rows of the profile. */
  profiles: Profile[];
  /** The totals of their lineage. */
  lineage: LineageTally;
}

// Few enough to be garbage before a collection has to move them, and enough for each step's code to
// stay in the processor's cache.
const BATCH = 32;

/** Makes every graph of a discovery, a few at a time. Throws `Refusal`. */
export function gather(
  { source, names, graphAt }: Discovering,
  onProgress?: (step: string) => void,
): Gathered {
  const projections: Projection[] = [];
  const profiles: Profile[] = [];
  let lineage = NO_LINEAGE;
  function* graphs(): Generator<SourceGraph> {
    for (let start = 0; start < names.length; start += BATCH) {
      onProgress?.(`mapping pipeline ${start + 1} of ${names.length}`);
      const batch = names.slice(start, start + BATCH).map((_, at) => graphAt(start + at));
      yield* batch;
      projections.push(...batch.map(projectGraph));
      profiles.push(...batch.map(profileOf));
      lineage = tallyLineage(batch, lineage);
    }
  }
  const document = seal(source, graphs());
  return { document, projections, profiles, lineage };
}
