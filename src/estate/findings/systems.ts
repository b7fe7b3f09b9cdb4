import { type Store, storeUri } from "../../asset/store.ts";
import { compareText } from "../../base/names.ts";
import type { Resource } from "../../graph/discovery.ts";
import type { Reference, Task, TaskName } from "./coverage.ts";

/** A server, account or service that the estate connects to. */
export interface System {
  /** Its address, or its connection's name in brackets where the export gives none. */
  system: string;
  /** Its engine or kind of store, else its connection's type. */
  kind: string;
  /** The connections that reach it. */
  connections: string[];
  /** How many pipelines read it, write it or run code on it. */
  pipelines: number;
  /** How many reads it serves. */
  reads: number;
  /** How many writes it takes. */
  writes: number;
  /** How many opaque steps run on it. */
  opaque_steps: number;
}

/** Code outside the export, which may touch any data, and the tasks that run it. */
export interface BlindSpot {
  /** `procedure`, `notebook`, `job`, `function`, `web_call`, `script`... */
  kind: string;
  /** Its name, path or address, with `<P>` for what a run decides. */
  name: string;
  /** The system that it runs on, if anything says. */
  system?: string;
  /** The tasks that run it. */
  tasks: TaskName[];
}

/** One mention of a system: by a connection's definition, a read, a write or an opaque step. */
interface Contact extends Pick<System, "system" | "kind"> {
  connection?: string;
  pipeline?: string;
  use?: "read" | "write" | "opaque";
}

/** Every system connected to, busiest first, and every opaque step, by kind and name. */
export function systemsOf(
  resources: readonly Resource[],
  tasks: readonly Task[],
  references: readonly Reference[],
): { systems: System[]; opaque_steps: BlindSpot[] } {
  const defined = new Map(
    resources.filter(({ kind }) => kind === "connection").map((found) => [found.name, found]),
  );
  const locate = (connection?: string, store?: Store): Contact | undefined => {
    const definition = connection === undefined ? undefined : defined.get(connection);
    const system = addressOf(store) ?? addressOf(definition?.store) ?? definition?.host ??
      (connection && `(${connection})`);
    return system
      ? { system, kind: kindOf(store ?? definition?.store, definition), connection }
      : undefined;
  };
  const steps = tasks.flatMap(({ pipeline, task, node }) =>
    (node.properties?.opaque ?? []).map(({ kind, name, connection, store }) => {
      const contact = locate(connection, store) ?? webContact(name);
      return { kind, name, pipeline, task, contact };
    })
  );
  const used = [
    ...references.flatMap(({ pipeline, access, asset: { properties } }): Contact | [] => {
      const contact = locate(properties?.connection, properties?.store);
      return contact ? { ...contact, pipeline, use: access } : [];
    }),
    ...steps.flatMap(({ pipeline, contact }): Contact | [] =>
      contact ? { ...contact, pipeline, use: "opaque" } : []
    ),
  ];
  const reached = new Set(used.map(({ connection }) => connection));
  const idle = [...defined.keys()].filter((name) => !reached.has(name));
  const contacts = [...used, ...idle.flatMap((name) => locate(name) ?? [])];

  const sameStep = Map.groupBy(
    steps,
    (step) => JSON.stringify([step.kind, step.name, step.contact?.system]),
  );
  return {
    systems: [...Map.groupBy(contacts, ({ system }) => system).values()].map(tally)
      .sort((a, b) => b.pipelines - a.pipelines || compareText(a.system, b.system)),
    opaque_steps: [...sameStep.values()]
      .map((same) => {
        const [{ kind, name, contact }] = same;
        const tasks = same.map(({ pipeline, task }) => ({ pipeline, task }));
        return { kind, name, system: contact?.system, tasks };
      })
      .sort((a, b) => compareText(a.kind, b.kind) || compareText(a.name, b.name)),
  };
}

/** A database, or a whole storage account; not a stand-in, as its connection may know the host. */
function addressOf(store: Store | undefined): string | undefined {
  if (!store || store.stand_in) return undefined;
  if (store.kind === "azure_storage") return store.account;
  return storeUri(store) ?? store.host ?? store.account;
}

function kindOf(store: Store | undefined, definition: Resource | undefined): string {
  const kind = store?.kind === "service" ? undefined : store?.kind;
  return store?.engine ?? kind ?? definition?.engine ?? definition?.type ?? "unknown";
}

function webContact(address: string): Contact | undefined {
  const host = /^https?:\/\/(?:[^/?#@]*@)?([\w.:-]+)(?:[/?#]|$)/i.exec(address)?.[1];
  return host === undefined ? undefined : { system: host.toLowerCase(), kind: "web" };
}

function tally(contacts: Contact[]): System {
  const uses = (use: Contact["use"]): number => contacts.filter((one) => one.use === use).length;
  return {
    system: contacts[0].system,
    kind: contacts[0].kind,
    connections: [...new Set(contacts.flatMap(({ connection }) => connection ?? []))].sort(),
    pipelines: new Set(contacts.flatMap(({ pipeline }) => pipeline ?? [])).size,
    reads: uses("read"),
    writes: uses("write"),
    opaque_steps: uses("opaque"),
  };
}
