import { basename } from "node:path";
import { csvChunks } from "../base/csv.ts";
import { Refusal } from "../base/errors.ts";
import { didYouMean } from "../base/names.ts";
import type { SourceFile } from "../base/source_file.ts";
import { count } from "../base/words.ts";
import { readInput } from "../disk/input.ts";
import { readAhead } from "../disk/read_ahead.ts";
import { listSource } from "../disk/source.ts";
import {
  describeFile,
  type Discovery,
  failedFiles,
  type FileRecord,
  type Finding,
} from "../graph/discovery.ts";

import type { SourceGraph } from "../graph/model.ts";
import { profileOf } from "../inventory/profile.ts";
import { type InventorySummary, projectInventory } from "../inventory/project.ts";
import { type LineageTally, tallyLineage } from "../lineage/tally.ts";
import type { SourceName } from "./choices.ts";
import { belongsWith, MANY_SMALL_FILES, readSource } from "./pick_source.ts";
import { type InsightsFate, saveDiscovery } from "./save_discovery.ts";
import { seal } from "./seal.ts";

/** What to discover, and where to put it. */
export interface DiscoverRequest {
  /** A folder, a file or a zip; with `files`, only what the inventory calls them. */
  sourceDir: string;
  /** The export itself, in place of reading `sourceDir`. */
  files?: readonly SourceFile[];
  /** The output folder. */
  outputDir: string;
  /** The source, when it is not to be detected. */
  source?: SourceName;
  /** The one pipeline to keep. */
  pipeline?: string;
  /** The path of an ARM parameters file. */
  armParameters?: string;
  /** A folder that the export's links may not leave. */
  root?: string;
  /** Told what is under way, often. */
  onProgress?(step: string): void;
}

/** What a discover found and wrote. */
export interface DiscoverResult extends InsightsFate {
  /** Whether every file of the export could be read. */
  complete: boolean;
  /** The system it came from. */
  source: string;
  /** The output folder. */
  output_dir: string;
  /** The hash of the graphs. */
  source_graphs_sha256: string;
  /** The inventory's totals. */
  summary: InventorySummary;
  /** The lineage's totals. */
  lineage: LineageTally;
  /** How many places held a secret. */
  secrets_masked: number;
  /** The files that could not be read. */
  failed_files: FileRecord[];
  /** What a person should know now. */
  warnings: Finding[];
}

/** Reads an export and commits what it holds to the output folder. Throws `Refusal`. */
export async function discover(
  request: DiscoverRequest,
): Promise<{ result: DiscoverResult; graphs: SourceGraph[] }> {
  const { sourceDir, outputDir, onProgress } = request;
  const found = await read(request);
  if (found.graphs.length === 0) throw nothingFound(sourceDir, found);
  const { source, graphs, ...survey } = request.pipeline === undefined
    ? found
    : narrowed(found, request.pipeline);

  onProgress?.(`writing ${count(graphs.length, "pipeline")}`);
  using sealed = seal(source, graphs);
  const { document, lines } = sealed;
  // These fill the wait for the hash.
  const profileCsv = [...csvChunks(graphs.map(profileOf), (profile) => profile)].join("");
  const lineage = tallyLineage(graphs);
  const inventory = projectInventory(document, sourceDir);
  const { summary, source_graphs_sha256 } = inventory;
  const fate = saveDiscovery(outputDir, {
    document,
    lines,
    inventory,
    report: { contract_version: "1", source, source_graphs_sha256, ...survey },
    profileCsv,
  });
  const failed_files = failedFiles(survey);
  const result = {
    complete: failed_files.length === 0,
    source,
    output_dir: outputDir,
    source_graphs_sha256,
    summary,
    lineage,
    secrets_masked: survey.findings.filter(({ kind }) => kind === "inline_secret").length,
    failed_files,
    warnings: survey.findings.filter(({ severity }) => severity === "warning"),
    ...fate,
  };
  return { result, graphs };
}

async function read(request: DiscoverRequest): Promise<Discovery> {
  const { sourceDir, outputDir, root, armParameters, onProgress } = request;
  using ahead = readAhead(MANY_SMALL_FILES);
  const listed = request.files ?? listSource(sourceDir, { outputDir, root, belongsWith, ahead });
  return await readSource(onProgress ? watched(listed, onProgress) : listed, request.source, {
    armParameters: armParameters === undefined
      ? undefined
      : { path: basename(armParameters), read: () => readInput(armParameters) },
  });
}

function watched(files: readonly SourceFile[], onProgress: (step: string) => void): SourceFile[] {
  return files.map(({ path, read }, index) => ({
    path,
    read: () => {
      onProgress(`reading file ${index + 1} of ${files.length}`);
      return read();
    },
  }));
}

function narrowed(found: Discovery, name: string): Discovery {
  const graph = found.graphs.find((graph) => graph.name === name) ??
    found.graphs.find((graph) => graph.name.toLowerCase() === name.toLowerCase());
  if (!graph) {
    const suggestion = didYouMean(name, found.graphs.map((graph) => graph.name));
    throw new Refusal(`The export has no pipeline named ${JSON.stringify(name)}.${suggestion}`);
  }
  const findings = found.findings.filter(({ pipeline = graph.name }) => pipeline === graph.name);
  return { ...found, graphs: [graph], findings };
}

const MOST_FILES_NAMED = 8;

function nothingFound(sourceDir: string, { files, resources }: Discovery): Refusal {
  const kinds = [...Map.groupBy(resources, ({ kind }) => kind.replace("_", " "))];
  const unused = ["failed", "ignored"].flatMap((status) =>
    files.filter((file) => file.status === status)
  );
  const unnamed = unused.length - MOST_FILES_NAMED;
  return new Refusal([
    `No pipelines were found in --source-dir ${JSON.stringify(sourceDir)}, so nothing was written.`,
    `It holds ${count(files.length, "file")}${files.length > 0 ? ":" : "."}`,
    ...kinds.map(([kind, ofKind]) => `  ${count(ofKind.length, kind)}`),
    ...unused.slice(0, MOST_FILES_NAMED).map((file) => `  ${describeFile(file)}`),
    ...unnamed > 0 ? [`  and ${count(unnamed, "more file")}`] : [],
    "Give a factory's Git folder (the one that holds pipeline/), an ARM template, a zip of either, " +
    "or a folder of Airflow DAGs.",
  ].join("\n"));
}
