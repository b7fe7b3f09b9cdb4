import { hashJson } from "../../base/hash.ts";
import { asObject, asString, type Json, type JsonObject } from "../../base/json.ts";
import type { Definition } from "./definition.ts";

/** A factory's definitions, by kind and name. */
export type Factory = ReadonlyMap<string, readonly Definition[]>;

/** Indexes definitions as ADF finds them: names are unique per kind, whatever their case. */
export function indexFactory(definitions: readonly Definition[]): Factory {
  return Map.groupBy(definitions, ({ kind, name }) => keyOf(kind, name));
}

/** Every definition that a name could mean. */
export function named(factory: Factory, kind: string, name: string): readonly Definition[] {
  return factory.get(keyOf(kind, name)) ?? [];
}

/** The one definition that a name means. Copies that say the same thing count as one. */
export function find(factory: Factory, kind: string, name: string): Definition | undefined {
  const candidates = named(factory, kind, name);
  if (candidates.length <= 1) return candidates[0];
  // Each pipeline becomes a graph of its own, so even between copies a call has no one target.
  if (kind === "pipeline") return undefined;
  const versions = new Set(candidates.map((candidate) => hashJson(propertiesOf(candidate))));
  return versions.size === 1 ? candidates[0] : undefined;
}

/** The name in a reference, or `""` when it has none. */
export function referenceName(reference: Json | undefined): string {
  return asString(asObject(reference).referenceName) ?? "";
}

/** A definition's `properties`. */
export function propertiesOf({ json }: Definition): JsonObject {
  return asObject(json.properties);
}

/** The `typeProperties` of an activity, or of a definition's `properties`. */
export function settingsOf(owner: JsonObject): JsonObject {
  return asObject(owner.typeProperties);
}

/** The `type` of an activity, or of a definition's `properties`. */
export function typeOf(owner: JsonObject): string {
  return asString(owner.type) ?? "";
}

function keyOf(kind: string, name: string): string {
  return `${kind}/${name.toLowerCase()}`;
}
