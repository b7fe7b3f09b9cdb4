import { hashJson } from "../base/hash.ts";
import type { SourceGraph } from "./model.ts";

/** The content of `source_graphs.json`. */
export interface GraphDocument {
  /** The version of this format. */
  contract_version: "1";
  /** The system that every graph came from. */
  source: string;
  /** The graphs. */
  graphs: SourceGraph[];
  /** The hash of the other three keys. */
  document_sha256: string;
}

/** Seals graphs into a document with its hash. */
export function graphDocument(source: string, graphs: SourceGraph[]): GraphDocument {
  const content = hashedContent(source, graphs);
  return { ...content, document_sha256: hashJson(content) };
}

/** All of a document but its hash. */
export function hashedContent<Graphs>(
  source: string,
  graphs: Graphs,
): { contract_version: "1"; source: string; graphs: Graphs } {
  return { contract_version: "1", source, graphs };
}
