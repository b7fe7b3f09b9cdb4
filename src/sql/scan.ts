import { isSlot, type Template } from "../asset/template.ts";
import { call, COMMANDS } from "./commands.ts";
import { cteReferences } from "./ctes.ts";
import type { Dialect } from "./dialect.ts";
import { type Mention, unknown } from "./mention.ts";
import { nest } from "./nest.ts";
import { queryMentions } from "./query.ts";
import { splitStatements } from "./statements.ts";
import { isGap, keyAt, keys, type Name, type Tokens } from "./token.ts";
import { tokenize } from "./tokenize.ts";

/** Statements that touch tables only through the queries in them. */
const QUERIES = keys(`( SELECT WITH FROM TABLE VALUES INSERT REPLACE UPDATE DELETE MERGE DECLARE IF
  ELSIF ELSEIF WHILE FOR WHEN CASE UNTIL RETURN PRINT OPEN LET`);
/** Statements that move no rows, whatever they name. */
const INERT = keys(
  `END TRAN TRANSACTION WORK DISTRIBUTED START COMMIT ROLLBACK SAVE SAVEPOINT RELEASE
  GRANT REVOKE DENY REVERT FETCH CLOSE DEALLOCATE RAISERROR RAISE THROW SIGNAL WAITFOR GOTO BREAK
  CONTINUE EXIT LEAVE NULL CHECKPOINT ANALYZE VACUUM OPTIMIZE REINDEX COLLECT COMMENT LOCK UNLOCK
  UNSET RESET ENABLE DISABLE`,
);
/** SQL that may touch tables in ways that are not read here. */
const UNREAD = keys(`SHOW DESCRIBE DESC EXPLAIN DO DBCC BACKUP RESTORE UNLOAD EXPORT PUT GET LIST
  REMOVE UNDROP CACHE UNCACHE MSCK UPSERT LOCKING SEL`);
const VERBS = new Set([...QUERIES, ...INERT, ...UNREAD, ...COMMANDS.keys(), "BEGIN"]);

/** All that a script says about data, in the order in which it runs. */
export function* scan(sql: Template, dialect: Dialect): Generator<Mention> {
  const flat = [...tokenize(sql, dialect)];
  const { tokens, balanced } = nest(flat, dialect);
  if (!isSql(tokens, dialect)) return yield unknown("not_sql");
  const doubt = unknown(sql.some(isSlot) ? "dynamic_sql" : "unread_sql");
  // With a quote left open, there is no telling text from code.
  if (flat.at(-1)?.kind === "broken") return yield doubt;
  if (!balanced) yield doubt;
  for (const statement of splitStatements(tokens, dialect)) {
    yield* withoutCtes([...statementMentions(statement, dialect)], statement, dialect);
  }
}

function isSql(script: Tokens, dialect: Dialect): boolean {
  let start = script.findIndex(({ key, kind }) => key !== ";" && kind !== "batch_end");
  while (script[start]?.key === "(" || script[start]?.key === "{") {
    [script, start] = [script[start].items, 0];
  }
  const first = script[start];
  if (!first || first.open || first.kind === "broken") return true;
  // KQL has `let`, `set` and `print` too, and pipes its tables.
  if (first.key === "LET" || keyAt(script, start + 1) === "|") return false;
  return VERBS.has(first.key) ||
    (dialect.engine === "sqlserver" && isBareCall(script.slice(start, start + 2)));
}

/** T-SQL and PL/SQL call a procedure by its name alone. */
function isBareCall([name, next]: Tokens): boolean {
  return name.kind === "name" && (next?.kind !== "mark" || next.key === ";") &&
    (next?.kind !== "name" || /^(@|N$)/.test(next.key) || next.open !== undefined);
}

function* statementMentions(statement: Tokens, dialect: Dialect): Generator<Mention> {
  const [first, second] = statement;
  const command = COMMANDS.get(first.key);
  if (INERT.has(first.key) || (first.key === "UPDATE" && second?.key === "STATISTICS")) return;
  if (command) yield* command(statement, dialect);
  else if (first.open) yield unknown("dynamic_sql");
  else if (!QUERIES.has(first.key) && second?.key !== ":") {
    const calls = !UNREAD.has(first.key) && /^(sqlserver|oracle)$/.test(dialect.engine ?? "");
    return yield* calls && isBareCall(statement) ? call(first) : [unknown("unread_sql")];
  } else if (isGap(first.items[0]) || opensText(statement)) yield unknown("dynamic_sql");

  const pending = [statement];
  for (let tokens; (tokens = pending.pop());) {
    yield* queryMentions(tokens, dialect);
    for (let at = tokens.length - 1; at >= 0; at--) {
      if (tokens[at].items.length > 0) pending.push(tokens[at].items);
    }
  }
}

/** Whether a statement opens a cursor on a string: `OPEN c FOR text`. */
function opensText(statement: Tokens): boolean {
  const [open, , word, query] = statement;
  return open.key === "OPEN" && word?.key === "FOR" && !QUERIES.has(query?.key);
}

function* withoutCtes(
  mentions: Mention[],
  statement: Tokens,
  dialect: Dialect,
): Generator<Mention> {
  const ctes: ReadonlyMap<Name, "is" | "may"> = cteReferences(statement, dialect);
  const others = mentions.filter((one) => one.kind !== "table" || !ctes.has(one.name));
  // A temporary table hides a real one only from the next statement on.
  yield* others.filter(({ kind }) => kind !== "temporary");
  for (const mention of mentions) {
    if (mention.kind !== "table" || !ctes.has(mention.name)) continue;
    const { access, name } = mention;
    if (access !== "reads" && !dialect.transact) yield mention;
    else if (ctes.get(name) === "may") yield unknown("run_time_name", access);
    else if (access !== "reads") {
      // A change to a CTE goes to its table, which is certain where there is only one.
      const [only] = others;
      yield others.length === 1 && only.kind === "table"
        ? { ...only, access }
        : unknown("unread_sql", access);
    }
  }
  yield* others.filter(({ kind }) => kind === "temporary");
}
