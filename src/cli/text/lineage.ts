import { count } from "../../base/names.ts";
import type { LineageTrees } from "../../commands/lineage.ts";
import type { Exchange, Overview } from "../../estate/overview.ts";
import type { Direction, Step } from "../../estate/trace.ts";
import { commandLine } from "../terminal.ts";
import {
  actorText,
  commaLines,
  endText,
  firstOf,
  kindText,
  section,
  some,
  table,
} from "./layout.ts";

/** The whole estate at a glance. */
export function overviewText(overview: Overview & { pipelines: number }, all = false): string[] {
  const { pipelines, orchestrators, exchanges, isolated } = overview;
  const limit = (usual: number): number => all ? Infinity : usual;
  const exchangeLines = ({ kind, written, read, writers, readers }: Exchange): string[] => [
    `${written}  [${kindText(kind)}]`,
    ...read === written ? [] : [`  read as     ${read}`],
    `  written by  ${some(writers, limit(3))}`,
    `  read by     ${some(readers, limit(3))}`,
  ];
  return [
    `${count(pipelines, "pipeline")}: ${orchestrators.length} calling others, ` +
    `${count(exchanges.length, "hand-off")} of data between them, ${isolated.length} with no link.`,
    ...section(
      "Pipelines that call others",
      firstOf(
        orchestrators,
        limit(15),
        (shown) =>
          table(shown.map(({ pipeline, calls, entry_point }) => [
            pipeline,
            `calls ${count(calls, "pipeline")}`,
            entry_point ? "entry point" : "",
          ])),
      ),
    ),
    ...section(
      "Data handed between pipelines, busiest first",
      firstOf(exchanges, limit(15), (shown) => shown.flatMap(exchangeLines)),
    ),
    ...section("No link to another pipeline", firstOf(isolated, limit(40), commaLines)),
    "",
    `To trace a pipeline, table or path: ${commandLine("lineage +NAME+")}`,
  ];
}

const SIDES = {
  upstream: { heading: "Upstream", leaves: "reads", enters: "writes" },
  downstream: { heading: "Downstream", leaves: "writes", enters: "reads" },
};

/** Past this depth a tree starts again at the margin, or a long chain would be all indentation. */
const DEEPEST = 16;

/** What feeds and what depends on a selection, as trees. */
export function* treesText({ selector, sides }: LineageTrees): Generator<string> {
  let repeats = false;
  for (const [index, { direction, roots, pipelines }] of sides.entries()) {
    if (index > 0) yield "";
    yield `${SIDES[direction].heading}: ${count(pipelines, "pipeline")}`;
    const trees = roots.map((root) => ({ root, note: "" }));
    for (const { root, note } of trees) {
      const pending = [{ step: root, lead: "", margin: "" }];
      for (let line; (line = pending.pop());) {
        const { step, lead, margin } = line;
        const isRepeat = step.type === "pipeline" ? step.repeated : step.abridged;
        const goesOn = margin.length >= 3 * DEEPEST && step.next.length > 0;
        const mark = step === root ? note : goesOn ? " (continued below)" : "";
        yield `${lead}${stepText(step, direction)}${isRepeat ? " (*)" : ""}${mark}`;
        repeats ||= Boolean(isRepeat);
        if (goesOn) trees.push({ root: step, note: " (continued)" });
        for (const [place, next] of goesOn ? [] : step.next.toReversed().entries()) {
          const [branch, trunk] = place === 0 ? ["└─ ", "   "] : ["├─ ", "│  "];
          pending.push({ step: next, lead: margin + branch, margin: margin + trunk });
        }
      }
    }
  }
  const notes = [
    ...repeats ? ["(*) The rest of this branch is shown elsewhere in the tree."] : [],
    ...selector.upstream + selector.downstream === 0
      ? ["These are the direct links. Put + before the name, after it or both to follow them all."]
      : [],
  ];
  if (notes.length > 0) yield* ["", ...notes];
}

function stepText(step: Step, direction: Direction): string {
  const { leaves, enters } = SIDES[direction];
  if (step.type === "asset") {
    return step.by ? `${actorText(step.by)} ${leaves} ${step.asset}` : step.asset;
  }
  const { end, kind, from, asset } = step;
  const where = endText(end);
  if (kind === "call") {
    return direction === "upstream" ? `called by ${where}` : `${from?.task} calls ${where}`;
  }
  if (kind === "wait") {
    return direction === "upstream" && from
      ? `${actorText(from)} waits for ${where}`
      : `awaited by ${where}`;
  }
  if (asset === undefined) return where;
  const what = kind === undefined || kind === "identity" ? "it" : asset;
  return `${where} ${enters} ${what}${kind ? `  [${kindText(kind)}]` : ""}`;
}
