import type { DataAsset } from "../asset/asset.ts";
import { storeLabel } from "../asset/store.ts";

/** Whether two assets are provably the same thing, likely so, or neither. */
export function matchAssets(a: DataAsset, b: DataAsset): "identity" | "signature" | undefined {
  if (differ(a.asset_type, b.asset_type)) return undefined;
  if (a.identity !== null && b.identity !== null) {
    return a.identity === b.identity ? "identity" : undefined;
  }
  if (a.signature === "" || a.signature !== b.signature) return undefined;
  const [here, there] = [a.properties, b.properties];
  // A label alone does not tell an S3 bucket from a GCS bucket of the same name.
  const apart = storeLabel(here?.store) === undefined
    ? differ(here?.connection?.toLowerCase(), there?.connection?.toLowerCase())
    : differ(here?.store?.kind, there?.store?.kind);
  return apart ? undefined : "signature";
}

function differ(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && a !== b;
}
