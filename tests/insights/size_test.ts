import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { enrich } from "../../src/commands/enrich.ts";
import { scratch } from "../support/run.ts";

Deno.test("insights past a limit are one violation, which names it", () => {
  const insights = { pipeline_insights: Array(1_000_000).fill(0) };
  const folder = scratch({ "many.json": JSON.stringify(insights), "long.json": "" });
  truncateSync(join(folder, "long.json"), 64 * 2 ** 20 + 1);
  for (
    const [input, limit] of [
      [{ insights }, /limit of 1,000,000 JSON values/],
      [{ insightsPath: join(folder, "many.json") }, /limit of 1,000,000 JSON values/],
      [{ insightsPath: join(folder, "long.json") }, /limit of 64 MiB/],
    ]
  ) {
    const own = enrich(folder, input).violations.filter(({ document }) => document === "insights");
    assert.equal(own.length, 1);
    assert.match(own[0].message, limit);
  }
});
