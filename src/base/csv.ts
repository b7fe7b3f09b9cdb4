import { stringify } from "csv-stringify/sync";

/** Rows as CSV under a header, with any text that a spreadsheet would run kept as text. */
export function toCsv(rows: readonly object[], columns?: readonly string[]): string {
  return stringify([...rows], { header: true, columns, escape_formulas: true });
}
