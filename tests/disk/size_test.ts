import assert from "node:assert/strict";
import { Refusal } from "../../src/base/errors.ts";
import { saveDiscovery } from "../../src/commands/save_discovery.ts";
import { graphDocument } from "../../src/graph/document.ts";
import { projectInventory } from "../../src/inventory/project.ts";
import { readJson, scratch } from "../support/run.ts";

Deno.test("graphs too large to read back are refused, and earlier output stays", () => {
  const output = scratch();
  const save = (description) => {
    const document = graphDocument("any", [{ name: "g", description, tasks: [] }]);
    const inventory = projectInventory(document, ".");
    saveDiscovery(output, { document, inventory, report: {}, profileCsv: "" }, 2 ** 20);
  };
  save("small");
  assert.throws(
    () => save("x".repeat(2 ** 20)),
    (error) => error instanceof Refusal && /limit of 1 MiB/.test(error.message),
  );
  assert.equal(readJson(output, "metadata/source_graphs.json").graphs[0].description, "small");
});
