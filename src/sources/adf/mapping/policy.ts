import { asObject, type Json, type JsonObject } from "../../../base/json.ts";
import type { PolicySpec } from "../../../graph/model.ts";
import { unwrap } from "../expression/template.ts";
import { settingsOf } from "../factory.ts";
import { without } from "./branches.ts";

// These types keep their timeout among their own settings.
const OWN_TIMEOUT = ["Until", "Validation", "WebHook"];

/** An activity's policy as it states it. Defaults are not filled in: ADF's docs and API disagree. */
export function policyOf(activity: JsonObject, type: string): PolicySpec | undefined {
  const own = OWN_TIMEOUT.includes(type) ? settingsOf(activity).timeout : undefined;
  const stated = own === undefined
    ? asObject(activity.policy)
    : { ...asObject(activity.policy), timeout: own };
  if (Object.keys(stated).length === 0) return undefined;
  const read = {
    timeout: seconds(stated.timeout),
    retry: wholeNumber(stated.retry),
    retryIntervalInSeconds: wholeNumber(stated.retryIntervalInSeconds),
  };
  const understood = Object.entries(read).filter(([, value]) => value !== undefined).map(([key]) =>
    key
  );
  const extensions = without(stated, understood);
  return {
    timeout_seconds: read.timeout,
    max_retries: read.retry,
    retry_interval_seconds: read.retryIntervalInSeconds,
    extensions: Object.keys(extensions).length > 0 ? extensions : undefined,
  };
}

function seconds(json: Json | undefined): number | undefined {
  const value = unwrap(json);
  const parts = typeof value === "string" &&
    /^(?:(\d{1,6})\.)?(\d{1,6}):(\d{1,6}):(\d{1,6})$/.exec(value);
  if (!parts) return undefined;
  const [days, hours, minutes, rest] = parts.slice(1).map((part) => Number(part ?? 0));
  return ((days * 24 + hours) * 60 + minutes) * 60 + rest;
}

function wholeNumber(json: Json | undefined): number | undefined {
  const value = unwrap(json);
  if (typeof value === "number") return value;
  return typeof value === "string" && /^\d{1,9}$/.test(value) ? Number(value) : undefined;
}
