// Secrets that are known by the words before them: `Password=x`, `--token x`, `IDENTIFIED BY x`.

import { bareAt, bracedEnd, lineBefore, NEARBY, quotedAt, STOPS } from "./extent.ts";
import { cachedSecrecy, isSecretName, type Secrecy } from "./names.ts";
import { type Hit, HOLE, matchAt, PLACEHOLDER, secretPart, type Span } from "./values.ts";

/** The words that announce a value, within their text. */
interface Lead {
  text: string;
  name: string;
  start: number;
  /** Where the value starts. */
  end: number;
}

interface Form {
  rule: string;
  /** Ends where the value starts. Its group is the name; without one, the value is a secret. */
  pattern: RegExp;
  /** Reads a value that has no quotes. Where it gives nothing, the value is code or prose. */
  bare?: (lead: Lead) => Span | undefined;
}

const NAME = String.raw`(?<![\w.-])((?:(?:Account|Access|Application|API|Api) )?[\w.-]+)`;
const QUOTE = String.raw`\\{0,7}["']`;
const GAP = String.raw`\s{0,80}`;
const TOOL_ARGUMENTS = String.raw`\b[^\n]{0,${NEARBY}}?\s`;
const form = (source: string, flags = "g"): RegExp => new RegExp(source, flags);
const word = ({ text, end }: Lead): Span => bareAt(text, end, STOPS.word);

const FORMS: Form[] = [
  {
    rule: "name",
    pattern: form(String.raw`${NAME}(?:${QUOTE})?\]?[ \t]*(?:={1,2}>?|:=)[ \t]*(?:\(\s*)?`),
    bare: assigned,
  },
  {
    rule: "name",
    pattern: form(String.raw`${NAME}(?:${QUOTE})?[ \t]*:(?![=:/])${GAP}(?:\((?=['"]))?`),
    bare: labelled,
  },
  // Typed declarations of Python, T-SQL and data flows.
  {
    rule: "name",
    pattern: form(
      String
        .raw`${NAME}(?:: ?[\w[\]| .]{1,40}= ?| (?:as )?n?(?:var)?char\(\w+\) ?= ?| as string ?\()`,
      "gi",
    ),
  },
  {
    rule: "name",
    pattern: form(
      String
        .raw`(?<!secrets\.)\b(?:option|config|set|setdefault|get|getenv)\(${GAP}["']([\w.-]+)["'],${GAP}(?:default\w* ?= ?)?`,
    ),
  },
  { rule: "name", pattern: /<([\w:.-]+)(?: [^<>]*)?>(?=[^<\s])/g, bare: element },
  { rule: "name", pattern: form(String.raw`(?:\bauth ?= ?|BasicAuth)\(["'][^"'\n]*["'], ?`) },
  {
    rule: "argument",
    pattern: form(String.raw`(?<![^\s"'])--?([A-Za-z][\w.-]*)[ \t]+(?![-=])`),
    bare: argument,
  },
  {
    rule: "argument",
    pattern: form(String.raw`["']--?([A-Za-z][\w.-]*)${QUOTE},${GAP}(?!${QUOTE}-)`),
  },
  {
    rule: "argument",
    pattern: form(
      String
        .raw`\b(?:(?:sqlcmd|bcp)${TOOL_ARGUMENTS}-P ?|(?:sshpass|(?:az|docker) login)${TOOL_ARGUMENTS}-p |mysql(?:dump)?${TOOL_ARGUMENTS}-p|curl${TOOL_ARGUMENTS}(?:-u|--user) ["']?[^\s:]{1,80}:)`,
    ),
    bare: word,
  },
  { rule: "argument", pattern: /ConvertTo-SecureString +(?:-String +)?/gi },
  { rule: "sql", pattern: /\bidentified\s+(?:with\s+\w+\s+)?by\s+/gi, bare: identifiedBy },
  {
    rule: "sql",
    pattern:
      /\b(?:PASSWORD|SECRET(?:_ACCESS_KEY)?|SESSION_TOKEN|(?:with|login|encrypted) password) +(?=N?')/g,
  },
];

/** Every text that holds such a secret has one of these, or a secret's name. */
export const ASSIGNMENT_HINT = "identified|secure|sqlcmd|bcp |mysql|curl |login ";

const VALUE_KEY = /^(?:default_?)?(?:value|content)$/i;
const KEY_MATERIAL = /[\w+/~-]+=*/y;
const GAP_AHEAD = new RegExp(String.raw`(?:\w+ )?(?:${PLACEHOLDER})(?=[\s;&,"'\\)<]|$)`, "y");
const ONLY_GAP = new RegExp(String.raw`(?:${PLACEHOLDER})(?=[\s;&,"'\\)<]|$)`, "y");
const SPLICED = /^["']?\s*(?:\+|\|\|)[^]*(?:\+|\|\|)\s*["']?$/;

/** Finds the values that a text gives to secret names. */
export function findAssignments(text: string): Hit[] {
  const hits: Hit[] = [];
  const secrecyOf = cachedSecrecy();
  for (const { rule, pattern, bare } of FORMS) {
    for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) {
      const lead = { text, name: match[1] ?? "", start: match.index, end: pattern.lastIndex };
      const quoted = (): Span | undefined => quotedAt(text, lead.end);
      let secrecy = match[1] === undefined ? "secret" : secrecyOf(lead.name);
      if (VALUE_KEY.test(lead.name)) secrecy = secrecyOfHolder(lead, quoted(), secrecyOf);
      if (secrecy === "none") continue;
      const value = quoted() ?? (bare && unquoted(lead, secrecy, bare));
      if (!value || isCode(text, value)) continue;
      const secret = secretPart(text, value, secrecy);
      if (secret) hits.push({ ...secret, rule });
      if (secrecy === "secret") pattern.lastIndex = Math.max(value.end, lead.end);
    }
  }
  return hits;
}

function unquoted(lead: Lead, secrecy: Secrecy, bare: NonNullable<Form["bare"]>): Span | undefined {
  const { text, end } = lead;
  if (secrecy === "secret") return matchAt(ONLY_GAP, text, end) ? undefined : bare(lead);
  const key = matchAt(KEY_MATERIAL, text, end);
  return key ? { start: end, end: end + key[0].length } : undefined;
}

/** Whether a quoted value only splices in a variable: `'" + x + "'`, `f"Bearer {x}"`. */
function isCode(text: string, { start, end }: Span): boolean {
  const value = text.slice(start, end);
  if (SPLICED.test(value)) return true;
  return /^(?:\w+ )?\{[^{}]*\}$/.test(value) &&
    /\bf["']+$/i.test(text.slice(Math.max(0, start - 5), start));
}

const DECLARED = /type\W{1,12}secure(?:string|object)/i;
const SIBLING_NAME = /\b(?:name|key)\\*["']?\s*[:=]\s*\\*["']([^"'\\]+)/i;
const PARENT_NAME = /([\w.-]+)\\*["']\s*:\s*$/;

/** What the object around a `value` says of it: its type, its `name`, or the key that it is under. */
function secrecyOfHolder(
  { text, start }: Lead,
  value: Span | undefined,
  secrecyOf: (name: string) => Secrecy,
): Secrecy {
  if (!value) return "none";
  const before = text.slice(Math.max(0, start - NEARBY), start);
  const open = Math.max(before.lastIndexOf("{"), before.lastIndexOf("("), before.lastIndexOf("<"));
  if (open < 0) return "none";
  const siblings = before.slice(open) +
    text.slice(value.end, value.end + NEARBY).split(/[{}()<>]/, 1)[0];
  if (DECLARED.test(siblings)) return "secret";
  const name = SIBLING_NAME.exec(siblings) ??
    PARENT_NAME.exec(before.slice(Math.max(0, open - 60), open));
  return name ? secrecyOf(name[1]) : "none";
}

const CONNECTION_KEY = String
  .raw`(?:server|source|host|user|user ?id|uid|database|catalog|driver|dsn|provider|name|endpoint|port) ?=`;
const IN_CONNECTION = new RegExp(String.raw`${CONNECTION_KEY}.*; ?(?:\w+ )?$`, "i");
const OPENS_CONNECTION = new RegExp(String.raw`^[^\n;"']*;[\w ]{0,20}${CONNECTION_KEY}`, "i");
const IDENTIFIER = /[@:$]?[A-Za-z_][\w.]*|\d+|\?/y;

/** The value after `name=`, unless that is SQL or Python naming another variable. */
function assigned(lead: Lead): Span | undefined {
  const { text, start, end } = lead;
  const before = lineBefore(text, start);
  const inSql = /\b(?:where|and|or|on|when|set|select) +[@[]?$/i.test(before);
  const isConnection = !inSql &&
    (IN_CONNECTION.test(before) || OPENS_CONNECTION.test(text.slice(end, end + NEARBY)));
  const valueStart = text[end - 1] === "(" ? end - 1 : end;
  if (!isConnection && (text[valueStart - 1] !== "=" || /[\s=]/.test(text[valueStart - 2]))) {
    return undefined;
  }
  if (text[end] === "{") return { start: end, end: bracedEnd(text, end) };
  if (isConnection) return bareAt(text, valueStart, STOPS.connectionString);
  if (/[?&]$/.test(before)) return bareAt(text, valueStart, STOPS.query);
  return namesVariable(lead, before, inSql) ? undefined : bareAt(text, valueStart, STOPS.word);
}

function namesVariable({ text, name, end }: Lead, before: string, inSql: boolean): boolean {
  const identifier = matchAt(IDENTIFIER, text, end)?.[0];
  if (identifier === undefined) return false;
  const next = text[end + identifier.length] ?? "\n";
  if (next === "(" || next === "[") return !/\d/.test(identifier);
  if (!/[\s,;)]/.test(next)) return false;
  if (before.endsWith("@") || identifier.endsWith(`.${name.split(".").at(-1)}`)) return true;
  if (inSql) return !/set +$/i.test(before) || /[@:.?]/.test(identifier);
  return /(?:\(|, |^\s+)$/.test(before) && /^[a-z_.]+$|^[A-Z_]+$|_/.test(identifier) &&
      /[,)]/.test(next) ||
    /^\s+$/.test(before) && isSecretName(identifier);
}

const KEYWORD =
  /^(?:str|string|int|bool|bytes|dict|Any|Optional|return|pass|raise|continue|break|required|optional)\b/;

/** The value after `name:`, in a header, in YAML or in a note, unless prose or code follows. */
function labelled(lead: Lead): Span | undefined {
  const { text, name, start, end } = lead;
  const separator = text.slice(start + name.length, end);
  if (separator.includes("\n") || /[[{(]/.test(text[end] ?? "[")) return undefined;
  if (/["']/.test(separator)) {
    const number = matchAt(/\d{4}\d*/y, text, end);
    return number ? { start: end, end: end + number[0].length } : undefined;
  }
  if (
    /(?:authorization|cookie)$/i.test(name) &&
    /^(?:bearer|basic|token|shared\w+) |^\w+=/i.test(text.slice(end, end + 30))
  ) {
    return matchAt(GAP_AHEAD, text, end) ? undefined : bareAt(text, end, STOPS.header);
  }
  const ahead = text.slice(end, end + NEARBY);
  const value = ahead.slice(0, bareAt(ahead, 0, STOPS.word).end);
  if (
    KEYWORD.test(value) ||
    (separator === ":" && /[:/]/.test(text[start - 1] ?? "") && text[start - 2] !== " ")
  ) return undefined;
  const isAlone = bareAt(ahead, 0, STOPS.header).end === value.length && !/[,.)\]]$/.test(value);
  const isUnlikeProse = separator === ":" || value.includes(HOLE) ||
    (/[\d!#$%*]/.test(value) && value.length >= 6);
  return isAlone || isUnlikeProse ? word(lead) : undefined;
}

/** The word after `--name`, unless the dashes begin a SQL comment that goes on in prose. */
function argument(lead: Lead): Span | undefined {
  const ahead = lead.text.slice(lead.end, lead.end + 20);
  return /^(?:is|are|for|to|of|in|and|or|the|from|must|will|column|option|flag)\s/.test(ahead)
    ? undefined
    : word(lead);
}

function element({ text, name, end }: Lead): Span | undefined {
  const value = bareAt(text.slice(end, end + 10 * NEARBY), 0, STOPS.element);
  return text.startsWith(`</${name}>`, end + value.end)
    ? { start: end, end: end + value.end }
    : undefined;
}

/** The password of `CREATE USER u IDENTIFIED BY x`, but not the prose "identified by its key". */
function identifiedBy(lead: Lead): Span | undefined {
  const before = lead.text.slice(Math.max(0, lead.start - NEARBY), lead.start);
  return /\b(?:(?:create|alter) (?:user|role)|connect to|grant .* to) \S+\s+$/i.test(before)
    ? word(lead)
    : undefined;
}
