import { decode } from "../../../base/decode.ts";
import { Unreadable } from "../../../base/errors.ts";
import { asObject, asString } from "../../../base/json.ts";
import { compareText } from "../../../base/names.ts";
import { parseJson } from "../../../base/parse_json.ts";
import type { SourceFile } from "../../../base/source_file.ts";
import { failedFile } from "../../../graph/discovery.ts";
import type { FactoryExport } from "../definition.ts";
import { kindNamed, kindOfLooseDefinition } from "./kinds.ts";

/** Reads the resource files of a factory in the Git layout. */
export function readExport(
  files: readonly SourceFile[],
  _options: { armParameters?: SourceFile } = {},
): FactoryExport {
  const found: FactoryExport = { definitions: [], files: [], findings: [] };
  for (const file of files.toSorted((a, b) => compareText(a.path, b.path))) {
    const { path } = file;
    try {
      const json = /\.json$/i.test(path) ? asObject(parseJson(decode(file.read()))) : {};
      const kind = json.properties && kindNamed(path.split("/")[0]) || kindOfLooseDefinition(json);
      if (kind) {
        found.definitions.push({ kind, name: asString(json.name) ?? path, file: path, json });
      }
      found.files.push({ path, status: kind ? "read" : "ignored" });
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      found.files.push(failedFile(path, error));
    }
  }
  return found;
}
