// OpenLineage's names for datasets. Following its convention lets a catalog join them to what other
// tools report, so a name departs from it only where two assets of one export would share it.

import { type DataAsset, wholePath } from "../asset/asset.ts";
import { engineRules } from "../asset/engine.ts";
import { segment, type Store, storeUri } from "../asset/store.ts";
import { literalText } from "../asset/template.ts";
import { distinctBy } from "../base/collections.ts";

/** What OpenLineage knows a dataset or a job by. */
export interface QualifiedName {
  /** The store, or the scheduler. */
  namespace: string;
  /** The name within it. */
  name: string;
}

/** The name of each asset that has an identity, by that identity. No two are alike. */
export function nameDatasets(assets: Iterable<DataAsset>): Map<string | null, QualifiedName> {
  const proven = distinctBy(assets, ({ identity }) => identity)
    .filter(({ identity }) => identity !== null);
  const usual = proven.map((asset) => spell(asset, conventionOf));
  const crowded = clashing(usual, ({ namespace }) => namespace, ({ scope }) => scope);
  const spellings = usual.map((spelling, index) =>
    crowded.has(spelling) ? spell(proven[index], inFull) : spelling
  );
  return new Map(settle(spellings).map((name, index) => [proven[index].identity, name]));
}

/** Two ways to write one name. */
export interface Choice {
  /** The namespace. */
  namespace: string;
  /** The name as other tools write it by default. */
  plain: string;
  /** A name that nothing else has. */
  exact: string;
}

/** Each plain name, unless it could be taken for another. */
export function settle(choices: readonly Choice[]): QualifiedName[] {
  const uses = Map.groupBy(
    choices.flatMap(({ namespace, plain, exact }) =>
      (plain === exact ? [plain] : [plain, exact]).map((name) => `${namespace}\n${name}`)
    ),
    (key) => key,
  );
  return choices.map(({ namespace, plain, exact }) => ({
    namespace,
    name: uses.get(`${namespace}\n${plain}`)?.length === 1 ? plain : exact,
  }));
}

/** A part of a dotted name, with OpenLineage's escapes. */
export function escapeDots(part: string): string {
  return part.replace(/[\\.]/g, "\\$&");
}

interface Spelling extends Choice {
  /** The store that the namespace stands for, as far as the name does not say it. */
  scope?: string;
}

/** How the tables of a store are named. */
interface Convention {
  namespace: string;
  /** What comes before the schema and table; the database and a dot unless given. */
  prefix?: string;
}

const SYNAPSE = /\.sql\.azuresynapse\.net$/;
const REDSHIFT = /^([^.]+)\.[^.]+\.([^.]+)\.redshift\.amazonaws\.com$/;

/** The engines whose convention is not `scheme://host:port` and `database.schema.table`. */
const CONVENTIONS = new Map<string | undefined, (store: Store) => Convention | undefined>([
  ["bigquery", () => ({ namespace: "bigquery" })],
  ["cosmos", ({ host, database = "" }) => ({
    namespace: `azurecosmos://${host}/dbs/${segment(database)}`,
    prefix: "colls/",
  })],
  ["kusto", ({ host, database = "" }) => ({
    namespace: `azurekusto://${host}`,
    prefix: `${segment(database)}/`,
  })],
  [
    "databricks",
    ({ host, database }) => database ? { namespace: `unitycatalog://${host}` } : undefined,
  ],
  ["redshift", (store) => ({
    namespace: `redshift://${address({ ...store, host: store.host?.replace(REDSHIFT, "$1.$2") })}`,
  })],
  [
    "sqlserver",
    (store) =>
      isSynapse(store) ? { namespace: `sqlserver://${address(store)}`, prefix: "" } : undefined,
  ],
]);

function conventionOf(store: Store): Convention {
  return CONVENTIONS.get(store.engine)?.(store) ?? inFull({ ...store, runtime: undefined });
}

function inFull(store: Store): Convention {
  const runtime = store.runtime === undefined ? "" : `;runtime=${segment(store.runtime)}`;
  return { namespace: `${engineRules(store.engine).scheme}://${address(store)}${runtime}` };
}

// A named instance does not listen on the usual port, so none is filled in.
function address({ engine, host, account, port, instance }: Store): string {
  const known = port ?? (instance === undefined ? engineRules(engine).port : undefined);
  return (host ?? account) + (known === undefined ? "" : `:${known}`) +
    (instance === undefined ? "" : `/${segment(instance)}`);
}

function isSynapse({ host = "" }: Store): boolean {
  return SYNAPSE.test(host);
}

function spell(asset: DataAsset, convention: (store: Store) => Convention): Spelling {
  const { store, path, schema, table, connection = "" } = asset.properties ?? {};
  const uri = storeUri(store);
  if (uri !== undefined && path) {
    const name = literalText(wholePath(path));
    return { namespace: uri, plain: name || "/", exact: `/${name}` };
  }
  if (!store || table === undefined) {
    // Its author declared it by a name, which says nothing certain of a store.
    return { namespace: "asset", plain: asset.signature, exact: asset.signature };
  }
  const { database, engine, stand_in } = store;
  const { namespace, prefix } = stand_in
    ? { namespace: `${storeUri({ ...store, database: undefined })}`, prefix: undefined }
    : convention(store);
  const parts = prefix === undefined ? [database, schema, table] : [schema, table];
  const isPerLogin = schema === undefined && !stand_in && engineRules(engine).loginSchema;
  const plain = parts.filter((part) => part !== undefined).join(".");
  const exact = parts.map((part = "") => escapeDots(part).replaceAll("/", "\\/")).join(".");
  return {
    namespace,
    plain: (prefix ?? "") + plain,
    exact: (prefix ?? "") + exact + (isPerLogin ? `.connection=${escapeDots(connection)}` : ""),
    scope: stand_in ? undefined : storeUri(isSynapse(store) ? store : { ...store, database: "" }),
  };
}

/** The items that share a key with one of another value. */
function clashing<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  valueOf: (item: Item) => unknown,
): Set<Item> {
  const groups = Map.groupBy(items, keyOf).values();
  return new Set(groups.flatMap((group) => distinctBy(group, valueOf).length > 1 ? group : []));
}
