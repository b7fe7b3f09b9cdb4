import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { discover } from "../../src/commands/discover.ts";
import { enrich } from "../../src/commands/enrich.ts";
import { jsonSchemaOf } from "../../src/commands/schema.ts";
import {
  contents,
  EXAMPLE_FACTORY,
  plumbline,
  ROOT,
  scratch,
  sharedFactories,
  sharedTest,
} from "../support/run.ts";
import { INSIGHTS } from "./fixture.ts";

const SCHEMA_OF = {
  "source_graphs.json": "graphs",
  "inventory.json": "inventory",
  "discovery_report.json": "discovery-report",
  "agentic_insights.json": "stamped-insights",
};
const ajv = new Ajv2020({ strictTypes: true });
for (const name of ["insights", ...Object.values(SCHEMA_OF)]) {
  ajv.addSchema(jsonSchemaOf(name), name);
}

/** An insight for every pipeline and a relationship for every resolved call. */
function insightsAbout({ pipelines, source_graphs_sha256 }) {
  const calls = pipelines.flatMap(({ lineage }) => lineage.control_edges);
  return {
    authored_against: source_graphs_sha256,
    pipeline_insights: pipelines.map(({ name }) => ({ pipeline: name, intent: "Runs." })),
    pipeline_relationships: calls.filter(({ resolved }) => resolved).map((call) => ({
      from_pipeline: call.source_workflow,
      to_pipeline: call.target_workflow,
      lineage_edge: { edge_type: "control", edge_identity: call.via_task_key },
    })),
  };
}

async function checkEnrich(sourceDir) {
  const outputDir = scratch();
  const files = () => contents(join(outputDir, "metadata"));
  await discover({ sourceDir, outputDir });
  const before = files();
  const insights = insightsAbout(JSON.parse(before["inventory.json"]));
  assert.deepEqual(enrich(outputDir, { insights }).violations, [], sourceDir);

  const after = files();
  const { "inventory.json": inventory, "agentic_insights.json": stamped, ...others } = after;
  const unchanged = `${inventory.slice(0, inventory.indexOf(',\n  "insights": '))}\n}\n`;
  assert.deepEqual({ ...others, "inventory.json": unchanged }, before, sourceDir);
  assert.deepEqual(JSON.parse(inventory).insights, JSON.parse(stamped));
  for (const [file, schema] of Object.entries(SCHEMA_OF)) {
    assert.ok(ajv.validate(schema, JSON.parse(after[file])), `${sourceDir}: ${ajv.errorsText()}`);
  }

  assert.ok(enrich(outputDir, { insights }).ok);
  assert.deepEqual(files(), after, sourceDir);
  await discover({ sourceDir, outputDir });
  assert.deepEqual(files(), after, sourceDir);
}

Deno.test("on the example factory, enrich only adds insights and a rerun changes no byte", () =>
  checkEnrich(EXAMPLE_FACTORY));

sharedTest(
  "on every real factory, enrich only adds insights and a rerun changes no byte",
  async () => {
    const factories = sharedFactories();
    assert.ok(factories.length > 0);
    for (const { folder } of factories) await checkEnrich(folder);
  },
);

Deno.test("the insights schema agrees with enrich, but for names and hashes", () => {
  assert.ok(ajv.validate("insights", INSIGHTS));
  const beyondSchema = /pipeline$|edge_identity$|authored_against/;
  const cases = readFileSync(join(ROOT, "corpus/cases/insights.jsonl"), "utf8").trim().split("\n");
  for (const { name, insights, violations } of cases.map((line) => JSON.parse(line))) {
    const paths = Object.keys(violations);
    if (paths.length > 0 && paths.every((path) => beyondSchema.test(path))) continue;
    assert.equal(ajv.validate("insights", insights), paths.length === 0, name);
  }
});

Deno.test("schema prints a schema by name, and lists the names", () => {
  assert.deepEqual(JSON.parse(plumbline(["schema", "graphs"]).stdout), jsonSchemaOf("graphs"));
  const { status, stderr } = plumbline(["schema", "graph"]);
  assert.equal(status, 2);
  assert.match(stderr, /insights, .*inventory, graphs/);
});
