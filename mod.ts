/**
 * The pure core of plumbline: what is in an Azure Data Factory or Airflow export, and what depends
 * on what. Every function takes and returns plain data, and none touches a file or the network.
 *
 * @example From an export to the links between its pipelines
 * ```ts
 * import assert from "node:assert/strict";
 * import { buildEstate, discoverAdf, inlineFiles, linksOf } from "@plumbline/plumbline";
 *
 * const sql = (name: string, text: string) => ({
 *   name,
 *   type: "Script",
 *   linkedServiceName: { referenceName: "dw" },
 *   typeProperties: { scripts: [{ text }] },
 * });
 * const { graphs } = discoverAdf(inlineFiles({
 *   "linkedService/dw.json": {
 *     properties: { type: "SqlServer", typeProperties: { server: "example.com", database: "dw" } },
 *   },
 *   "pipeline/load.json": { properties: { activities: [sql("Fill", "INSERT dbo.Orders VALUES (1)")] } },
 *   "pipeline/serve.json": { properties: { activities: [sql("Read", "SELECT * FROM [dbo].[Orders]")] } },
 * }));
 *
 * const [link] = linksOf(buildEstate(graphs));
 * assert.deepEqual(
 *   [link.from_pipeline, link.to_pipeline, link.kind, link.via],
 *   ["load", "serve", "identity", "mssql://example.com/dw/dbo.orders"],
 * );
 * ```
 *
 * @example From a DAG to an inventory, with insights checked against it
 * ```ts
 * import assert from "node:assert/strict";
 * import * as plumbline from "@plumbline/plumbline";
 *
 * const { source, graphs } = plumbline.discoverAirflow(plumbline.inlineFiles({
 *   "daily.py": [
 *     "from airflow import DAG",
 *     "from airflow.operators.empty import EmptyOperator",
 *     "with DAG('daily'):",
 *     "    EmptyOperator(task_id='start') >> EmptyOperator(task_id='end')",
 *   ].join("\n"),
 * }));
 * const inventory = plumbline.projectInventory(plumbline.graphDocument(source, graphs), "dags");
 * assert.deepEqual(inventory.pipelines[0].activities[1].depends_on, ["start"]);
 *
 * const claims = { pipeline_insights: [{ pipeline: "dialy" }] };
 * assert.match(JSON.stringify(plumbline.validateInsights(claims, inventory)), /Did you mean/);
 * ```
 *
 * @module
 */

// Input
export { Refusal, Unreadable } from "./src/base/errors.ts";
export type { Position } from "./src/base/errors.ts";
export type { Json, JsonObject, JsonPath } from "./src/base/json.ts";
export { inlineFiles, type SourceFile } from "./src/base/source_file.ts";

// Sources
export { type AdfOptions, discoverAdf } from "./src/sources/adf/discover.ts";
export { discoverAirflow } from "./src/sources/airflow/discover.ts";
export type {
  Discovery,
  DiscoveryReport,
  FileRecord,
  Finding,
  Resource,
  Survey,
} from "./src/graph/discovery.ts";

// The source graph
export type * from "./src/graph/model.ts";
export { branchesOf, triggersOf, type Visit, walk } from "./src/graph/walk.ts";
export { type GraphDocument, graphDocument } from "./src/graph/document.ts";
export { type GraphReading, readGraphDocument } from "./src/graph/read.ts";
export type { Problem } from "./src/graph/problem.ts";
export { hashJson } from "./src/base/hash.ts";
export { jsonChunks, parseDocument } from "./src/base/large_json.ts";

// Assets and lineage within a graph
export { describeAsset, proofOf } from "./src/asset/asset.ts";
export type {
  AssetProperties,
  DataAsset,
  Origin,
  Path,
  Placement,
  Proof,
} from "./src/asset/asset.ts";
export { explainReason, type Reason } from "./src/asset/reason.ts";
export type { StandIn, Store } from "./src/asset/store.ts";
export type { Piece, Slot, Template, Wildcard } from "./src/asset/template.ts";
export { deriveLineage } from "./src/lineage/edges.ts";
export { matchAssets } from "./src/lineage/match.ts";
export { type SqlEffects, sqlEffects } from "./src/sql/assets.ts";
export { maskJson, maskText } from "./src/secrets/mask.ts";

// The inventory
export { projectInventory } from "./src/inventory/project.ts";
export type {
  Inventory,
  InventoryActivity,
  InventoryMotif,
  InventoryPipeline,
  InventorySummary,
} from "./src/inventory/project.ts";
export { type Profile, profileOf, type Size } from "./src/inventory/profile.ts";

// Insights
export type * from "./src/insights/model.ts";
export { type EnrichDocuments, enrichInventory, type Enrichment } from "./src/insights/enrich.ts";
export {
  type BareInventory,
  type InventoryReading,
  rebuildInventory,
} from "./src/insights/rebuild.ts";
export { authoredForm, stampInsights } from "./src/insights/stamp.ts";
export { type InsightsReading, validateInsights } from "./src/insights/validate.ts";

// The estate: across pipelines
export * from "./src/estate/model.ts";
export { buildEstate } from "./src/estate/build.ts";
export { linksOf } from "./src/estate/links.ts";
export { downstreamOf, type EstateLineage, lineageOf, selectEstate } from "./src/estate/select.ts";
export { parseSelector, type Selector } from "./src/estate/selector.ts";
export * from "./src/estate/describe.ts";
export * from "./src/estate/waves/plan.ts";
export type { Role } from "./src/estate/waves/families.ts";
export * from "./src/estate/findings/findings.ts";
export type {
  Coverage,
  Share,
  TaskName,
  UnknownReferences,
} from "./src/estate/findings/coverage.ts";
export type { Starts } from "./src/estate/findings/starts.ts";
export type { BlindSpot, System } from "./src/estate/findings/systems.ts";

// Schemas
export {
  discoveryReportSchema,
  graphDocumentSchema,
  sourceGraphSchema,
} from "./src/graph/schema.ts";
export { insightsSchema, inventorySchema, stampedInsightsSchema } from "./src/insights/schema.ts";

// What people see
export { buildReport } from "./src/report/build.ts";
export { reportHtml } from "./src/report/html.ts";
export type * from "./src/report/model.ts";
export { toLinkTable } from "./src/export/csv.ts";
export { type Arrow, type Box, type Diagram, diagramOf } from "./src/export/diagram.ts";
export { toDot } from "./src/export/dot.ts";
export type { Exported } from "./src/export/exported.ts";
export { toMermaid } from "./src/export/mermaid.ts";
export { type EventStamp, toOpenLineage } from "./src/export/openlineage.ts";
export { diffDiscoveries } from "./src/diff/diff.ts";
export type * from "./src/diff/model.ts";
export type { Leniency, Noise } from "./src/graph/noise.ts";
export { ADF_NOISE } from "./src/sources/adf/noise.ts";
export { AIRFLOW_NOISE } from "./src/sources/airflow/noise.ts";
