import { asObject, asString, formatPath, type Json, type JsonPath } from "../../base/json.ts";
import type { Finding } from "../../graph/discovery.ts";
import {
  applySightings,
  createScanner,
  isDeclaredSecure,
  type Scanner,
  type Sighting,
} from "../../secrets/json.ts";
import { maskSecureValue } from "../../secrets/mask.ts";
import type { Definition } from "./definition.ts";
import { propertiesOf } from "./factory.ts";
import {
  createFlow,
  expressionOf,
  type Flow,
  type Holder,
  holderOf,
  holdersBehind,
  holdersIn,
  type Supply,
} from "./secret_flow.ts";

/** Each definition's sightings, by their path as JSON. */
type Sightings = Map<Definition, Map<string, Sighting>>;

/** The definitions with their secrets masked, and a finding for each place that held one. */
export function maskDefinitions(
  definitions: Definition[],
): { definitions: Definition[]; findings: Finding[] } {
  const flow = createFlow(definitions);
  const sightings: Sightings = new Map();
  let current: Definition;
  const survey = createScanner((object, key) => flow.note(current, object, key));
  const scan = createScanner();
  const declared: Holder[][] = [];
  for (current of definitions) {
    const own = secureParameters(current);
    declared.push(own);
    const secure = own.length > 0 ? new Set(own.map(({ name }) => name)) : undefined;
    record(sightings, current, survey(current.json, "none", [], secure));
    record(sightings, current, scanConnectionKey(current, scan));
  }
  spareSecretNames(flow, sightings);
  followSecrets(flow, declared.flat(), sightings, scan);
  const findings: Finding[] = [];
  const masked = definitions.map((definition) => {
    const secrets = [...sightings.get(definition)?.values() ?? []].filter(({ rule }) => rule);
    if (secrets.length === 0) return definition;
    const result = { ...definition, json: applySightings(definition.json, secrets) };
    for (const secret of secrets) findings.push(findingOf(result, secret));
    return result;
  });
  return { definitions: masked, findings };
}

function record(sightings: Sightings, definition: Definition, found: Sighting[]): void {
  for (const sighting of found) {
    const byPath = sightings.get(definition) ?? new Map<string, Sighting>();
    sightings.set(definition, byPath.set(JSON.stringify(sighting.path), sighting));
  }
}

/** A bare `key` names a file or a column elsewhere, but a connection's or a runtime's is a secret. */
function scanConnectionKey(definition: Definition, scan: Scanner): Sighting[] {
  if (definition.kind !== "linkedService" && definition.kind !== "integrationRuntime") return [];
  const at = ["properties", "typeProperties"];
  return [[...at, "key"], [...at, "linkedInfo", "key"]]
    .flatMap((path) => scan(valueAt(definition.json, path), "secret", path));
}

function secureParameters(definition: Definition): Holder[] {
  const parameters = asObject(propertiesOf(definition).parameters);
  return Object.keys(parameters)
    .filter((name) => isDeclaredSecure(asObject(parameters[name])))
    .map((name) => holderOf(definition.kind, definition.name, name));
}

/** Visits the supplies of some holders, and of the holders that each visit returns, once each. */
function walkBack(flow: Flow, start: Holder[], visit: (supply: Supply) => Holder[]): void {
  const seen = new Set<string>();
  const holders = [...start];
  for (const holder of holders) {
    const key = JSON.stringify(holder);
    if (seen.has(key)) continue;
    seen.add(key);
    for (const supply of flow.suppliesOf(holder)) {
      visit(supply).forEach((next) => holders.push(next));
    }
  }
}

/** A parameter called `Secret` that ends up as a Key Vault secret's name holds only that name. */
function spareSecretNames(flow: Flow, sightings: Sightings): void {
  walkBack(flow, flow.secretNames, (supply) => {
    const byPath = sightings.get(supply.definition);
    for (const path of byPath ? [supply.path, [...supply.path, "value"]] : []) {
      const key = JSON.stringify(path);
      const isName = /^(?:@\w+\(|[A-Za-z\d-]*(?:@\{|$))/.test(expressionOf(supply.value));
      if (isName && (byPath!.get(key)?.rule ?? "name") === "name") byPath!.delete(key);
    }
    return holdersIn(expressionOf(supply.value), supply.definition);
  });
}

/** Masks what is given to a secure parameter, or to a holder that is read in a secret's place. */
function followSecrets(flow: Flow, declared: Holder[], sightings: Sightings, scan: Scanner): void {
  const suppliersOf = (definition: Definition, found: Iterable<Sighting>): Holder[] =>
    [...found].flatMap(({ suppliers, path }) =>
      suppliers.flatMap((supplier) => holdersBehind(supplier, definition, path))
    );
  const read = [...sightings].flatMap(([definition, byPath]) =>
    suppliersOf(definition, byPath.values())
  );
  walkBack(flow, [...declared, ...read], ({ definition, path, value, field }) => {
    const found = scan(value, "declared", path);
    record(
      sightings,
      definition,
      found.map((sighting) => {
        const earlier = sightings.get(definition)?.get(JSON.stringify(sighting.path));
        if (earlier?.rule) return { ...earlier, text: maskSecureValue(earlier.text) };
        return { ...sighting, rule: sighting.rule && "flow" };
      }),
    );
    return suppliersOf(definition, found).map((next) => ({ ...next, field: field ?? next.field }));
  });
}

function valueAt(json: Json | undefined, path: JsonPath): Json | undefined {
  return path.reduce(
    (value, step) => Array.isArray(value) ? value[Number(step)] : asObject(value)[step],
    json,
  );
}

const REASONS: Record<string, string> = {
  declared_type: "it is declared secure",
  name: "its name marks it as a secret",
  flow: "it is passed to a secure parameter or into a secret's place",
  argument: "it is a secret argument of a command",
  sql: "it is a password in SQL",
  signed_url: "it signs a URL",
  webhook: "it is a webhook's path",
  url_user_info: "it is a URL's user info",
  token: "it has the shape of a token",
  storage_key: "it has the shape of a storage key",
  private_key: "it is a private key",
};

function findingOf({ kind, name, file, json }: Definition, { path, rule }: Sighting): Finding {
  const activity = path.findLastIndex((step, index) =>
    typeof step === "number" && /activities$/i.test(String(path[index - 1]))
  );
  const task = kind === "pipeline" && activity >= 0
    ? asString(valueAt(json, [...path.slice(0, activity + 1), "name"]))
    : undefined;
  const place = `${task === undefined ? "" : `activity ${JSON.stringify(task)} of `}${kind} ${
    JSON.stringify(name)
  }`;
  return {
    kind: "inline_secret",
    severity: "info",
    message: `A value in ${place} is masked, at ${formatPath(path.slice(activity + 1))}: ${
      REASONS[rule!]
    } (rule ${rule}).`,
    ...kind === "pipeline" ? { pipeline: name } : { resource: name },
    ...task !== undefined && { task },
    file,
    path: formatPath(path),
  };
}
