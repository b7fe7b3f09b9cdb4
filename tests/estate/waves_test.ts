import assert from "node:assert/strict";
import fc from "fast-check";
import { isProven } from "../../src/estate/model.ts";
import { planWaves } from "../../src/estate/waves/plan.ts";
import {
  anyEstate,
  calls,
  closure,
  estate,
  linkTriples,
  numbered,
  reads,
  writes,
} from "./graphs.ts";

const outline = ({ waves }) =>
  waves.map(({ units }) => units.map(({ pipelines }) => pipelines.join(" ")));

Deno.test("a shared helper is set apart with what it calls, and joins nothing", () => {
  const plan = planWaves(
    estate({ ...numbered(3, () => [calls("log")]), log: [calls("mail")], mail: [] }),
  );
  assert.deepEqual(plan.shared, ["log", "mail"]);
  assert.deepEqual(outline(plan), [["p0", "p1", "p2"]]);
});

Deno.test("a helper that needs another pipeline's data takes its turn in the waves", () => {
  const plan = planWaves(
    estate({ ...numbered(3, () => [calls("log")]), log: [reads("t")], w: [writes("t")] }),
  );
  assert.deepEqual([plan.shared, outline(plan)], [[], [["w"], ["log"], ["p0", "p1", "p2"]]]);
});

Deno.test("an entry point moves with what it calls, after what feeds it, and says why", () => {
  const plan = planWaves(
    estate({ main: [calls("child")], child: [reads("dbo.t")], load: [writes("dbo.t")] }),
  );
  assert.deepEqual(outline(plan), [["load"], ["child main"]]);
  const [{ unit, link }] = plan.waves[1].units[0].waits_for;
  assert.deepEqual([unit, link.to_pipeline, link.via], [
    "1.1",
    "child",
    "mssql://sql.example/dw/dbo.t",
  ]);
});

Deno.test("a large group is split at its sub-orchestrators, and a flat one into parts", () => {
  const tree = { top: ["a", "b", "z"], a: ["a1", "a2"], b: ["b1"], a1: [], a2: [], b1: [], z: [] };
  const nested = estate(
    Object.fromEntries(Object.entries(tree).map(([name, to]) => [name, to.map(calls)])),
  );
  assert.equal(planWaves(nested, 7).waves.length, 1);
  assert.deepEqual(outline(planWaves(nested, 6)), [["a a1 a2", "b b1"], ["top z"]]);
  const flat = estate({
    ...numbered(5, () => []),
    top: [0, 1, 2, 3, 4].map((n) => calls(`p${n}`)),
  });
  assert.deepEqual(outline(planWaves(flat, 4)), [["p0 p1 p2"], ["p3 p4 top"]]);
});

Deno.test("groups that hand data round are merged, and name the data", () => {
  const plan = planWaves(estate({ a: [writes("x"), reads("y")], b: [writes("y"), reads("x")] }));
  const [{ role, pipelines, cycle_via }] = plan.waves[0].units;
  assert.deepEqual([role, pipelines, cycle_via.length], ["cycle", ["a", "b"], 2]);
});

Deno.test("a caller that feeds what it calls moves first, and the call is listed", () => {
  const plan = planWaves(estate({ a: [writes("t"), calls("b")], b: [reads("t")] }), 1);
  assert.deepEqual(outline(plan), [["a"], ["b"]]);
  assert.deepEqual(plan.early_callers.map(({ via }) => via), ["run b"]);
});

Deno.test("a likely link orders nothing, and is listed if it would", () => {
  const likely = { a: [writes("dbo.t")], b: [reads("t")] };
  const plan = planWaves(estate(likely));
  assert.deepEqual(outline(plan), [["a", "b"]]);
  assert.deepEqual(plan.likely_links.map(({ kind }) => kind), ["default_schema"]);
  const ordered = { a: [...likely.a, writes("u")], b: [...likely.b, reads("u")] };
  assert.deepEqual(planWaves(estate(ordered)).likely_links, []);
});

/** Checks a claim on the plans of random estates, given each pipeline's wave and unit. */
function forEveryPlan(claim) {
  fc.assert(
    fc.property(anyEstate, fc.constantFrom(1, 2, 3, 5, 25), (any, maxUnit) => {
      const plan = planWaves(any, maxUnit);
      const units = plan.waves.flatMap(({ units }, index) =>
        units.map((unit) => ({ ...unit, wave: index + 1 }))
      );
      const shared = { wave: 0, pipelines: plan.shared };
      const unitOf = (name) => [shared, ...units].find(({ pipelines }) => pipelines.includes(name));
      claim({ any, plan, units, unitOf, links: linkTriples(any) });
    }),
    { seed: 4, numRuns: 400 },
  );
}

Deno.test("every pipeline appears once, and no wave needs a later one", () => {
  forEveryPlan(({ any, plan, units, unitOf, links }) => {
    assert.deepEqual(
      [...plan.shared, ...units.flatMap(({ pipelines }) => pipelines)].sort(),
      any.pipelines,
    );
    for (const [from, to, kind] of links) {
      if (kind === "call" || !isProven(kind) || unitOf(from) === unitOf(to)) continue;
      assert.ok(unitOf(from).wave < unitOf(to).wave, `${to} needs ${from}`);
    }
  });
});

Deno.test("a unit waits for a reason in the wave before, and only a cycle passes the limit", () => {
  forEveryPlan(({ plan, units, links }) => {
    const proven = links.filter(([, , kind]) => isProven(kind));
    for (const { wave, waits_for, pipelines } of units) {
      assert.equal(parseInt(waits_for[0]?.unit ?? "0"), wave - 1);
      if (pipelines.length <= plan.max_unit) continue;
      for (const name of pipelines) {
        assert.ok(closure(proven, name).isSupersetOf(new Set(pipelines)));
      }
    }
  });
});

Deno.test("a caller moves after what it calls unless a cycle forbids it, and then it is listed", () => {
  forEveryPlan(({ plan, unitOf, links }) => {
    const between = links.filter(([, , kind]) => isProven(kind))
      .map(([from, to, kind]) => (kind === "call" ? [to, from] : [from, to]).map(unitOf));
    const early = links.filter(([from, to, kind]) =>
      kind === "call" && unitOf(from).wave < unitOf(to).wave
    );
    assert.equal(plan.early_callers.length, early.length);
    for (const [from, to, kind] of links) {
      if (kind !== "call" || unitOf(from).wave > unitOf(to).wave) continue;
      assert.ok(closure(between, unitOf(from)).has(unitOf(to)), `${from} could follow ${to}`);
    }
  });
});

Deno.test("a likely link is listed for every reader that one would move", () => {
  forEveryPlan(({ plan, unitOf, links }) => {
    const against = links.filter(([from, to, kind]) =>
      !isProven(kind) && unitOf(from) !== unitOf(to) && unitOf(from).wave >= unitOf(to).wave
    );
    assert.deepEqual(
      new Set(plan.likely_links.map(({ to_pipeline }) => to_pipeline)),
      new Set(against.map(([, to]) => to)),
    );
  });
});
