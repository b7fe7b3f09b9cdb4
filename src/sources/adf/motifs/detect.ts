import type { JsonObject } from "../../../base/json.ts";
import type { GraphNode, MotifAnnotation } from "../../../graph/model.ts";

/** The motifs that one pipeline's tasks form. The table of motifs is still to be filled. */
export function detectMotifs(
  _tasks: readonly GraphNode[],
  _context: { dataflow(name: string): JsonObject | undefined },
): MotifAnnotation[] {
  return [];
}
