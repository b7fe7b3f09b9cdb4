// The shapes of the commands' results. Each tool's `run` is type-checked against its shape.

import { z } from "zod";
import { dependencySchema } from "../graph/schema.ts";

/** An object that may gain keys, so that a client holding an older schema still accepts it. */
export function object<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.looseObject(shape) as unknown as z.ZodObject<Shape>;
}

const list = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(object(shape));
const text = z.string();
const texts = z.array(text);
const maybe = text.optional();
const number = z.number();
const flag = z.boolean();

/** An object of a format that the `schema` tool describes in full. */
function described(what: string, schema: string): z.ZodType<object> {
  return object({}).describe(`${what} See the schema tool, name "${schema}".`);
}

/** Part of something too large for a reply. */
export const fragment = object({
  of: text.describe("What it is part of: a pipeline, the insights or the answer."),
  offset: number,
  last: flag,
  text: text.describe("Join the texts from offset 0 to the last, and parse them as JSON."),
});

const omitted = z.record(text, number).optional()
  .describe("How many items were left off the end of each list, to fit the reply.");

const files = list({
  path: text,
  status: text,
  reason: maybe,
  line: number.optional(),
  column: number.optional(),
});

const finding = object({
  kind: text,
  severity: text,
  message: text,
  pipeline: maybe,
  task: maybe,
  resource: maybe,
  file: maybe,
  path: maybe,
}).meta({ id: "Finding" });

const summary = object({
  pipeline_count: number,
  activity_count: number,
  deterministic_count: number,
  agentic_count: number,
  unsupported_count: number,
  coverage_pct: number,
});

/** What `discover` found. */
export const discovered = {
  complete: flag.describe("False when a file could not be read, and is missing from everything."),
  source: text,
  output_dir: text,
  source_graphs_sha256: text,
  summary,
  lineage: object({
    identity: number,
    signature: number,
    neither: number,
    control_edges: number,
    data_edges: number,
    motifs: number,
  }),
  secrets_masked: number,
  failed_files: files,
  warnings: z.array(finding),
  insights: z.enum(["none", "kept", "superseded"]).describe("What became of earlier insights."),
  superseded: maybe,
  omitted,
};

/** What `enrich` recorded, or why it did not. */
export const applied = {
  violations: list({
    document: text,
    path: text,
    message: text,
    line: number.optional(),
    column: number.optional(),
  }),
  inventory_path: maybe,
  insights_path: maybe,
  pipeline_insights: number.optional(),
  pipeline_relationships: number.optional(),
  inventory_sha256: maybe,
  source_graphs_sha256: maybe,
  agentic_insights_sha256: maybe,
  superseded: texts.optional().describe("The files that hold the insights that these displaced."),
  omitted,
};

/** What an author needs: all of it, a page of it, or where it was uploaded. */
export const prepared = {
  authored_against: maybe.describe("Give this in the insights, under the same key."),
  inventory: described("The inventory, or this page's pipelines.", "inventory").optional(),
  insights: described("What is recorded now, which apply replaces whole.", "insights").optional(),
  fragment: fragment.optional(),
  pipelines_left: number.optional(),
  next_cursor: maybe.describe("Unset on the last page."),
  uploaded: object({ path: text, bytes: number }).optional(),
};

const kind = z.enum(["call", "wait", "identity", "containment", "signature", "default_schema"])
  .describe("signature and default_schema are likely; the others are proven.");

const links = z.array(
  object({
    from_pipeline: text,
    from_task: text.nullable(),
    to_pipeline: text,
    to_task: text.nullable(),
    kind,
    via: text.describe("The asset as it is written, or the task or trigger that calls or waits."),
    read_as: maybe,
    to_trigger: maybe,
    stopped: flag.optional(),
  }).meta({ id: "Link" }),
);

/** Some pipelines and their links. */
export const lineage = { pipelines: texts, links };

const uses = z.array(
  object({ asset: text, store: maybe, proof: text, reason: maybe, tasks: texts })
    .meta({ id: "AssetUse" }),
);
const neighbours = list({ pipeline: text, kind, via: maybe });

/** All that is known of one pipeline. */
export const pipeline = {
  name: text,
  description: maybe,
  file: maybe,
  size: text,
  parameters: texts,
  triggers: list({
    name: maybe,
    kind: text,
    expression: z.unknown().optional(),
    timezone: maybe,
    stopped: flag,
    watches: texts,
  }),
  tasks: list({
    task: text,
    type: text,
    strategy: maybe,
    depth: number,
    branch: maybe,
    active: flag,
    dependencies: z.array(dependencySchema),
    calls: maybe,
    waits_for: maybe,
    opaque: list({ kind: text, name: text, connection: maybe }).optional(),
    gap: maybe,
  }),
  reads: uses,
  writes: uses,
  removes: uses,
  motifs: list({ motif_id: text, member_task_keys: texts, notes: texts }),
  callers: links,
  upstream: neighbours,
  downstream: neighbours,
  insight: described("What an author wrote of it; not proven.", "insights").optional(),
  relationships: z.array(described("An author's claim; never a link.", "insights")),
};

/** What moves together, and in what order. */
export const plan = {
  shared: texts.describe("Helpers that move before the first wave."),
  waves: list({
    wave: number,
    units: list({
      id: text,
      heads: texts,
      role: text,
      pipelines: texts,
      waits_for: list({ unit: text, link: links.element }),
      waits_for_more: z.boolean().optional().describe("Set when waits_for has only the latest."),
    }),
    cycles: list({ units: texts, via: texts }),
  }),
  early_callers: links.describe(
    "Calls whose caller cannot move after its callee, and needs a bridge.",
  ),
  likely_links: links.describe("Likely links that would change the order."),
  ignored: texts,
};

const share = object({ count: number, pct: number });
const task = { pipeline: text, task: text };
const resources = list({ kind: text, name: text, type: maybe, file: maybe });

/** What to know before planning. */
export const findings = {
  coverage: object({ total: number, identity: share, pattern: share, unknown: share }),
  unread_files: files,
  inline_secrets: z.array(finding),
  dangling_references: z.array(finding),
  other: z.array(finding),
  call_cycles: z.array(texts),
  gaps: list({ ...task, reason: maybe }),
  not_started: texts,
  only_stopped: texts,
  stopped_triggers: resources,
  unused: resources,
  self_hosted_runtimes: list({ name: text, connections: texts }),
  systems: list({
    system: text,
    kind: text,
    connections: texts,
    pipelines: number,
    reads: number,
    writes: number,
    opaque_steps: number,
  }),
  opaque_steps: list({ kind: text, name: text, system: maybe, tasks: list(task) }),
  unknown_references: list({
    reason: text.nullable(),
    explanation: text,
    references: list({ ...task, access: text, asset: text }),
  }),
};

const changes = z.array(
  object({ path: text, old: z.unknown().optional(), new: z.unknown().optional() })
    .meta({ id: "Change" }),
);
const partChange = { name: text, status: z.enum(["added", "removed", "changed"]), changes };
const ends = list({ pipeline: text, task: maybe, trigger: maybe, stopped: flag.optional() });
const bundles = z.array(
  object({ kind, via: text, read_as: maybe, from: ends, to: ends, links: number })
    .meta({ id: "LinkBundle", description: "The links from each of some ends to each of others." }),
);

/** How one discovery differs from an earlier one. */
export const difference = {
  added: texts,
  removed: texts,
  changed: list({ name: text, changes, tasks: list(partChange) }),
  unchanged: number,
  resources: list({ kind: text, ...partChange }),
  links_gained: bundles,
  links_lost: bundles,
  downstream: texts.describe("Unchanged pipelines that are, or were, downstream of a change."),
  callers: texts.describe("Unchanged pipelines that call a changed one."),
  unread_files: object({ old: texts, new: texts }),
};

/** The lineage in another tool's format. */
export const exported = { notes: texts.describe("What the format leaves out."), text };
