// A dataset as a source or a sink: what the activity's own settings make of its location.

import { type DataAsset, openReason } from "../../../asset/asset.ts";
import type { Reason } from "../../../asset/reason.ts";
import {
  normaliseSlashes,
  splitLastSegment,
  type Template,
  template,
} from "../../../asset/template.ts";
import { asObject, type Json, type JsonObject } from "../../../base/json.ts";
import { type Dataset, settingOf } from "../datasets/dataset.ts";
import {
  datasetFiles,
  filesAsset,
  filesAt,
  selectedAsset,
  withSlashes,
} from "../datasets/files.ts";
import { datasetTable, unproven } from "../datasets/table.ts";
import { wildcards } from "../datasets/wildcards.ts";
import { isUnset, templateOf, unwrap } from "../expression/template.ts";
import {
  combine,
  type Effects,
  procedureEffects,
  queryEffects,
  statementEffects,
} from "./effects.ts";

/** What a Copy or a Lookup does with its source. */
export function sourceEffects(dataset: Dataset, json: Json | undefined): Effects {
  const deferred = whyDeferred(json);
  if (deferred) return { reads: [unproven(dataset, deferred)] };
  const source = asObject(json);
  const procedure = override(source, /StoredProcedureName$/);
  if (procedure) return procedureEffects(dataset, procedure, "reads");
  const query = override(source, /^query$|Query$/);
  if (query) return queryEffects(dataset, query);
  const store = asObject(source.storeSettings);
  // A flag that a run decides proves no subfolder.
  const recursive = unwrap(store.recursive ?? source.recursive ?? true) === true;
  const { selected, list } = select(dataset, source.storeSettings, recursive);
  return {
    reads: list ? [selected, list] : [selected],
    removes: store.deleteFilesAfterCompletion === true ? [selected] : undefined,
  };
}

/** What a Copy does with its sink. `fromTree` says that its source may span subfolders. */
export function sinkEffects(dataset: Dataset, json: Json | undefined, fromTree: boolean): Effects {
  const deferred = whyDeferred(json);
  if (deferred) return { writes: [unproven(dataset, deferred)] };
  const sink = asObject(json);
  const procedure = override(sink, /StoredProcedureName$/);
  const written = procedure
    ? procedureEffects(dataset, procedure, "writes")
    : { writes: [sinkAsset(dataset, sink, fromTree)] };
  if (isUnset(sink.preCopyScript)) return written;
  return combine([written, statementEffects(dataset, templateOf(sink.preCopyScript))]);
}

/** What `storeSettings` select of a dataset, and the file that lists them, if one does. */
export function select(
  dataset: Dataset,
  storeSettings: Json | undefined,
  recursive: boolean,
): { selected: DataAsset; list?: DataAsset } {
  const doubt = dataset.unreadable ?? whyDeferred(storeSettings);
  if (doubt) return { selected: unproven(dataset, doubt) };
  const store = asObject(storeSettings);
  const setting = (json: Json | undefined): Template | undefined =>
    isUnset(json) ? undefined : withSlashes(dataset, templateOf(json));
  const [list, prefix, folderPattern, filePattern] = [
    store.fileListPath,
    store.prefix,
    store.wildcardFolderPath,
    store.wildcardFileName,
  ].map(setting);
  if (dataset.shape !== "file") {
    const isPicked = list ?? prefix ?? folderPattern ?? filePattern;
    return { selected: isPicked ? unproven(dataset, "wildcard") : datasetTable(dataset) };
  }
  const files = datasetFiles(dataset);
  const { folder, file } = files.path;

  if (list) {
    const origin = { ...dataset.origin, via: "activity", dataset: undefined };
    return {
      selected: selectedAsset(files, { folder, file: [], partial: true }, "file_list"),
      list: filesAsset(filesAt(dataset.connection, origin, list)),
    };
  }
  const start = prefix ?? settingOf(dataset, dataset.settings.prefix);
  if (start.length > 0) {
    const [above, name] = splitLastSegment(start);
    const path = {
      folder: above,
      file: template([...name, { wildcard: recursive ? "**" : "*" }]),
      recursive,
    };
    return { selected: selectedAsset(files, path, "wildcard") };
  }
  const filter = file.length > 0
    ? []
    : settingOf(dataset, store.fileFilter ?? dataset.settings.fileFilter);
  const namePattern = filePattern ?? (filter.length > 0 ? filter : undefined);
  if (folderPattern ?? namePattern) {
    const path = {
      folder: folderPattern ? normaliseSlashes(wildcards(folderPattern)) : folder,
      file: namePattern ? wildcards(namePattern) : file,
      recursive,
    };
    return { selected: selectedAsset(files, path, "wildcard") };
  }
  if (isWebRoot(dataset, files.path.file)) return { selected: unproven(dataset, "no_name") };
  return {
    selected: filesAsset(files, file.length > 0 ? files.path : { folder, file, recursive }),
  };
}

function sinkAsset(dataset: Dataset, sink: JsonObject, fromTree: boolean): DataAsset {
  if (dataset.unreadable) return unproven(dataset, dataset.unreadable);
  if (dataset.shape !== "file") return datasetTable(dataset);
  const files = datasetFiles(dataset);
  const { folder } = files.path;
  if (isWebRoot(dataset, files.path.file)) return unproven(dataset, "no_name");
  // Rows that are split over numbered files prove only their folder.
  const file = isUnset(asObject(sink.formatSettings).maxRowsPerFile) ? files.path.file : [];
  const behaviour = asObject(sink.storeSettings).copyBehavior ?? sink.copyBehavior;
  const keepsTree = fromTree && file.length === 0 && behaviour !== "FlattenHierarchy" &&
    behaviour !== "MergeFiles";
  return filesAsset(files, { folder, file, recursive: keepsTree || undefined });
}

// A bare base URL is no folder: it does not take in what is sent to the addresses below it.
function isWebRoot({ engine }: Dataset, file: Template): boolean {
  return engine === "http" && file.length === 0;
}

// Settings that are one expression as a whole may hold any override.
function whyDeferred(settings: Json | undefined): Reason | undefined {
  return typeof unwrap(settings) === "string" ? openReason(templateOf(settings)) : undefined;
}

function override(settings: JsonObject, name: RegExp): Template | undefined {
  const key = Object.keys(settings).find((key) => name.test(key) && !isUnset(settings[key]));
  return key === undefined ? undefined : templateOf(settings[key]);
}
