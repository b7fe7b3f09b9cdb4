import { buildEstate } from "../estate/build.ts";
import { describePipeline, type PipelineSummary } from "../estate/describe.ts";
import { pipelineNamed } from "../estate/selector.ts";
import type { PipelineInsight, PipelineRelationship } from "../insights/model.ts";
import { profileOf, type Size } from "../inventory/profile.ts";
import { loadDiscovery } from "./load.ts";

/** All that is known of one pipeline. */
export interface PipelinePage extends PipelineSummary {
  /** How much work it is to move. */
  size: Size;
  /** What an agent or a person wrote about it. */
  insight?: PipelineInsight;
  /** How they say it bears on others. These are their claims, and never links. */
  relationships: PipelineRelationship[];
}

/** One pipeline's triggers, callers, tasks, reads, writes, motifs and insights. */
export function show(options: { outputDir: string; pipeline: string }): PipelinePage {
  const { document: { graphs }, insights } = loadDiscovery(options.outputDir);
  const names = graphs.map(({ name }) => name);
  const name = pipelineNamed(names, options.pipeline);
  const graph = graphs[names.indexOf(name)];
  return {
    ...describePipeline(buildEstate(graphs), graph),
    size: profileOf(graph).size,
    insight: insights?.pipeline_insights?.find(({ pipeline }) => pipeline === name),
    relationships: (insights?.pipeline_relationships ?? [])
      .filter(({ from_pipeline, to_pipeline }) => from_pipeline === name || to_pipeline === name),
  };
}
