/** A named run of bytes that a source may read, from a folder, a zip or memory. */
export interface SourceFile {
  /** The path below what the user gave, with forward slashes. */
  path: string;
  /** The bytes, fetched only when asked for. Throws `Unreadable`. */
  read(): Uint8Array;
}

/** Files held in memory, by path. A string is the file's text; any other value is its JSON. */
export function inlineFiles(contents: Readonly<Record<string, unknown>>): SourceFile[] {
  return Object.entries(contents).map(([path, content]) => ({
    path,
    read: () =>
      new TextEncoder().encode(typeof content === "string" ? content : JSON.stringify(content)),
  }));
}
