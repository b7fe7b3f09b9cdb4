import { mapText, type Template, type Wildcard } from "../../asset/template.ts";

/** A text in which `*`, `**` and `?` are wildcards. */
export function withWildcards(text: Template): Template {
  return mapText(
    text,
    (piece) =>
      piece.split(/(\*\*?|\?)/).map((part, index) =>
        index % 2 === 0 ? part : { wildcard: part as Wildcard["wildcard"] }
      ),
  );
}
