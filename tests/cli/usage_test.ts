import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { CLI, EXAMPLE_FACTORY, plumbline, readJson, ROOT, scratch } from "../support/run.ts";

const { version, tasks } = readJson(ROOT, "deno.json");
const COMMANDS = Object.keys(tasks).filter((name) => tasks[name].includes("src/cli/task.ts"));

Deno.test("--help lists exactly the commands that have a task", () => {
  const { status, stdout, stderr } = plumbline(["--help"]);
  assert.deepEqual([status, stderr], [0, ""]);
  const listed = stdout.split("Commands:")[1].split("\n\n")[0].match(/(?<=^ {2})\w+/gm);
  assert.deepEqual(listed.sort(), [...COMMANDS, "help"].sort());
});

Deno.test("each command's help ends with examples, which use only its own options", () => {
  for (const command of COMMANDS) {
    const { status, stdout, stderr } = plumbline([command, "--help"]);
    assert.deepEqual([status, stderr], [0, ""]);
    const [usage, examples] = stdout.split("\nExamples:\n");
    assert.ok(examples, `${command} has no examples`);
    for (const example of examples.trimEnd().split("\n")) {
      assert.ok(example.startsWith(`  plumbline ${command}`), example);
      for (const option of example.match(/--[\w-]+/g) ?? []) {
        assert.match(usage, new RegExp(`^ {2}${option} `, "m"), example);
      }
    }
  }
});

Deno.test("--version prints the one version of the library and the package", () => {
  const { status, stdout } = plumbline(["--version"]);
  assert.deepEqual([status, stdout], [0, `${version}\n`]);
  assert.equal(readJson(ROOT, "package.json").version, version);
});

Deno.test("wrong usage gives status 2 and says why, and writes nothing", () => {
  const cwd = scratch();
  for (
    const [args, reason] of [
      ["", /^Usage: plumbline/],
      ["discovr", /Did you mean discover\?/],
      ["discover", /--source-dir/],
      ["discover --source-dir", /argument missing/],
      ["discover --source-dir a --source ssis", /adf, airflow/],
      ["discover --source-dir a --adf-source-path b", /cannot be used with/],
      ["enrich", /--insights-path/],
      ["show", /missing required argument/],
      ["lineage a b", /too many arguments/],
      ["findings --jsno", /Did you mean --json\?/],
      ["waves --max-unit 0", /1 or more/],
      ["export --format png", /mermaid/],
      ["mcp --port 1", /go with --http/],
    ]
  ) {
    const { status, stdout, stderr } = plumbline(args.split(" ").filter(Boolean), { cwd });
    assert.deepEqual([args, status, stdout], [args, 2, ""]);
    assert.match(stderr, reason);
  }
  assert.deepEqual(readdirSync(cwd), []);
});

// util-linux's `script` gives a command a terminal.
const hasScript = spawnSync("script", ["--version"]).status === 0;

Deno.test({
  name: "an error is coloured only on a terminal, and not with NO_COLOR",
  ignore: !hasScript,
  fn() {
    const env = { ...Deno.env.toObject(), NO_COLOR: "" };
    const words = [Deno.execPath(), ...CLI, "waves"];
    const line = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    const options = { cwd: scratch(), encoding: "utf8", env };
    const onTerminal = (more) =>
      spawnSync("script", ["-qc", line, "/dev/null"], { ...options, env: { ...env, ...more } });
    assert.ok(onTerminal({}).stdout.includes("\x1b[1;31merror:"));
    for (
      const text of [onTerminal({ NO_COLOR: "1" }).stdout, plumbline(["waves"], options).stderr]
    ) {
      assert.match(text, /^error: Nothing has been discovered/);
      assert.ok(!text.includes("\x1b"));
    }
  },
});

Deno.test("a reader that leaves early, as head does, is no error", async () => {
  const cwd = scratch();
  const discover = ["discover", "--source-dir", EXAMPLE_FACTORY];
  for (
    const [args, closed] of [
      [[...discover, "--debug"], ["stdout"]],
      [discover, ["stdout", "stderr"]],
      [["--help"], ["stdout"]],
      [["lineage", "--json"], ["stdout"]],
      [["findings"], ["stdout"]],
      [["export", "--format", "openlineage"], ["stdout", "stderr"]],
    ]
  ) {
    const child = spawn(Deno.execPath(), [...CLI, ...args], { cwd });
    let said = "";
    child.stderr.on("data", (text) => said += text);
    for (const stream of closed) child[stream].destroy();
    assert.deepEqual([args, await once(child, "close")], [args, [0, null]]);
    assert.doesNotMatch(said, /error|pipe\b/i);
  }
});
