import { type EstateFindings, findingsOf } from "../estate/findings/findings.ts";
import { loadDiscovery } from "./load.ts";

/** What a migration lead should know before planning. */
export function findings({ outputDir }: { outputDir: string }): EstateFindings {
  const { document, report } = loadDiscovery(outputDir);
  return findingsOf(document.graphs, report);
}
