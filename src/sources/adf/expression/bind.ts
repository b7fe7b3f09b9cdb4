import { RUN_TIME, type Template } from "../../../asset/template.ts";
import { asObject, isObject, type Json } from "../../../base/json.ts";
import { type Scope, templateOf } from "./template.ts";

/** The values that a reference passes, by lower-case name, as seen from the caller's scope. */
export function passedValues(passed: Json | undefined, caller?: Scope): Map<string, Template> {
  const values = new Map<string, Template>();
  for (const [name, value] of Object.entries(asObject(passed))) {
    // Of two names that differ only in case, neither is known to win.
    const known = value !== null && !values.has(name.toLowerCase());
    values.set(name.toLowerCase(), known ? templateOf(value, caller) : [RUN_TIME]);
  }
  return values;
}

/** Binds a definition's parameters: what the reference passes, else the declared default. */
export function bind(
  owner: Scope["owner"],
  declared: Json | undefined,
  passed: Json | undefined,
  caller?: Scope,
): Scope {
  const values = passedValues(passed, caller);
  // When what was passed is not a map, any parameter may have been set, so no default applies.
  if (isObject(passed ?? {})) {
    for (const [name, declaration] of Object.entries(asObject(declared))) {
      const fallback = asObject(declaration).defaultValue ?? null;
      if (fallback === null || values.has(name.toLowerCase())) continue;
      values.set(name.toLowerCase(), templateOf(fallback));
    }
  }
  return { owner, values };
}
