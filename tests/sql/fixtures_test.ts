import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/run.ts";
import { summary } from "./support.ts";

const FOLDER = join(ROOT, "corpus/sql");

// Each file is named for its engine. A case is some SQL, then `=>` and what it touches.
for (const file of readdirSync(FOLDER).filter((name) => name.endsWith(".txt"))) {
  Deno.test(`SQL fixtures: ${file}`, () => {
    const engine = file === "unknown.txt" ? undefined : file.replace(".txt", "");
    const cases = [...readFileSync(join(FOLDER, file), "utf8").matchAll(/\s*([^]*?)\r?\n=> (.*)/g)];
    assert.ok(cases.length > 0);
    const wrong = cases
      .map(([, sql, expected]) => ({ sql, expected, found: summary(sql, engine) }))
      .filter(({ expected, found }) => expected !== found);
    assert.ok(wrong.length === 0, JSON.stringify(wrong, null, 2));
  });
}
