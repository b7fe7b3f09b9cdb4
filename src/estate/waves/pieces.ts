import { condense, tied } from "../digraph.ts";
import type { Family, Role } from "./families.ts";
import type { Needs } from "./needs.ts";
import { type Move, sequence } from "./sequence.ts";

/** A unit before it has a place in the order. */
export interface Piece {
  /** The heads of the families that it draws on, most pipelines first. */
  heads: number[];
  /** One whole family's role; `cycle` for several whole ones, or past the limit; else `part`. */
  role: Role | "cycle" | "part";
  /** The pipelines, in order. */
  members: number[];
}

/** Each pipeline's family, merged with those it hands data round with, and cut to `maxUnit`. */
export function piecesOf(needs: Needs, familyOf: readonly Family[], maxUnit: number): Piece[] {
  const families = [...new Set(familyOf)].map(({ members }) => members);
  const { groupOf } = condense(tied(needs.feeds, families));
  const merged = (lists: number[][]): number[][][] => [
    ...Map.groupBy(lists, ([first]) => groupOf[first]).values(),
  ];
  const fits = (lists: number[][]): boolean => lists.flat().length <= maxUnit;
  // The order within a group takes long to find, and matters only for a cut.
  const whole = merged(families);
  return (whole.every(fits) ? whole : merged(blocksOf(needs, familyOf, maxUnit)))
    .flatMap((lists) => fits(lists) ? [lists.flat()] : cut(lists, familyOf, maxUnit))
    .map((members) => pieceOf(members, familyOf, maxUnit));
}

function pieceOf(members: number[], familyOf: readonly Family[], maxUnit: number): Piece {
  const shares = [...Map.groupBy(members, (member) => familyOf[member])]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || a.head - b.head);
  const isWhole = shares.every(([family, share]) => share.length === family.members.length);
  const isCycle = members.length > maxUnit || isWhole && shares.length > 1;
  const [[largest]] = shares;
  const role = isWhole ? largest.role : "part";
  return {
    heads: shares.map(([{ head }]) => head),
    role: isCycle ? "cycle" : role,
    members: members.sort((a, b) => a - b),
  };
}

/** So few pipelines are no lump, whatever joins them. */
const FEW = 10;

/** The pieces that shared state holds in one cycle, as one piece if they are few enough. */
export function joinedIfFew(pieces: Piece[], maxUnit: number): Piece[] {
  if (pieces.length === 1) return pieces;
  const members = pieces.flatMap(({ members }) => members).sort((a, b) => a - b);
  if (members.length > Math.min(FEW, maxUnit)) return pieces;
  return [{ heads: [...new Set(pieces.flatMap(({ heads }) => heads))], role: "cycle", members }];
}

/**
 * What is never cut, in an order in which any run of it can move as one: a pipeline, a cycle, or,
 * if they fit in a unit, a caller with the callees that would otherwise be left behind by it.
 */
function blocksOf(needs: Needs, familyOf: readonly Family[], limit: number): number[][] {
  const ordered = (together: number[][]): Move[] =>
    sequence(needs, together).sort((a, b) =>
      a.wave - b.wave || familyOf[a.members[0]].head - familyOf[b.members[0]].head
    );
  const callCycles = condense(needs.calls).groups.filter(({ length }) => length > 1);
  const atoms = ordered(callCycles);
  const atomOf: number[] = new Array(needs.pipelines);
  for (const [atom, { members }] of atoms.entries()) {
    for (const member of members) atomOf[member] = atom;
  }
  const leftBehind = familyOf.flatMap((family, caller) =>
    needs.calls[caller]
      .filter((callee) => familyOf[callee] === family && atomOf[callee] > atomOf[caller])
      .map((callee) => [caller, callee])
  );
  return ordered([...callCycles, ...leftBehind]).flatMap(({ members }) => {
    if (members.length <= limit) return [members];
    const inside = new Set(members.map((member) => atomOf[member]));
    return [...inside].sort((a, b) => a - b).map((atom) => atoms[atom].members);
  });
}

/** Cuts a group that is too large, between families where it can, and never out of order. */
function cut(lists: readonly number[][], familyOf: readonly Family[], limit: number): number[][] {
  const runs = pack(lists, limit, (a, b) => familyOf[a] === familyOf[b]);
  return pack(runs, limit, (a, b) => familyOf[a].entry === familyOf[b].entry);
}

/** Joins neighbouring lists that are alike, as long as they stay within a limit. */
function pack(
  lists: readonly number[][],
  limit: number,
  alike: (a: number, b: number) => boolean,
): number[][] {
  const packs: number[][] = [];
  for (const list of lists) {
    const last = packs.at(-1);
    if (last && last.length + list.length <= limit && alike(last[0], list[0])) {
      for (const item of list) last.push(item);
    } else packs.push([...list]);
  }
  return packs;
}
