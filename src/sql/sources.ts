import type { Reason } from "../asset/reason.ts";
import type { Dialect } from "./dialect.ts";
import { isName } from "./mention.ts";
import type { NamePart } from "./name.ts";
import { isGap, keyAt, keys, lastWord, localName, skip, type Token, type Tokens } from "./token.ts";

/** One item of a FROM list. With neither table nor doubt it is a subquery, or touches no table. */
export interface Source {
  /** The name in a table's place. */
  table?: Token;
  /** Why it may touch tables that it does not name. */
  doubt?: Reason;
  /** What the rest of the query calls it. */
  alias?: NamePart;
}

/** After these, a comma no longer brings another table. */
const LIST_ENDS = keys(`WHERE BY HAVING UNION INTERSECT EXCEPT MINUS LIMIT SET WINDOW QUALIFY OPTION
  RETURNING RETURN OUTPUT INTO SELECT UPDATE VALUES XML JSON SHARE VIEW`);
const QUERIES = keys("SELECT WITH VALUES TABLE FROM INSERT UPDATE DELETE MERGE");
const PREFIXES = keys("LATERAL ONLY");
const TABLE_HINTS = keys(`NOLOCK READUNCOMMITTED READCOMMITTED READPAST REPEATABLEREAD SERIALIZABLE
  HOLDLOCK UPDLOCK XLOCK ROWLOCK PAGLOCK TABLOCK TABLOCKX NOWAIT NOEXPAND SNAPSHOT INDEX`);
/** Built-in table functions that make rows from their arguments alone. */
const ROW_MAKERS = keys(
  `UNNEST FLATTEN EXPLODE EXPLODE_OUTER POSEXPLODE INLINE STACK RANGE GENERATOR
  GENERATE_SERIES STRING_SPLIT SPLIT_TO_TABLE STRTOK_SPLIT_TO_TABLE REGEXP_SPLIT_TO_TABLE OPENJSON
  OPENXML NODES XMLTABLE JSON_TABLE JSON_EACH JSONB_EACH JSON_EACH_TEXT JSONB_EACH_TEXT
  JSON_ARRAY_ELEMENTS JSONB_ARRAY_ELEMENTS JSON_ARRAY_ELEMENTS_TEXT JSONB_ARRAY_ELEMENTS_TEXT
  JSON_TO_RECORDSET JSONB_TO_RECORDSET`,
);

/** The sources of the FROM lists among some tokens; `list` is an index where one starts anyway. */
export function sourcesOf(tokens: Tokens, dialect: Dialect, list?: number): Source[] {
  const sources: Source[] = [];
  const joins = [tokens];
  const aliases = new Set<string>();
  const add = (level: Tokens, at: number) => {
    const source = sourceAt(level, skip(level, at, PREFIXES), joins);
    const [first, second] = source.table?.parts ?? [];
    if (dialect.unnestsPaths && second && aliases.has(localName(first, dialect))) return;
    if (source.alias) aliases.add(localName(source.alias, dialect));
    sources.push(source);
  };

  // Joins in brackets are added to the list while it is walked.
  for (const level of joins) {
    const nested = level !== tokens;
    const start = nested ? 0 : list;
    let selecting = false;
    let commas: "none" | "tables" | "unsure" | "other" = "none";
    for (let at = start ?? 0; at <= level.length; at++) {
      const key = keyAt(level, at);
      if (at === start || startsSource(level, at - 1, selecting, commas !== "none")) {
        commas = "tables";
      } else if (commas === "unsure" && keyAt(level, at - 1) === ",") {
        sources.push({ doubt: "dynamic_sql" });
      } else if (commas !== "tables" || keyAt(level, at - 1) !== ",") {
        if (nested && key === "SELECT") break;
        selecting ||= key === "SELECT" || key === "UPDATE";
        if (commas === "none") continue;
        if (endsList(level, at)) commas = "other";
        // A slot that is no operand may end the list, as `ORDER BY` would.
        else if (commas === "tables" && isGap(level[at]) && level[at - 1].kind !== "mark") {
          commas = "unsure";
        }
        continue;
      }
      if (key === "VALUES" || keyAt(level, skip(level, at, PREFIXES)) === "VIEW") commas = "other";
      else if (commas === "tables") add(level, at);
    }
  }
  return sources;
}

function startsSource(tokens: Tokens, at: number, selecting: boolean, listing: boolean): boolean {
  const before = keyAt(tokens, at - 1);
  switch (keyAt(tokens, at)) {
    case "FROM":
      if (before === "DISTINCT") return selecting && keyAt(tokens, at - 2) === "SELECT";
      // Not `FOR SYSTEM_TIME FROM a TO b`, nor `NTH_VALUE(a, 2) FROM LAST OVER (...)`.
      return selecting && !/^(AS|ROWS|SYSTEM_TIME|BUSINESS_TIME)$/.test(before) &&
        !(/^(FIRST|LAST)$/.test(keyAt(tokens, at + 1)) &&
          /^(OVER|IGNORE|RESPECT)$/.test(keyAt(tokens, at + 2)));
    case "JOIN":
    case "STRAIGHT_JOIN":
      return listing && before !== "FOR" && before !== "SELECT";
    case "APPLY":
      return listing && (before === "CROSS" || before === "OUTER");
    default:
      return false;
  }
}

function endsList(tokens: Tokens, at: number): boolean {
  const key = keyAt(tokens, at);
  if (key === "USING") return keyAt(tokens, at + 1) !== "(";
  if (key === "XML" || key === "JSON" || key === "SHARE") return keyAt(tokens, at - 1) === "FOR";
  return LIST_ENDS.has(key);
}

function sourceAt(tokens: Tokens, at: number, joins: Tokens[]): Source {
  const [found, next] = [tokens[at], tokens[at + 1]];
  if (found?.key === "(") {
    if (!QUERIES.has(keyAt(found.items, 0)) && !isGap(found.items[0])) joins.push(found.items);
    return {
      alias: aliasAt(tokens, at + 1),
      doubt: isGap(found.items[0]) ? "dynamic_sql" : undefined,
    };
  }
  // What follows is more of a name that this dialect does not allow, or a form not read here.
  if (!isName(found) || /^([-@:/\\]|TABLE)$/.test(next?.key ?? "")) return { doubt: "unread_sql" };
  if (next?.key === "(" && !TABLE_HINTS.has(keyAt(next.items, 0))) {
    return { ...tableFunction(found, next.items), alias: aliasAt(tokens, at + 2) };
  }
  return { table: found, alias: aliasAt(tokens, at + 1) ?? found.parts.at(-1) };
}

function tableFunction(name: Token, [first, second]: Tokens): Source {
  if (name.key === "CHANGETABLE" && isName(second)) return { table: second };
  const called = name.key === "TABLE" && first ? first : name;
  const builtIn = called.parts.length === 1 || lastWord(called) === "NODES";
  return builtIn && ROW_MAKERS.has(lastWord(called)) ? {} : { doubt: name.open ?? "unread_sql" };
}

function aliasAt(tokens: Tokens, at: number): NamePart | undefined {
  const alias = tokens[keyAt(tokens, at) === "AS" ? at + 1 : at];
  const isClause = /^(FULL|OUTER|NATURAL|OPTION|OUTPUT|ORDER|LIMIT)$/.test(alias?.key ?? "");
  return isName(alias) && !isClause ? alias.parts[0] : undefined;
}
