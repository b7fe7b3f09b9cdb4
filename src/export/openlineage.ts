// Static OpenLineage events. The datasets go on each task's job: on one job for a whole pipeline,
// every input would seem to feed every output.

import { type DataAsset, isData, proofOf } from "../asset/asset.ts";
import { count } from "../base/words.ts";
import type { SourceGraph } from "../graph/model.ts";
import { activeTasks, triggersOf } from "../graph/walk.ts";
import { escapeDots, nameDatasets, type QualifiedName, settle } from "./dataset_names.ts";
import type { Exported } from "./exported.ts";

/** What every event of one export says alike. */
export interface EventStamp {
  /** The time of the events, as RFC 3339 writes it. */
  eventTime: string;
  /** The URI of the program that makes them. */
  producer: string;
  /** The jobs' namespace. */
  namespace: string;
}

interface Job {
  graph: SourceGraph;
  task?: string;
  reads: DataAsset[];
  writes: DataAsset[];
}

const SPEC = "https://openlineage.io/spec";

/**
 * One JobEvent a line for some of an export's pipelines: one for each, and one for each of its
 * active tasks with a proven dataset. Names are the same whichever pipelines are taken.
 */
export function toOpenLineage(
  graphs: readonly SourceGraph[],
  pipelines: readonly string[],
  stamp: EventStamp,
): Exported {
  const jobs = graphs.flatMap(jobsOf);
  const datasets = nameDatasets(jobs.flatMap(assetsOf));
  const named = (assets: DataAsset[]): QualifiedName[] => [
    ...new Set(assets.flatMap(({ identity }) => datasets.get(identity) ?? [])),
  ];
  const names = settle(jobs.map(({ graph, task }) => {
    const parts = task === undefined ? [graph.name] : [graph.name, task];
    const [plain, exact] = [parts.join("."), parts.map(escapeDots).join(".")];
    return { namespace: stamp.namespace, plain, exact };
  }));
  const wanted = new Set(pipelines);
  const isWanted = ({ graph }: Job): boolean => wanted.has(graph.name);

  function* lines(): Generator<string> {
    for (const [index, job] of jobs.entries()) {
      const [inputs, outputs] = [named(job.reads), named(job.writes)];
      if (!isWanted(job) || job.task !== undefined && inputs.length + outputs.length === 0) {
        continue;
      }
      const event = {
        eventTime: stamp.eventTime,
        producer: stamp.producer,
        schemaURL: `${SPEC}/2-0-2/OpenLineage.json#/$defs/JobEvent`,
        job: { ...names[index], facets: facetsOf(job, stamp) },
        inputs,
        outputs,
      };
      yield `${JSON.stringify(event)}\n`;
    }
  }
  return { chunks: lines(), notes: leftOut(jobs.filter(isWanted)) };
}

function jobsOf(graph: SourceGraph): Job[] {
  const watched = triggersOf(graph).flatMap(({ extensions }) => extensions?.watches ?? []);
  const tasks = activeTasks(graph).map(({ task_key, data_reads, data_writes }) => ({
    graph,
    task: task_key,
    reads: data_reads.filter(isData),
    writes: data_writes.filter(isData),
  }));
  return [{ graph, reads: watched, writes: [] }, ...tasks];
}

function assetsOf({ reads, writes }: Job): DataAsset[] {
  return [...reads, ...writes];
}

function facetsOf({ graph, task }: Job, { producer }: EventStamp): object {
  const facet = (version: string, type: string, content: object): object => ({
    _producer: producer,
    _schemaURL: `${SPEC}/facets/${version}/${type}.json#/$defs/${type}`,
    ...content,
  });
  const description = task === undefined ? graph.description : undefined;
  return {
    jobType: facet("2-0-3", "JobTypeJobFacet", {
      processingType: "BATCH",
      integration: graph.source.toUpperCase(),
      jobType: task === undefined ? "DAG" : "TASK",
    }),
    documentation: description
      ? facet("1-0-1", "DocumentationJobFacet", { description })
      : undefined,
  };
}

function leftOut(jobs: readonly Job[]): string[] {
  const isUnproven = (asset: DataAsset): boolean => (proofOf(asset) ?? "identity") !== "identity";
  const reads = jobs.flatMap((job) => job.reads).filter(isUnproven).length;
  const writes = jobs.flatMap((job) => job.writes).filter(isUnproven).length;
  if (reads + writes === 0) return [];
  return [
    `Left out as unproven: ${count(reads, "read")} and ${count(writes, "write")}. ` +
    `They name no single table, file or folder; findings says why.`,
  ];
}
