import {
  type DataAsset,
  type Origin,
  type Placement,
  tableAsset,
  unknownAsset,
} from "../asset/asset.ts";
import { engineRules, foldName } from "../asset/engine.ts";
import type { Reason } from "../asset/reason.ts";
import { type Store, storeUri } from "../asset/store.ts";
import type { Name } from "./token.ts";

/** Where a script's names lie when they do not say. */
export interface Session {
  /** The key of the engine. */
  engine: string | undefined;
  /** The connection's store. */
  placement: Placement;
  /** The database that the script moved to, or why that is not known. */
  database?: string | { unknown: Reason };
  /** The schema that the script moved to, or why that is not known. */
  schema?: string | { unknown: Reason };
}

const FILE_FORMATS = /^(delta|parquet|csv|json|orc|avro|text|binaryfile)$/;

/** The table that a name means in a session. */
export function placeTable(name: Name, origin: Origin, session: Session): DataAsset {
  const { engine } = session;
  const { levels } = engineRules(engine);
  const [table, ...qualifiers] = foldParts(name, engine).reverse();
  const hasSchemas = levels.includes("schema");
  const [database, server, ...excess] = qualifiers.slice(hasSchemas ? 1 : 0);
  const link = name.link && foldParts({ parts: name.link }, engine).join(".");
  const placement = link || server
    ? linked(session, link || server, database)
    : inDatabase(session, database || session.database);
  const unknown = (reason: Reason) =>
    unknownAsset({ ...origin, store: placement.store, reason }, "table");

  if (name.open) {
    return unknownAsset({
      ...origin,
      store: inDatabase(session, session.database).store,
      reason: name.open,
    }, "table");
  }
  const tooDeep = excess.length > 0 || (database !== undefined && engine === "oracle") ||
    (server !== undefined && engine !== "sqlserver" && engine !== undefined);
  const isPath = engine === "databricks" && FILE_FORMATS.test(qualifiers[0]) && /[/:]/.test(table);
  if (!table || tooDeep || isPath) return unknown("unread_sql");
  if (engine === "bigquery" && table.endsWith("*")) return unknown("wildcard");
  const isBare = qualifiers.length === 0 && !link;
  const schema = isBare ? session.schema : (hasSchemas && qualifiers[0]) || undefined;
  if (typeof schema === "object") return unknown(schema.unknown);
  const isLost = !database && !server && typeof session.database === "object";
  if (isLost) {
    return unknownAsset({
      ...origin,
      store: placement.store,
      schema,
      table,
      reason: placement.reason ?? "no_store",
    }, "table");
  }
  return tableAsset(origin, placement, { schema, table });
}

/** The session after a statement that moves it to another database or schema. */
export function moveSession(session: Session, level: "database" | "schema", name?: Name): Session {
  const { engine, placement } = session;
  const reason = name?.open === "run_time_name" ? "run_time_store" : name?.open ?? "unread_sql";
  const [last, outer] = name ? foldParts(name, engine).reverse() : [];
  const known = (text: string | undefined) => text && !name?.open ? text : { unknown: reason };
  if (level === "database" || !engineRules(engine).levels.includes("schema")) {
    return { engine, placement, database: known(last) };
  }
  return { ...session, database: outer ? known(outer) : session.database, schema: known(last) };
}

/** Where a session is: the connection's store, in the database that the script moved to. */
export function currentStore(session: Session): Store | undefined {
  return inDatabase(session, session.database).store;
}

function foldParts({ parts }: Name, engine: string | undefined): string[] {
  return parts.flatMap(({ text, quoted }) =>
    // BigQuery quotes a whole path at once.
    engine === "bigquery" ? text.split(".") : foldName(engine, text, quoted)
  );
}

function inDatabase({ placement }: Session, database: Session["database"]): Placement {
  if (database === undefined) return placement;
  const { store, reason } = placement;
  if (typeof database === "string") return { store: store && { ...store, database }, reason };
  return { store: store && { ...store, database: undefined }, reason: database.unknown };
}

/** A linked server or database link. Its name means something only on the server that has it. */
function linked({ engine, placement }: Session, alias: string, database?: string): Placement {
  const { store, reason } = placement;
  const isLink = engine === "oracle";
  // All the databases of a SQL Server share its linked servers.
  const on = isLink ? storeUri(store) : storeUri(store && { ...store, database: "" })?.slice(0, -1);
  if (on === undefined) return { reason };
  const stand_in = { kind: isLink ? "dblink" : "linkedserver", name: alias, bindings: { on } };
  return { store: { kind: "database", engine, stand_in, database: database || undefined } };
}
