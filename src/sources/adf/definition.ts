import type { JsonObject } from "../../base/json.ts";
import type { FileRecord, Finding } from "../../graph/discovery.ts";

/** One resource of a factory, whatever layout it was exported in. */
export interface Definition {
  /**
   * `pipeline`, `dataset`, `linkedService`, `dataflow`, `trigger`, `integrationRuntime`, `factory`,
   * or another kind in the same singular spelling, such as `notebook` or `credential`.
   */
  kind: string;
  /** Its name within the factory. */
  name: string;
  /** The file that holds it. */
  file: string;
  /** The resource in the shape of a Git file, `{name, properties}`, with ARM evaluated. */
  json: JsonObject;
}

/** The one factory that a set of files holds. */
export interface FactoryExport {
  /** Its resources, in the order of their files' paths. Repeated names are all kept. */
  definitions: Definition[];
  /** What became of each file, by path. */
  files: FileRecord[];
  /** What was amiss in the export itself. */
  findings: Finding[];
}
