// A program that uses both exports: it runs the command line, then checks it with the core.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import process from "node:process";
import { discoverAdf, graphDocument, inlineFiles, projectInventory } from "@plumbline/plumbline";
import { main } from "@plumbline/plumbline/cli";

const args = process.argv.slice(2);
process.exitCode = await main(args);

if (args.join(" ") === "discover --source-dir factory --output-dir out/adf") {
  const read = (path) => readFileSync(path, "utf8");
  const saved = (name) => JSON.parse(read(`out/adf/metadata/${name}.json`));
  const paths = saved("discovery_report").files.map(({ path }) => path);
  const files = inlineFiles(Object.fromEntries(paths.map((at) => [at, read(`factory/${at}`)])));
  const { source, graphs } = discoverAdf(files);
  const inventory = projectInventory(graphDocument(source, graphs), "factory");
  const { insights: _, ...projected } = saved("inventory");
  assert.deepEqual(JSON.parse(JSON.stringify(inventory)), projected);
}
