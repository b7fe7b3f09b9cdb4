// Where an activity's settings get their values from.

import { asObject, isObject, type Json, type JsonObject } from "../../../base/json.ts";
import { referencesIn } from "../expression/references.ts";
import { before, type Pipeline, reach, type Step, variableOf } from "./steps.ts";

/** The steps whose results reach a value of `reader`, with the Filters and variables between. */
export function trace(value: Json | undefined, reader: Step, pipeline: Pipeline): Step[] {
  return reach(
    suppliers(value, reader, pipeline),
    (step) => suppliers(carried(step), step, pipeline),
  );
}

/** The value that a Filter or a variable passes on; `undefined` for a step that makes its own. */
export function carried(step: Step): Json | undefined {
  if (step.type === "Filter") return step.settings.items;
  return variableOf(step) === undefined ? undefined : step.settings.value;
}

/** The part of a trace that makes a motif: the origins of one kind, and the steps between. */
export function route(trail: Step[], isOrigin: (step: Step) => boolean): Step[] {
  return trail.filter((step) => isOrigin(step) || carried(step) !== undefined);
}

function suppliers(value: Json | undefined, reader: Step, pipeline: Pipeline): Step[] {
  if (value === undefined) return [];
  const { activities, variables } = referencesIn(value);
  const found = [...activities].flatMap((name) => pipeline.named.get(name) ?? []);
  return found.concat([...variables].flatMap((name) => lastSetters(name, reader, pipeline)));
}

// A variable that is used again holds what was last put in it, not all that it ever held.
function lastSetters(variable: string, reader: Step, { setters }: Pipeline): Step[] {
  const all = setters.get(variable) ?? [];
  if (all.length < 2) return all;
  const sets = (step: Step): boolean => variableOf(step) === variable;
  return before(reader, (step) => step.type === "SetVariable" && sets(step)).filter(sets);
}

/** What chooses the data that a Copy or a Lookup reads. Additional columns only stamp it. */
export function selectionOf({ settings: { source, dataset }, node }: Step): JsonObject {
  const { inputs } = asObject(node.raw);
  return { ...asObject(source), additionalColumns: undefined, dataset, inputs };
}

/** Whether a step calls a web API, by itself or as the source of a Copy or a Lookup. */
export function callsApi({ type, settings }: Step): boolean {
  return type === "WebActivity" || type === "AzureFunctionActivity" ||
    /^(Rest|Http|OData)(Source|ReadSettings?)$/m.test(textIn(settings.source));
}

/** Every string inside a JSON value, a line each. */
export function textIn(value: Json | undefined): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textIn).join("\n");
  return isObject(value) ? Object.values(value).map(textIn).join("\n") : "";
}
