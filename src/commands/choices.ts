// What the command line and the MCP server offer alike. It imports nothing, so it is quick to load.

/** The output folder, unless another is given. */
export const DEFAULT_OUTPUT_DIR = "plumbline_output";

/** The sources that discover reads. */
export const SOURCE_NAMES = ["adf", "airflow"] as const;

/** The name of a source. */
export type SourceName = typeof SOURCE_NAMES[number];

/** The formats that have a schema. */
export const SCHEMA_NAMES = [
  "insights",
  "stamped-insights",
  "inventory",
  "graphs",
  "discovery-report",
] as const;

/** A format that has a schema. */
export type SchemaName = typeof SCHEMA_NAMES[number];
