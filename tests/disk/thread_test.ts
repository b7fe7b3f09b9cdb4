import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readAhead } from "../../src/disk/read_ahead.ts";
import { startThread } from "../../src/disk/thread.ts";
import { scratch } from "../support/run.ts";

const PATIENCE = 60_000;

Deno.test("a thread answers in turn, with its tools, and has nothing to say unasked", () => {
  const work = (reply, double) => Promise.resolve((number) => reply(double(number)));
  using thread = startThread(work, (number) => 2 * number);
  assert.equal(thread.receive(), undefined);
  for (const number of [1, 2, 3]) thread.send(number);
  assert.deepEqual([1, 2, 3].map(() => thread.receive(PATIENCE)), [2, 4, 6]);
  assert.equal(thread.receive(), undefined);
});

Deno.test("work that leans on the module around it fails loudly", () => {
  using thread = startThread((reply) => Promise.resolve(() => reply(PATIENCE)));
  thread.send();
  assert.throws(() => thread.receive(PATIENCE), /PATIENCE is not defined/);
});

Deno.test("reading ahead can be stopped with files still to come, and then gives none", () => {
  const path = join(scratch({ "a.json": "1" }), "a.json");
  const ahead = readAhead(/\.json$/, 0);
  const takes = Array.from({ length: 1000 }, () => ahead.expect(path));
  ahead[Symbol.dispose]();
  assert.ok(takes.every((take) => take() === undefined));
});

Deno.test("reading ahead gives each file's own bytes once, and leaves odd files to the caller", async () => {
  const texts = Array.from({ length: 256 }, (_, index) => `"é${index}"`);
  texts[1] = "";
  texts[130] = "x".repeat(2 ** 18 + 1);
  const files = texts.map((text, index) => [`${index}.json`, text]);
  const folder = scratch(Object.fromEntries(files.toSpliced(3, 1)));
  using ahead = readAhead(/\.json$/, 0);
  assert.equal(ahead.expect(join(folder, "notes.txt")), undefined);
  const takes = files.map(([name]) => ahead.expect(join(folder, name)));
  const take = (index) => {
    const bytes = takes[index]();
    return bytes && new TextDecoder().decode(bytes);
  };

  let last;
  for (let waited = 0; !(last = take(255)) && waited < PATIENCE; waited += 10) await sleep(10);
  assert.equal(last, texts[255]);
  const passedOver = [1, 3, 130, 255];
  assert.deepEqual(
    texts.map((_, index) => take(index)),
    texts.map((text, index) => passedOver.includes(index) ? undefined : text),
  );
});
