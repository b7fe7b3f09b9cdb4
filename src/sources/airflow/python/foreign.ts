// Calls into code that the export does not hold, and what they may do to the values they are given.

import { Member } from "./access.ts";
import { call } from "./calls.ts";
import { initialiseBase } from "./classes.ts";
import type { Doubt } from "./doubt.ts";
import { CONSTANTS, isDataLibrary, MODELS } from "./library/index.ts";
import type { Machine } from "./machine.ts";
import {
  type Args,
  Builtin,
  derive,
  Dict,
  Func,
  Instance,
  lastName,
  Lazy,
  List,
  many,
  Native,
  Obj,
  REST,
  Unknown,
  type Value,
  valuesOf,
} from "./values.ts";

/** What a dotted name imports from outside the export. */
export function imported(m: Machine, path: string): Value {
  const foreign = !isDataLibrary(path) && !m.host.isPlain(path);
  m.spendText(path.length);
  return CONSTANTS.get(path) ?? m.host.constant(path) ??
    new Unknown(path.replace(/^builtins\./, ""), { path, foreign });
}

/** Every object that can be reached from some values. */
export function reach(m: Machine, values: readonly (Value | undefined)[]): Set<Obj> {
  const reached = new Set(values.filter((value) => value instanceof Obj));
  for (const object of reached) {
    for (const part of partsOf(object)) {
      m.spend(1 / 8);
      if (part instanceof Obj) reached.add(part);
    }
  }
  return reached;
}

function partsOf(object: Obj): Iterable<Value | undefined> {
  if (object instanceof List) return object.items;
  if (object instanceof Dict) return object.cells.values();
  if (object instanceof Unknown) return object.hints.holds ?? [];
  if (object instanceof Instance) return [object.attributes, object.native];
  return (object instanceof Native && object.holds?.()) || [];
}

/** Makes unknown the contents of whatever some values may be, after a change that is not known. */
export function forget(m: Machine, reason: string, values: readonly Value[], added?: Value): void {
  const doubt = m.doubt(reason);
  const candidates = new Set(values);
  for (const value of candidates) {
    if (!(value instanceof Unknown)) {
      blur(m, value instanceof Instance ? value.attributes : value, doubt, added);
    } else for (const held of value.hints.holds ?? []) candidates.add(held);
    m.spend(1);
  }
}

function blur(m: Machine, value: Value, doubt: Doubt, added?: Value): void {
  const origin = new Unknown(`a change at ${doubt.site.source.path}:${doubt.site.node.lineno}`);
  if (value instanceof List && value.type !== "tuple") {
    m.journal.replace(value, [many([origin, added, ...value.items], doubt)]);
  } else if (value instanceof Dict && !value.isScope) {
    m.spend(value.cells.size);
    for (const [cell, old] of value.cells) m.journal.write(value, cell, many([origin, old], doubt));
    m.journal.write(value, REST, many([origin, added, value.rest], doubt));
  }
}

// Methods that only read, whether their owner is a string, a dict, a date or a logger.
const READS = new Set(
  `get items keys values copy index count format join split rsplit splitlines partition replace
  strip lstrip rstrip lower upper title capitalize startswith endswith removeprefix removesuffix
  encode decode strftime isoformat debug info warning error exception`.split(/\s+/),
);

// The functions of the standard library that change their argument, or run code.
const UNSAFE =
  /^(random\.shuffle|heapq\.|bisect\.insort|builtins\.(exec|eval|setattr|delattr|__import__)$|importlib\.|runpy\.|operator\.|pickle\.)/;

/** The result of calling a value that is not known. */
export function callUnknown(m: Machine, callee: Unknown, args: Args): Value {
  const { path, receiver } = callee.hints;
  if (path?.endsWith(".__init__")) {
    const [self, ...rest] = receiver === undefined
      ? args.positional
      : [receiver, ...args.positional];
    if (self instanceof Instance) {
      initialiseBase(m, path.slice(0, -9), self, { ...args, positional: rest });
    }
    return null;
  }
  const model = path === undefined ? undefined : MODELS.get(path);
  const modelled = model ? model(m, args) : path && m.host.call(m, path, args, receiver);
  if (modelled !== undefined) return modelled;

  const name = path ? lastName(path) : callee instanceof Member ? callee.name : "";
  const given = valuesOf(args);
  const made = path === undefined ? undefined : { name, args };
  const origin = path === undefined ? callee.origin : `${callee.origin}()`;
  const result = derive([callee, ...given], { made });
  m.journal.risk(new Unknown(origin));
  if (READS.has(name)) return new Unknown(origin, result.hints);

  const label = path === undefined ? name && `.${name}()` : origin;
  const isForeign = callee.hints.foreign || UNSAFE.test(path ?? "");
  const doubt = path === undefined
    ? m.doubt(`a call of ${label || "a function"} that cannot be followed`, callee)
    : m.doubt(`a call of ${label}, whose code is not in the export`);
  const own = reach(m, [callee]);
  const reached = reach(m, [callee, ...given]);
  // A constructor is taken to keep its arguments as they are.
  if (isForeign && !/^[A-Z]/.test(name)) { for (const object of reached) blur(m, object, doubt); }
  else if (path === undefined) forget(m, doubt.reason, [callee], derive(given));
  const runsCode = isForeign || [...own].some((object) => object instanceof Func);
  if (runsCode) m.host.escape(m, doubt, reached, isForeign ? path ?? name : undefined);
  else if (path === undefined) m.host.escape(m, doubt, own.size > 1 ? reached : own);
  const calledBack = isForeign || !m.host.isPlain(path ?? "") ? reached : own;
  if (!/^([A-Z]|field$|print$)/.test(name) || isForeign) callBack(m, doubt, calledBack, result);
  const foreign = runsCode || result.hints.foreign && path === undefined;
  return new Unknown(origin, {
    ...result.hints,
    foreign,
    doubt: runsCode ? doubt : result.hints.doubt,
  });
}

// Unknown code may call any function that it can reach, and drain any generator.
function callBack(m: Machine, doubt: Doubt, reached: ReadonlySet<Obj>, from: Unknown): void {
  const anything = (): Unknown => derive([from], { many: true, foreign: false, holds: [] });
  const bound = new Set(
    [...reached].flatMap((object) => object instanceof Builtin ? object.bound.slice(0, 1) : []),
  );
  for (const object of reached) {
    const isRunning = m.calls.some(({ func }) =>
      func === object || (object instanceof Builtin && func === object.bound[0])
    );
    if (isRunning || bound.has(object)) continue;
    if (object instanceof Lazy && !object.rest) m.journal.perhaps(doubt, object.produce);
    if (object instanceof Func || object instanceof Builtin) {
      const args = { positional: [anything()], keywords: new Dict([[REST, anything()]]) };
      m.journal.perhaps(doubt, () => {
        const result = call(m, object, args);
        if (result instanceof Lazy) result.produce();
      });
    }
  }
}
