import type { z } from "zod";
import { formatPath } from "../base/json.ts";
import { didYouMean } from "../base/names.ts";
import type { Problem } from "../graph/read.ts";

const KINDS = new Map([
  ["string", "text"],
  ["boolean", "true or false"],
  ["number", "a number"],
  ["array", "a list"],
  ["object", "an object"],
]);

/** A value with its keys in a schema's order, or every fault of its shape in plain words. */
export function checkShape<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
): { data?: Value; problems: Problem[] } {
  const parsed = unlessSwamped(() => schema.safeParse(value, { error: explain }));
  if (!parsed) return { problems: [SWAMPED] };
  const { data, error } = parsed;
  const problems = error?.issues.flatMap((issue) => {
    if (issue.code !== "unrecognized_keys") return { ...issue, path: formatPath(issue.path) };
    const advice = issue.message.split("\n");
    return issue.keys.map((key, index) => ({
      path: formatPath([...issue.path, key]),
      message: advice[index],
    }));
  }) ?? [];
  return { data, problems: problems.map(({ path, message }) => ({ path, message })) };
}

/** The problem of a document for which {@link unlessSwamped} gives nothing. */
export const SWAMPED: Problem = { path: "", message: "has too many faults of shape to list." };

/** The result of a check by zod, which overflows the stack on about 100,000 faults in one list. */
export function unlessSwamped<Result>(check: () => Result): Result | undefined {
  try {
    return check();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  if (issue.code !== "invalid_type" && issue.code !== "invalid_value") return undefined;
  const options = issue.code === "invalid_value" ? issue.values.map(String) : [];
  const wanted = issue.code === "invalid_type"
    ? KINDS.get(issue.expected)
    : `one of ${options.join(", ")}`;
  if (input === undefined) return `is missing. It must be ${wanted}.`;
  if (input === null) return `must be ${wanted}, not null.`;
  if (options.length > 0 && typeof input === "string") {
    return `must be ${wanted}.${didYouMean(input, options)}`;
  }
  return `must be ${wanted}, not ${KINDS.get(Array.isArray(input) ? "array" : typeof input)}.`;
}
