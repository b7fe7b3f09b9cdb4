import { visit } from "jsonc-parser";
import { formatPath } from "../base/json.ts";
import type { Violation } from "./model.ts";

/** The keys that valid JSON text repeats in one object, of which parsing keeps only the last. */
export function repeatedKeys(text: string): Violation[] {
  const violations: Violation[] = [];
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty: (key, _offset, _length, line, column, pathOfObject) => {
      const keys = open[open.length - 1];
      if (!keys.has(key)) return void keys.add(key);
      violations.push({
        document: "insights",
        path: formatPath([...pathOfObject(), key]),
        message: "is given twice, and the first would be lost. Merge the two.",
        line: line + 1,
        column: column + 1,
      });
    },
  });
  return violations;
}
