import assert from "node:assert/strict";
import { inlineFiles } from "../../src/base/source_file.ts";
import { buildEstate } from "../../src/estate/build.ts";
import { discoverAdf } from "../../src/sources/adf/discover.ts";
import { casesIn } from "../support/run.ts";
import { linkTriples } from "./graphs.ts";

// A case is a small factory with all its links, each as `[from, to, kind]`.
for (const { title, files, links } of casesIn("estate")) {
  Deno.test(`estate: ${title}`, () => {
    const estate = buildEstate(discoverAdf(inlineFiles(files)).graphs);
    assert.deepEqual(linkTriples(estate).sort(), links.toSorted());
  });
}
