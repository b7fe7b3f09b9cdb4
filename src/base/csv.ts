import { stringify } from "csv-stringify/sync";

const BATCH = 10_000;

/** Rows as CSV under a header, in pieces. Text that a spreadsheet would run stays text. */
export function* csvChunks(
  rows: readonly object[],
  columns?: readonly string[],
): Generator<string> {
  // Excel needs a byte order mark to read anything but ASCII, while simpler readers trip on one.
  const bom = rows.some((row) => /\P{ASCII}/u.test(Object.values(row).join("")));
  for (let start = 0; start === 0 || start < rows.length; start += BATCH) {
    const header = start === 0;
    yield stringify(rows.slice(start, start + BATCH), {
      header,
      bom: bom && header,
      columns,
      escape_formulas: true,
    });
  }
}
