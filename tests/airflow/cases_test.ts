// In a case file, `=== title` starts a case and `--- path` another of its files. Each graph is
// `>>> name: a>b>c d`, and each of its gaps `??? words from the reason`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gapsOf, read, shapeFrom, shapeOf } from "./support.ts";

const caseFile = (name) => readFileSync(new URL(`cases/${name}.txt`, import.meta.url), "utf8");

for (const name of ["airflow", "python", "unknown"]) {
  for (const text of caseFile(name).split(/^=== /m).slice(1)) {
    const [input, ...answers] = text.split(/^>>>/m);
    const [title] = input.split("\n", 1);
    const [code, ...others] = input.slice(title.length + 1).split(/^--- (.*)\n/m);
    const files = others.flatMap((path, index) =>
      index % 2 === 0 ? [[path, others[index + 1]]] : []
    );

    Deno.test(`${name}: ${title}`, () => {
      const { graphs } = read(code, Object.fromEntries(files));
      const expected = answers.filter((answer) => answer.trim() !== "").map((answer) => {
        const [head, ...gaps] = answer.split(/^\?\?\?/m).map((part) => part.trim());
        const [name, chains] = head.split(":");
        return { name, shape: shapeFrom(chains.match(/\S+/g) ?? []), gaps };
      });
      const found = graphs.map((graph, index) => ({
        name: graph.name,
        shape: shapeOf(graph),
        gaps: gapsOf(graph).map((reason) =>
          expected[index]?.gaps.find((words) => reason.includes(words)) ?? reason
        ),
      }));
      assert.deepEqual(found, expected);
    });
  }
}

// Each line is an expression and what Python's `repr` gives for it, or `?` if it cannot be known.
Deno.test("expressions have the values that Python gives them", () => {
  const imports =
    "import copy, fnmatch, functools, itertools, json, operator, re, textwrap\nfrom pathlib import Path\n";
  for (const line of caseFile("expressions").trim().split("\n")) {
    const [expression, value] = line.split(" => ");
    const [graph] = read(`${imports}d = DAG("d", description=repr(${expression}))`).graphs;
    assert.equal(`${expression} => ${graph.description ?? "?"}`, `${expression} => ${value}`);
    assert.deepEqual(gapsOf(graph), [], expression);
  }
});
