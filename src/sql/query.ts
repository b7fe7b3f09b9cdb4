import type { Dialect } from "./dialect.ts";
import { type Access, isName, type Mention, table, unknown } from "./mention.ts";
import { type Source, sourcesOf } from "./sources.ts";
import { isGap, keyAt, keys, localName, skip, type Token, type Tokens } from "./token.ts";

const MODIFIERS = keys(`INTO OVERWRITE TABLE ONLY IGNORE LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK
  PERCENT FROM`);
const TEMPORARY = keys("TEMP TEMPORARY");
const INTO_OPTIONS = keys("TEMP TEMPORARY UNLOGGED TABLE");
const FILES = keys("OUTFILE DUMPFILE DIRECTORY LOCAL");
const SET_OPERATORS = keys("UNION INTERSECT EXCEPT MINUS");

type Reader = (tokens: Tokens, verb: number, dialect: Dialect) => Iterable<Mention>;

const CHANGES = new Map<string, Reader>([
  ["INSERT", insert],
  ["REPLACE", insert],
  ["UPDATE", update],
  ["DELETE", remove],
  ["MERGE", merge],
]);

/** What a query or a change says, leaving out what its brackets hold. */
export function* queryMentions(tokens: Tokens, dialect: Dialect): Generator<Mention> {
  const verb = verbIndex(tokens);
  const key = keyAt(tokens, verb);
  // `INSERT(...)` and `REPLACE(...)` are functions, and a column may be called `merge`.
  const isCall = keyAt(tokens, verb + 1) === "(" && key !== "UPDATE" && key !== "DELETE";
  const isColumn = (tokens[verb + 1]?.kind ?? "mark") === "mark";
  const read = isCall || isColumn ? undefined : CHANGES.get(key);
  if (read) yield* read(tokens, verb, dialect);
  else if (key === "TABLE" && tokens.length === verb + 2 && !isCall) {
    yield table("reads", tokens[verb + 1]);
  } else yield* reads(sourcesOf(tokens, dialect, key === "FROM" ? verb + 1 : undefined));
  yield* intoTargets(tokens, dialect);
  if (tokens.some((_, at) => hidesQuery(tokens, at))) yield unknown("dynamic_sql");
}

/** The index of the word that says what some tokens do, which follows any CTEs. */
function verbIndex(tokens: Tokens): number {
  if (keyAt(tokens, 0) !== "WITH") return 0;
  return tokens.findIndex(({ key }) => key === "SELECT" || CHANGES.has(key));
}

function* reads(sources: Iterable<Source>): Generator<Mention> {
  for (const source of sources) {
    if (source.table) yield table("reads", source.table);
    else if (source.doubt) yield unknown(source.doubt);
  }
}

function targetIndex(tokens: Tokens, verb: number): number {
  return skip(tokens, verb + (keyAt(tokens, verb + 1) === "TOP" ? 3 : 1), MODIFIERS);
}

/** A target that may be a function instead, such as `OPENQUERY(...)` or `IDENTIFIER(...)`. */
export function target(access: Access, tokens: Tokens, at: number): Mention {
  const isCall = /^(OPEN(QUERY|ROWSET|DATASOURCE)|IDENTIFIER)$/.test(keyAt(tokens, at));
  const isFile = FILES.has(keyAt(tokens, at)) && tokens[at + 1]?.kind !== "group" &&
    tokens.slice(at + 1, at + 3).some(({ kind }) => kind === "string");
  const goesOn = /^[-@:/\\]$/.test(keyAt(tokens, at + 1));
  return table(access, isCall || isFile || goesOn ? undefined : tokens[at]);
}

function* insert(tokens: Tokens, verb: number, dialect: Dialect): Generator<Mention> {
  const at = targetIndex(tokens, verb);
  if (/^(ALL|FIRST|WHEN)$/.test(keyAt(tokens, at)) && keyAt(tokens, at - 1) !== "INTO") {
    for (const [into, { key }] of tokens.entries()) {
      if (key === "INTO") yield target("writes", tokens, into + 1);
    }
  } else {
    yield target("writes", tokens, at);
    const rows = at + (keyAt(tokens, at + 1) === "(" ? 2 : 1);
    if (isGap(tokens[rows])) yield unknown("dynamic_sql");
    if (keyAt(tokens, rows) === "TABLE") yield table("reads", tokens[rows + 1]);
  }
  yield* reads(sourcesOf(tokens, dialect));
}

function* merge(tokens: Tokens, verb: number, dialect: Dialect): Generator<Mention> {
  const evolves = keyAt(tokens, verb + 1) === "WITH"; // WITH SCHEMA EVOLUTION
  yield target("writes", tokens, targetIndex(tokens, evolves ? verb + 3 : verb));
  const using = tokens.findIndex(({ key }) => key === "USING");
  const end = tokens.findIndex(({ key }, at) => at > using && key === "MATCHED");
  if (using < 0) yield unknown("unread_sql");
  else yield* reads(sourcesOf(tokens.slice(using + 1, end < 0 ? undefined : end), dialect, 0));
}

function* update(tokens: Tokens, verb: number, dialect: Dialect): Generator<Mention> {
  const at = targetIndex(tokens, verb);
  const set = tokens.findIndex(({ key }) => key === "SET");
  const joined = sourcesOf(tokens.slice(at, set < 0 ? undefined : set), dialect, 0);
  if (joined.length > 1) yield* changed("writes", assignedTables(tokens, set), joined, dialect);
  else if (dialect.transact && isName(tokens[at]) && keyAt(tokens, at + 1) !== "(") {
    yield* changed("writes", [tokens[at]], sourcesOf(tokens, dialect), dialect);
  } else {
    yield target("writes", tokens, at);
    yield* reads(sourcesOf(tokens, dialect));
  }
}

/** What qualifies each column that MySQL's `UPDATE a JOIN b SET` assigns to. */
function assignedTables(tokens: Tokens, set: number): (Token | undefined)[] {
  const end = tokens.findIndex(({ key }) => key === "WHERE");
  return tokens.slice(set, end < 0 ? undefined : end)
    .filter((_, at, list) => at === 1 || keyAt(list, at - 1) === ",")
    .map((column) =>
      column.parts.length > 1 ? { ...column, parts: column.parts.slice(0, -1) } : undefined
    );
}

function* remove(tokens: Tokens, verb: number, dialect: Dialect): Generator<Mention> {
  const at = targetIndex(tokens, verb);
  const list = tokens.findIndex(({ key }, index) =>
    index > at && (key === "USING" || (key === "FROM" && keyAt(tokens, index - 1) !== "DISTINCT"))
  );
  const sources = list < 0 ? [] : sourcesOf(tokens, dialect, list + 1);
  if (
    list < 0 || !(dialect.transact || dialect.engine === "mysql" || dialect.engine === "teradata")
  ) {
    yield target("removes", tokens, at);
    return yield* reads(sources);
  }
  const output = tokens.findIndex(({ key }) => key === "OUTPUT");
  const targets = tokens.slice(at, output > at ? Math.min(output, list) : list)
    .filter((_, index, names) => index === 0 || keyAt(names, index - 1) === ",")
    // MySQL allows `DELETE a.* FROM`.
    .map((name) =>
      name.parts.at(-1)?.text === "" ? { ...name, parts: name.parts.slice(0, -1) } : name
    );
  yield* changed("removes", targets, sources, dialect);
}

/** Targets that may be aliases of the sources. The sources that are no target are read. */
function* changed(
  access: Access,
  targets: readonly (Token | undefined)[],
  sources: readonly Source[],
  dialect: Dialect,
): Generator<Mention> {
  const spelling = ({ parts }: Token) => parts.map((part) => localName(part, dialect)).join("\0");
  const named = new Map<string, Source>();
  for (const source of sources) {
    if (source.table && source.table.parts.length > 1) named.set(spelling(source.table), source);
    if (source.alias) named.set(localName(source.alias, dialect), source);
  }
  // A slot among the sources may hold the alias.
  const hidden = sources.some(({ table, doubt }) => doubt === "dynamic_sql" || isGap(table));
  const unchanged = new Set(sources);
  for (const name of targets) {
    const source = name && named.get(spelling(name));
    if (source) unchanged.delete(source);
    if (!source && hidden && name?.parts.length === 1) yield unknown("run_time_name", access);
    else yield table(access, source ? source.table : name);
  }
  yield* reads(unchanged);
}

/** The tables that `SELECT ... INTO` and `OUTPUT ... INTO` fill. */
function* intoTargets(tokens: Tokens, dialect: Dialect): Generator<Mention> {
  // Elsewhere the names after INTO are variables.
  const makesTables = dialect.transact || /^(postgres|redshift)$/.test(dialect.engine ?? "");
  let clause = "";
  for (const [at, { key }] of tokens.entries()) {
    if (/^(SELECT|OUTPUT|INSERT|MERGE|RETURNING|FETCH)$/.test(key)) clause = key;
    if (key !== "INTO" || (clause !== "SELECT" && clause !== "OUTPUT")) continue;
    let name = skip(tokens, at + 1, INTO_OPTIONS);
    // A table may itself be called `temp`.
    if (dialect.engine === "sqlserver" || !isName(tokens[name])) name = at + 1;
    if (name > at + 1 && TEMPORARY.has(tokens[at + 1].key)) {
      yield { kind: "temporary", name: tokens[name] };
    } else if (makesTables || FILES.has(keyAt(tokens, name))) yield target("writes", tokens, name);
  }
}

/** Whether a slot stands where a query, or the part of one that names its tables, could. */
function hidesQuery(tokens: Tokens, at: number): boolean {
  const [before, found] = [keyAt(tokens, at - 1), tokens[at]];
  if (found.key === "(" && isGap(found.items[0])) {
    return before === "EXISTS" || before === "AS" || SET_OPERATORS.has(before);
  }
  if (!isGap(found)) return false;
  const isLast = at === tokens.length - 1;
  return SET_OPERATORS.has(before === "ALL" ? keyAt(tokens, at - 2) : before) ||
    before === "WITH" || /^(from|join)\W|\W(from|join)$/i.test(found.parts[0].text) ||
    (isLast && before !== "AS" && tokens[at - 1]?.key !== "=" && lacksFrom(tokens));
}

function lacksFrom(tokens: Tokens): boolean {
  const first = keyAt(tokens, 0);
  return (first === "SELECT" || first === "WITH") && !tokens.some(({ key }) => key === "FROM");
}
