import { stringify } from "csv-stringify/sync";

/** Rows as CSV under a header, with any text that a spreadsheet would run kept as text. */
export function toCsv(rows: readonly object[], columns?: readonly string[]): string {
  const csv = stringify([...rows], { header: true, columns, escape_formulas: true });
  // Excel needs the mark to read anything but ASCII, while simpler readers trip on it.
  return /\P{ASCII}/u.test(csv) ? `\ufeff${csv}` : csv;
}
