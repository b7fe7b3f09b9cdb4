import { replaceInText, type Template, type Wildcard } from "../../asset/template.ts";

/** A text in which `*`, `**` and `?` are wildcards. */
export function withWildcards(text: Template): Template {
  return replaceInText(text, /(\*\*?|\?)/, (mark) => ({ wildcard: mark as Wildcard["wildcard"] }));
}
