// Finds the secrets in JSON without changing it, and applies what was found by copying.

import { isObject, type Json, type JsonObject, type JsonPath } from "../base/json.ts";
import { cachedSecrecy, LOGIN_KEY } from "./names.ts";
import { LIKENING } from "./strands.ts";
import { type MaskedText, maskString, mayHoldSecret, type Place } from "./text.ts";

/** A value that holds a secret, or takes one at run time. */
export interface Sighting extends MaskedText {
  path: JsonPath;
}

/**
 * Lists the sightings in a value, given what its place says of it, the path to it, and the
 * lower-case names of the parameters that are declared secure around it.
 */
export type Scanner = (
  value: Json | undefined,
  place?: Place,
  path?: JsonPath,
  secure?: ReadonlySet<string>,
) => Sighting[];

const SECURE_TYPE = /^secure(?:string|object)$/i;
/** The end of the path to a login's settings, or to those of a connection within an activity. */
const LOGIN =
  /(?:^|\/)(?:auth|authentication|credentials?|(?:linkedService|connectionSettings)\/(?:properties\/)?typeProperties)$/i;
const FLAG = /^--?[A-Za-z][\w.-]*$/;

/** Whether an object declares its value to be secure. */
export function isDeclaredSecure({ type, isSensitive }: JsonObject): boolean {
  return isSensitive === true ||
    (typeof type === "string" && type.length === 12 && SECURE_TYPE.test(type));
}

/**
 * A scanner, which remembers keys and strings, as an export repeats most of both. It calls
 * `watch` with each key that may hold data, which spares a source a second walk.
 */
export function createScanner(watch?: (object: JsonObject, key: string) => void): Scanner {
  const secrecyOf = cachedSecrecy();
  const clean = new Set<string>();
  const masked = new Map<Place, Map<string, MaskedText>>();
  let sightings: Sighting[];
  let secure: ReadonlySet<string> | undefined;
  let path: (string | number)[];

  function visit(value: Json | undefined, step: string | number, place: Place): void {
    if (typeof value === "string" ? place === "none" && isClean(value) : !value) return;
    path.push(step);
    inspect(value, place);
    path.pop();
  }

  function isClean(text: string): boolean {
    // What is clean elsewhere may be compared with a secure parameter here.
    if (secure && LIKENING.test(text)) return false;
    if (clean.has(text)) return true;
    if (mayHoldSecret(text) && isSighting(mask(text, "none"))) return false;
    clean.add(text);
    return true;
  }

  function mask(text: string, place: Place): MaskedText {
    if (secure) return maskString(text, place, secure);
    return masked.getOrInsertComputed(place, () => new Map()).getOrInsertComputed(
      text,
      () => maskString(text, place),
    );
  }

  function inspect(value: Json | undefined, place: Place): void {
    if (typeof value === "string") {
      const found = mask(value, place);
      if (isSighting(found)) sightings.push({ ...found, path: [...path] });
    } else if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) {
        visit(
          value[index],
          index,
          place === "none" ? placeAfter(value[index - 1], value[index]) : place,
        );
      }
    } else if (isObject(value)) inspectObject(value, place);
    else if (
      typeof value === "number" && (place === "declared" || (place === "secret" && value > 999))
    ) {
      inspect(String(value), place);
    }
  }

  /** In a list of arguments, the item after `--password` is one. */
  function placeAfter(previous: Json | undefined, item: Json): Place {
    if (typeof previous !== "string" || previous[0] !== "-" || !FLAG.test(previous)) return "none";
    return typeof item === "string" && item.startsWith("--") ? "none" : secrecyOf(previous);
  }

  function inspectObject(object: JsonObject, place: Place): void {
    const parent = path[path.length - 1];
    if (parent === "columnMappings" || parent === "schemaMapping") {
      for (const key in object) visit(object[key], key, "none");
      return;
    }
    const hidesAll = place !== "none" && (place === "declared" || parent === "authHeaders") &&
      !isWrapper(object);
    for (const key in object) {
      const value = object[key];
      // Many members are flags and empty lists, which hold nothing.
      if (typeof value === "boolean" || (Array.isArray(value) && value.length === 0)) continue;
      if (!hidesAll && typeof value === "string" && isIdentifier(key, value)) continue;
      watch?.(object, key);
      if (key === "value" || key === "defaultValue" || key === "content" || key === "Value") {
        visit(value, key, placeOfValue(object, place));
      } else if (hidesAll) visit(value, key, place);
      else if (key !== "columnMappings" || typeof value !== "string" || /[=/]/.test(value)) {
        const secrecy = secrecyOf(key);
        visit(value, key, secrecy === "possible" && isLoginKey(object, key) ? "secret" : secrecy);
      }
    }
  }

  /** A bare `key` names a file, a column or a pair's value elsewhere, but a login's is a secret. */
  function isLoginKey(object: JsonObject, key: string): boolean {
    return LOGIN_KEY.test(key) && !("value" in object) && LOGIN.test(path.slice(-3).join("/"));
  }

  /** A wrapper's value is as secret as its type, its `name`, or the key that it is under says. */
  function placeOfValue(wrapper: JsonObject, place: Place): Place {
    if (place === "declared" || isDeclaredSecure(wrapper)) return "declared";
    const name = wrapper.name ?? wrapper.key ?? wrapper.variableName ?? wrapper.parameterName ??
      wrapper.Name;
    return place !== "secret" && typeof name === "string" ? secrecyOf(name) : place;
  }

  return (value, place = "none", start = [], secureNames) => {
    secure = secureNames;
    sightings = [];
    path = [...start];
    inspect(value, place);
    return sightings;
  };
}

/** Whether a string is a type or the target of a reference, as many of an export's strings are. */
function isIdentifier(key: string, value: string): boolean {
  return (key === "type" || key === "referenceName" || key === "activity") && !/[=:]/.test(value);
}

function isSighting({ rule, suppliers }: MaskedText): boolean {
  return rule !== undefined || suppliers.length > 0;
}

/** Whether an object wraps or refers to a value, so that its other keys are not data. */
function isWrapper(object: JsonObject): boolean {
  return typeof object.type === "string" &&
    (/^(?:Expression|String|Object|Array|AzureKeyVaultSecret|\w+Reference)$/i.test(object.type) ||
      isDeclaredSecure(object));
}

/** A value with the sightings' texts in place. Parts that do not change are the same objects. */
export function applySightings<T extends Json>(value: T, sightings: readonly Sighting[]): T {
  type Holder = Record<string | number, unknown>;
  const root: Holder = { value };
  const copies = new Set<unknown>();
  for (const { path, text } of sightings) {
    if (path.reduce((part: unknown, step) => (part as Holder)[step], root.value) === text) continue;
    let holder = root;
    let key: string | number = "value";
    for (const step of path) {
      const part = holder[key];
      if (!copies.has(part)) {
        copies.add(holder[key] = Array.isArray(part) ? [...part] : { ...part as Holder });
      }
      holder = holder[key] as Holder;
      key = step;
    }
    holder[key] = text;
  }
  return root.value as T;
}
