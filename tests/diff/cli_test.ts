import assert from "node:assert/strict";
import { join } from "node:path";
import { diff } from "../../src/commands/diff.ts";
import { plumbline, scratch, SHARED, sharedTest } from "../support/run.ts";

function discovered(source) {
  const folder = scratch();
  const from = typeof source === "string" ? source : scratch(source);
  plumbline(["discover", "--source-dir", from, "--output-dir", folder]);
  return folder;
}

const between = (old, now) => diff({ oldDir: discovered(old), newDir: discovered(now) });
const ref = (referenceName) => ({ referenceName, type: "DatasetReference" });
const copy = (from, to) => ({
  name: "copy",
  type: "Copy",
  inputs: [ref(from)],
  outputs: [ref(to)],
});
const wait = (name, seconds) => ({
  name,
  type: "Wait",
  typeProperties: { waitTimeInSeconds: seconds },
});
const call = (name) => ({
  name: "run",
  type: "ExecutePipeline",
  typeProperties: { pipeline: ref(name) },
});

function factory({ staged = "staged", state = "Started", pipelines = {} } = {}) {
  const files = {};
  const add = (kind, name, properties) => files[`${kind}/${name}.json`] = { name, properties };
  add("linkedService", "db", {
    type: "AzureSqlDatabase",
    typeProperties: { connectionString: "Server=db.example;Database=d" },
  });
  for (const [name, table] of Object.entries({ a: "a", out: staged, in: "staged", z: "z" })) {
    add("dataset", name, {
      type: "AzureSqlTable",
      linkedServiceName: ref("db"),
      typeProperties: { schema: "s", table },
    });
  }
  add("trigger", "daily", {
    type: "ScheduleTrigger",
    runtimeState: state,
    pipelines: [{ pipelineReference: ref("main") }],
  });
  const all = {
    main: { activities: [call("stage")] },
    stage: { activities: [copy("a", "out")] },
    serve: { activities: [copy("in", "z")] },
    ...pipelines,
  };
  for (const [name, properties] of Object.entries(all)) add("pipeline", name, properties);
  return files;
}

Deno.test("a changed dataset changes its task, loses a link, and shows who relied on it", () => {
  const { stdout, status } = plumbline([
    "diff",
    discovered(factory()),
    discovered(factory({ staged: "moved" })),
  ]);
  assert.equal(status, 0);
  assert.equal(
    stdout.slice(0, stdout.lastIndexOf("\n\n")),
    `Pipelines: 0 added, 0 removed, 1 changed, 2 unchanged.

Changed (1)
  stage
    ~ task copy
        - writes: "mssql://db.example/d/s.staged"
        + writes: "mssql://db.example/d/s.moved"

Other definitions
  ~ dataset out
      ~ settings.table: "staged" → "moved"

Links lost (1)
  mssql://db.example/d/s.staged  [identity]
    written by stage › copy
    read by serve › copy

Unchanged, but downstream of a change (1)
  serve

Unchanged, but calling what changed (1)
  main`,
  );
});

Deno.test("--json says which pipelines, triggers, parameters and tasks changed", () => {
  const loop = (...activities) => ({
    name: "loop",
    type: "ForEach",
    typeProperties: { activities },
  });
  const pipeline = (defaultValue, ...activities) => ({
    parameters: { day: { type: "int", defaultValue } },
    activities,
  });
  const old = factory({
    pipelines: { gone: {}, p: pipeline(1, wait("a", 1), wait("b", 1), wait("c", 1), loop()) },
  });
  const now = factory({
    state: "Stopped",
    pipelines: { fresh: {}, p: pipeline(2, loop(wait("b", 1)), wait("a", 2), wait("d", 1)) },
  });
  const found = JSON.parse(plumbline(["diff", discovered(old), discovered(now), "--json"]).stdout);
  assert.deepEqual([found.added, found.removed], [["fresh"], ["gone"]]);
  assert.deepEqual(found.changed, [{
    name: "main",
    changes: [{ path: "triggers.daily.state", old: "Started", new: "Stopped" }],
    tasks: [],
  }, {
    name: "p",
    changes: [{ path: "parameters.day.default", old: 1, new: 2 }],
    tasks: [
      { name: "b", status: "changed", changes: [{ path: "inside", new: "loop" }] },
      {
        name: "a",
        status: "changed",
        changes: [{ path: "typeProperties.waitTimeInSeconds", old: 1, new: 2 }],
      },
      { name: "d", status: "added", changes: [] },
      { name: "c", status: "removed", changes: [] },
    ],
  }]);
  assert.deepEqual(found.downstream, ["serve", "stage"]);
});

Deno.test("a pipeline that seems removed because its file is broken comes with a warning", () => {
  const broken = { ...factory(), "pipeline/serve.json": "{" };
  const { stderr } = plumbline(["diff", discovered(factory()), discovered(broken)]);
  assert.match(stderr, /new discover could not read pipeline\/serve\.json/);
});

const dag = (command, lead = "") =>
  `${lead}from airflow import DAG
from airflow.models import Variable
from airflow.operators.bash import BashOperator
with DAG("d"):
    BashOperator(task_id="t", ${lead}bash_command="${command}")
    for name in Variable.get("names"):
        BashOperator(task_id=name, bash_command="x")
`;

Deno.test("a DAG is the same after lines shift, and changed by a new argument", () => {
  const old = { "d.py": dag("a") };
  assert.deepEqual(between(old, { "d.py": dag("a", "# note\n") }).changed, []);
  const [{ tasks }] = between(old, { "d.py": dag("b") }).changed;
  assert.deepEqual(tasks.map(({ name, status }) => [name, status]), [["t", "changed"]]);
  assert.throws(() => between(old, factory()), /same source/);
});

Deno.test("a folder with no discovery is refused by name", () => {
  const { status, stderr } = plumbline(["diff", "absent", "absent"], { cwd: scratch() });
  assert.equal(status, 1);
  assert.match(stderr, /"absent"/);
});

sharedTest("a factory's Git and ARM exports differ only where they were edited", () => {
  const retry = { path: "policy.retry_interval_seconds", old: 5, new: 30 };
  const edits = { "sfa-das": [], "procfwk-syn": [], procfwk: Array(5).fill(retry) };
  for (const [name, expected] of Object.entries(edits)) {
    const found = between(
      join(SHARED, "factories", name),
      join(SHARED, "factories", `${name}-arm`),
    );
    const parts = found.changed.flatMap((pipeline) => [pipeline, ...pipeline.tasks]);
    assert.deepEqual(parts.flatMap(({ changes }) => changes), expected);
    assert.deepEqual([found.added, found.removed, found.links_gained, found.links_lost].flat(), []);
  }
});

Deno.test("an edit to a global parameter is seen, where both exports hold the factory", () => {
  const named = (name, value) => ({
    ...factory(),
    [`factory/${name}.json`]: {
      name,
      properties: { globalParameters: { zone: { type: "string", value } } },
    },
  });
  assert.deepEqual(between(named("dev", "raw"), named("prod", "gold")).resources, [{
    kind: "factory",
    name: "prod",
    status: "changed",
    changes: [{ path: "settings.zone.value", old: "raw", new: "gold" }],
  }]);
  assert.deepEqual(between(named("dev", "raw"), factory()).resources, []);
});
