import { MASK } from "../asset/template.ts";
import { isObject, type Json, type JsonPath, mapValues } from "../base/json.ts";

/** Whether a key or parameter of this name holds a secret. */
export function isSecretName(name: string): boolean {
  return /(password|pwd|secret|accountkey|token|apikey)$/i.test(name);
}

/** The text with each secret in it replaced by `MASK`. */
export function maskText(text: string): string {
  return text.replace(/\b((?:password|pwd|accountkey|sig)=)[^;&'"]+/gi, `$1${MASK}`);
}

/** What may be shown of a value that is declared secure. */
export function maskSecureValue(text: string): string {
  return text === "" ? text : MASK;
}

/** The value with its secrets masked, and where they were. */
export function maskJson<T extends Json>(
  value: T,
): { value: T; secrets: { path: JsonPath; rule: string }[] } {
  const secrets: { path: JsonPath; rule: string }[] = [];
  const visit = (node: Json | undefined, path: JsonPath): Json | undefined => {
    if (Array.isArray(node)) return node.map((item, at) => visit(item, [...path, at]) as Json);
    if (isObject(node)) return mapValues(node, (item, key) => visit(item, [...path, key]));
    if (typeof node !== "string") return node;
    const masked = maskText(node);
    if (masked !== node) secrets.push({ path, rule: "name" });
    return masked;
  };
  return { value: visit(value, []) as T, secrets };
}
