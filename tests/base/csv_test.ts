import assert from "node:assert/strict";
import { csvChunks } from "../../src/base/csv.ts";

const csv = (names) => [...csvChunks(names, (name) => ({ name }), ["name"])].join("");

Deno.test("a CSV has one header, and a byte order mark only if any row needs one", () => {
  const many = Array(25_000).fill("a");
  assert.equal(csv([]), "name\n");
  assert.equal(csv(many), `name\n${"a\n".repeat(25_000)}`);
  assert.equal(csv([...many, "é"]), `\ufeffname\n${"a\n".repeat(25_000)}é\n`);
});

Deno.test("text is quoted where it must be, and never starts a formula", () => {
  assert.equal(csv(['a,"b"', "c\nd", "e\rf", "g=h"]), 'name\n"a,""b"""\n"c\nd"\n"e\rf"\ng=h\n');
  for (const sign of "=+-@\t\r\n＝＋－＠") {
    assert.match(csv([`${sign}1+1`]), /^\ufeff?name\n"?'[^]1\+1"?\n$/, JSON.stringify(sign));
  }
  assert.equal(csv([-1, 0, undefined]), "name\n-1\n0\n\n");
});
