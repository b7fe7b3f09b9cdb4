import { count, grouped, percentage } from "../../base/words.ts";
import type { Coverage, Share, UnknownReferences } from "../../estate/findings/coverage.ts";
import type { EstateFindings, Gap, SelfHostedRuntime } from "../../estate/findings/findings.ts";
import type { BlindSpot, System } from "../../estate/findings/systems.ts";
import { describeFile, type Finding, type Resource } from "../../graph/discovery.ts";
import {
  commaLines,
  endText,
  firstOf,
  indent,
  type Limit,
  limiter,
  section,
  some,
  table,
} from "./layout.ts";

/** The findings, those that need action first. A kind with none is left out. */
export function findingsText(found: EstateFindings, all = false): string[] {
  const limit = limiter(all);
  const list = <Item>(
    heading: string,
    items: readonly Item[],
    linesOf: (shown: Item[]) => string[],
    usual = 15,
  ): string[] =>
    items.length === 0
      ? []
      : section(`${heading} (${grouped(items.length)})`, firstOf(items, limit(usual), linesOf));
  const byKind = <Item extends { kind: string }>(items: readonly Item[]): [string, Item[]][] => [
    ...Map.groupBy(items, ({ kind }) => kind.replaceAll("_", " ")),
  ];
  const tableOf =
    <Item>(rowOf: (item: Item, limit: Limit) => string[], header: string[][] = []) =>
    (items: Item[]): string[] => table([...header, ...items.map((item) => rowOf(item, limit))]);
  const cycleText = (names: string[]): string =>
    names.length > 1 ? some(names, limit(8)) : `${names[0]} calls itself`;
  const messages = (findings: Finding[]): string[] => findings.map(({ message }) => message);

  return [
    ...coverageLines(found.coverage),
    ...list("Files that could not be read", found.unread_files, (files) => files.map(describeFile)),
    ...list("Inline secrets", found.inline_secrets, messages),
    ...list("Dangling references", found.dangling_references, messages),
    ...byKind(found.other).flatMap(([kind, same]) => list(`Noticed: ${kind}`, same, messages)),
    ...list("Call cycles", found.call_cycles, (cycles) => cycles.map(cycleText)),
    ...list("Tasks not understood", found.gaps, tableOf(gapRow)),
    ...list("Pipelines that nothing in the export starts", found.not_started, commaLines, 40),
    ...list("Pipelines that only stopped triggers start", found.only_stopped, commaLines, 40),
    ...list("Stopped triggers", found.stopped_triggers, tableOf(triggerRow)),
    ...byKind(found.unused).flatMap(([kind, same]) =>
      list(`Unused ${kind}s`, same.map(({ name }) => name), commaLines, 40)
    ),
    ...list("Self-hosted runtimes", found.self_hosted_runtimes, tableOf(runtimeRow)),
    ...list("Systems", found.systems, tableOf(systemRow, [SYSTEM_COLUMNS]), 40),
    ...byKind(found.opaque_steps).flatMap(([kind, same]) =>
      list(`Opaque steps, which may touch any data: ${kind}s`, same, tableOf(opaqueRow), 10)
    ),
    ...section(
      `Reads and writes left unknown (${grouped(found.coverage.unknown.count)})`,
      found.unknown_references.flatMap((unknown) => unknownLines(unknown, limit)),
    ),
  ];
}

function gapRow(gap: Gap): string[] {
  return [endText(gap), gap.reason ?? ""];
}

function triggerRow({ name, pipelines = [] }: Resource, limit: Limit): string[] {
  return [name, `would start ${some(pipelines, limit(3)) || "nothing"}`];
}

function runtimeRow({ name, connections }: SelfHostedRuntime, limit: Limit): string[] {
  return [name, `used by ${some(connections, limit(4)) || "no connection"}`];
}

const SYSTEM_COLUMNS = ["kind", "pipelines", "reads", "writes", "opaque", "system"];

function systemRow(found: System, limit: Limit): string[] {
  const { system, kind, connections, pipelines, reads, writes, opaque_steps } = found;
  const saysAll = connections.length === 0 || system === `(${connections[0]})`;
  const name = saysAll ? system : `${system} (${some(connections, limit(2))})`;
  return [kind, ...[pipelines, reads, writes, opaque_steps].map(grouped), name];
}

function opaqueRow({ name, system, tasks }: BlindSpot, limit: Limit): string[] {
  const place = system === undefined || name.includes(system) ? "" : `on ${system}, `;
  const pipelines = [...new Set(tasks.map(({ pipeline }) => pipeline))];
  return [name, `${place}in ${some(pipelines, limit(1))}`];
}

function unknownLines({ explanation, references }: UnknownReferences, limit: Limit): string[] {
  const lines = firstOf(
    references,
    limit(3),
    (shown) => shown.map((each) => `${endText(each)} ${each.access}s ${each.asset}`),
  );
  return [`${grouped(references.length)} because ${explanation}`, ...indent(lines)];
}

function coverageLines({ total, identity, pattern, unknown }: Coverage): string[] {
  const row = ({ count, pct }: Share, what: string): string =>
    `${pct.toFixed(1).padStart(5)}%  ${grouped(count).padStart(grouped(total).length)}  ${what}`;
  const without = total - identity.count;
  return [
    count(total, "read or write", "reads and writes"),
    ...indent(
      total === 0 ? [] : [
        row(identity, "with an identity"),
        row({ count: without, pct: percentage(without, total) }, "without, signature or not:"),
        row(pattern, "  with a pattern on a known store"),
        row(unknown, "  unknown"),
      ],
    ),
  ];
}
