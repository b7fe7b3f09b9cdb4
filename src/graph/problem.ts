import type { z } from "zod";
import { formatPath } from "../base/json.ts";

/**
 * A zod schema. The docs of zod's own types are zod's, so this name keeps them out of ours.
 *
 * @ignore
 */
export type Schema<Value> = z.ZodType<Value>;

/** Something wrong in a document. */
export interface Problem {
  /** Where, as in `graphs[0].tasks[2].concept`; empty for the whole document. */
  path: string;
  /** What is wrong. */
  message: string;
}

/** A value that fits a schema, or every way in which it does not. */
export function checkSchema<Value>(
  schema: Schema<Value>,
  value: unknown,
): { data?: Value; problems: Problem[] } {
  const parsed = unlessSwamped(() => schema.safeParse(value));
  const problems = parsed?.error?.issues.map(({ path, message }) => ({
    path: formatPath(path),
    message,
  }));
  return parsed ? { data: parsed.data, problems: problems ?? [] } : { problems: [SWAMPED] };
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
