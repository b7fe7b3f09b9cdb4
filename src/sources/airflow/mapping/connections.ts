// Connections, and the tables on them, whose names depend on what any task tells of the engine.

import { type DataAsset, openReason, type Placement, unknownAsset } from "../../../asset/asset.ts";
import { foldName } from "../../../asset/engine.ts";
import { literalText, type Template, template } from "../../../asset/template.ts";
import { compareText } from "../../../base/names.ts";
import type { Resource } from "../../../graph/discovery.ts";
import { sqlEffects } from "../../../sql/assets.ts";
import { MISSING_FILE } from "./code.ts";
import type { TaskDraft } from "./task.ts";
import type { Login } from "./uses.ts";

/** The engine of each connection id. */
type Engines = ReadonlyMap<string | undefined, string | undefined>;

/** A connection is one database, so an operator that knows its engine tells it for all others. */
export function enginesOf(tasks: readonly TaskDraft[]): Engines {
  const logins = tasks.flatMap(({ uses }) =>
    uses.flatMap((use) => "login" in use && use.login.engine ? [use.login] : [])
  );
  return new Map(
    [...Map.groupBy(logins, ({ connection }) => literalText(connection))].flatMap((
      [name, [first, ...others]],
    ) =>
      name !== undefined && others.every(({ engine }) => engine === first.engine)
        ? [[name, first.engine]]
        : []
    ),
  );
}

function placementOf(login: Login, engine: string | undefined): Placement {
  // Taken for the database, a hook's "schema" can only keep tables apart, so that is the default.
  const isSchema = login.database !== undefined || engine === "snowflake" ||
    engine === "databricks";
  const parts = isSchema
    ? [login.database, login.schema ?? login.hookSchema]
    : [login.hookSchema, login.schema];
  const reason = openReason(
    [login.connection, ...parts].flatMap((part) => part ?? []),
    "run_time_store",
  );
  const name = literalText(login.connection);
  if (reason || !name) return { store: { kind: "database", engine }, reason };
  // A Postgres connection takes its database's name as it is given.
  const [database, schema] = parts.map((part) =>
    part && foldName(engine, literalText(part) ?? "", engine === "postgres")
  );
  return {
    store: { kind: "database", engine, database, stand_in: { kind: "connection", name } },
    schema,
  };
}

/** Gives a task's node the assets of its SQL, tables and files. */
export function placeData(
  { node, uses }: TaskDraft,
  engines: Engines,
): void {
  const found = {
    reads: [node.data_reads],
    writes: [node.data_writes],
    removes: [] as DataAsset[][],
  };
  const opaque = [node.properties?.opaque ?? []];
  for (const use of uses) {
    if (use.kind === "asset") {
      found[use.access].push([use.asset]);
      continue;
    }
    const connection = literalText(use.login.connection);
    const engine = use.login.engine ?? engines.get(connection);
    const effectsOf = (sql: Template, via: string) =>
      sqlEffects(sql, { via, connection }, placementOf(use.login, engine), engine);
    // A table argument is pasted into SQL, so it is read as SQL would read it.
    if (use.kind === "table") {
      found[use.access].push(
        effectsOf(template(["SELECT * FROM ", ...use.name]), "operator").reads,
      );
    } else {
      const effects = effectsOf(use.sql, "sql");
      const present = template(use.sql.filter((piece) => piece !== MISSING_FILE));
      found.reads.push(
        use.sql.includes(MISSING_FILE)
          ? blamingMissingFile(effects.reads, effectsOf(present, "sql").reads)
          : effects.reads,
      );
      found.writes.push(effects.writes);
      found.removes.push(effects.removes);
      opaque.push(effects.opaque);
    }
  }
  const some = <Item>(lists: Item[][]): Item[] | undefined =>
    lists.some(({ length }) => length > 0) ? lists.flat() : undefined;
  node.data_reads = found.reads.flat();
  node.data_writes = found.writes.flat();
  node.properties = { ...node.properties, opaque: some(opaque), removes: some(found.removes) };
}

// To the SQL reader a missing file looks like SQL that a run builds. That reason stays only where
// the SQL that is present gives it too.
function blamingMissingFile(reads: DataAsset[], ofPresent: DataAsset[]): DataAsset[] {
  const isDynamic = ({ properties }: DataAsset): boolean => properties?.reason === "dynamic_sql";
  const isAlsoDynamic = ofPresent.some(isDynamic);
  return reads.flatMap((read) => {
    const { properties, asset_type } = read;
    if (!properties || !isDynamic(read)) return read;
    const { store } = properties;
    const missing = unknownAsset(properties, { store, reason: "missing_template" }, asset_type);
    return isAlsoDynamic ? [missing, read] : missing;
  });
}

/** Every connection that some task names. */
export function connectionsOf(
  tasks: readonly TaskDraft[],
  engines: Engines,
): Resource[] {
  const databases = new Set(
    tasks.flatMap(({ uses }) =>
      uses.flatMap((use) => "login" in use && literalText(use.login.connection) || [])
    ),
  );
  const others = tasks.flatMap((
    { uses, connections },
  ) => [
    ...connections,
    ...uses.flatMap((use) => "asset" in use && use.asset.properties?.connection || []),
  ]);
  return [...new Set([...databases, ...others])].sort(compareText).map((name) => {
    const engine = engines.get(name);
    const store = databases.has(name)
      ? { kind: "database" as const, engine, stand_in: { kind: "connection", name } }
      : undefined;
    return { kind: "connection", name, type: engine, used: true, store };
  });
}
