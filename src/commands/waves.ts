import { buildEstate } from "../estate/build.ts";
import { planWaves, type WaveOptions, type WavePlan } from "../estate/waves/plan.ts";
import { loadDiscovery } from "./load.ts";

/** What moves together, and in what order. */
export function waves({ outputDir, ...options }: { outputDir: string } & WaveOptions): WavePlan {
  return planWaves(buildEstate(loadDiscovery(outputDir).document.graphs), options);
}
