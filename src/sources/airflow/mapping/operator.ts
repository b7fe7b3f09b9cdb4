// The shape of a row in the table of operators.

import type { Concept, Strategy } from "../../../graph/model.ts";

/** The arguments that name a database connection, of which the first that is given counts. */
export interface Database {
  engine?: string;
  connection: readonly string[];
  /** The connection id that the operator uses when none is given. */
  fallback?: string;
  database?: string;
  schema?: string;
  /** The dict of arguments for the connection's hook, if it is not `hook_params`. */
  hook?: string;
}

/** The arguments that name files in an object store. */
export interface Files {
  store: "s3" | "gcs" | "azure_storage";
  container: string;
  key: string;
  /** Whether the key is only the start of the files' names, or the argument that says so. */
  prefix?: true | string;
  /** The argument that makes the key a pattern. */
  wildcardFlag?: string;
}

/** A table named by an argument. */
export interface Table {
  table: string;
  in: Database;
  /** The argument that takes its place. */
  unless?: string;
}

/** What is known of an operator. Dots lead into a dict, and `a|b` is the first that is given. */
export interface Operator {
  concept: Concept;
  strategy: Strategy;
  sql?: { argument: string; in: Database };
  reads?: (Files | Table)[];
  writes?: (Files | Table)[];
  removes?: (Files | Table)[];
  /** The kind of code that it runs out of sight, and the argument that names it. */
  runs?: [kind: string, argument?: string];
}
