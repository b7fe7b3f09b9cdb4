import { Refusal } from "../base/errors.ts";
import { didYouMean } from "../base/names.ts";
import type { Estate } from "./model.ts";

/** What a selector names, and how far it reaches from there. */
export interface Selector {
  /** The pipelines that it names. */
  pipelines: string[];
  /** The tables and paths that it names, when it names no pipeline. */
  assets: string[];
  /** How many hops to follow towards what feeds them; `Infinity` for all. */
  upstream: number;
  /** How many hops to follow towards what depends on them; `Infinity` for all. */
  downstream: number;
}

/** Reads `x`, `+x`, `x+`, `2+x+1` or a glob. Throws a `Refusal` when it names nothing. */
export function parseSelector(estate: Estate, text: string): Selector {
  // A name may itself look like a selector, so the reading that takes the most of it comes first.
  const heads = new Set(["", /^\d*\+/.exec(text)?.[0] ?? ""]);
  const tails = new Set(["", /\+\d*$/.exec(text)?.[0] ?? ""]);
  const readings = [...heads].flatMap((head) =>
    [...tails].map((tail) => ({
      name: text.slice(head.length, text.length - tail.length),
      upstream: hops(head),
      downstream: hops(tail),
    }))
  );
  for (const { name, ...reach } of readings) {
    const pipelines = matching(estate.pipelines, name, [equals, fitsGlob]);
    if (pipelines.length > 0) return { pipelines, assets: [], ...reach };
  }
  const known = assetsOf(estate);
  for (const { name, ...reach } of readings) {
    const assets = matchingAssets(known, name);
    if (assets.length > 0) return { pipelines: [], assets, ...reach };
  }
  const { name } = readings[readings.length - 1];
  throw noMatch("pipeline, table or path", name, [
    ...estate.pipelines,
    ...known.flatMap(shortNames),
  ]);
}

/** The tables and paths that a name or glob stands for. Throws a `Refusal` when there are none. */
export function assetsNamed(estate: Estate, name: string): string[] {
  const known = assetsOf(estate);
  const assets = matchingAssets(known, name);
  if (assets.length === 0) throw noMatch("table or path", name, known.flatMap(shortNames));
  return assets;
}

/** The pipeline of a name, in any letter case. Throws a `Refusal` that suggests near names. */
export function pipelineNamed(pipelines: readonly string[], name: string): string {
  const found = matching(pipelines, name, [equals]);
  if (found.length === 1) return found[0];
  throw new Refusal(`No pipeline is named ${JSON.stringify(name)}.${didYouMean(name, pipelines)}`);
}

function noMatch(what: string, name: string, known: readonly string[]): Refusal {
  return new Refusal(
    `No ${what} matches ${JSON.stringify(name)}.${didYouMean(name, new Set(known))}`,
  );
}

function assetsOf({ writes, reads }: Estate): string[] {
  return [...new Set([...writes, ...reads].map(({ asset }) => asset))].sort();
}

/** An asset's last segment, and a table's name without its schema. */
function shortNames(asset: string): string[] {
  const last = asset.slice(asset.lastIndexOf("/") + 1);
  return [last, last.slice(last.indexOf(".") + 1)];
}

function matchingAssets(assets: readonly string[], name: string): string[] {
  return matching(assets, name.replace(/^asset:/, ""), [equals, holdsPart]);
}

function hops(operator: string): number {
  return operator === "+" ? Infinity : Number(operator.replace("+", ""));
}

/** Prepares once for what is wanted, so that its length does not count again for every name. */
type Test = (wanted: string) => (name: string) => boolean;

/** The names that pass the first test that any passes, in any case unless one is exact. */
function matching(names: readonly string[], wanted: string, tests: readonly Test[]): string[] {
  if (wanted === "") return [];
  for (const test of tests) {
    const passes = test(wanted.toLowerCase());
    const found = names.filter((name) => passes(name.toLowerCase()));
    if (found.length > 0) return found.includes(wanted) && test === equals ? [wanted] : found;
  }
  return [];
}

const equals: Test = (wanted) => (name) => name === wanted;

const fitsGlob: Test = (wanted) => {
  const glob = wanted.replace(/\*+/g, "*");
  return (name) => matchesGlob(name, glob);
};

/** Whether whole segments of an asset's name match, or its table does without the schema. */
const holdsPart: Test = (wanted) => {
  const part = wanted.replace(/^\/|\/$/g, "");
  const [isTable, hasSegments] = [fitsGlob(`*.${part}`), fitsGlob(`*/${part}/*`)];
  return (asset) =>
    isTable(asset) ||
    [asset, asset.replace(/@[^/]*/, "")].some((name) => hasSegments(`/${name}/`));
};

// Going back only to the latest star keeps this quick, where a regular expression would not be.
function matchesGlob(name: string, glob: string): boolean {
  let [at, star, resume] = [0, -1, 0];
  for (let index = 0; index < name.length;) {
    if (glob[at] === "*") {
      star = at++;
      resume = index;
    } else if (glob[at] === "?" || glob[at] === name[index]) {
      at++;
      index++;
    } else if (star >= 0) {
      at = star + 1;
      index = ++resume;
    } else return false;
  }
  return !/[^*]/.test(glob.slice(at));
}
