import { type DataAsset, openReason, type Placement } from "../../../asset/asset.ts";
import {
  literalText,
  splitFirstSegment,
  splitLastSegment,
  type Template,
  template,
} from "../../../asset/template.ts";
import { asArray, asObject, asString, isObject, type JsonObject } from "../../../base/json.ts";
import { compareText } from "../../../base/names.ts";
import type { ScheduleSpec } from "../../../graph/model.ts";
import { connect } from "../connectors/connection.ts";
import { filesAsset, filesAt, selectedAsset } from "../datasets/files.ts";
import type { Definition } from "../definition.ts";
import { flatten } from "../expression/flat.ts";
import { templateOf } from "../expression/template.ts";
import { type Factory, find, propertiesOf, referenceName, settingsOf, typeOf } from "../factory.ts";

const KINDS = new Map([
  ["ScheduleTrigger", "schedule"],
  ["TumblingWindowTrigger", "interval"],
  ["BlobEventsTrigger", "file_arrival"],
  ["BlobTrigger", "file_arrival"],
]);

/** The schedule of each pipeline that has a trigger: the first by name, holding the others. */
export function schedulesOf(
  triggers: readonly Definition[],
  factory: Factory,
): Map<Definition, ScheduleSpec> {
  const all = new Map<Definition, ScheduleSpec[]>();
  for (const trigger of triggers.toSorted((a, b) => compareText(a.name, b.name))) {
    for (const target of targetsOf(trigger)) {
      const pipeline = find(factory, "pipeline", referenceName(target.pipelineReference));
      if (pipeline) all.getOrInsert(pipeline, []).push(scheduleOf(trigger, target, factory));
    }
  }
  return new Map([...all].map(([pipeline, [first, ...others]]) => [
    pipeline,
    others.length === 0
      ? first
      : { ...first, extensions: { ...first.extensions, additional_triggers: others } },
  ]));
}

/** The names of the pipelines that a trigger starts, as the export spells them. */
export function startedBy(trigger: Definition, factory: Factory): string[] {
  return targetsOf(trigger).map((target) => pipelineName(target.pipelineReference, factory)).filter(
    Boolean,
  );
}

function targetsOf(trigger: Definition): JsonObject[] {
  const { pipelines, pipeline } = propertiesOf(trigger);
  return [pipelines, pipeline].flat().filter(isObject);
}

function pipelineName(reference: JsonObject[string], factory: Factory): string {
  const name = referenceName(reference);
  return find(factory, "pipeline", name)?.name ?? name;
}

function scheduleOf(trigger: Definition, target: JsonObject, factory: Factory): ScheduleSpec {
  const properties = propertiesOf(trigger);
  const type = typeOf(properties);
  const settings = settingsOf(properties);
  const watched = watchedBy(type, settings, factory);
  const awaited = awaitedBy(settings, factory);
  return {
    kind: KINDS.get(type) ?? "event",
    expression: settings.recurrence ?? properties.typeProperties,
    timezone: asString(asObject(settings.recurrence).timeZone),
    extensions: {
      name: trigger.name,
      type,
      state: asString(properties.runtimeState),
      bindings: asObject(target.parameters),
      watches: watched && [watched],
      waits_for: awaited.length > 0 ? awaited : undefined,
    },
  };
}

// A window waits for other triggers' pipelines; a chaining trigger names pipelines itself.
function awaitedBy({ dependsOn }: JsonObject, factory: Factory): string[] {
  const names = asArray(dependsOn).map(asObject).flatMap((dependency) => {
    if (dependency.referenceName) return pipelineName(dependency, factory);
    const trigger = find(factory, "trigger", referenceName(dependency.referenceTrigger));
    return trigger ? startedBy(trigger, factory) : [];
  });
  return [...new Set(names)].filter((name) => find(factory, "pipeline", name));
}

const VIA_TRIGGER = { via: "trigger" };

function watchedBy(type: string, settings: JsonObject, factory: Factory): DataAsset | undefined {
  if (type === "BlobTrigger") {
    const connection = connect(settings.linkedService, factory);
    const origin = { ...VIA_TRIGGER, connection: connection.name };
    return filesAsset(
      filesAt(
        connection,
        origin,
        template([...templateOf(settings.folderPath), "/", { wildcard: "*" }]),
      ),
    );
  }
  const events = asArray(settings.events);
  const seesWrites = events.length === 0 || events.includes("Microsoft.Storage.BlobCreated");
  return type === "BlobEventsTrigger" && seesWrites ? blobEvents(settings) : undefined;
}

function blobEvents(settings: JsonObject): DataAsset | undefined {
  const [begins, ends] = [settings.blobPathBeginsWith, settings.blobPathEndsWith].map((json) =>
    templateOf(json)
  );
  const [start, exact] = [blobPath(begins), blobPath(ends)];
  // A whole path that lies outside the prefix never fires.
  if (exact && !flatten(ends).startsWith(flatten(begins))) return undefined;
  const container = start?.container ?? exact?.container ??
    (begins.length > 0 ? [{ slot: "unread" }] : []);
  const [folder, name] = splitLastSegment(exact?.rest ?? start?.rest ?? []);
  // A prefix that already ends with the suffix is a file's whole name.
  const isWhole = exact ??
    (ends.length > 0 && literalText(name)?.endsWith(literalText(ends) ?? "/"));
  const file = isWhole ? name : template([...name, { wildcard: "**" }, ...ends]);
  const placement = eventStore(templateOf(settings.scope), container);
  return selectedAsset({ origin: VIA_TRIGGER, placement }, { folder, file }, "wildcard");
}

// In `/<container>/blobs/<path>`, `blobs` is a separator and no folder.
function blobPath(path: Template): { container: Template; rest: Template } | undefined {
  const [lead, afterLead] = splitFirstSegment(path);
  const [container, afterContainer] = splitFirstSegment(afterLead);
  const [separator, rest] = splitFirstSegment(afterContainer);
  const isPath = lead.length === 0 && container.length > 0 &&
    ["", "blobs"].includes(literalText(separator) ?? "?");
  const isClosed = afterContainer.length > 0 || literalText(afterLead)?.endsWith("/");
  return isPath && isClosed ? { container, rest } : undefined;
}

function eventStore(scope: Template, container: Template): Placement {
  const last = scope.at(-1);
  const account = /\/storageAccounts\/([a-z\d]+)\/?$/i.exec(typeof last === "string" ? last : "")
    ?.[1];
  if (account === undefined) return { reason: openReason(scope, "run_time_store") };
  const store = { kind: "azure_storage", account: account.toLowerCase() } as const;
  if (container.length === 0) {
    return { store: { ...store, container_pattern: [{ wildcard: "*" }] }, reason: "wildcard" };
  }
  return { store: { ...store, container: literalText(container) }, reason: openReason(container) };
}
