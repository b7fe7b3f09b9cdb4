// `.airflowignore` holds regular expressions in Airflow 2 and globs in Airflow 3, unless the
// deployment says otherwise. Each line is read in the syntax that it is written in.

import { posix } from "node:path";
import ignore from "ignore";
import { Unreadable } from "../../base/errors.ts";
import type { Folder } from "./folder.ts";

const NAME = ".airflowignore";
const REGEX_ONLY = /[\\^$|(+]|(?<!\*)\.\*(?<!^..)|^\.\*[^/]/;
const GLOB_ONLY = /[*?]|^[!/]/;

interface Rules {
  globs: ReturnType<typeof ignore>;
  expressions: RegExp[];
}

/** Whether a file is an `.airflowignore`. */
function isIgnoreFile(path: string): boolean {
  return posix.basename(path) === NAME;
}

/**
 * A test that gives the `.airflowignore` which excludes a path, if one does. A plain word is a
 * whole name to Airflow 3, and any part of a path to Airflow 2.
 */
export function ignoredBy(
  folder: Folder,
  isAirflow3: () => boolean,
): (path: string) => string | undefined {
  const all = new Map(
    folder.paths.filter(isIgnoreFile).map((path) => [path, rulesOf(folder, path, isAirflow3)]),
  );
  return (path) => {
    const parts = path.split("/");
    let top: number | undefined;
    for (let depth = 0; depth < parts.length; depth++) {
      const file = [...parts.slice(0, depth), NAME].join("/");
      const rules = all.get(file);
      if (!rules) continue;
      top ??= depth;
      const below = parts.slice(depth).join("/");
      // Expressions are searched for in each folder's path and the file's, from the DAG folder.
      const steps = parts.map((_, end) => parts.slice(top, end + 1).join("/")).slice(depth);
      if (ignore.isPathValid(below) && rules.globs.ignores(below)) return file;
      if (rules.expressions.some((pattern) => steps.some((step) => pattern.test(step)))) {
        return file;
      }
    }
  };
}

function rulesOf(folder: Folder, path: string, isAirflow3: () => boolean): Rules {
  const rules: Rules = { globs: ignore({ ignorecase: false }), expressions: [] };
  const text = folder.text(path);
  if (typeof text !== "string") return rules;
  text.split("\n").forEach((whole, index) => {
    const line = whole.split("#")[0].trim();
    if (line === "") return;
    if (isCostly(line)) {
      const position = { line: index + 1, column: 1 };
      return folder.faults.set(
        path,
        new Unreadable("a pattern repeats too much to be tried", position),
      );
    }
    const isRegex = REGEX_ONLY.test(line) || (!GLOB_ONLY.test(line) && !isAirflow3());
    const expression = isRegex ? compile(line) : undefined;
    if (expression) rules.expressions.push(expression);
    if (!expression || !REGEX_ONLY.test(line)) rules.globs.add(line);
  });
  return rules;
}

// A repeated group, or many repeats in a row, can take exponential time to fail.
function isCostly(line: string): boolean {
  return /\)[*+{]/.test(line) ||
    (line.match(/\*+|[+{|?]/g) ?? []).reduce(
        (cost, mark) => cost + (/[|?]/.test(mark) ? 1 : 6),
        0,
      ) > 26;
}

function compile(line: string): RegExp | undefined {
  try {
    return new RegExp(line);
  } catch {
    return undefined;
  }
}
