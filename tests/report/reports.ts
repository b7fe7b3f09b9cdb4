import assert from "node:assert/strict";
import { join } from "node:path";
import { plumbline, scratch } from "../support/run.ts";

/** Runs a command that must succeed. */
export function run(...args) {
  const { status, stdout, stderr } = plumbline(args);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Discovers an export, enriches it if given insights, and returns the path of its report. */
export function reportOf(sourceDir, insightsPath) {
  const outputDir = scratch();
  run("discover", "--source-dir", sourceDir, "--output-dir", outputDir);
  if (insightsPath) run("enrich", "--output-dir", outputDir, "--insights-path", insightsPath);
  run("report", "--output-dir", outputDir);
  return join(outputDir, "report.html");
}

/** An ADF export of pipelines, given as each one's properties by name. */
export function factoryOf(pipelines, others = {}) {
  const files = pipelines.map((
    [name, properties],
    at,
  ) => [`pipeline/p${at}.json`, { name, properties }]);
  return scratch({ ...Object.fromEntries(files), ...others });
}

export function activity(name, after = [], rest = {}) {
  const dependsOn = after.map((activity) => ({ activity, dependencyConditions: ["Succeeded"] }));
  return { name, type: "Wait", dependsOn, ...rest };
}

export function call(name, referenceName) {
  return activity(name, [], {
    type: "ExecutePipeline",
    typeProperties: { pipeline: { referenceName } },
  });
}
