// What only the whole export can tell: unique names, each connection's engine, and what links resolve.

import { type DataAsset, openReason, type Placement } from "../../../asset/asset.ts";
import { foldName } from "../../../asset/engine.ts";
import { segment } from "../../../asset/store.ts";
import { literalText, type Template, template } from "../../../asset/template.ts";
import { compareText, didYouMean, distinctNames } from "../../../base/names.ts";
import type { Discovery, Finding, Resource } from "../../../graph/discovery.ts";
import type { SourceGraph } from "../../../graph/model.ts";
import { triggersOf, walk } from "../../../graph/walk.ts";
import { deriveLineage } from "../../../lineage/edges.ts";
import { sqlEffects } from "../../../sql/assets.ts";
import { resolveNames } from "./assets.ts";
import type { Draft } from "./graph.ts";
import type { TaskDraft } from "./task.ts";
import type { Login } from "./uses.ts";

/** The graphs of all the drafts, with the resources and findings that they imply. */
export function finish(
  given: readonly Draft[],
): Pick<Discovery, "graphs" | "resources" | "findings"> {
  // Of two DAGs with one id, the fuller keeps the name. No file's name displaces an id.
  const drafts = given.toSorted((a, b) =>
    Number(a.id === undefined) - Number(b.id === undefined) || b.tasks.length - a.tasks.length
  );
  distinctNames(drafts.map(({ id, file }) => id ?? file)).forEach((name, index) =>
    drafts[index].graph.name = name
  );
  drafts.sort((a, b) => compareText(a.graph.name, b.graph.name));
  const tasks = drafts.flatMap(({ tasks }) => tasks);
  const graphs = drafts.map(({ graph }) => graph);
  resolveNames([
    ...tasks.flatMap(({ node }) => [...node.data_reads, ...node.data_writes]),
    ...graphs.flatMap(triggersOf).flatMap(({ extensions }) => extensions?.watches ?? []),
  ]);
  const engines = enginesOf(tasks);
  for (const task of tasks) placeData(task, engines);
  const ids = new Set(drafts.flatMap(({ id }) => id ?? []));
  for (const draft of drafts) {
    passValues(draft);
    draft.graph.lineage = deriveLineage(draft.graph, (name) => ids.has(name));
  }
  return {
    graphs,
    resources: connectionsOf(tasks, engines),
    findings: [...duplicates(drafts), ...graphs.flatMap((graph) => danglingReferences(graph, ids))],
  };
}

// One connection is one database, so an operator that knows its engine tells it for all the others.
function enginesOf(tasks: readonly TaskDraft[]): Map<string | undefined, string | undefined> {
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
  // To the hooks of these engines, "schema" means the database.
  const isDatabase = engine === "postgres" || engine === "mysql" || engine === "sqlserver";
  const parts = isDatabase ? [login.database ?? login.schema] : [login.database, login.schema];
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

function placeData(
  { node, uses }: TaskDraft,
  engines: ReadonlyMap<string | undefined, string | undefined>,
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
      for (const access of ["reads", "writes", "removes"] as const) {
        found[access].push(effects[access]);
      }
      opaque.push(effects.opaque);
    }
  }
  const some = <Item>(lists: Item[][]): Item[] | undefined =>
    lists.some(({ length }) => length > 0) ? lists.flat() : undefined;
  node.data_reads = found.reads.flat();
  node.data_writes = found.writes.flat();
  node.properties = { ...node.properties, opaque: some(opaque), removes: some(found.removes) };
}

// An XCom is listed where some task reads it. The graph's name keeps it from matching elsewhere.
function passValues({ graph, tasks }: Draft): void {
  const nodes = new Map(tasks.map(({ node }) => [node.task_key, node]));
  const written = new Set<string>();
  for (const { node, pulls } of tasks) {
    const read = new Set<string>();
    for (const { writer, key } of pulls) {
      const identity = `xcom://${[graph.name, writer, key].map((part) => segment(part)).join("/")}`;
      const asset = {
        signature: identity,
        identity,
        asset_type: "value",
        properties: { via: "xcom" },
      };
      if (!read.has(identity)) node.data_reads.push(asset);
      if (!written.has(identity)) nodes.get(writer)?.data_writes.push(asset);
      read.add(identity);
      written.add(identity);
    }
  }
}

function connectionsOf(
  tasks: readonly TaskDraft[],
  engines: ReadonlyMap<string | undefined, string | undefined>,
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

function duplicates(drafts: readonly Draft[]): Finding[] {
  const owners = new Map(drafts.map(({ graph, file }) => [graph.name, file]));
  return drafts.filter(({ id, graph }) => id !== undefined && id !== graph.name).map((
    { id = "", graph, file },
  ) => ({
    kind: "duplicate_name",
    severity: "warning",
    message: `The DAG id ${JSON.stringify(id)} is defined in ${
      owners.get(id)
    } and again in ${file}, which is listed as ${JSON.stringify(graph.name)}.`,
    pipeline: graph.name,
    file,
  }));
}

/** Past this many DAGs, looking for a near name for each missing one would cost too much. */
const MOST_SUGGESTED = 2000;

function danglingReferences(graph: SourceGraph, ids: ReadonlySet<string>): Finding[] {
  const { name: pipeline, properties: { file } = {} } = graph;
  return walk(graph.tasks).flatMap(({ node }): Finding[] => {
    const where = { pipeline, task: node.task_key, file };
    const { invokes_workflow, waits_for, workflow_pattern } = node.properties ?? {};
    const target = invokes_workflow ?? waits_for ??
      (workflow_pattern === undefined ? undefined : "");
    if (target === undefined || ids.has(target)) return [];
    const subject = `Task ${JSON.stringify(node.task_key)} of ${JSON.stringify(pipeline)} ${
      invokes_workflow === undefined ? "waits for" : "starts"
    }`;
    const message = target === ""
      ? `${subject} a DAG whose id is not known.`
      : `${subject} ${JSON.stringify(target)}, which is not in the export.${
        ids.size > MOST_SUGGESTED ? "" : didYouMean(target, ids)
      }`;
    return [{ kind: "dangling_reference", severity: "warning", message, ...where }];
  });
}
