import { stringify } from "csv-stringify/sync";

const BATCH = 10_000;

/**
 * Items as CSV under a header, in pieces. Text that a spreadsheet would run stays text. Rows are
 * made as they are needed, since there may be millions.
 */
export function* csvChunks<Item>(
  items: readonly Item[],
  rowOf: (item: Item) => object,
  columns?: readonly string[],
): Generator<string> {
  // Excel needs a byte order mark to read anything but ASCII, while simpler readers trip on one.
  const bom = items.some((item) => /\P{ASCII}/u.test(Object.values(rowOf(item)).join("")));
  for (let start = 0; start === 0 || start < items.length; start += BATCH) {
    const header = start === 0;
    const rows = items.slice(start, start + BATCH).map(rowOf);
    yield stringify(rows, { header, bom: bom && header, columns, escape_formulas: true });
  }
}
