import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inlineFiles } from "../../src/base/source_file.ts";
import { buildEstate } from "../../src/estate/build.ts";
import { discoverAdf } from "../../src/sources/adf/discover.ts";
import { linkTriples } from "./graphs.ts";

// A case is a small factory with all its links, each as `[from, to, kind]`.
const text = readFileSync(new URL("../../corpus/cases/estate.jsonl", import.meta.url), "utf8");
for (const { title, files, links } of text.trim().split("\n").map((line) => JSON.parse(line))) {
  Deno.test(`estate: ${title}`, () => {
    const estate = buildEstate(discoverAdf(inlineFiles(files)).graphs);
    assert.deepEqual(linkTriples(estate).sort(), links.toSorted());
  });
}
