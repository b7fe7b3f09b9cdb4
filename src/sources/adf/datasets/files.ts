import {
  type DataAsset,
  fileAsset,
  openReason,
  type Origin,
  type Path,
  pathSignature,
  type Placement,
  unknownAsset,
} from "../../../asset/asset.ts";
import type { Reason } from "../../../asset/reason.ts";
import { hasContainers, type Store, storeLabel } from "../../../asset/store.ts";
import {
  hasText,
  isPhysical,
  joinPath,
  literalText,
  mapText,
  normaliseSlashes,
  render,
  replaceInText,
  RUN_TIME,
  splitFirstSegment,
  splitLastSegment,
  type Template,
} from "../../../asset/template.ts";
import { asObject, isObject, type Json } from "../../../base/json.ts";
import type { Connection } from "../connectors/connection.ts";
import { referencesIn } from "../expression/references.ts";
import { type Dataset, settingOf } from "./dataset.ts";
import { wildcards } from "./wildcards.ts";

/** Files, before an activity has its say on them. */
export interface Files {
  /** How the activity comes to touch them. */
  origin: Origin;
  /** Their store, container included. */
  placement: Placement;
  /** Their path within it. */
  path: Path;
  /** Whether the call site pins the path down enough for a signature. */
  signable?: boolean;
  /** A folder or file name that the call site passes and the location never reads. */
  unread?: Partial<Path>;
}

/** The files that a dataset names. */
export function datasetFiles(dataset: Dataset): Files {
  const { origin, connection, scope } = dataset;
  const { root, folder, file, folderSource } = locationOf(dataset);
  const placement = inContainer(connection, root);

  if (!scope?.passed.size) return { origin, placement, path: { folder, file } };

  const { passed } = scope;
  const unreadAs = (name: string, own: Template): Template | undefined => {
    const value = passed.get(name);
    if (own.length > 0 || !value?.length) return undefined;
    return referencesIn(dataset.settings).parameters.has(name) ? undefined : value;
  };
  const [passedFolder, passedFile] = [unreadAs("folderpath", folder), unreadAs("filename", file)];
  const isKnown = storeLabel(placement.store) !== undefined;
  const isWhollyUnknown = !connection.narrowed && /^(?:<P>)*$/.test(render(root)) &&
    (placement.store?.account ?? placement.store?.stand_in) === undefined;
  const anchors = isKnown ? referencesIn(folderSource).parameters : [];
  const isAnchored = ["folderpath", ...anchors].some((name) => hasText(passed.get(name) ?? []));
  return {
    origin,
    placement,
    path: { folder, file },
    signable: isAnchored && (isKnown || isWhollyUnknown),
    unread: (passedFolder ?? passedFile) && { folder: passedFolder, file: passedFile },
  };
}

/** The asset of files that nothing overrides, at their own path or at a closer reading of it. */
export function filesAsset(files: Files, path: Path = files.path): DataAsset {
  const { origin, placement, placement: { store }, signable, unread } = files;
  // What the author meant is good for a likely link, though ADF itself ignores it.
  const meant = unread
    ? { folder: unread.folder ?? path.folder, file: unread.file ?? path.file }
    : path;
  const located = fileAsset(origin, placement, meant);
  const asset = unread
    ? unknownAsset(origin, { store, reason: "unused_binding" }, "file")
    : located;
  const { path: tidy, reason } = located.properties ?? {};
  if (asset.identity !== null || !signable || !tidy || reason === "wildcard") return asset;
  return { ...asset, signature: pathSignature(store, tidy) };
}

/** The asset of files that an activity picks itself: it keeps the pattern, but has no key. */
export function selectedAsset(
  { origin, placement }: Pick<Files, "origin" | "placement">,
  path: Path,
  reason: Reason,
): DataAsset {
  const asset = fileAsset(origin, placement, path);
  if (asset.identity === null) return asset;
  return unknownAsset(
    origin,
    { store: placement.store, path: asset.properties?.path, reason },
    "file",
  );
}

/** Files at a path that starts with its container, on a store that has containers. */
export function filesAt(connection: Connection, origin: Origin, whole: Template): Files {
  const [root, rest] = hasContainers(connection.connector?.kind)
    ? splitFirstSegment(normaliseSlashes(whole))
    : [[], whole];
  const [folder, file] = splitLastSegment(rest);
  return { origin, placement: inContainer(connection, root), path: { folder, file } };
}

const containers = new WeakMap<Store, Map<string, Placement>>();

/** A connection's store, completed by a container or bucket. */
export function inContainer(connection: Connection, container: Template): Placement {
  const { placement, placement: { store } } = connection;
  if (!store || !hasContainers(connection.connector?.kind) || container.length === 0) {
    return placement;
  }
  const name = literalText(container);
  if (name !== undefined) {
    // Thousands of assets lie in a few containers, and can share their stores.
    return containers.getOrInsertComputed(store, () => new Map()).getOrInsertComputed(name, () => ({
      store: { ...store, container: store.kind === "azure_storage" ? name.toLowerCase() : name },
    }));
  }
  // A bucket has no account around it, so one that a run decides outright tells nothing.
  const tells = store.kind === "azure_storage" || store.host !== undefined ||
    render(container) !== "<P>";
  return {
    store: {
      ...store,
      container: undefined,
      container_pattern: tells && isPhysical(container) ? container : undefined,
    },
    reason: openReason(container, "run_time_store"),
  };
}

interface Location extends Path {
  root: Template;
  folderSource: Json | undefined;
}

const CONTAINER_FIRST = /^(?:AzureBlob|AzureBlobFSFile)$/i;

function locationOf(dataset: Dataset): Location {
  const { settings, type } = dataset;
  const isLegacy = !isObject(settings.location);
  const location = asObject(isLegacy ? settings : settings.location);
  const read = (json: Json | undefined): Template =>
    normaliseSlashes(withSlashes(dataset, settingOf(dataset, json)));

  const rootKeys = location.type === "AzureBlobFSLocation"
    ? ["fileSystem", "container"]
    : ["container", "fileSystem", "bucketName"];
  const given = rootKeys.map((key) => read(location[key])).find((value) => value.length > 0) ?? [];

  const whole = location.relativeUrl ?? location.key;
  if (whole !== undefined) {
    const [folder, file] = splitLastSegment(read(whole));
    return { root: given, folder, file, folderSource: whole };
  }
  const [folder, file] = [location.folderPath, location.fileName]
    .map((json) =>
      isLegacy
        ? wildcards(settings.partitionedBy ? withPartitions(read(json)) : read(json))
        : read(json)
    );
  const folderSource = location.folderPath;
  if (isLegacy && CONTAINER_FIRST.test(type)) {
    const [root, rest] = splitFirstSegment(folder);
    return { root, folder: rest, file, folderSource };
  }
  // No container's name holds a slash, so what follows one is the start of the folder.
  const [root, extra] = splitFirstSegment(given);
  return { root, folder: joinPath(extra, folder), file, folderSource };
}

/** A path with forward slashes, on a store where Windows' own mean the same. */
export function withSlashes({ engine }: Dataset, path: Template): Template {
  return engine === "smb" ? mapText(path, (text) => text.replaceAll("\\", "/")) : path;
}

// Under `partitionedBy`, each run fills in `{Year}`.
function withPartitions(path: Template): Template {
  return replaceInText(path, /(\{\w+\})/, () => RUN_TIME);
}
