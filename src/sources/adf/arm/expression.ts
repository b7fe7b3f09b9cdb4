// The syntax of ARM template expressions, and the rule that tells one from a bracketed name.

import { grouped } from "../../../base/words.ts";

/** A parsed ARM expression. `source` is its own stretch of the text. */
export type ArmNode =
  | { kind: "literal"; value: string | number; source: string }
  | { kind: "call"; name: string; args: ArmNode[]; source: string }
  | { kind: "access"; target: ArmNode; key: ArmNode; source: string };

/** The longest expression that is parsed. ARM itself stops at 24,576 characters. */
const MAX_ARM_LENGTH = 1_000_000;

/** How deep calls and accesses may nest in one expression. */
const MAX_ARM_NESTING = 100;

const ARM_FUNCTIONS = new Set(
  `add and array base64 base64tojson base64tostring bool cidrhost cidrsubnet coalesce concat
  contains copyindex createarray createobject datauri datauritostring datetimeadd datetimefromepoch
  datetimetoepoch deployer deployment div empty endswith environment equals extensionresourceid
  fail false filter first flatten float format greater greaterorequals groupby guid if indexof int
  intersection items join json lambda lambdavariables last lastindexof length less lessorequals
  managementgroup managementgroupresourceid map mapvalues max min mod mul newguid not null
  objectkeys or padleft parameters parsecidr pickzones providers range reduce reference references
  replace resourcegroup resourceid shallowmerge skip sort split startswith string sub subscription
  subscriptionresourceid substring take tenant tenantresourceid tolower toobject toupper trim true
  tryget union uniquestring uri uricomponent uricomponenttostring utcnow variables`.split(/\s+/),
);

const OPENING_CALL = /^\[\s*([A-Za-z_][\w.]*)(\s*)\(/;
const STRING_OR_CALL_ARGUMENT = /^[^'()]*(?:'[^']*'|\w\s*\()/;

/** Whether a value is an ARM expression, as `[dbo].[Orders]` and `[Sales (2024)]` are not. */
export function isArmExpression(text: string): boolean {
  const call = text[0] === "[" && text.endsWith("]") && OPENING_CALL.exec(text);
  if (!call) return false;
  if (STRING_OR_CALL_ARGUMENT.test(text.slice(call[0].length))) return true;
  const name = call[1].toLowerCase();
  if (!ARM_FUNCTIONS.has(name) && !name.startsWith("list") && !name.includes(".")) return false;
  // `[Length (cm)]` starts with a function's name, but calls nothing.
  return call[2] === "" || typeof parseArm(text) !== "string";
}

const TOKEN = /\s*([A-Za-z_$][\w$]*|-?\d{1,15}|\S)/y;

const TOO_LONG = `is longer than the limit of ${grouped(MAX_ARM_LENGTH)} characters`;
const TOO_DEEP = `nests deeper than the limit of ${MAX_ARM_NESTING}`;

class Unparsed extends Error {
  constructor(why: string = "is malformed") {
    super(why);
  }
}

/** The tree of a bracketed expression, or why it has none, such as `is malformed`. */
export function parseArm(bracketed: string): ArmNode | string {
  if (bracketed.length > MAX_ARM_LENGTH) return TOO_LONG;
  const text = bracketed.slice(1, -1).trim();
  let at = 0;

  function next(): string {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.[1] ?? "";
    if (token !== "") at = TOKEN.lastIndex;
    return token;
  }

  function take(wanted: string): boolean {
    const before = at;
    if (next() === wanted) return true;
    at = before;
    return false;
  }

  function expect(wanted: string): void {
    if (!take(wanted)) throw new Unparsed();
  }

  function identifier(token: string): string {
    if (!/^[A-Za-z_$]/.test(token)) throw new Unparsed();
    return token;
  }

  function quoted(): string {
    const start = at;
    do {
      at = text.indexOf("'", at) + 1;
      if (at === 0) throw new Unparsed();
    } while (text[at] === "'" && at++);
    return text.slice(start, at - 1).replaceAll("''", "'");
  }

  function expression(depth: number): ArmNode {
    const token = next();
    const start = at - token.length;
    const source = (): string => text.slice(start, at);
    if (depth > MAX_ARM_NESTING) throw new Unparsed(TOO_DEEP);
    if (token === "'") return { kind: "literal", value: quoted(), source: source() };
    if (/^-?\d/.test(token)) return { kind: "literal", value: Number(token), source: token };

    let name = identifier(token);
    while (take(".")) name += `.${identifier(next())}`;
    expect("(");
    const args: ArmNode[] = [];
    if (!take(")")) {
      do args.push(expression(depth + 1)); while (take(","));
      expect(")");
    }
    let node: ArmNode = { kind: "call", name: name.toLowerCase(), args, source: source() };
    for (let key; (key = accessor(++depth));) {
      node = { kind: "access", target: node, key, source: source() };
    }
    return node;
  }

  function accessor(depth: number): ArmNode | undefined {
    if (take(".")) {
      if (depth > MAX_ARM_NESTING) throw new Unparsed(TOO_DEEP);
      const name = identifier(next());
      return { kind: "literal", value: name, source: name };
    }
    if (!take("[")) return undefined;
    const key = expression(depth);
    expect("]");
    return key;
  }

  try {
    const tree = expression(0);
    expect("");
    return tree;
  } catch (error) {
    if (error instanceof Unparsed) return error.message;
    throw error;
  }
}
