// The evidence for a plan. A read is explained by its latest writer alone, never by all of them.

import { append, distinctBy } from "../collections.ts";
import { controlLink, handoffLink } from "../links.ts";
import { type Access, type Estate, type Handoff, isProven, type Link } from "../model.ts";
import type { Unit, Wait, Wave, WavePlan } from "./plan.ts";

/** Where a pipeline is in the plan. Shared helpers are in wave 0, and in no unit. */
interface Place {
  wave: number;
  unit?: Unit;
}

/** Says why each unit waits, which calls go against the order, and which likely links would. */
export function explain(
  estate: Estate,
  shared: readonly string[],
  waves: readonly Wave[],
): Pick<WavePlan, "waves" | "early_callers" | "likely_links"> {
  const first: Place = { wave: 0 };
  const places = new Map(shared.map((name) => [name, first]));
  for (const { wave, units } of waves) {
    for (const unit of units) {
      const place = { wave, unit };
      for (const name of unit.pipelines) places.set(name, place);
    }
  }
  const placeOf = (pipeline: string): Place => places.get(pipeline) ?? first;

  const waits = new Map<Unit | undefined, (Wait & { wave: number })[]>();
  const early_callers: Link[] = [];
  const controls = estate.controls.map(controlLink);
  for (const link of [...latestLinks(estate, placeOf, true), ...controls]) {
    const [from, to] = [placeOf(link.from_pipeline), placeOf(link.to_pipeline)];
    const [{ unit, wave }, after] = link.kind === "call" ? [to, from] : [from, to];
    if (unit && wave < after.wave) append(waits, after.unit, { unit: unit.id, wave, link });
    else if (wave > after.wave) early_callers.push(link);
  }
  const likely_links = latestLinks(estate, placeOf, false)
    .filter((link) => placeOf(link.from_pipeline).wave >= placeOf(link.to_pipeline).wave);

  const passedRound = assetsWithin(estate, placeOf);
  const explained = (unit: Unit): Unit => ({
    ...unit,
    ...unit.role === "cycle" && { cycle_via: [...new Set(passedRound.get(unit))] },
    waits_for: distinctBy(waits.get(unit) ?? [], ({ unit }) => unit)
      .sort((a, b) => b.wave - a.wave)
      .map(({ unit, link }) => ({ unit, link })),
  });
  return {
    waves: waves.map(({ wave, units }) => ({ wave, units: units.map(explained) })),
    early_callers,
    likely_links,
  };
}

/** For each read, the proven or the likely link from the latest writer outside the reader's unit. */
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

/** For each unit that is a cycle, the assets that one of its pipelines writes and another reads. */
function assetsWithin(estate: Estate, placeOf: (pipeline: string) => Place): Map<Unit, string[]> {
  const [writers, readers] = [estate.writes, estate.reads].map((hubs) =>
    hubs.map(({ accesses }) => {
      const names = new Set(accesses.map(({ pipeline }) => pipeline));
      return Map.groupBy(names, (name) => placeOf(name).unit);
    })
  );
  const assets = new Map<Unit, string[]>();
  const note = ({ write, read }: Handoff): void => {
    const [few, many] = [writers[write], readers[read]].sort((a, b) => a.size - b.size);
    for (const [unit, these] of few) {
      const those = many.get(unit);
      if (unit?.role !== "cycle" || !those) continue;
      const isOnePipeline = these.length + those.length === 2 && these[0] === those[0];
      if (!isOnePipeline) append(assets, unit, estate.writes[write].asset);
    }
  };
  estate.handoffs.filter(({ kind }) => isProven(kind)).forEach(note);
  return assets;
}
