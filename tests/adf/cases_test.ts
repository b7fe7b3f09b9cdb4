import assert from "node:assert/strict";
import { inlineFiles } from "../../src/base/source_file.ts";
import { walk } from "../../src/graph/walk.ts";
import { discoverAdf } from "../../src/sources/adf/discover.ts";
import { casesIn } from "../support/run.ts";

// A case is a small factory with its answer: pipeline `p`'s edges, or task `R`'s first signature.
for (const name of ["paths", "reach"]) {
  for (const { title, files, data_edges, read_signature } of casesIn(name)) {
    Deno.test(`${name}: ${title}`, () => {
      const graph = discoverAdf(inlineFiles(files)).graphs.find(({ name }) => name === "p");
      const edges = graph.lineage.data_edges
        .map((edge) => [edge.source_task_key, edge.target_task_key, edge.match_kind]);
      assert.deepEqual(edges.toSorted(), data_edges.toSorted());
      if (read_signature === undefined) return;
      const { node } = walk(graph.tasks).find(({ node }) => node.task_key === "R");
      assert.equal(node.data_reads[0].signature, read_signature);
    });
  }
}
