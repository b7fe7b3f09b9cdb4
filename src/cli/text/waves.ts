import { count } from "../../base/names.ts";
import type { Unit, Wave, WavePlan } from "../../estate/waves/plan.ts";
import { commaLines, firstOf, indent, linkText, section } from "./layout.ts";

const ROLES: Record<Unit["role"], string> = {
  entry_point: "entry point",
  sub_orchestrator: "sub-orchestrator",
  common_callee: "called from several units",
  cycle: "merged with those it exchanges data with",
};

/** A migration plan, wave by wave. */
export function wavesText(plan: WavePlan, all = false): string[] {
  const { shared, waves, early_callers, likely_links, max_unit } = plan;
  const limit = (usual: number): number => all ? Infinity : usual;
  const units = waves.flatMap(({ units }) => units);

  const unitLines = (unit: Unit): string[] => {
    const { id, name, role, part, pipelines, cycle_via = [], waits_for } = unit;
    const alone = pipelines.length === 1 && pipelines[0] === name;
    const facts = [
      ROLES[role],
      ...part ? [`part ${part.number} of ${part.of}`] : [],
      ...alone ? [] : [count(pipelines.length, "pipeline")],
      ...pipelines.length > max_unit ? ["a cycle that cannot be split"] : [],
    ];
    return [
      `${id}  ${name} (${facts.join(", ")})`,
      ...indent(indent([
        ...alone ? [] : commaLines(pipelines),
        ...firstOf(cycle_via, limit(3), (assets) => assets.map((asset) => `↻ ${asset}`)),
        ...firstOf(
          waits_for,
          limit(3),
          (waits) => waits.map(({ unit, link }) => `after ${unit}: ${linkText(link)}`),
        ),
      ])),
    ];
  };
  const waveLines = ({ wave, units }: Wave): string[] =>
    section(`Wave ${wave}: ${sizeText(units)}`, units.flatMap(unitLines));

  return [
    `${count(waves.length, "wave")}: ${sizeText(units)}` +
    (shared.length > 0 ? `, after ${count(shared.length, "shared helper")}.` : "."),
    "The units of one wave can move in any order. Opaque steps may hide hand-offs: see findings.",
    ...section(
      "Shared helpers: move these first, and keep both copies to the end",
      commaLines(shared),
    ),
    ...waves.flatMap(waveLines),
    ...section(
      "Callers that move before what they call, because of hand-offs: bridge these calls",
      firstOf(early_callers, limit(15), (links) => links.map(linkText)),
    ),
    ...section(
      "Likely links that would change the order: check these",
      firstOf(likely_links, limit(15), (links) => links.map(linkText)),
    ),
    ...likely_links.length === 0 ? ["", "No likely link would change the order."] : [],
  ];
}

function sizeText(units: readonly Unit[]): string {
  const pipelines = units.reduce((sum, { pipelines }) => sum + pipelines.length, 0);
  return `${count(pipelines, "pipeline")} in ${count(units.length, "unit")}`;
}
