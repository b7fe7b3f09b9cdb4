import type { Reason } from "../asset/reason.ts";
import { keys, type Name, type Token } from "./token.ts";

/** What a statement does to a table. */
export type Access = "reads" | "writes" | "removes";

/** Something that a statement says about data, before its names are placed. */
export type Mention =
  | { kind: "table"; access: Access; name: Name }
  | { kind: "unknown"; access: Access; reason: Reason }
  | { kind: "procedure"; name: Name }
  | { kind: "temporary"; name: Name }
  /** Sets where later names lie: the name's last part is at this level. No name, no knowing. */
  | { kind: "use"; level: "database" | "schema"; name?: Name };

/** Words that no dialect takes for a table's name or alias without quotes. */
export const RESERVED: ReadonlySet<string> = keys(`SELECT FROM WHERE JOIN INNER LEFT RIGHT CROSS ON
  GROUP HAVING UNION INTERSECT SET VALUES INTO WITH AS AND OR NOT NULL USING WHEN THEN FOR`);

/** Whether a token can name a table or a routine. */
export function isName(found: Token | undefined): found is Token {
  return found?.kind === "name" && !RESERVED.has(found.key);
}

/** The mention of whatever stands where a table's name belongs. */
export function table(access: Access, found: Token | undefined): Mention {
  return isName(found) ? { kind: "table", access, name: found } : unknown("unread_sql", access);
}

/** The mention of tables that cannot be named. Where the access is not known, it is a read. */
export function unknown(reason: Reason, access: Access = "reads"): Mention {
  return { kind: "unknown", access, reason };
}
