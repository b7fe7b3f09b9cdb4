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
import { propertiesOf, settingsOf } from "./factory.ts";

/** A parameter, a variable or a loop's item. Its names are in lower case. */
export interface Holder {
  /** The kind of its owner, `variable` or `item` within a pipeline, or `factory` for a global. */
  kind: string;
  owner: string;
  name: string;
  /** The property that is meant, at any depth, where it is not the whole value. */
  field?: string;
}

/** A value at its place in a definition. */
export interface Supply {
  definition: Definition;
  path: JsonPath;
  value: Json | undefined;
  /** The property that is meant, where the value is a text that has yet to yield it. */
  field?: string;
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

const PROPERTY = String.raw`(?:\??\.(\w+)|\['([^']*)'\])`;
const HOLDER = String
  .raw`\b(?:pipeline\(\)\??\.(parameters|globalParameters)|dataset\(\)|linkedService\(\))${PROPERTY}|\bvariables\('([^']*)'\)`;
const WHOLE_READ = new RegExp(String.raw`(?:${HOLDER})(?![\w.?[])`, "gi");
const FIRST_READ = new RegExp(String.raw`^(?:${HOLDER}|(item)\(\))`, "i");
const LAST_PROPERTY = new RegExp(String.raw`${PROPERTY}(?:\??\[(?!')[^\]]{0,200}\]){0,9}$`);

/** The holders that an expression in a definition reads whole. */
export function holdersIn(expression: string, definition: Definition): Holder[] {
  return Array.from(expression.matchAll(WHOLE_READ), (read) => holderRead(read, definition));
}

/** The holders, and the property of them, that a run-time part such as `item().login` gives. */
export function holdersBehind(part: string, definition: Definition, path: JsonPath): Holder[] {
  const read = FIRST_READ.exec(part);
  if (!read) return [];
  const property = LAST_PROPERTY.exec(part.slice(read[0].length));
  const field = (property?.[1] ?? property?.[2])?.toLowerCase();
  if (read[5] === undefined) return [{ ...holderRead(read, definition), field }];
  // Of the activities around it, only a loop supplies an item.
  return path.flatMap((step, at) =>
    step === "typeProperties" ? [{ ...itemOf(definition, path.slice(0, at + 1)), field }] : []
  );
}

function holderRead(read: RegExpExecArray, { kind, name: owner }: Definition): Holder {
  const [, group, dotted, quoted, variable] = read;
  if (variable !== undefined) return holderOf("variable", owner, variable);
  return holderOf(/^global/i.test(group ?? "") ? "factory" : kind, owner, dotted ?? quoted);
}

function itemOf({ name }: Definition, settings: JsonPath): Holder {
  return holderOf("item", name, settings.join("/"));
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
    mentions.getOrInsert(isGlobal ? "" : definition.name.toLowerCase(), []).push(definition);
  }

  function note(definition: Definition, object: JsonObject, key: string): void {
    if (key === "parameters") {
      const name = asString(referenceIn(object).referenceName);
      if (name !== undefined) mentions.getOrInsert(name.toLowerCase(), []).push(definition);
    } else if (key === "datasetParameters" || key === "linkedServiceParameters") {
      for (const { reference } of streamBindings(object, streams)) {
        mentions.getOrInsert(asString(reference.referenceName)?.toLowerCase() ?? "", []).push(
          definition,
        );
      }
    } else if (key === "secretName" || key === "url") {
      const text = expressionOf(object[key]);
      if (key === "url" && !text.includes("/secrets/")) return;
      for (const holder of holdersIn(text, definition)) secretNames.push(holder);
    }
  }

  function suppliesOf({ field, ...holder }: Holder): Supply[] {
    for (const definition of mentions.get(holder.owner) ?? []) {
      if (traced.has(definition)) continue;
      traced.add(definition);
      trace(definition, streams, (to, path, value) => {
        supplies.getOrInsert(JSON.stringify(to), []).push({ definition, path, value });
      });
    }
    mentions.delete(holder.owner);
    const whole = supplies.get(JSON.stringify(holder)) ?? [];
    return field === undefined ? whole : whole.flatMap((supply) => narrow(supply, field));
  }

  return { note, suppliesOf, secretNames };
}

/** The values of a property within a supply. A text is not taken apart, and counts whole. */
function narrow(supply: Supply, field: string): Supply[] {
  const { value } = supply;
  if (typeof value === "string" || asObject(value).type === "Expression") {
    return [{ ...supply, field }];
  }
  const found: Supply[] = [];
  const pending = [supply];
  for (const { definition, path, value } of pending) {
    if (typeof value !== "object" || value === null) continue;
    for (const [step, child] of childrenOf(value)) {
      const list = String(step).toLowerCase() === field ? found : pending;
      list.push({ definition, path: [...path, step], value: child });
    }
  }
  return found;
}

function childrenOf(value: Json[] | JsonObject): Iterable<[string | number, Json | undefined]> {
  return Array.isArray(value) ? value.entries() : Object.entries(value);
}

/** Each data flow's sources and sinks, by lower-case names. */
type Streams = Map<string, Map<string, JsonObject>>;

/** Reports each default, binding, SetVariable and loop's list in a definition. */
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

  function visit(value: Json[] | JsonObject, at: (string | number)[]): void {
    if (isObject(value)) {
      const { parameters, variableName, items, type } = value;
      if (parameters) {
        const reference = referenceIn(value);
        const kind = reference === value
          ? kindReferredTo(String(asString(type) ?? at.at(-1)))
          : "pipeline";
        bind({ kind, reference, values: parameters, path: ["parameters"] }, at);
      }
      for (const binding of streamBindings(value, streams)) bind(binding, at);
      if (items) supply(itemOf(definition, at), [...at, "items"], items);
      if (typeof variableName === "string") {
        supply(holderOf("variable", definition.name, variableName), [...at, "value"], value.value);
      }
    }
    for (const [step, child] of childrenOf(value)) {
      if (typeof child !== "object" || child === null) continue;
      at.push(step);
      visit(child, at);
      at.pop();
    }
  }

  const [properties, at] = [propertiesOf(definition), ["properties"]];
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
      const { sources, sinks } = settingsOf(propertiesOf(dataFlow));
      const streams = [...asArray(sources), ...asArray(sinks)].filter(isObject);
      return [
        dataFlow.name.toLowerCase(),
        new Map(streams.map((stream) => [asString(stream.name)?.toLowerCase() ?? "", stream])),
      ];
    }),
  );
}
