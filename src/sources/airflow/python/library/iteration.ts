// `itertools`, `operator` and `reduce`.

import { getAttribute, getItem } from "../access.ts";
import { call } from "../calls.ts";
import { itemsOf } from "../collections.ts";
import type { Machine } from "../machine.ts";
import { equal, operate } from "../operators.ts";
import {
  argument,
  Builtin,
  isMany,
  List,
  many,
  type Model,
  positional,
  single,
  tuple,
  type Value,
} from "../values.ts";
import { overItems, unary, zip } from "./builtins.ts";

function flatten(m: Machine, parts: List): List {
  const lists = parts.items.map((part) => isMany(part) ? new List([part]) : itemsOf(m, part));
  for (const { items } of lists) m.spend(items.length);
  return (lists.find(({ shuffled }) => shuffled) ?? parts).like(
    lists.flatMap(({ items }) => items),
  );
}

const operator = (name: string): Model => (m, { positional: [a, b] }) =>
  a === undefined || b === undefined ? undefined : operate(m, name, single(a), single(b));

const getter =
  (get: (m: Machine, owner: Value, key: Value) => Value): Model => (_, { positional: keys }) =>
    new Builtin(unary((m, owner) => {
      const parts = keys.map((key) => get(m, owner, key));
      return parts.length === 1 ? parts[0] : new List(parts, "tuple");
    }));

const attributeGetter = getter((m, owner, path) =>
  String(path).split(".").reduce((value, name) => getAttribute(m, value, name), owner)
);

const groupBy = overItems((m, { exact }, args) => {
  const func = argument(args, 1, "key");
  const groups: { key: Value; items: Value[] }[] = [];
  for (const item of exact ?? []) {
    const key = func ? call(m, func, positional(item)) : item;
    const last = groups.at(-1);
    const isSame = last ? equal(m, last.key, key) : false;
    if (isSame === undefined) return undefined;
    if (isSame) last?.items.push(item);
    else groups.push({ key, items: [item] });
  }
  return exact && new List(groups.map(({ key, items }) => tuple(key, new List(items))));
});

const zipLongest: Model = (m, { positional: given, keywords }) => {
  const lists = given.map((value) => itemsOf(m, single(value)));
  const length = lists.reduce((most, { items }) => Math.max(most, items.length), 0);
  m.spend(length * lists.length);
  const filler = keywords.get("fillvalue") ?? null;
  const padded = (list: List): List =>
    list.like(list.items.concat(Array(length - list.items.length).fill(filler)));
  return zip(m, lists.map(padded));
};

/** Models of the functions that combine and rearrange items. */
export const ITERATION: Record<string, Model> = {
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
  "itertools.groupby": groupBy,
  "itertools.zip_longest": zipLongest,
  "operator.itemgetter": getter(getItem),
  "operator.attrgetter": (m, args) =>
    args.positional.every((path) => typeof path === "string")
      ? attributeGetter(m, args)
      : undefined,
};
