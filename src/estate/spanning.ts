import { isWildcard, type Piece, type Template } from "../asset/template.ts";

/**
 * A pattern for the same files, in which a folder's closing `*` and the `**` below it are one. Only
 * so can it be seen to take in `day=<P>`, whose slot may or may not hold slashes.
 */
export function spanning(pattern: Template): Template {
  const pieces: Piece[] = [];
  for (let at = 0; at < pattern.length; at++) {
    const before = pattern[at - 1] ?? "/";
    const [star, slash, deep, after] = pattern.slice(at, at + 4);
    const spans = typeof before === "string" && is("*", star) && slash === "/" && is("**", deep) &&
      typeof after === "string" && after.startsWith("/");
    if (!spans) pieces.push(star);
    else {
      // A folder's name is never empty.
      if (before.endsWith("/")) pieces.push({ wildcard: "?" });
      at++;
    }
  }
  return pieces;
}

function is(wildcard: string, piece: Piece | undefined): boolean {
  return piece !== undefined && isWildcard(piece) && piece.wildcard === wildcard;
}
