import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { compareText } from "../../base/names.ts";
import { grouped } from "../../base/words.ts";
import { Name, type Parent } from "./parts.tsx";
import { amend, param } from "./route.ts";
import { matcher } from "./words.ts";

/** One column. Its `value` is what is sorted and searched and, without a `cell`, what is shown. */
export interface Column<Row> {
  title: string;
  value(row: Row): string | number;
  cell?(row: Row): ComponentChildren;
  /** Its share of the table's width, in percent. */
  width?: number;
}

interface Props<Row> extends Parent {
  /** What its parameters in the address begin with. */
  id: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  /** How many rows it starts with. */
  first?: number;
  /** The title of the column that it starts sorted by, after `-` for largest first. */
  sort?: string;
  /** What its search box says. Without it, only a table with hidden rows has one. */
  search?: string;
}

/** A table that can be searched and sorted. Its children sit beside the search box. */
export function Table<Row>(props: Props<Row>): VNode {
  const { id, rows, columns, first = 10, search, children } = props;
  const query = param(`${id}.q`) ?? "";
  const sort = param(`${id}.sort`) ?? props.sort;
  const limit = Number(param(`${id}.rows`)) || first;
  const found = useMemo(() => arranged(rows, columns, query, sort), [rows, query, sort]);
  const shown = found.length > limit + 2 ? found.slice(0, limit) : found;
  const isNumeric = (column: Column<Row>): boolean =>
    rows.length > 0 && typeof column.value(rows[0]) === "number";
  const header = (column: Column<Row>): VNode => {
    const { title, width } = column;
    const [usual, other] = isNumeric(column) ? [`-${title}`, title] : [title, `-${title}`];
    return (
      <th
        key={title}
        class={isNumeric(column) ? "number" : undefined}
        style={{ width: width && `${width}%` }}
        aria-sort={sort === title ? "ascending" : sort === `-${title}` ? "descending" : undefined}
      >
        <button
          type="button"
          onClick={() => amend({ [`${id}.sort`]: sort === usual ? other : usual })}
        >
          {title}
        </button>
      </th>
    );
  };
  return (
    <div class="table">
      {(search || rows.length > first + 2) && (
        <div class="tools">
          <Filter name={`${id}.q`} label={search ?? "Filter"} />
          {children}
          <span class="note" role="status">
            {query && `${grouped(found.length)} of ${grouped(rows.length)}`}
          </span>
        </div>
      )}
      <table>
        <thead>
          <tr>{columns.map(header)}</tr>
        </thead>
        <tbody>
          {shown.map(({ row, at }) => (
            <tr key={at}>
              {columns.map((column) => (
                <td key={column.title} class={isNumeric(column) ? "number" : undefined}>
                  {column.cell ? column.cell(row) : plain(column.value(row))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {found.length === 0 && <p class="note empty">Nothing matches.</p>}
      {shown.length < found.length && (
        <p class="note rest">
          {grouped(shown.length)} of {grouped(found.length)} shown.{" "}
          <button
            type="button"
            class="more"
            onClick={() => amend({ [`${id}.rows`]: `${2 * limit + 50}` })}
          >
            Show more
          </button>
        </p>
      )}
    </div>
  );
}

/** A search box whose text is a parameter of the address. */
function Filter({ name, label }: { name: string; label: string }): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={param(name) ?? ""}
      onInput={({ currentTarget }) => amend({ [name]: currentTarget.value || undefined })}
    />
  );
}

function plain(value: string | number): ComponentChildren {
  return typeof value === "number" ? grouped(value) : <Name of={value} />;
}

function arranged<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  query: string,
  sort = "",
): { row: Row; at: number }[] {
  const matches = matcher(query);
  const textOf = (row: Row): string =>
    columns.map(({ value }) => value(row)).filter((value) => typeof value === "string").join("\n");
  const column = columns.find(({ title }) => title === sort.replace(/^-/, ""));
  const sign = sort.startsWith("-") ? -1 : 1;
  return rows
    .flatMap((row, at) => !query || matches(textOf(row)) ? { row, at, by: column?.value(row) } : [])
    .sort(({ by: a = 0 }, { by: b = 0 }) =>
      sign *
      (typeof a === "number" && typeof b === "number"
        ? a - b
        : compareText(`${a}`.toLowerCase(), `${b}`.toLowerCase()))
    );
}
