import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { count, grouped } from "../../base/names.ts";
import type { Link } from "../../estate/model.ts";
import type { Cycle, Unit } from "../../estate/waves/plan.ts";
import { type Atlas, useAtlas } from "./atlas.ts";
import { KindTag } from "./lineage/look.tsx";
import {
  AssetName,
  EndLink,
  Heading,
  Name,
  PipelineLink,
  PipelineLinks,
  Section,
  Some,
  Tag,
} from "./parts.tsx";
import { href, param } from "./route.ts";
import { type Column, Table } from "./table.tsx";
import { splitAsset } from "./words.ts";

const ROLES: Record<Unit["role"], [before: string, after: string]> = {
  entry_point: ["", ", an entry point"],
  sub_orchestrator: ["", ", a sub-orchestrator"],
  common_callee: ["", ", which several units call"],
  cycle: ["A cycle in ", ""],
  part: ["Part of ", ""],
};

const LINK_COLUMNS: Column<Link>[] = [
  {
    title: "From",
    value: ({ from_pipeline }) => from_pipeline,
    cell: (link) => (
      <EndLink end={{ pipeline: link.from_pipeline, task: link.from_task ?? undefined }} />
    ),
  },
  {
    title: "To",
    value: ({ to_pipeline }) => to_pipeline,
    cell: ({ to_pipeline: pipeline, to_task, to_trigger: trigger, stopped }) => (
      <EndLink end={{ pipeline, task: to_task ?? undefined, trigger, stopped }} />
    ),
  },
  { title: "Through", value: ({ via }) => via, cell: ({ via }) => <AssetName of={via} /> },
  {
    title: "Link",
    width: 15,
    value: ({ kind }) => kind,
    cell: ({ kind }) => <KindTag kind={kind} />,
  },
];

const CYCLE_COLUMNS: Column<Cycle>[] = [
  { title: "Units", width: 16, value: unitRange },
  {
    title: "Through",
    value: ({ via }) => via.join("\n"),
    cell: ({ via }) => via.length === 0 ? "calls or waits" : <Assets of={via} />,
  },
];

/** What moves together, and in what order. */
export function Waves(): VNode {
  const atlas = useAtlas();
  const { shared, waves, early_callers, likely_links, ignored } = atlas.plan;
  const [wave, unit] = [param("wave"), param("unit")];
  const units = useMemo(() => waves.flatMap(({ units }) => units), []);
  const rows = useMemo(
    () => units.filter(({ id }) => unit ? id === unit : !wave || id.startsWith(`${wave}.`)),
    [wave, unit],
  );
  const cycles = useMemo(() => {
    const shown = new Set(rows.map(({ id }) => id));
    return waves.flatMap(({ cycles }) => cycles).filter(({ units }) =>
      units.some((id) => shown.has(id))
    );
  }, [rows]);
  const isWhole = !wave && !unit;
  return (
    <>
      <Heading title="Waves">
        A unit's pipelines move together. A wave's units move in any order, unless they form a
        cycle. Calls and proven links set the order;{" "}
        <a href={href("findings", { section: "opaque_steps" })}>opaque steps</a> may hide more.
      </Heading>
      <div class="stack">
        <Strip />
        {isWhole && shared.length > 0 && (
          <Section
            title="Shared helpers"
            total={shared.length}
            note="Move these first, and keep the old copies to the end."
          >
            <PipelineLinks names={shared} first={20} />
          </Section>
        )}
        <Section
          title={unit ? `Unit ${unit}` : wave ? `Units of wave ${wave}` : "Units"}
          total={unit ? undefined : rows.length}
          note={!isWhole && <a href={href("waves")}>Show the whole plan</a>}
        >
          <Table id="units" rows={rows} columns={unitColumns(atlas)} first={60} />
        </Section>
        {cycles.length > 0 && (
          <Section
            title="Cycles"
            total={cycles.length}
            note="These pipelines need each other, so they cut over together. If what they share is only a log, make the report again with --ignore and its name."
          >
            <Table id="cycles" rows={cycles} columns={CYCLE_COLUMNS} />
          </Section>
        )}
        {ignored.length > 0 && (
          <Section
            title="Left out of the order"
            total={ignored.length}
            note="The plan's author chose to ignore hand-offs through these."
          >
            <Assets of={ignored} />
          </Section>
        )}
        {isWhole && early_callers.length > 0 && (
          <Section
            title="Calls to bridge"
            total={early_callers.length}
            note="Hand-offs make these callers move before what they call."
          >
            <Table id="early" rows={early_callers} columns={LINK_COLUMNS} />
          </Section>
        )}
        {isWhole && (
          <Section
            title="Likely links that would change the order"
            total={likely_links.length}
            note={likely_links.length > 0
              ? "The plan does not rest on these. Check each before a cut-over."
              : "None."}
          >
            {likely_links.length > 0 && (
              <Table id="likely" rows={likely_links} columns={LINK_COLUMNS} />
            )}
          </Section>
        )}
      </div>
    </>
  );
}

/** A pipeline's place in the plan, leading to its unit. */
export function WaveLink({ pipeline, long }: { pipeline: string; long?: boolean }): VNode {
  const place = useAtlas().placeOf.get(pipeline);
  if (!place) return <a href={href("waves")}>{long ? "shared helper" : "shared"}</a>;
  const { wave, unit: { id } } = place;
  return <a href={href("waves", { unit: id })}>{long ? `wave ${wave}, unit ${id}` : wave}</a>;
}

function Assets({ of }: { of: string[] }): VNode {
  return (
    <Some of={of} first={3}>
      {(asset) => <AssetName of={asset} to={href("lineage", { "nodes.q": asset })} />}
    </Some>
  );
}

function Strip(): VNode {
  const atlas = useAtlas();
  const totals = useMemo(() =>
    atlas.plan.waves.map(({ wave, units }) => {
      const names = units.flatMap(({ pipelines }) => pipelines);
      return {
        wave: `${wave}`,
        units: units.length,
        pipelines: names.length,
        score: scoreOf(names, atlas),
      };
    }), []);
  const most = totals.reduce((most, { score }) => Math.max(most, score), 1);
  return (
    <nav class="strip" aria-label="Waves">
      <Some of={totals} first={17} inline>
        {({ wave, units, pipelines, score }) => (
          <a
            href={href("waves", { wave: wave === param("wave") ? undefined : wave })}
            aria-current={wave === param("wave")}
          >
            <b>Wave {wave}</b>
            <span>{count(pipelines, "pipeline")} in {count(units, "unit")}</span>
            <span class="gauge">
              <i style={{ width: `${100 * score / most}%` }} />
              <small>score {grouped(score)}</small>
            </span>
          </a>
        )}
      </Some>
    </nav>
  );
}

function scoreOf(names: readonly string[], { pipelineNamed }: Atlas): number {
  return names.reduce(
    (sum, name) => sum + (pipelineNamed.get(name)?.profile.complexity_score ?? 0),
    0,
  );
}

function unitRange({ units }: Cycle): string {
  return units.length > 1 ? `${units[0]} to ${units.at(-1)}` : units[0];
}

function unitColumns(atlas: Atlas): Column<Unit>[] {
  const order = new Map(
    atlas.plan.waves.flatMap(({ units }) => units).map(({ id }, at) => [id, at]),
  );
  const together = new Map(
    atlas.plan.waves.flatMap(({ cycles }) => cycles).filter(({ units }) => units.length > 1)
      .flatMap((cycle) => cycle.units.map((id) => [id, unitRange(cycle)])),
  );
  return [
    {
      title: "Wave",
      width: 4,
      value: ({ id }) => parseInt(id),
      cell: ({ id }) =>
        id.endsWith(".1")
          ? <b class="opens">{parseInt(id)}</b>
          : <span class="note">{parseInt(id)}</span>,
    },
    { title: "Unit", width: 5, value: ({ id }) => order.get(id) ?? 0, cell: ({ id }) => id },
    {
      title: "Pipelines",
      value: ({ pipelines }) => pipelines.join("\n"),
      cell: (unit) => <Members unit={unit} />,
    },
    { title: "Size", width: 5, value: ({ pipelines }) => pipelines.length },
    { title: "Score", width: 6, value: ({ pipelines }) => scoreOf(pipelines, atlas) },
    {
      title: "Moves after",
      width: 38,
      value: ({ waits_for }) => waits_for.map(({ unit }) => unit).join(" "),
      cell: ({ id, waits_for }) => (
        <>
          {together.has(id) && <Tag tone="warn">cuts over with {together.get(id)}</Tag>}
          <Some of={waits_for} first={2}>
            {({ unit, link }) => (
              <>
                <a href={href("waves", { unit })}>
                  <Tag>{unit}</Tag>
                </a>{" "}
                <Reason link={link} />
              </>
            )}
          </Some>
        </>
      ),
    },
  ];
}

function Members({ unit: { pipelines, heads, role } }: { unit: Unit }): VNode {
  if (pipelines.length === 1) return <PipelineLink name={pipelines[0]} />;
  // Someone who has asked for a unit, or for a name, wants to see it.
  const first = param("unit") || param("units.q") ? 100 : 3;
  const [before, after] = ROLES[role];
  return (
    <>
      <p class="note" title={heads.join("\n")}>
        {before}
        <b>
          <Name of={heads[0]} />
        </b>
        {heads.length > 1 && ` and ${count(heads.length - 1, "other")}`}
        {after}
      </p>
      <PipelineLinks key={first} names={pipelines} first={first} />
    </>
  );
}

function Reason({ link: { kind, from_pipeline, to_pipeline, via } }: { link: Link }): VNode {
  if (kind === "call") {
    return (
      <>
        calls <PipelineLink name={to_pipeline} />
      </>
    );
  }
  if (kind === "wait") {
    return (
      <>
        waits for <PipelineLink name={from_pipeline} />
      </>
    );
  }
  return (
    <>
      reads{" "}
      <span title={via}>
        <Name of={splitAsset(via).leaf} />
      </span>{" "}
      from <PipelineLink name={from_pipeline} />
    </>
  );
}
