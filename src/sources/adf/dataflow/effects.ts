// A data flow as an activity runs it: its streams bound, its flowlets opened, its sinks traced back.

import { type DataAsset, unknownAsset } from "../../../asset/asset.ts";
import type { Reason } from "../../../asset/reason.ts";
import { RUN_TIME, type Template } from "../../../asset/template.ts";
import {
  asArray,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from "../../../base/json.ts";
import { hashJson } from "../../../base/hash.ts";
import { isArmExpression } from "../arm/expression.ts";
import { connect, type Connection } from "../connectors/connection.ts";
import { type Dataset, describe, referencedDataset } from "../datasets/dataset.ts";
import { combine, type Effects, opaqueStep } from "../effects/effects.ts";
import { flatten } from "../expression/flat.ts";
import { templateOf } from "../expression/template.ts";
import {
  type Factory,
  find,
  propertiesOf,
  referenceName,
  settingsOf,
  typeOf,
  whyNotFound,
} from "../factory.ts";
import { parseScript, type Script, type Statement } from "./script.ts";
import { sinkStreamEffects, sourceStreamEffects, type Stream } from "./stream.ts";
import { type FlowScope, flowValue } from "./value.ts";

/** The most flowlets that one activity may open, counting each use. */
export const MAX_FLOWLETS = 200;

/** One run of a flow, with all its flowlets. Streams inside a flowlet are named `outer.inner`. */
interface Run {
  factory: Factory;
  /** What each stream takes rows from. */
  inputs: Map<string, string[]>;
  /** What each source, sink and external call does. */
  streams: { name: string; role: string; effects: Effects }[];
  flowlets: number;
  /** The hash of each script that is run. */
  scripts: string[];
}

/** What an activity's data flow touches. `settings` are the activity's `typeProperties`. */
export function dataFlowEffects(settings: JsonObject, factory: Factory): Effects {
  const run: Run = { factory, inputs: new Map(), streams: [], flowlets: 0, scripts: [] };
  // A Power Query flow keeps its sinks on the activity.
  const sinks = [
    ...Object.values(asObject(settings.sinks)),
    ...asArray(settings.queries).flatMap((query) => asArray(asObject(query).dataflowSinks)),
  ].map(asObject);
  openFlow(run, asObject(settings.dataflow ?? settings.dataFlow), { prefix: "", sinks });

  const sources = run.streams.filter(({ role }) => role === "source").map(({ name }) => name);
  for (const { name, role, effects } of run.streams) {
    // Without a statement to trace back from, what feeds a sink is not known.
    if (!effects.writes?.length || (role !== "source" && !run.inputs.has(name))) continue;
    const above = upstreamOf(name, run.inputs);
    const fedBy = sources.filter((source) => above.has(source));
    for (const { properties } of effects.writes) if (properties) properties.fed_by = fedBy;
  }
  const { reads, writes, removes, opaque } = combine(run.streams.map(({ effects }) => effects));
  const code = run.scripts.length > 1 ? hashJson(run.scripts) : run.scripts.at(0);
  return { reads, writes, removes, opaque, code };
}

interface Opening {
  prefix: string;
  sinks?: JsonObject[];
  /** For a flowlet: the stream that composes it, and the parameters of the flow around it. */
  outer?: { name: string; scope: FlowScope };
}

function openFlow(run: Run, reference: JsonObject, { prefix, sinks = [], outer }: Opening): void {
  const flowName = referenceName(reference);
  const definition = find(run.factory, "dataflow", flowName);
  if (!definition) {
    return giveUp(run, outer?.name ?? flowName, whyNotFound(run.factory, "dataflow", flowName));
  }
  if (outer && ++run.flowlets > MAX_FLOWLETS) return giveUp(run, outer.name, "unread_expression");
  const properties = propertiesOf(definition);
  const settings = settingsOf(properties);
  const entries = new Map<string, JsonObject>();
  const roles = new Map<string, string>();
  const listed = {
    source: asArray(settings.sources),
    sink: [...asArray(settings.sinks), ...sinks],
    "": asArray(settings.transformations),
  };
  for (const [role, list] of Object.entries(listed)) {
    for (const entry of list.map(asObject)) {
      const name = asString(entry.name) ?? "";
      entries.set(name, entry);
      roles.set(name, role);
    }
  }
  const text = scriptText(properties, [...entries.values()]);
  if (text === undefined) return giveUp(run, outer?.name ?? flowName, "placeholder");
  const script = parseScript(text);
  run.scripts.push(
    isPowerQuery(properties) ? hashJson([script.sha256, settings.script]) : script.sha256,
  );
  const scope = bindFlow(script, reference.parameters, outer?.scope);
  const statements = new Map(script.statements.map((statement) => [statement.name, statement]));

  const fromOutside = outer ? run.inputs.get(outer.name) ?? [] : [];
  const outputs: string[] = [];
  for (const { name, operation, inputs } of script.statements) {
    if (operation === "source" || operation === "sink") roles.set(name, operation);
    if (operation === "output") outputs.push(prefix + name);
    if (inputs.length > 0 || operation === "input") {
      run.inputs.set(
        prefix + name,
        operation === "input" ? fromOutside : inputs.map((input) => prefix + input),
      );
    }
  }
  if (outer) run.inputs.set(outer.name, outputs);

  for (const [local, role] of roles) {
    const [name, entry] = [prefix + local, entries.get(local) ?? {}];
    const statement = statements.get(local);
    if (isObject(entry.flowlet)) {
      // The activity binds a flowlet's datasets under the name of the stream that composes it.
      const datasetParameters = asObject(reference.datasetParameters)[local] ??
        entry.flowlet.datasetParameters;
      openFlow(run, { ...entry.flowlet, datasetParameters }, {
        prefix: `${name}.`,
        outer: { name, scope },
      });
    } else if (role !== "" || entry.linkedService) {
      const effects = streamEffects(
        run.factory,
        { name, local, role, entry, statement },
        reference,
        scope,
      );
      run.streams.push({ name, role, effects });
    }
  }
}

interface Member {
  name: string;
  local: string;
  role: string;
  entry: JsonObject;
  statement?: Statement;
}

const FILE_FORMATS = /^'(?:delimited|parquet|json|avro|orc|xml|excel|delta|iceberg|cdm|rest)'$/;

function streamEffects(
  factory: Factory,
  member: Member,
  reference: JsonObject,
  scope: FlowScope,
): Effects {
  const { name, local, role, entry, statement } = member;
  const options = statement?.options ?? new Map<string, string>();
  if (options.get("store") === "'cache'") return {};
  const origin = { via: "data_flow", stream: name };
  const inline = !isObject(entry.dataset);
  let dataset: Dataset;
  if (inline) {
    const bound = asObject(asObject(reference.linkedServiceParameters)[local]).linkedService;
    const connection = options.get("store") === "'synapse'"
      ? WORKSPACE
      : connect(rebind(entry.linkedService, bound), factory);
    if (role === "") return { opaque: [opaqueStep("web_call", [name], connection)] };
    const isFile = FILE_FORMATS.test(options.get("format") ?? "");
    dataset = { ...describe({}, connection, origin), shape: isFile ? "file" : "table" };
  } else {
    const bound = asObject(reference.datasetParameters)[local];
    dataset = referencedDataset(rebind(entry.dataset, bound), factory, origin);
  }
  const stream: Stream = { dataset, inline, options, scope };
  return role === "source" ? sourceStreamEffects(stream) : sinkStreamEffects(stream);
}

// The lake databases of the Synapse workspace that the flow itself runs in.
const WORKSPACE: Connection = {
  connector: { kind: "database", engine: "databricks" },
  placement: {
    store: {
      kind: "database",
      engine: "databricks",
      stand_in: { kind: "synapse", name: "workspace" },
    },
  },
};

// What the activity passes for a stream wins over what the flow's own reference holds.
function rebind(reference: Json | undefined, passed: Json | undefined): Json | undefined {
  if (passed === undefined || !isObject(reference)) return reference;
  return {
    ...reference,
    parameters: isObject(passed) ? { ...asObject(reference.parameters), ...passed } : passed,
  };
}

function isPowerQuery(properties: JsonObject): boolean {
  return typeOf(properties) === "WranglingDataFlow";
}

// Older flows keep each statement beside its stream. A Power Query flow's own script is M.
function scriptText(properties: JsonObject, entries: readonly JsonObject[]): string | undefined {
  const { script, scriptLines } = settingsOf(properties);
  const own = isPowerQuery(properties) ? [] : [scriptLines ?? script ?? []].flat();
  const lines = [...own, ...entries.flatMap((entry) => entry.script ?? [])];
  const isText = (line: unknown): line is string =>
    typeof line === "string" && !isArmExpression(line);
  return typeof properties.typeProperties !== "string" && lines.every(isText)
    ? lines.join("\n")
    : undefined;
}

// A passed value is ADF's to evaluate first; what comes out is a data-flow expression.
function bindFlow(
  { parameters }: Script,
  passed: Json | undefined,
  outer: FlowScope = new Map(),
): FlowScope {
  const scope = new Map<string, Template>();
  for (const [name, fallback] of isObject(passed ?? {}) ? parameters : []) {
    if (fallback !== undefined) scope.set(name, flowValue(fallback, new Map()));
  }
  for (const [name, json] of Object.entries(asObject(passed))) {
    const source = flatten(templateOf(json));
    scope.set(name, source === "" ? [RUN_TIME] : flowValue(source, outer));
  }
  return scope;
}

function upstreamOf(stream: string, inputs: ReadonlyMap<string, readonly string[]>): Set<string> {
  const reached = new Set([stream]);
  for (const name of reached) for (const input of inputs.get(name) ?? []) reached.add(input);
  return reached;
}

function giveUp(run: Run, name: string, reason: Reason): void {
  const unknown = (): DataAsset[] => [unknownAsset({ via: "data_flow", stream: name }, { reason })];
  run.streams.push({ name, role: "source", effects: { reads: unknown(), writes: unknown() } });
}
