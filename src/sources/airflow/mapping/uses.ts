// The data that one task names in its arguments.

import { posix } from "node:path";
import {
  type DataAsset,
  fileAsset,
  openReason,
  pathSignature,
  type Placement,
} from "../../../asset/asset.ts";
import type { Store } from "../../../asset/store.ts";
import {
  literalText,
  mapText,
  splitFirstSegment,
  splitLastSegment,
  type Template,
  template,
} from "../../../asset/template.ts";
import { withWildcards } from "../glob.ts";
import type { Task } from "../model/task.ts";
import { locate, pathText } from "../python/library/paths.ts";
import { derive, Dict, List, Unknown, type Value } from "../python/values.ts";
import { rendered } from "./jinja.ts";
import type { Database, Files, Operator, Table } from "./operators.ts";
import type { Reader } from "./reader.ts";

/** What a task does to an asset. */
export type Access = "reads" | "writes" | "removes";

/** A database connection as one task names it. */
export interface Login {
  engine?: string;
  connection: Template;
  database?: Template;
  schema?: Template;
}

/** Data that a task names. Tables wait for the whole export, which may tell a connection's engine. */
export type Use =
  | { kind: "sql"; sql: Template; login: Login }
  | { kind: "table"; access: Access; name: Template; login: Login }
  | { kind: "asset"; access: Access; asset: DataAsset };

/** An argument, or with dots a value inside one; `undefined` if it is not given, or is `None`. */
export function setting(task: Task, path: string): Value | undefined {
  const [name, ...keys] = path.split(".");
  const given = task.setting(name);
  return keys.reduce<Value | undefined>(
    (value, key) =>
      value instanceof Dict
        ? value.get(key) ?? value.rest
        : value instanceof Unknown
        ? value
        : undefined,
    given === undefined ? task.args.rest : given,
  ) ?? undefined;
}

/** A templated argument's text, once rendered. */
export function field(reader: Reader, task: Task, value: Value | undefined): Template {
  const text = rendered(reader.text(value, task.place.site));
  reader.spend(text.length * 8);
  return text;
}

const each = (value: Value | undefined): Value[] =>
  value instanceof List ? value.items : value === undefined ? [] : [value];

/** A connection's id, as given or else the operator's default. */
function connectionOf(
  reader: Reader,
  task: Task,
  names: readonly string[],
  fallback?: string,
): Template {
  const given = names.map((name) => task.setting(name)).find((value) =>
    value !== undefined && value !== null
  );
  const mayBeGiven = task.layers.find(({ rest }) => rest !== undefined)?.rest;
  const value = given ?? mayBeGiven ?? fallback;
  return typeof value === "string" ? rendered([reader.name([value])]) : field(reader, task, value);
}

function loginOf(
  reader: Reader,
  task: Task,
  { engine, connection, fallback, database, schema }: Database,
): Login {
  const text = (...names: (string | undefined)[]): Template | undefined => {
    const value = names.map((name) => name && setting(task, name)).find((value) => value);
    return value
      ? typeof value === "string" ? rendered([reader.name([value])]) : field(reader, task, value)
      : undefined;
  };
  return {
    engine,
    connection: connectionOf(reader, task, connection, fallback),
    database: text(database, "hook_params.database"),
    schema: text(schema, "hook_params.schema"),
  };
}

/** The text of a template file, looked for beside the DAG's file and in its `template_searchpath`. */
function templateFile(reader: Reader, task: Task, name: string): string | undefined {
  const { folder } = reader;
  const searched = each(task.dag?.args.get("template_searchpath")).flatMap((path) =>
    locate(folder, pathText(path)) ?? []
  );
  const homes = [task.dag?.home, task.dag?.place.site.source.path].map((path) =>
    posix.dirname(path ?? "")
  );
  const path = [...homes, ...searched].map((root) => posix.join(root, name)).find((path) =>
    folder.has(path)
  );
  const text = path && folder.text(path);
  return typeof text === "string" ? text : undefined;
}

function sqlOf(reader: Reader, task: Task, value: Value): Template {
  const name = typeof value === "string"
    ? /\.(sql|hql)$/.test(value)
      ? value
      : /^\{%-? *include +['"]([^'"]+)['"] *-?%\}$/.exec(value.trim())?.[1]
    : undefined;
  const tail = value instanceof Unknown ? value.hints.text?.at(-1) : undefined;
  if (typeof tail === "string" && /\.(sql|hql)$/.test(tail)) return field(reader, task, undefined);
  return field(reader, task, name === undefined ? value : templateFile(reader, task, name));
}

function tableUses(
  reader: Reader,
  task: Task,
  access: Access,
  { table, in: database }: Table,
): Use[] {
  const login = loginOf(reader, task, database);
  return each(setting(task, table)).map((value) => {
    // BigQuery's API gives a table in parts.
    const parts = value instanceof Dict
      ? ["projectId", "datasetId", "tableId"].flatMap((key) => value.get(key) ?? [])
      : [value];
    const name = template(
      parts.flatMap((part, index) => [index > 0 ? "." : "", ...field(reader, task, part)]),
    );
    if (database.engine !== "bigquery") return { kind: "table", access, name, login };
    // `project:dataset.table$partition` is the table.
    const cut = name.findIndex((piece) => typeof piece === "string" && piece.includes("$"));
    const whole = mapText(
      cut < 0 ? name : name.slice(0, cut + 1),
      (piece) => piece.split("$")[0].replace(":", "."),
    );
    return { kind: "table", access, name: template(["`", ...whole, "`"]), login };
  });
}

const CONNECTIONS = {
  s3: ["aws_conn_id", "aws_default"],
  gcs: ["gcp_conn_id", "google_cloud_default"],
  azure_storage: ["wasb_conn_id", "wasb_default"],
};

function fileUses(reader: Reader, task: Task, access: Access, files: Files): Use[] {
  const [argument, fallback] = CONNECTIONS[files.store];
  const connection = literalText(connectionOf(reader, task, [argument], fallback));
  const flag = files.wildcardFlag && setting(task, files.wildcardFlag);
  return each(setting(task, files.key)).map((value) => {
    const text = flag instanceof Unknown || setting(task, "use_regex")
      ? field(reader, task, derive([]))
      : field(reader, task, value);
    const address = typeof text[0] === "string" ? /^(?:s3[an]?|gs):\/\/(.*)/s.exec(text[0]) : null;
    const [container, key] = address
      ? splitFirstSegment(template([address[1], ...text.slice(1)]))
      : [field(reader, task, setting(task, files.container)), text];
    // The `{}` in a name that an export writes is the number of each part.
    const open = files.store === "gcs" ? mapText(key, (piece) => piece.replaceAll("{}", "*")) : key;
    const pattern = files.store === "gcs" || flag ? withWildcards(open) : open;
    const [folder, file] = splitLastSegment(
      files.prefix ? [...pattern, { wildcard: "*" }] : pattern,
    );
    const path = { folder, file, recursive: files.prefix || undefined };
    const asset = fileAsset(
      { via: "operator", connection },
      bucketOf(files.store, container, connection),
      path,
    );
    const { store, path: tidy } = asset.properties ?? {};
    const isWeak = asset.identity === null && store?.container !== undefined && tidy &&
      openReason(key) === "run_time_name" && pattern.length === key.length;
    return {
      kind: "asset",
      access,
      asset: isWeak ? { ...asset, signature: pathSignature(store, tidy) } : asset,
    };
  });
}

// A bucket's name is global, but a container's means something only within the connection's account.
function bucketOf(kind: Store["kind"], name: Template, connection: string | undefined): Placement {
  const container = literalText(name);
  if (!container) return { store: { kind }, reason: openReason(name, "run_time_store") };
  if (kind !== "azure_storage") return { store: { kind, container } };
  if (connection === undefined) return { store: { kind }, reason: "run_time_store" };
  return { store: { kind, container, stand_in: { kind: "connection", name: connection } } };
}

/** The SQL, tables and files that a task's arguments name. */
export function usesOf(reader: Reader, task: Task, operator: Operator): Use[] {
  const { sql } = operator;
  const statements = sql &&
    each(setting(task, sql.argument) ?? derive([])).map((value) => sqlOf(reader, task, value));
  const uses: Use[] = sql && statements
    ? [{
      kind: "sql",
      sql: template(statements.flatMap((text, index) => [index > 0 ? "\n;\n" : "", ...text])),
      login: loginOf(reader, task, sql.in),
    }]
    : [];
  return uses.concat(
    (["reads", "writes", "removes"] as const).flatMap((access) =>
      (operator[access] ?? []).flatMap((place) =>
        "table" in place
          ? tableUses(reader, task, access, place)
          : fileUses(reader, task, access, place)
      )
    ),
  );
}
