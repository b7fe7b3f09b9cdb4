import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Strategy } from "../../graph/model.ts";
import type { ReportPipeline } from "../model.ts";
import { Section, Tag } from "./parts.tsx";
import { type Column, Table } from "./table.tsx";
import { entriesOf } from "./tasks/window.ts";

interface TaskType {
  type: string;
  strategy: Strategy;
  tasks: number;
  pipelines: Set<string>;
}

const TYPE_COLUMNS: Column<TaskType>[] = [
  { title: "Type", value: ({ type }) => type },
  {
    title: "Strategy",
    width: 27,
    value: ({ strategy }) => strategy,
    cell: ({ strategy }) => <Tag tone={strategy}>{strategy}</Tag>,
  },
  { title: "Pipelines", width: 20, value: ({ pipelines }) => pipelines.size },
  { title: "Tasks", width: 10, value: ({ tasks }) => tasks },
];

/** How often each type of task is used. */
export function TaskTypes({ pipelines }: { pipelines: ReportPipeline[] }): VNode {
  const rows = useMemo(() => {
    const types = new Map<string, TaskType>();
    for (const { name, tasks } of pipelines) {
      for (const { task: { type, strategy } } of entriesOf(tasks).values()) {
        if (!strategy) continue;
        const row = types.get(strategy + type) ??
          { type, strategy, tasks: 0, pipelines: new Set() };
        types.set(strategy + type, row);
        row.tasks++;
        row.pipelines.add(name);
      }
    }
    return [...types.values()];
  }, []);
  return (
    <Section title="Task types" total={rows.length}>
      <Table id="types" rows={rows} columns={TYPE_COLUMNS} first={6} sort="-Tasks" />
    </Section>
  );
}
