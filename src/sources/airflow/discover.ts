import { posix } from "node:path";
import { Unreadable } from "../../base/errors.ts";
import { compareText } from "../../base/names.ts";
import type { SourceFile } from "../../base/source_file.ts";
import {
  type Discovery,
  failedFile,
  type FileRecord,
  type Finding,
} from "../../graph/discovery.ts";
import { Folder } from "./folder.ts";
import { ignoredBy } from "./ignore.ts";
import { isExhaustion, type Loaded, loadFile } from "./load.ts";
import { finish } from "./mapping/finish.ts";
import { type Draft, draftDag, draftUnseen } from "./mapping/graph.ts";
import { Reader } from "./mapping/reader.ts";

/** What one Python file gives. */
interface Reading {
  path: string;
  drafts: Draft[];
  /** The DAGs that it only imports, each with the file that makes it. */
  borrowed: { home: string; draft: Draft }[];
  /** What stands for its DAGs if it has none, and no other file imports it. */
  fallback?: Draft;
  findings: Finding[];
}

/** Installed packages, which a project's folder often holds. */
const INSTALLED = /(^|\/)(site-packages|dist-packages|\.venv|\.tox)\//;

/** Reads a folder of Airflow DAGs. No Python is run. */
export function discoverAirflow(files: readonly SourceFile[]): Discovery {
  const folder = new Folder(files);
  const python = folder.paths.filter((path) => path.endsWith(".py") && !INSTALLED.test(path));
  const isAirflow3 = (): boolean =>
    folder.once(
      "version",
      "",
      () => python.some((path) => /\bairflow\.sdk\b/.test(String(folder.read(path)))),
    );
  const ignoreFileOf = ignoredBy(folder, isAirflow3);
  const readings = python.filter((path) => !ignoreFileOf(path)).flatMap((path) =>
    readFile(folder, path) ?? []
  );

  // A DAG belongs to the file that makes it, unless Airflow does not take it from there.
  const own = readings.flatMap(({ path, drafts, fallback }) =>
    drafts.length === 0 && fallback && !folder.used.has(path) ? [fallback] : drafts
  );
  const taken = new Set(own.map(({ id, file }) => JSON.stringify([id, file])));
  const adopted = readings.flatMap(({ borrowed }) => borrowed).filter(({ home, draft }) => {
    const key = JSON.stringify([draft.id, home]);
    return !taken.has(key) && taken.add(key);
  });
  const drafts = [...own, ...adopted.map(({ draft }) => draft)];
  const { graphs, resources, findings } = finish(drafts);

  const evaluated = new Set(readings.map(({ path }) => path));
  const sources = new Set(drafts.map(({ file }) => file));
  const recordOf = (path: string): FileRecord => {
    // A folder that could not be entered says why when it is read.
    if (path.endsWith("/")) folder.read(path);
    const fault = folder.faults.get(path);
    if (fault) return failedFile(path, fault);
    if (sources.has(path) || folder.used.has(path)) return { path, status: "read" };
    const ignoreFile = ignoreFileOf(path);
    const reason = evaluated.has(path)
      ? "it defines no DAG, and no file imports it"
      : ignoreFile
      ? `${ignoreFile} excludes it`
      : INSTALLED.test(path)
      ? "it is part of an installed package"
      : "it is not Python, and no DAG reads it";
    return { path, status: "ignored", reason };
  };
  const noted = new Map(
    readings.flatMap(({ findings }) => findings).map((finding) => [finding.message, finding]),
  );
  return {
    source: "airflow",
    graphs,
    files: folder.paths.map(recordOf),
    resources,
    findings: [
      ...findings,
      ...[...noted.values()].sort((a, b) => compareText(a.file ?? "", b.file ?? "")),
    ],
  };
}

function readFile(folder: Folder, path: string): Reading | undefined {
  const text = folder.read(path);
  const source = folder.parse(path, text);
  if (source instanceof Unreadable) return undefined;
  // Library code is only read where it is imported.
  const isLibrary = folder.has(posix.join(path, "../__init__.py")) &&
    !/airflow|dag/i.test(String(text));
  if (isLibrary) return { path, drafts: [], borrowed: [], findings: [] };
  const reader = new Reader(folder);
  const loaded = loadFile(folder, source, reader.named);
  // Airflow's own test of whether a file is worth loading.
  const looksLikeDag = /airflow/i.test(String(text)) && /dag|asset/i.test(String(text));
  try {
    return describe(reader, path, loaded, looksLikeDag);
  } catch (fault) {
    if (!isExhaustion(fault)) throw fault;
    const site = {
      source,
      node: { nodeType: "Module", lineno: 1, col_offset: 0, end_lineno: 1, end_col_offset: 0 },
    };
    const draft = draftUnseen(new Reader(folder), path, [{
      site,
      reason: "its DAGs are past the limit on size",
    }]);
    return { path, drafts: [draft], borrowed: [], findings: [] };
  }
}

function describe(reader: Reader, path: string, loaded: Loaded, looksLikeDag: boolean): Reading {
  const { dags, unregistered, unseen, unread } = loaded;
  const { own = [], imported = [] } = Object.groupBy(
    dags,
    ({ home, extended }) => home === path || extended ? "own" : "imported",
  );
  const drafts = own.map((dag) => draftDag(reader, path, dag));
  if (unseen.length > 0 && (looksLikeDag || drafts.length > 0)) {
    drafts.push(draftUnseen(reader, path, unseen));
  }
  const borrowed = imported.map((dag) => ({ home: dag.home, draft: draftDag(reader, path, dag) }));
  const isSilent = looksLikeDag && dags.length === 0 && unread.length > 0;
  const fallback = isSilent ? draftUnseen(reader, path, unread) : undefined;
  const findings: Finding[] = unregistered.map(({ id, place }) => ({
    kind: "unregistered_dag",
    severity: "warning",
    message: `${path} makes the DAG ${
      JSON.stringify(reader.name(id))
    }, but no global variable or with block hands it to Airflow, so it is not listed.`,
    file: path,
    path: `line ${(place.caller ?? place.site).node.lineno}`,
  }));
  if (!looksLikeDag && own.length > 0) {
    const message =
      `${path} lacks the word "airflow" or "dag", so Airflow loads its DAGs only if dag_discovery_safe_mode is off.`;
    findings.push({ kind: "safe_mode", severity: "info", message, file: path });
  }
  return { path, drafts, borrowed, fallback, findings: [...findings, ...reader.findings.values()] };
}
