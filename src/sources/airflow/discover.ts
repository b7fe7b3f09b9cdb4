import { compareText } from "../../base/names.ts";
import type { SourceFile } from "../../base/source_file.ts";
import { type Discovery, failedFile, type FileRecord } from "../../graph/discovery.ts";
import { Folder } from "./folder.ts";
import { ignoredBy } from "./ignore.ts";
import { finish } from "./mapping/finish.ts";
import type { Draft } from "./mapping/graph.ts";
import { leakFinder } from "./mapping/secrets.ts";
import { readFile, type Reading } from "./reading.ts";

/** Installed packages, which a project's folder often holds. */
const INSTALLED = /(^|\/)(site-packages|dist-packages|\.venv|\.tox)\//;

/** Reads a folder of Airflow DAGs. No Python is run. */
export function discoverAirflow(files: readonly SourceFile[]): Discovery {
  const folder = new Folder(files);
  const python = folder.paths.filter((path) => path.endsWith(".py") && !INSTALLED.test(path));
  const importsSdk = (path: string): boolean => /\bairflow\.sdk\b/.test(String(folder.read(path)));
  const ignoreFileOf = ignoredBy(
    folder,
    () => folder.once("sdk", "", () => python.some(importsSdk)),
  );
  const readings = readAll(folder, python.filter((path) => !ignoreFileOf(path)));
  const drafts = draftsOf(folder, readings);
  const { graphs, resources, findings } = finish(drafts);

  const sources = new Set(drafts.map(({ file }) => file));
  const whyIgnored = (path: string): string => {
    const ignoreFile = ignoreFileOf(path);
    if (ignoreFile) return `${ignoreFile} excludes it`;
    if (INSTALLED.test(path)) return "it is part of an installed package";
    return path.endsWith(".py")
      ? "it defines no DAG, and no file imports it"
      : "it is not Python, and no DAG reads it";
  };
  const recordOf = (path: string): FileRecord => {
    // A folder that could not be entered says why when it is read.
    if (path.endsWith("/") && !ignoreFileOf(path)) folder.read(path);
    const fault = folder.faults.get(path);
    if (fault) return failedFile(path, fault);
    if (sources.has(path) || folder.used.has(path)) return { path, status: "read" };
    return { path, status: "ignored", reason: whyIgnored(path) };
  };
  // A shared module's findings come from every file that imports it.
  const noted = new Map(
    readings.flatMap(({ findings }) => findings).map((one) => [one.message, one]),
  );
  const byFile = [...noted.values()].sort((a, b) => compareText(a.file ?? "", b.file ?? ""));
  return {
    source: "airflow",
    graphs,
    files: folder.paths.map(recordOf),
    resources,
    findings: [...findings, ...byFile],
  };
}

function readAll(folder: Folder, paths: readonly string[]): Reading[] {
  const readings: Reading[] = [];
  // Each file of a library tends to import most of the others, so reading them all is quadratic.
  const libraries = new Set<string>();
  for (const path of paths) {
    if (libraries.has(path)) continue;
    const reading = readFile(folder, path);
    for (const library of reading.libraries) libraries.add(library);
    readings.push(reading);
  }
  // A value may be a secret in one file and unmarked in another, which is then read again.
  const leaksIn = leakFinder(new Set(readings.flatMap(({ secrets }) => [...secrets])));
  return readings.map((reading) => {
    const leaks = leaksIn(reading);
    return leaks.length === 0 ? reading : readFile(folder, reading.path, leaks);
  });
}

// A DAG belongs to the file that makes it, unless Airflow does not take it from there.
function draftsOf(folder: Folder, readings: readonly Reading[]): Draft[] {
  const isAnswered = (path: string): boolean => folder.used.has(path) && !folder.costly.has(path);
  const own = readings.flatMap(({ path, drafts, fallback }) =>
    drafts.length === 0 && fallback && !isAnswered(path) ? [fallback] : drafts
  );
  const taken = new Set(own.map(({ id, file }) => JSON.stringify([id, file])));
  const adopted = readings.flatMap(({ borrowed }) => borrowed).filter(({ home, draft }) => {
    const key = JSON.stringify([draft.id, home]);
    return !taken.has(key) && taken.add(key);
  });
  return [...own, ...adopted.map(({ draft }) => draft)];
}
