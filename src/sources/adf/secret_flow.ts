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

/** Identifies a parameter or variable within a factory, in any letter case. */
export type Holder = string;

/** A value at its place in a definition. */
export interface Supply {
  definition: Definition;
  path: JsonPath;
  value: Json | undefined;
}

/** What a factory gives to its parameters and variables. */
export interface Flow {
  /** Each holder's default, and every value that is passed or set to it. */
  supplies: Map<Holder, Supply[]>;
  /** The values that name a Key Vault secret. */
  secretNames: Supply[];
}

/** The holder that a definition, given by kind and name, calls `name`. */
export function holderOf(kind: string, owner: string, name: string): Holder {
  return `${kind}\0${owner}\0${name}`.toLowerCase();
}

const READ =
  /(?:\b(?:pipeline\(\)\??\.(parameters|globalParameters)|dataset\(\)|linkedService\(\))(?:\??\.(\w+)|\['([^']*)'\])|\bvariables\('([^']*)'\))(?![\w.?[])/gi;

/** The holders that an expression in a definition reads whole. */
export function holdersIn(expression: string, { kind, name }: Definition): Holder[] {
  return [...expression.matchAll(READ)].map(([, group, dotted, quoted, variable]) => {
    if (variable !== undefined) return holderOf("variable", name, variable);
    const isGlobal = group?.toLowerCase() === "globalparameters";
    return isGlobal
      ? holderOf("global", "", dotted ?? quoted)
      : holderOf(kind, name, dotted ?? quoted);
  });
}

/** A definition's properties and the path to them; `az` output has no `properties`. */
export function propertiesOf({ json }: Definition): [properties: JsonObject, path: JsonPath] {
  return isObject(json.properties) ? [json.properties, ["properties"]] : [json, []];
}

const REFERENCE_KINDS: [typeOrKey: RegExp, kind: string][] = [
  [/pipeline/i, "pipeline"],
  [/dataflow|flowlet/i, "dataflow"],
  [/linkedservice|store/i, "linkedService"],
];

/** Traces the supplies of the holders whose own name, in lower case, passes a test. */
export function traceFlow(definitions: readonly Definition[]): Flow {
  const flow: Flow = { supplies: new Map(), secretNames: [] };
  const dataFlows = new Map(
    definitions.filter(({ kind }) => kind === "dataflow").map((
      each,
    ) => [each.name.toLowerCase(), each]),
  );
  let definition: Definition;
  const path: (string | number)[] = [];

  function supply(holder: Holder, value: Json | undefined, ...steps: JsonPath): void {
    const supplies = flow.supplies.get(holder) ?? [];
    supplies.push({ definition, path: [...path, ...steps], value });
    flow.supplies.set(holder, supplies);
  }

  function bind(
    kind: string,
    reference: Json | undefined,
    values: Json | undefined,
    ...steps: JsonPath
  ): void {
    const owner = asString(asObject(reference).referenceName);
    if (owner === undefined || !isObject(values)) return;
    for (const name in values) supply(holderOf(kind, owner, name), values[name], ...steps, name);
  }

  function bindStreams(reference: JsonObject): void {
    const dataFlow = dataFlows.get(asString(reference.referenceName)?.toLowerCase() ?? "");
    const { sources, sinks } = asObject(dataFlow && propertiesOf(dataFlow)[0].typeProperties);
    for (const stream of [...asArray(sources), ...asArray(sinks)].filter(isObject)) {
      const name = asString(stream.name) ?? "";
      bind(
        "dataset",
        stream.dataset,
        asObject(reference.datasetParameters)[name],
        "datasetParameters",
        name,
      );
      const inline = asObject(asObject(reference.linkedServiceParameters)[name]).linkedService;
      bind(
        "linkedService",
        stream.linkedService,
        inline,
        "linkedServiceParameters",
        name,
        "linkedService",
      );
    }
  }

  function inspect(object: JsonObject): void {
    const { parameters, variableName } = object;
    const callee = parameters && (object.pipelineReference ?? object.pipeline);
    if (callee) bind("pipeline", callee, parameters, "parameters");
    else if (parameters) {
      const sign = asString(object.type) ?? String(path.at(-1));
      bind(
        REFERENCE_KINDS.find(([pattern]) => pattern.test(sign))?.[1] ?? "dataset",
        object,
        parameters,
        "parameters",
      );
    }
    if (object.datasetParameters || object.linkedServiceParameters) bindStreams(object);
    if (typeof variableName === "string") {
      supply(holderOf("variable", definition.name, variableName), object.value, "value");
    }
    for (const key of ["secretName", "url"]) {
      if (object[key] && (key === "secretName" || /\/secrets\//.test(expressionOf(object[key])))) {
        flow.secretNames.push({ definition, path: [...path, key], value: object[key] });
      }
    }
  }

  function visit(value: Json | undefined, step: string | number): void {
    if (typeof value !== "object" || value === null) return;
    path.push(step);
    if (Array.isArray(value)) value.forEach(visit);
    else {
      inspect(value);
      for (const key in value) visit(value[key], key);
    }
    path.pop();
  }

  for (definition of definitions) {
    const { kind, name: owner, json } = definition;
    const [properties, at] = propertiesOf(definition);
    const declare = (
      holder: (name: string) => Holder,
      group: Json | undefined,
      key: string,
      ...steps: JsonPath
    ): void => {
      for (const [name, declared] of Object.entries(asObject(group))) {
        supply(holder(name), asObject(declared)[key], ...at, ...steps, name, key);
      }
    };
    declare(
      (name) => holderOf(kind, owner, name),
      properties.parameters,
      "defaultValue",
      "parameters",
    );
    declare(
      (name) => holderOf("variable", owner, name),
      properties.variables,
      "defaultValue",
      "variables",
    );
    declare(
      (name) => holderOf("global", "", name),
      properties.globalParameters,
      "value",
      "globalParameters",
    );
    if (/^globalparameter/i.test(kind)) {
      declare((name) => holderOf("global", "", name), properties, "value");
    }
    for (const key in json) visit(json[key], key);
  }
  return flow;
}

/** The text of a value, bare or in an Expression wrapper. */
export function expressionOf(value: Json | undefined): string {
  return asString(isObject(value) ? value.value : value) ?? "";
}
