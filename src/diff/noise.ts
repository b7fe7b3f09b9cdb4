// What differs between two exports of one thing. A graph's `raw` is in its source's own terms, so
// each source has a row.

import { asObject, type Json, type JsonObject, type JsonPath } from "../base/json.ts";
import type { Leniency } from "./values.ts";

/** How to compare the graphs of one source. */
export interface Noise extends Leniency {
  /** What a pipeline's `raw` says that its graph does not. */
  pipeline(raw: JsonObject): JsonObject;
  /** What a task's `raw` says that its node does not. */
  task(raw: JsonObject): JsonObject;
  /** A gap's key, without what shifts when something else is edited. */
  gapName(key: string): string;
  /** The kinds of resource that only some layouts hold. */
  layoutKinds: readonly string[];
}

/** The rules for a source. Of one that has no row, all of `raw` counts. */
export function noiseOf(source: string): Noise {
  return SOURCES.get(source) ?? PLAIN;
}

/** An object without some keys. */
export function omit(object: object | undefined, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object ?? {}).filter(([key]) => !keys.includes(key)));
}

const SETS = ["tags", "depends_on", "reads", "writes", "removes", "opaque", "watches", "waits_for"];

const PLAIN: Noise = {
  pipeline: (raw) => raw,
  task: (raw) => raw,
  gapName: (key) => key,
  layoutKinds: [],
  isSet: endsIn(SETS),
  isData: (path) => ["parameters", "variables", "bindings"].includes(`${path.at(-2)}`),
  essence: (text) => text,
};

const isTime = endsIn(["startTime", "endTime"]);

const ADF: Noise = {
  ...PLAIN,
  layoutKinds: ["factory"],
  // Outside `properties` is the envelope of the layout.
  pipeline: ({ properties }) =>
    omit(
      asObject(properties),
      ...["description", "parameters", "variables", "annotations", "folder", "concurrency"],
      "lastPublishTime",
    ),
  task: (raw) => omit(raw, "name", "type", "dependsOn", "policy", "state"),
  isSet: endsIn([
    ...SETS,
    ...["userProperties", "cases", "dependsOn", "events", "pipelines"],
    ...["minutes", "hours", "weekDays", "monthDays", "monthlyOccurrences"],
  ]),
  isData: (path) => PLAIN.isData(path) || path.at(-1) === "body",
  essence: (text, path) => {
    if (isTime(path)) return text.replace(/\.0{1,9}(?!\d)/, "");
    return /^@[^@{]/.test(text) ? tighten(text) : text.replace(INTERPOLATION, tighten);
  },
};

const AIRFLOW: Noise = {
  ...PLAIN,
  pipeline: codeOf,
  gapName: (key) => key.replace(/:\d+(?: \(\d+\))?$/, ""),
  task: (raw) => ({ ...codeOf(raw), function: asObject(raw.function).source }),
  essence: (text, path) => isCode(path) ? pythonEssence(text) : text,
};

const SOURCES = new Map([["adf", ADF], ["airflow", AIRFLOW]]);

function endsIn(keys: readonly (string | number | undefined)[]): (path: JsonPath) => boolean {
  return (path) => keys.includes(path.at(-1));
}

// `@@` is an escaped `@`. What is not closed runs to the end, so that nothing is scanned twice.
const INTERPOLATION = /@@|@\{(?:'[^']*'?|[^'}])*/g;

/** An expression without the white space outside its quotes, but for that between two words. */
function tighten(expression: string): string {
  return expression.replace(/'[^']*'?|\w+(?:\s+\w+)*|\s+/g, (token) => token.trim() && token);
}

function codeOf({ source }: JsonObject): { code?: Json } {
  return { code: source };
}

function isCode(path: JsonPath): boolean {
  return path.length === 1 && (path[0] === "code" || path[0] === "function");
}

const PYTHON_TOKEN =
  /("""|''')(?:\\.|[^\\])*?(?:\1|$)|(["'])(?:\\.|[^\\\n])*?(?:\2|\n|$)|#[^\n]*|\\\n|\n[ \t]*|\w+|\S/gs;

/** Python's tokens and blocks, without comments, line breaks in brackets, or the width of indents. */
function pythonEssence(code: string): string {
  const tokens: string[] = [];
  const indents: number[] = [];
  let brackets = 0;
  let indent: number | undefined;
  for (const [token] of code.replaceAll("\r\n", "\n").matchAll(PYTHON_TOKEN)) {
    if (token.startsWith("#") || token === "\\\n") continue;
    if (token.startsWith("\n")) {
      if (brackets === 0) indent = token.length;
      continue;
    }
    if (indent !== undefined) {
      while (indents.length > 0 && indents[indents.length - 1] >= indent) indents.pop();
      tokens.push(`\n${indents.push(indent)}`);
      indent = undefined;
    }
    brackets += Number("([{".includes(token)) - Number(")]}".includes(token));
    tokens.push(token);
  }
  return tokens.join(" ");
}
