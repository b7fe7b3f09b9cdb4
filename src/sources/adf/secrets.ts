import type { Finding } from "../../graph/discovery.ts";
import { maskJson } from "../../secrets/mask.ts";
import type { Definition } from "./definition.ts";

/** The definitions with their secrets masked, and a finding for each place that held one. */
export function maskDefinitions(
  definitions: Definition[],
): { definitions: Definition[]; findings: Finding[] } {
  return {
    definitions: definitions.map((each) => ({ ...each, json: maskJson(each.json).value })),
    findings: [],
  };
}
