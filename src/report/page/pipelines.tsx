import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { count } from "../../base/words.ts";
import type { Size } from "../../inventory/profile.ts";
import type { ReportPipeline } from "../model.ts";
import { type Atlas, useAtlas } from "./atlas.ts";
import { Bar, Choice, Heading, Name, PipelineLink, Tag } from "./parts.tsx";
import { param } from "./route.ts";
import { type Column, Table } from "./table.tsx";
import { WaveLink } from "./waves.tsx";
import { STRATEGIES, whenText } from "./words.ts";

/** The sizes, smallest first. */
export const SIZES: readonly Size[] = ["S", "M", "L", "XL"];

/** Every pipeline, in a table. */
export function Pipelines(): VNode {
  const atlas = useAtlas();
  const size = param("size");
  const rows = useMemo(
    () => atlas.pipelines.filter(({ profile }) => !size || profile.size === size),
    [size],
  );
  return (
    <>
      <Heading title="Pipelines">
        {count(rows.length, "pipeline")}
        {size && ` of size ${size}`}. The score weighs tasks by strategy, and adds control flow,
        nesting and calls.
      </Heading>
      <section>
        <Table
          id="list"
          rows={rows}
          columns={columnsOf(atlas)}
          first={100}
          sort="Pipeline"
          search="Filter by name, folder, trigger or motif"
        >
          <Choice name="size" label="Size" of={SIZES.map((size) => [size, size])} />
        </Table>
      </section>
    </>
  );
}

function columnsOf({ callersOf, placeOf }: Atlas): Column<ReportPipeline>[] {
  const startedBy = ({ name, triggers }: ReportPipeline): string => {
    const callers = callersOf.get(name);
    return [
      ...triggers.map((trigger) =>
        `${trigger.name ?? whenText(trigger)}${trigger.stopped ? " (stopped)" : ""}`
      ),
      ...callers ? [count(callers, "caller")] : [],
    ].join(", ");
  };
  const motifs = ({ motifs }: ReportPipeline): string =>
    [...new Set(motifs.map(({ display_name, motif_id }) => display_name ?? motif_id))].join(", ");
  return [
    {
      title: "Pipeline",
      width: 32,
      value: ({ name, folder = "", tags }) => [name, folder, ...tags].join("\n"),
      cell: ({ name, folder }) => (
        <>
          <PipelineLink name={name} /> {folder && (
            <span class="note aside">
              <Name of={folder} />
            </span>
          )}
        </>
      ),
    },
    {
      title: "Score",
      width: 7,
      value: ({ profile }) => profile.complexity_score,
      cell: ({ profile: { size, complexity_score } }) => (
        <>
          {complexity_score} <Tag tone={`size ${size}`}>{size}</Tag>
        </>
      ),
    },
    { title: "Tasks", width: 5, value: ({ profile }) => profile.activities },
    {
      title: "By rule",
      width: 11,
      value: ({ profile }) => percentByRule(profile),
      cell: ({ profile }) =>
        profile.activities > 0 && (
          <span class="gauge">
            <Bar of={STRATEGIES.map(([name]) => [name, profile[name]])} />
            {percentByRule(profile)}%
          </span>
        ),
    },
    { title: "Reads", width: 5, value: ({ reads }) => reads.length },
    { title: "Writes", width: 5, value: ({ writes }) => writes.length },
    {
      title: "Wave",
      width: 6,
      value: ({ name }) => placeOf.get(name)?.wave ?? 0,
      cell: ({ name }) => <WaveLink pipeline={name} />,
    },
    { title: "Started by", width: 14, value: startedBy },
    { title: "Motifs", value: motifs },
  ];
}

function percentByRule({ deterministic, activities }: ReportPipeline["profile"]): number {
  return Math.floor(100 * deterministic / activities) || 0;
}
