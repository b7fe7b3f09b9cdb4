import assert from "node:assert/strict";
import { render } from "../../src/asset/template.ts";
import { bind } from "../../src/sources/adf/expression/bind.ts";
import {
  MAX_EXPRESSION_DEPTH,
  MAX_EXPRESSION_LENGTH,
} from "../../src/sources/adf/expression/parse.ts";
import { templateOf } from "../../src/sources/adf/expression/template.ts";

const scope = bind("dataset", { zone: { defaultValue: "gold" }, f: { defaultValue: "unused" } }, {
  F: "Orders",
  run: "@item().run",
  mixed: "a/@{item().run}",
  env: "{{env}}",
  none: null,
});

for (
  const [value, expected] of [
    ["@@home", "@home"],
    ["a@@{b}", "a@{b}"],
    [" @item()", " @item()"],
    ["select @@ROWCOUNT, @x", "select @@ROWCOUNT, @x"],
    ["@", "<P>"],
    ["@concat('a', ", "<P>"],
    ['@concat("a")', "<P>"],
    ["a/@{broken(}/b", "a/<P>/b"],
    ["a/@{never", "a/<P>"],
    ["@concat(2024, '/', 1.5, '/', 1.50)", "2024/1.5/<P>"],
    ["@pipeline()?TriggerTime", "<P>"],
    [2024, "2024"],
    [true, "<P>"],
    [{ type: "Expression", content: "@'a'" }, "a"],
    ["<P>", "\\<P>"],
    ["@concat(dataset().zone, '/', dataset().f)", "gold/Orders"],
    ["@dataset().none", "<P>"],
    ["@toLower( dataset()?.f )", "<P:tolower('Orders')>"],
    ["@Replace(dataset()['f'], ' ', 'A')", "<P:replace('Orders',' ','A')>"],
    ["@toLower(dataset().mixed)", "<P:tolower(concat('a/',<P>))>"],
    ["@toLower(dataset().run)", "<P>"],
    ["@linkedService().f", "<P>"],
  ]
) {
  Deno.test(`${JSON.stringify(value)} is ${expected}`, () => {
    assert.equal(render(templateOf(value, scope)), expected);
  });
}

Deno.test("a placeholder or an ARM expression is a slot of the deployment, even inside a function", () => {
  for (
    const value of [
      "{{env}}",
      "${env}",
      "[parameters('x')]",
      "@concat('{{', 'env}}')",
      "@trim(dataset().env)",
    ]
  ) {
    assert.deepEqual(templateOf(value, scope).map(({ slot }) => slot), ["deployment"], value);
  }
});

Deno.test("an expression within the limits is read, and one past them is a slot", () => {
  const nested = (depth) => `@${"concat(".repeat(depth)}'a'${")".repeat(depth)}`;
  const long = (length) => `@'${"a".repeat(length - 2)}'`;
  assert.deepEqual(templateOf(nested(MAX_EXPRESSION_DEPTH - 2)), ["a"]);
  assert.equal(templateOf(long(MAX_EXPRESSION_LENGTH))[0].length, MAX_EXPRESSION_LENGTH - 2);
  const chain = `@item()${".a".repeat(20_000)}`;
  for (const value of [nested(10_000), long(MAX_EXPRESSION_LENGTH + 1), chain]) {
    assert.deepEqual(templateOf(value, scope), [{ slot: "unread" }]);
  }
});
