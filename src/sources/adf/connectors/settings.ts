import { parse } from "@tediousjs/connection-string";
import { isPhysical, isSlot } from "../../../asset/template.ts";
import { asObject, type Json, type JsonObject } from "../../../base/json.ts";
import { flatten } from "../expression/flat.ts";
import { type Scope, templateOf } from "../expression/template.ts";
import { typeOf } from "../factory.ts";

/** A linked service's fields and the parts of its connection string, as one table. */
export interface Settings {
  /** The first of some lower-case names that has a value, flattened. */
  get(...names: string[]): string | undefined;
  /** Whether a secret holds what the fields do not say. */
  sealed: boolean;
}

/** The value of a field that is kept in a vault. */
export const IN_VAULT: string = flatten([{ slot: "secret" }]);

// An export blanks these, since they may hold a password.
const SECRET_BEARING = ["connectionString", "sasUri"];

/** Reads the settings of a linked service, with its parameters bound. */
export function readSettings(fields: JsonObject, scope: Scope): Settings {
  const values = new Map<string, string>();
  let sealed = fields.encryptedCredential !== undefined && fields.connectionString === undefined;
  for (const [name, json] of Object.entries(fields)) {
    if (SECRET_BEARING.includes(name) && isSealed(json, scope)) sealed = true;
    else {values.set(
        name.toLowerCase(),
        isInVault(json) ? IN_VAULT : flatten(templateOf(json, scope)),
      );}
  }
  const parts = partsOf(values.get("connectionstring") ?? "");
  return {
    get: (...names) => names.map((name) => values.get(name) || parts.get(name)).find(Boolean),
    sealed,
  };
}

function isInVault(json: Json | undefined): boolean {
  return typeOf(asObject(json)) === "AzureKeyVaultSecret";
}

function isSealed(json: Json | undefined, scope: Scope): boolean {
  const value = templateOf(json, scope);
  const isBlank = /^\**$/.test(flatten(value));
  return isInVault(json) || isBlank || (value.every(isSlot) && !isPhysical(value));
}

function partsOf(connectionString: string): ReadonlyMap<string, string> {
  const url = /^(?:jdbc:)?[a-z+]+:\/\/(?:[^/]*@)?([^/?]*)\/?([^?]*)\??(.*)$/is
    .exec(connectionString.trim());
  if (url) {
    const [, server, database, query] = url;
    const options = [...new URLSearchParams(query)];
    return new Map([
      ["server", server],
      ["database", database],
      ...options.map(([name, value]) => [name.toLowerCase(), value] as const),
    ]);
  }
  try {
    // A part that is wholly masked has no `=`, and would swallow the name of the next.
    return parse(connectionString.replaceAll(`;${IN_VAULT};`, ";"));
  } catch {
    return new Map();
  }
}
