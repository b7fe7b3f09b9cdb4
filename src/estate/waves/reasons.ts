// The evidence for a plan. A read is explained by its latest writer alone, never by all of them.

import { append, distinctBy } from "../collections.ts";
import { controlLink, handoffLink } from "../links.ts";
import { type Access, type Estate, isProven, type Link } from "../model.ts";
import type { Unit, Wait, Wave, WavePlan } from "./plan.ts";

/** A unit, or the units of one cycle, and their wave. */
export interface Place {
  /** The wave's number; 0 for the shared helpers. */
  wave: number;
  /** The units, with no reasons yet. */
  units: Unit[];
}

const SHARED: Place = { wave: 0, units: [] };

/** Says why each unit waits, which calls go against the order, and which likely links would. */
export function explain(
  estate: Estate,
  places: readonly Place[],
): Pick<WavePlan, "waves" | "early_callers" | "likely_links"> {
  const homes = new Map(
    places.flatMap((place) =>
      place.units.flatMap((unit) => unit.pipelines.map((name) => [name, { place, unit }] as const))
    ),
  );
  const placeOf = (pipeline: string): Place => homes.get(pipeline)?.place ?? SHARED;

  const waits = new Map<Unit, (Wait & { wave: number })[]>();
  const early_callers: Link[] = [];
  for (const link of [...latestLinks(estate, placeOf, true), ...estate.controls.map(controlLink)]) {
    const [from, to] = [homes.get(link.from_pipeline), homes.get(link.to_pipeline)];
    const [first, then] = link.kind === "call" ? [to, from] : [from, to];
    if (!first || !then) continue;
    const { wave } = first.place;
    if (wave < then.place.wave) append(waits, then.unit, { unit: first.unit.id, wave, link });
    if (wave > then.place.wave) early_callers.push(link);
  }
  const likely_links = latestLinks(estate, placeOf, false)
    .filter((link) => placeOf(link.from_pipeline).wave >= placeOf(link.to_pipeline).wave);

  const passedRound = assetsWithin(estate, placeOf);
  const explained = (unit: Unit): Unit => ({
    ...unit,
    waits_for: distinctBy(waits.get(unit) ?? [], ({ unit }) => unit)
      .sort((a, b) => b.wave - a.wave)
      .map(({ unit, link }) => ({ unit, link })),
  });
  const waves = [...Map.groupBy(places, ({ wave }) => wave)].map(([wave, together]): Wave => ({
    wave,
    units: together.flatMap(({ units }) => units.map(explained)),
    cycles: together.filter(isCycle).map((place) => ({
      units: place.units.map(({ id }) => id),
      via: [...new Set(passedRound.get(place))],
    })),
  }));
  return { waves, early_callers, likely_links };
}

function isCycle({ units }: Place): boolean {
  return units.length > 1 || units[0]?.role === "cycle";
}

/** For each read, the proven or the likely link from the latest writer outside the reader's place. */
function latestLinks(
  estate: Estate,
  placeOf: (pipeline: string) => Place,
  proven: boolean,
): Link[] {
  // Two places are enough: at most one of them is the reader's own.
  const latestTwo = <Item>(items: readonly Item[], writerOf: (item: Item) => Access): Item[] => {
    const place = (item: Item): Place => placeOf(writerOf(item).pipeline);
    return distinctBy(items, place).sort((a, b) => place(b).wave - place(a).wave).slice(0, 2);
  };
  const writers = estate.writes.map(({ accesses }) => latestTwo(accesses, (writer) => writer));
  const handoffs = estate.handoffs.filter(({ kind }) => isProven(kind) === proven);
  return [...Map.groupBy(handoffs, ({ read }) => read)].flatMap(([read, into]) => {
    const offers = latestTwo(
      into.flatMap((handoff) => writers[handoff.write].map((writer) => ({ handoff, writer }))),
      ({ writer }) => writer,
    );
    return distinctBy(estate.reads[read].accesses, ({ pipeline }) => pipeline).flatMap((reader) => {
      const offer = offers.find(({ writer }) =>
        placeOf(writer.pipeline) !== placeOf(reader.pipeline)
      );
      return offer ? handoffLink(estate, offer.handoff, offer.writer, reader) : [];
    });
  });
}

/** For each cycle, the assets that one of its pipelines writes and another reads, busiest first. */
function assetsWithin(estate: Estate, placeOf: (pipeline: string) => Place): Map<Place, string[]> {
  const [writers, readers] = [estate.writes, estate.reads].map((hubs) =>
    hubs.map(({ accesses }) =>
      Map.groupBy(new Set(accesses.map(({ pipeline }) => pipeline)), placeOf)
    )
  );
  const found = estate.handoffs.filter(({ kind }) => isProven(kind)).flatMap(({ write, read }) => {
    const [few, many] = [writers[write], readers[read]].sort((a, b) => a.size - b.size);
    return [...few].flatMap(([place, these]) => {
      const those = many.get(place);
      if (!those || !isCycle(place)) return [];
      const users = these.length + those.length;
      return users > 2 || these[0] !== those[0]
        ? { place, users, asset: estate.writes[write].asset }
        : [];
    });
  });
  const assets = new Map<Place, string[]>();
  for (const { place, asset } of found.sort((a, b) => b.users - a.users)) {
    append(assets, place, asset);
  }
  return assets;
}
