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

/** A parameter or variable. Its names are in lower case. */
export interface Holder {
  /** The kind of its owner, `variable` for a pipeline's variable, or `factory` for a global. */
  kind: string;
  owner: string;
  name: string;
}

/** A value at its place in a definition. */
export interface Supply {
  definition: Definition;
  path: JsonPath;
  value: Json | undefined;
}

/** Where a factory's values go. */
export interface Flow {
  /** Takes note of a key in a definition. It must see them all before anything is asked. */
  note(definition: Definition, object: JsonObject, key: string): void;
  /** A holder's default, and every value that is passed or set to it. */
  suppliesOf(holder: Holder): Supply[];
  /** The holders that are read for the name of a Key Vault secret. */
  secretNames: Holder[];
}

/** The holder of a name. Global parameters are one set, whatever the factory is called. */
export function holderOf(kind: string, owner: string, name: string): Holder {
  return { kind, owner: kind === "factory" ? "" : owner.toLowerCase(), name: name.toLowerCase() };
}

const READ =
  /(?:\b(?:pipeline\(\)\??\.(parameters|globalParameters)|dataset\(\)|linkedService\(\))(?:\??\.(\w+)|\['([^']*)'\])|\bvariables\('([^']*)'\))(?![\w.?[])/gi;

/** The holders that an expression in a definition reads whole. */
export function holdersIn(expression: string, { kind, name: owner }: Definition): Holder[] {
  return Array.from(expression.matchAll(READ), ([, group, dotted, quoted, variable]) => {
    if (variable !== undefined) return holderOf("variable", owner, variable);
    return holderOf(/^global/i.test(group ?? "") ? "factory" : kind, owner, dotted ?? quoted);
  });
}

/** A definition's properties and the path to them; `az` output has no `properties`. */
export function propertiesOf({ json }: Definition): [properties: JsonObject, path: JsonPath] {
  return isObject(json.properties) ? [json.properties, ["properties"]] : [json, []];
}

/** The text of a value, bare or in an Expression wrapper. */
export function expressionOf(value: Json | undefined): string {
  return asString(isObject(value) ? value.value : value) ?? "";
}

/** The flow of a factory. Few definitions touch a secret, so each is traced only when needed. */
export function createFlow(definitions: readonly Definition[]): Flow {
  const secretNames: Holder[] = [];
  /** The definitions that have or refer to a name. */
  const mentions = new Map<string, Definition[]>();
  const supplies = new Map<string, Supply[]>();
  const traced = new Set<Definition>();
  const streams = dataFlowStreams(definitions);
  for (const definition of definitions) {
    const isGlobal = definition.kind === "factory" || definition.kind === "globalParameter";
    append(mentions, isGlobal ? "" : definition.name.toLowerCase(), definition);
  }

  function note(definition: Definition, object: JsonObject, key: string): void {
    if (key === "parameters") {
      const name = asString(referenceIn(object).referenceName);
      if (name !== undefined) append(mentions, name.toLowerCase(), definition);
    } else if (key === "datasetParameters" || key === "linkedServiceParameters") {
      for (const { reference } of streamBindings(object, streams)) {
        append(mentions, asString(reference.referenceName)?.toLowerCase() ?? "", definition);
      }
    } else if (key === "secretName" || key === "url") {
      const text = expressionOf(object[key]);
      if (key === "url" && !text.includes("/secrets/")) return;
      for (const holder of holdersIn(text, definition)) secretNames.push(holder);
    }
  }

  function suppliesOf(holder: Holder): Supply[] {
    for (const definition of mentions.get(holder.owner) ?? []) {
      if (traced.has(definition)) continue;
      traced.add(definition);
      trace(definition, streams, (to, path, value) => {
        append(supplies, JSON.stringify(to), { definition, path, value });
      });
    }
    mentions.delete(holder.owner);
    return supplies.get(JSON.stringify(holder)) ?? [];
  }

  return { note, suppliesOf, secretNames };
}

/** Each data flow's sources and sinks, by lower-case names. */
type Streams = Map<string, Map<string, JsonObject>>;

/** Reports each default, binding and SetVariable in a definition. */
function trace(
  definition: Definition,
  streams: Streams,
  supply: (to: Holder, path: JsonPath, value: Json | undefined) => void,
): void {
  function declare(kind: string, declarations: Json | undefined, at: JsonPath, key: string): void {
    for (const [name, declared] of Object.entries(asObject(declarations))) {
      supply(holderOf(kind, definition.name, name), [...at, name, key], asObject(declared)[key]);
    }
  }

  function bind({ kind, reference, values, path }: Binding, at: JsonPath): void {
    const owner = asString(reference.referenceName);
    if (owner === undefined) return;
    for (const [name, value] of Object.entries(asObject(values))) {
      supply(holderOf(kind, owner, name), [...at, ...path, name], value);
    }
  }

  function visit(value: Json | undefined, at: JsonPath): void {
    if (typeof value !== "object" || value === null) return;
    if (isObject(value)) {
      const { parameters, variableName, type } = value;
      if (parameters) {
        const reference = referenceIn(value);
        const kind = reference === value
          ? kindReferredTo(String(asString(type) ?? at.at(-1)))
          : "pipeline";
        bind({ kind, reference, values: parameters, path: ["parameters"] }, at);
      }
      for (const binding of streamBindings(value, streams)) bind(binding, at);
      if (typeof variableName === "string") {
        supply(holderOf("variable", definition.name, variableName), [...at, "value"], value.value);
      }
    }
    for (const [step, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (typeof child === "object") visit(child, [...at, step]);
    }
  }

  const [properties, at] = propertiesOf(definition);
  declare(definition.kind, properties.parameters, [...at, "parameters"], "defaultValue");
  declare("variable", properties.variables, [...at, "variables"], "defaultValue");
  declare("factory", properties.globalParameters, [...at, "globalParameters"], "value");
  if (definition.kind === "globalParameter") declare("factory", properties, at, "value");
  visit(definition.json, []);
}

/** Values that are passed to what a reference names. */
interface Binding {
  kind: string;
  reference: JsonObject;
  values: Json | undefined;
  path: JsonPath;
}

/** A call of a pipeline holds its reference beside the parameters; other references hold them. */
function referenceIn(object: JsonObject): JsonObject {
  return asObject(object.pipelineReference ?? object.pipeline ?? object);
}

/** What a data-flow reference passes to the datasets and connections behind its streams. */
function streamBindings(object: JsonObject, streams: Streams): Binding[] {
  if (!object.datasetParameters && !object.linkedServiceParameters) return [];
  const known = streams.get(asString(object.referenceName)?.toLowerCase() ?? "");
  return ["dataset", "linkedService"].flatMap((kind) =>
    Object.entries(asObject(object[`${kind}Parameters`])).map(([name, given]) => {
      const reference = asObject(known?.get(name.toLowerCase())?.[kind]);
      const path = [`${kind}Parameters`, name];
      return kind === "dataset"
        ? { kind, reference, values: given, path }
        : { kind, reference, values: asObject(given)[kind], path: [...path, kind] };
    })
  );
}

/** The kind that a reference's type names, or the key that it is under where it has no type. */
function kindReferredTo(sign: string): string {
  if (/dataflow|flowlet/i.test(sign)) return "dataflow";
  return /linkedservice|^store$/i.test(sign) ? "linkedService" : "dataset";
}

function dataFlowStreams(definitions: readonly Definition[]): Streams {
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

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
