import { count, grouped } from "../../base/words.ts";
import type { Coverage, Share } from "../../estate/findings/coverage.ts";
import type { EstateFindings } from "../../estate/findings/findings.ts";
import { describeFile, type Finding } from "../../graph/discovery.ts";
import { commaLines, endText, firstOf, indent, limiter, section, some, table } from "./layout.ts";

/** The findings, those that need action first. A kind with none is left out. */
export function findingsText(found: EstateFindings, all = false): string[] {
  const limit = limiter(all);
  const list = <Item>(
    heading: string,
    items: readonly Item[],
    linesOf: (shown: Item[]) => string[],
    usual = 15,
  ): string[] =>
    section(`${heading} (${grouped(items.length)})`, firstOf(items, limit(usual), linesOf));
  const byKind = <Item extends { kind: string }>(items: readonly Item[]): [string, Item[]][] => [
    ...Map.groupBy(items, ({ kind }) => kind.replaceAll("_", " ")),
  ];
  const messages = (findings: Finding[]): string[] => findings.map(({ message }) => message);

  return [
    ...coverageLines(found.coverage),
    ...list("Files that could not be read", found.unread_files, (files) => files.map(describeFile)),
    ...list("Inline secrets", found.inline_secrets, messages),
    ...list("Dangling references", found.dangling_references, messages),
    ...byKind(found.other).flatMap(([kind, same]) => list(`Noticed: ${kind}`, same, messages)),
    ...list(
      "Call cycles",
      found.call_cycles,
      (cycles) =>
        cycles.map((names) =>
          names.length > 1 ? some(names, limit(8)) : `${names[0]} calls itself`
        ),
    ),
    ...list(
      "Tasks not understood",
      found.gaps,
      (gaps) => table(gaps.map((gap) => [endText(gap), gap.reason ?? ""])),
    ),
    ...list("Pipelines that nothing in the export starts", found.not_started, commaLines, 40),
    ...list("Pipelines that only stopped triggers start", found.only_stopped, commaLines, 40),
    ...list(
      "Stopped triggers",
      found.stopped_triggers,
      (triggers) =>
        table(triggers.map(({ name, pipelines = [] }) => [
          name,
          `would start ${some(pipelines, limit(3)) || "nothing"}`,
        ])),
    ),
    ...byKind(found.unused).flatMap(([kind, same]) =>
      list(`Unused ${kind}s`, same.map(({ name }) => name), commaLines, 40)
    ),
    ...list(
      "Self-hosted runtimes",
      found.self_hosted_runtimes,
      (runtimes) =>
        table(runtimes.map(({ name, connections }) => [
          name,
          `used by ${some(connections, limit(4)) || "no connection"}`,
        ])),
    ),
    ...list("Systems", found.systems, (systems) =>
      table([
        ["kind", "pipelines", "reads", "writes", "opaque", "system"],
        ...systems.map(({ system, kind, connections, pipelines, reads, writes, opaque_steps }) => [
          kind,
          ...[pipelines, reads, writes, opaque_steps].map(grouped),
          connections.length === 0 || system === `(${connections[0]})`
            ? system
            : `${system} (${some(connections, limit(2))})`,
        ]),
      ]), 40),
    ...byKind(found.opaque_steps).flatMap(([kind, same]) =>
      list(
        `Opaque steps, which may touch any data: ${kind}s`,
        same,
        (steps) =>
          table(steps.map(({ name, system, tasks }) => [
            name,
            (system === undefined || name.includes(system) ? "" : `on ${system}, `) +
            `in ${some([...new Set(tasks.map(({ pipeline }) => pipeline))], limit(1))}`,
          ])),
        10,
      )
    ),
    ...section(
      `Reads and writes left unknown (${grouped(found.coverage.unknown.count)})`,
      found.unknown_references.flatMap(({ explanation, references }) => [
        `${grouped(references.length)} because ${explanation}`,
        ...indent(
          firstOf(
            references,
            limit(3),
            (shown) =>
              shown.map((reference) =>
                `${endText(reference)} ${reference.access}s ${reference.asset}`
              ),
          ),
        ),
      ]),
    ),
  ];
}

function coverageLines({ total, identity, pattern, unknown }: Coverage): string[] {
  const row = ({ count, pct }: Share, what: string): string =>
    `${pct.toFixed(1).padStart(5)}%  ${grouped(count).padStart(grouped(total).length)}  ${what}`;
  return [
    count(total, "read or write", "reads and writes"),
    ...indent(
      total === 0 ? [] : [
        row(identity, "with an identity"),
        row(pattern, "with a pattern on a known store"),
        row(unknown, "unknown"),
      ],
    ),
  ];
}
