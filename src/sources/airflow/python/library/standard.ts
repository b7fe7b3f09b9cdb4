// The parts of the standard library with which DAG files arrange their tasks.

import { ExitStack, GeneratorContext } from "./contexts.ts";
import { attribute } from "../access.ts";
import { bind, call } from "../calls.ts";
import { itemsOf, update } from "../collections.ts";
import type { Machine } from "../machine.ts";
import { importModule } from "../modules.ts";
import { operate } from "../operators.ts";
import {
  argument,
  Builtin,
  Class,
  Dict,
  Func,
  Instance,
  isMany,
  List,
  many,
  type Model,
  positional,
  single,
  Unknown,
  type Value,
} from "../values.ts";
import { overItems, property, unary, zip } from "./builtins.ts";

const same: Model = (_, args) => args.positional[0];

/** A decorator, with or without options, that leaves what a function does as it is. */
export const transparent: Model = (_, { positional: [first] }) =>
  first instanceof Func || first instanceof Class ? first : new Builtin(same);

function flatten(m: Machine, parts: List): List {
  const lists = parts.items.map((part) => isMany(part) ? new List([part]) : itemsOf(m, part));
  for (const { items } of lists) m.spend(items.length);
  return (lists.find(({ shuffled }) => shuffled) ?? parts).like(
    lists.flatMap(({ items }) => items),
  );
}

function copy(m: Machine, value: Value, deep: boolean): Value | undefined {
  const part = (item: Value): Value => deep ? copy(m, item, true) ?? item : item;
  if (value instanceof List) {
    m.spend(value.items.length + 1);
    return value.like(value.items.map(part), value.type);
  }
  if (value instanceof Dict) {
    m.spend(value.cells.size + 1);
    const dict = value.copy();
    for (const [cell, item] of dict.cells) dict.cells.set(cell, part(item));
    return dict;
  }
  if (value instanceof Instance && !value.native && !value.type.members) {
    const twin = new Instance(value.type);
    for (const [cell, item] of value.attributes.cells) twin.attributes.cells.set(cell, part(item));
    return twin;
  }
  return typeof value === "object" && !(value instanceof Unknown || value instanceof Func) && value
    ? undefined
    : value;
}

const dataclass: Model = (_, { positional: [type] }) =>
  type instanceof Class ? Object.assign(type, { record: "dataclass" }) : new Builtin(dataclass);

// Jinja and SQL do not mind indentation, so only ids made this way would show a difference.
function dedent(text: string): string {
  const lines = text.split("\n").map((line) => line.trim() === "" ? "" : line);
  const margin = lines.reduce(
    (least, line) => line ? Math.min(least, line.search(/\S/)) : least,
    Infinity,
  );
  return lines.map((line) => line.slice(margin)).join("\n");
}

// One character, class or escape, perhaps repeated: a pattern that cannot take long to match.
const SIMPLE_PATTERN = /^(\[\^?(?:[\w .,:;/@#%+*()-]|\\[wWdDsS.\\/-])+\]|\\[wWdDsS.]|[\w /-])\+?$/;

// `re.sub`, as it is used to make names fit for ids. The two languages agree on ASCII.
const substitute: Model = (m, { positional: given, keywords }) => {
  if (
    given.length !== 3 || keywords.cells.size > 0 ||
    !given.every((text) => typeof text === "string")
  ) return;
  const [pattern, replacement, text] = given;
  if (!SIMPLE_PATTERN.test(pattern) || /[^ -~]/.test(text) || replacement.includes("\\")) return;
  m.spendText(text.length * (replacement.length + 1));
  try {
    return text.replace(new RegExp(pattern, "g"), () => replacement);
  } catch {
    return m.raise("error");
  }
};

const operator = (name: string): Model => (m, { positional: [a, b] }) =>
  a === undefined || b === undefined ? undefined : operate(m, name, single(a), single(b));

/** Models of the standard library, and of decorators from common packages. */
export const STANDARD: Record<string, Model> = {
  "abc.abstractmethod": same,
  "backoff.on_exception": () => new Builtin(same),
  "tenacity.retry": transparent,
  "typing.cast": (_, args) => args.positional[1],
  "typing.final": same,
  "typing.overload": same,
  "typing.override": same,
  "functools.cache": transparent,
  "functools.lru_cache": transparent,
  "functools.cached_property": property,
  "functools.partial": unary((_, func, args) =>
    bind(func, { ...args, positional: args.positional.slice(1) })
  ),
  "functools.wraps": unary((m, wrapped) =>
    new Builtin(unary((_, wrapper) => {
      if (wrapper instanceof Func) {
        m.journal.write(wrapper.attributes, "__name__", attribute(m, wrapped, "__name__"));
      }
      return wrapper;
    }))
  ),
  "functools.reduce": (m, { positional: [func, over = null, ...start] }) => {
    const list = itemsOf(m, single(over));
    const items = list.exact && [...start, ...list.exact];
    if (items?.length) return items.reduce((total, item) => call(m, func, positional(total, item)));
    const any = single(many([...start, ...list.items]));
    const doubt = m.doubt("a loop over items that are not known", many(list.items));
    return single(many([any, m.journal.perhaps(doubt, () => call(m, func, positional(any, any)))]));
  },
  "operator.add": operator("Add"),
  "operator.and_": operator("BitAnd"),
  "operator.or_": operator("BitOr"),
  "operator.lshift": operator("LShift"),
  "operator.rshift": operator("RShift"),
  "itertools.chain": (m, args) => flatten(m, new List(args.positional)),
  "itertools.chain.from_iterable": overItems(flatten),
  "itertools.pairwise": overItems((m, list) => zip(m, [list, list.like(list.items.slice(1))])),
  "itertools.product": (m, { positional: factors, keywords }) => {
    const lists = factors.map((factor) => itemsOf(m, single(factor)));
    const all = lists.flatMap(({ items }) => items);
    if (keywords.cells.size > 0 || all.some(isMany)) return new List([many(all)]);
    const rows = lists.reduce<Value[][]>((rows, { items }) => {
      m.spend(rows.length * items.length * (lists.length + 1));
      return rows.flatMap((row) => items.map((item) => [...row, item]));
    }, [[]]);
    return (lists.find(({ shuffled }) => shuffled) ?? new List()).like(
      rows.map((row) => new List(row, "tuple")),
    );
  },
  "copy.copy": unary((m, value) => copy(m, value, false)),
  "copy.deepcopy": unary((m, value) => copy(m, value, true)),
  "collections.defaultdict": unary((m, factory, { positional: [, initial] }) => {
    const dict = Object.assign(new Dict(), { factory });
    if (initial !== undefined) update(m, dict, initial);
    return dict;
  }),
  "collections.namedtuple": (m, args) => {
    const [name, given = null] = [argument(args, 0, "typename"), argument(args, 1, "field_names")];
    const fields = typeof given === "string" ? given.match(/\w+/g) : itemsOf(m, given).exact;
    if (typeof name !== "string" || !fields?.every((field) => typeof field === "string")) return;
    return Object.assign(new Class(name, new Dict()), { fields, record: "tuple" });
  },
  "types.SimpleNamespace": (m, { keywords }) => {
    const self = new Instance(new Class("SimpleNamespace", new Dict()));
    update(m, self.attributes, keywords);
    return self;
  },
  "dataclasses.dataclass": dataclass,
  "importlib.import_module": unary((m, name) =>
    typeof name === "string" && /^\w/.test(name) ? importModule(m, name) : undefined
  ),
  "inspect.getmodule": unary((m, type) => {
    const name = type instanceof Class ? type.attributes.get("__module__") : undefined;
    return typeof name === "string" ? importModule(m, name) : undefined;
  }),
  "contextlib.contextmanager": unary((_, func) =>
    func instanceof Func
      ? new Builtin((_, args) => new GeneratorContext(func, args), [func])
      : undefined
  ),
  "contextlib.ExitStack": () => new ExitStack(),
  "re.sub": substitute,
  "math.ceil": unary((_, value) =>
    typeof value === "number" ? BigInt(Math.ceil(value)) : undefined
  ),
  "math.floor": unary((_, value) =>
    typeof value === "number" ? BigInt(Math.floor(value)) : undefined
  ),
  "textwrap.dedent": unary((m, text) => {
    if (typeof text !== "string") return text instanceof Unknown ? text : undefined;
    m.spendText(text.length);
    return dedent(text);
  }),
};
