import { diffDiscoveries } from "../diff/diff.ts";
import type { EstateDiff } from "../diff/model.ts";
import type { Discovery } from "../graph/discovery.ts";
import { loadDiscovery } from "./load.ts";

/** How what discover wrote to one folder differs from what it wrote to another. Throws `Refusal`. */
export function diff({ oldDir, newDir }: { oldDir: string; newDir: string }): EstateDiff {
  return diffDiscoveries(discoveryIn(oldDir), discoveryIn(newDir));
}

function discoveryIn(outputDir: string): Discovery {
  const { document, report } = loadDiscovery(outputDir);
  return { ...report, graphs: document.graphs };
}
