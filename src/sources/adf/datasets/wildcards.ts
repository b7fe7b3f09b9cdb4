import { mapText, type Piece, RUN_TIME, type Template } from "../../../asset/template.ts";

/** A copy's file pattern: `*` and `?`, with `^` to escape them. */
export function wildcards(pattern: Template): Template {
  return mapText(pattern, (text) =>
    text.split(/(\^[*?^]|\*+|\?)/).map((part, index): Piece => {
      if (index % 2 === 0) return part;
      return part.startsWith("^") ? part[1] : { wildcard: part === "?" ? "?" : "*" };
    }));
}

/** A data flow's file pattern, which adds `**`. A choice in brackets or braces is left as a slot. */
export function globs(pattern: Template): Template {
  return mapText(
    pattern,
    (text) =>
      text.split(/(\*+|\?|\[[^[\]]*\]|\{[^{}]*\})/).map((part, index): Piece => {
        if (index % 2 === 0) return part;
        if (part === "?" || part === "*") return { wildcard: part };
        return part.startsWith("*") ? { wildcard: "**" } : RUN_TIME;
      }),
  );
}
