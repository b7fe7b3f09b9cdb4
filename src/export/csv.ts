import { toCsv } from "../base/csv.ts";
import { grouped } from "../base/words.ts";
import { type Estate, isProven, type Link } from "../estate/model.ts";
import { lineageOf } from "../estate/select.ts";
import type { Exported } from "./exported.ts";

const COLUMNS = [
  "from_pipeline",
  "from_task",
  "to_pipeline",
  "to_task",
  "kind",
  "certainty",
  "via",
  "read_as",
  "to_trigger",
  "trigger_stopped",
];
const EXCEL_ROWS = 2 ** 20;
const BATCH = 10_000;

/** A row for each link, then one for each pipeline that has none. Throws a `Refusal` for too many. */
export function toLinkTable(estate: Estate): Exported {
  const { pipelines, links } = lineageOf(estate);
  const linked = new Set<string>();
  for (const link of links) linked.add(link.from_pipeline).add(link.to_pipeline);
  const alone = pipelines.filter((name) => !linked.has(name));

  function* chunks(): Generator<string> {
    const header = toCsv([], COLUMNS);
    const body = (rows: object[]): string => toCsv(rows, COLUMNS).slice(header.length);
    yield header;
    for (let start = 0; start < links.length; start += BATCH) {
      yield body(links.slice(start, start + BATCH).map(rowOf));
    }
    yield body(alone.map((name) => ({ from_pipeline: name, kind: "none" })));
  }
  const rows = 1 + links.length + alone.length;
  const tooLong = `That is ${grouped(rows)} rows, and Excel opens ${grouped(EXCEL_ROWS)}. ` +
    `A selector narrows it.`;
  return { chunks: chunks(), notes: rows > EXCEL_ROWS ? [tooLong] : [] };
}

function rowOf(link: Link): object {
  return {
    ...link,
    certainty: isProven(link.kind) ? "proven" : "likely",
    trigger_stopped: link.stopped ? "yes" : undefined,
  };
}
