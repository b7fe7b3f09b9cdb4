import { asObject, isObject, type Json, type JsonObject, omit } from "../../../base/json.ts";
import { createMemo } from "../../../base/memo.ts";
import type { PolicySpec } from "../../../graph/model.ts";
import { unwrap } from "../expression/template.ts";
import { settingsOf } from "../factory.ts";

// These types keep their timeout among their own settings.
const OWN_TIMEOUT = ["Until", "Validation", "WebHook"];

/** An activity's policy as it states it. Defaults are not filled in: ADF's docs and API disagree. */
export function policyOf(activity: JsonObject, type: string): PolicySpec | undefined {
  const own = OWN_TIMEOUT.includes(type) ? settingsOf(activity).timeout : undefined;
  if (own === undefined && !isObject(activity.policy)) return undefined;
  const stated = asObject(activity.policy);
  const extensions = omit(stated, "timeout", "retry", "retryIntervalInSeconds");
  // What a run decides has no number, and is kept as it is written.
  const read = (key: string, parse: typeof seconds, json = stated[key]): number | undefined => {
    const value = parse(json);
    if (value === undefined && json !== undefined) extensions[key] = json;
    return value;
  };
  const timeout_seconds = read("timeout", seconds, own ?? stated.timeout);
  const max_retries = read("retry", wholeNumber);
  const retry_interval_seconds = read("retryIntervalInSeconds", wholeNumber);
  const hasMore = Object.keys(extensions).length > 0;
  if (!hasMore && (timeout_seconds ?? max_retries ?? retry_interval_seconds) === undefined) {
    return undefined;
  }
  return {
    timeout_seconds,
    max_retries,
    retry_interval_seconds,
    extensions: hasMore ? extensions : undefined,
  };
}

const timespans = createMemo<number | undefined>();

function seconds(json: Json | undefined): number | undefined {
  const value = unwrap(json);
  return typeof value === "string" ? timespans(value, parseTimespan) : undefined;
}

function parseTimespan(text: string): number | undefined {
  const parts = /^(?:(\d{1,6})\.)?(\d{1,6}):(\d{1,6}):(\d{1,6})$/.exec(text);
  if (!parts) return undefined;
  const [, days = "0", hours, minutes, rest] = parts;
  return ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(rest);
}

function wholeNumber(json: Json | undefined): number | undefined {
  const value = unwrap(json);
  if (typeof value === "number") return value;
  return typeof value === "string" && /^\d{1,9}$/.test(value) ? Number(value) : undefined;
}
