// How an installed plumbline behaves as a process. The arguments are the command that starts it, and
// the working folder holds `factory` and its output, `out/adf`.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [program, ...first] = process.argv.slice(2);
const options = { encoding: "utf8", timeout: 60_000, killSignal: "SIGKILL" };
const run = (...args) => spawnSync(program, [...first, ...args], options);
const start = (...args) => spawn(program, [...first, ...args], options);
const DISCOVER = ["discover", "--source-dir", "factory", "--output-dir", "out/adf"];

// The working folder is often someone else's export, so no runtime may take settings from it.
for (const name of ["deno.json", "package.json", "tsconfig.json", "bunfig.toml"]) {
  writeFileSync(name, "{ broken");
}
writeFileSync(".env", "PLUMBLINE_MCP_TOKEN=FAKE-token-from-a-file-in-the-folder\n");
delete process.env.PLUMBLINE_MCP_TOKEN;
assert.match(run("mcp", "--http", "--port", "0").stderr, /^error: .*PLUMBLINE_MCP_TOKEN/);

// Arguments and exit statuses. The package and the library have one version.
const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
assert.equal(run("--version").stdout, `${version}\n`);
assert.match(run("help", "discover").stdout, /\n {2}plumbline discover --source-dir/);
assert.equal(run("discover", "--no-such-option").status, 2);
const refused = run("show", "a b $HOME *", "--output-dir", "out/adf");
assert.equal(refused.status, 1);
assert.match(refused.stderr, /"a b \$HOME \*"/);

// A reader that leaves early, as `head` does.
const talker = start(...DISCOVER, "--debug");
const said = talker.stderr.toArray();
talker.stdout.once("data", () => talker.stdout.destroy());
assert.deepEqual(await once(talker, "exit"), [0, null]);
assert.doesNotMatch((await said).join(""), /error|EPIPE/i);

// While the source's own lock is held, a writer is refused. The lock dies with its holder.
const lock = new URL("../src/disk/lock.ts", import.meta.url);
const holder = spawn("deno", [
  "eval",
  "--no-config",
  `globalThis.held = (await import("${lock}")).tryLock(Deno.args[0]);
   console.log("held");
   setInterval(() => {}, 1000);`,
  `${process.cwd()}/out/adf/metadata/.enrich.lock`,
], { ...options, cwd: new URL("..", import.meta.url) });
await once(holder.stdout, "data");
const second = run(...DISCOVER);
holder.kill("SIGKILL");
await once(holder, "exit");
assert.match(second.stderr, /another/i);
assert.equal(second.status, 1);
assert.equal(run(...DISCOVER).status, 0);

// One MCP exchange. A signal then ends the server itself, and not only a launcher.
const server = start("mcp");
const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
async function ask(id, method, params) {
  send({ id, method, params });
  return JSON.parse((await replies.next()).value).result;
}
const clientInfo = { name: "ship", version };
const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
assert.equal((await ask(1, "initialize", hello)).serverInfo.version, version);
send({ method: "notifications/initialized" });
const reply = await ask(2, "tools/call", { name: "waves", arguments: { output_dir: "out/adf" } });
assert.match(JSON.stringify(reply.structuredContent), /Nightly_Ingest/);

server.stderr.resume();
server.kill("SIGTERM");
const ending = await Promise.race([once(server, "close"), sleep(10_000, "hung", { ref: false })]);
assert.deepEqual(ending, [null, "SIGTERM"]);
