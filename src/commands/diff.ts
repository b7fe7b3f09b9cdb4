import { diffDiscoveries } from "../diff/diff.ts";
import type { EstateDiff } from "../diff/model.ts";
import type { Discovery } from "../graph/discovery.ts";
import { loadDiscovery } from "./load.ts";
import { noiseOf } from "./pick_source.ts";

/** How what discover wrote to one folder differs from what it wrote to another. Throws `Refusal`. */
export function diff({ oldDir, newDir }: { oldDir: string; newDir: string }): EstateDiff {
  const [old, now] = [oldDir, newDir].map(discoveryIn);
  return diffDiscoveries(old, now, noiseOf(now.source));
}

function discoveryIn(outputDir: string): Discovery {
  const { document, report } = loadDiscovery(outputDir);
  return { ...report, graphs: document.graphs };
}
