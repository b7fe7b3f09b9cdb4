// Where the values of parameters and variables come from, so that secrecy can follow them back.

import {
  asArray,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
} from "../../base/json.ts";
import type { Definition } from "./definition.ts";

/** A parameter or variable: whose it is, and its name. Both are in lower case. */
export interface Holder {
  scope: string;
  name: string;
}

/** A value at its place in a definition. */
export interface Supply {
  definition: Definition;
  path: JsonPath;
  value: Json | undefined;
}

/** What a factory gives to its parameters and variables. */
export interface Flow {
  /** A holder's default, and every value that is passed or set to it. */
  suppliesOf(holder: Holder): Supply[];
  /** The values that name a Key Vault secret. */
  secretNames: Supply[];
}

/** Names the values that one place gives. It runs only for the few scopes that secrets reach. */
type Giver = () => [name: string, supply: Supply][];

const GLOBAL = "global";

/** The scope of a resource's parameters, or, with the kind `variable`, of a pipeline's variables. */
export function scopeOf(kind: string, owner: string): string {
  return `${kind}/${owner.toLowerCase()}`;
}

const READ =
  /(?:\b(?:pipeline\(\)\??\.(parameters|globalParameters)|dataset\(\)|linkedService\(\))(?:\??\.(\w+)|\['([^']*)'\])|\bvariables\('([^']*)'\))(?![\w.?[])/gi;

/** The holders that an expression in a definition reads whole. */
export function holdersIn(expression: string, { kind, name: owner }: Definition): Holder[] {
  return Array.from(expression.matchAll(READ), ([, group, dotted, quoted, variable]) => ({
    scope: /^global/i.test(group ?? "")
      ? GLOBAL
      : scopeOf(variable === undefined ? kind : "variable", owner),
    name: (dotted ?? quoted ?? variable).toLowerCase(),
  }));
}

/** A definition's properties and the path to them; `az` output has no `properties`. */
export function propertiesOf({ json }: Definition): [properties: JsonObject, path: JsonPath] {
  return isObject(json.properties) ? [json.properties, ["properties"]] : [json, []];
}

/** The text of a value, bare or in an Expression wrapper. */
export function expressionOf(value: Json | undefined): string {
  return asString(isObject(value) ? value.value : value) ?? "";
}

/** Finds every default, binding and SetVariable of a factory. */
export function traceFlow(definitions: readonly Definition[]): Flow {
  const givers = new Map<string, Giver[]>();
  const secretNames: Supply[] = [];
  const streams = dataFlowStreams(definitions);
  const path: (string | number)[] = [];

  /** Notes an object of values by name; in a declaration, each value is under `inner`. */
  function give(
    scope: string,
    definition: Definition,
    values: Json | undefined,
    at: JsonPath,
    inner?: string,
  ): void {
    if (!isObject(values)) return;
    append(givers, scope, () =>
      Object.entries(values).map(([name, value]) => [
        name,
        inner
          ? { definition, path: [...at, name, inner], value: asObject(value)[inner] }
          : { definition, path: [...at, name], value },
      ]));
  }

  function bind(
    kind: string,
    reference: Json | undefined,
    definition: Definition,
    values: Json | undefined,
    ...steps: JsonPath
  ): void {
    const owner = asString(asObject(reference).referenceName);
    if (owner !== undefined) give(scopeOf(kind, owner), definition, values, path.concat(steps));
  }

  function inspect(object: JsonObject, key: string, definition: Definition): void {
    const value = object[key];
    if (key === "parameters") {
      const callee = object.pipelineReference ?? object.pipeline;
      if (callee) bind("pipeline", callee, definition, value, key);
      else {bind(
          kindReferredTo(asString(object.type) ?? String(path.at(-1))),
          object,
          definition,
          value,
          key,
        );}
    } else if (key === "datasetParameters" || key === "linkedServiceParameters") {
      const known = streams.get(asString(object.referenceName)?.toLowerCase() ?? "");
      for (const [name, values] of Object.entries(asObject(value))) {
        const { dataset, linkedService } = known?.get(name.toLowerCase()) ?? {};
        if (key === "datasetParameters") bind("dataset", dataset, definition, values, key, name);
        else {bind(
            "linkedService",
            linkedService,
            definition,
            asObject(values).linkedService,
            key,
            name,
            "linkedService",
          );}
      }
    } else if (key === "variableName" && typeof value === "string") {
      const supply = { definition, path: [...path, "value"], value: object.value };
      append(givers, scopeOf("variable", definition.name), () => [[value, supply]]);
    } else if (
      key === "secretName" || (key === "url" && expressionOf(value).includes("/secrets/"))
    ) {
      secretNames.push({ definition, path: [...path, key], value });
    }
  }

  function visit(value: Json | undefined, step: string | number, definition: Definition): void {
    if (typeof value !== "object" || value === null) return;
    path.push(step);
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) visit(value[index], index, definition);
    } else {
      for (const key in value) {
        if (SUPPLYING_KEYS.has(key)) inspect(value, key, definition);
        if (typeof value[key] === "object") visit(value[key], key, definition);
      }
    }
    path.pop();
  }

  for (const definition of definitions) {
    const { kind, name, json } = definition;
    const [properties, at] = propertiesOf(definition);
    const declare = (scope: string, key: string, inner: string): void =>
      give(scope, definition, properties[key], [...at, key], inner);
    if (properties.parameters) declare(scopeOf(kind, name), "parameters", "defaultValue");
    if (properties.variables) declare(scopeOf("variable", name), "variables", "defaultValue");
    if (kind === "factory") declare(GLOBAL, "globalParameters", "value");
    if (kind === "globalParameter") give(GLOBAL, definition, properties, at, "value");
    for (const key in json) visit(json[key], key, definition);
  }

  const supplies = new Map<string, Map<string, Supply[]>>();
  const suppliesOf = ({ scope, name }: Holder): Supply[] => {
    if (!supplies.has(scope)) supplies.set(scope, byName(givers.get(scope) ?? []));
    return supplies.get(scope)!.get(name) ?? [];
  };
  return { suppliesOf, secretNames };
}

const SUPPLYING_KEYS = new Set([
  "parameters",
  "datasetParameters",
  "linkedServiceParameters",
  "variableName",
  "secretName",
  "url",
]);

/** The kind that a reference's type names, or the key that it is under where it has no type. */
function kindReferredTo(sign: string): string {
  if (/dataflow|flowlet/i.test(sign)) return "dataflow";
  return /linkedservice|^store$/i.test(sign) ? "linkedService" : "dataset";
}

/** Each data flow's sources and sinks, by lower-case names. */
function dataFlowStreams(definitions: readonly Definition[]): Map<string, Map<string, JsonObject>> {
  return new Map(
    definitions.filter(({ kind }) => kind === "dataflow").map((dataFlow) => {
      const { sources, sinks } = asObject(propertiesOf(dataFlow)[0].typeProperties);
      const streams = [...asArray(sources), ...asArray(sinks)].filter(isObject);
      return [
        dataFlow.name.toLowerCase(),
        new Map(streams.map((stream) => [asString(stream.name)?.toLowerCase() ?? "", stream])),
      ];
    }),
  );
}

function byName(givers: Giver[]): Map<string, Supply[]> {
  const supplies = new Map<string, Supply[]>();
  for (const [name, supply] of givers.flatMap((giver) => giver())) {
    append(supplies, name.toLowerCase(), supply);
  }
  return supplies;
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
