import { replaceInText, RUN_TIME, type Template } from "../../../asset/template.ts";

/** A copy's file pattern: `*` and `?`, with `^` to escape them. */
export function wildcards(pattern: Template): Template {
  return replaceInText(pattern, /(\^[*?^]|\*+|\?)/, (mark) => {
    if (mark.startsWith("^")) return mark[1];
    return { wildcard: mark === "?" ? "?" : "*" };
  });
}

/** A data flow's file pattern, which adds `**`. A choice in brackets or braces is left as a slot. */
export function globs(pattern: Template): Template {
  return replaceInText(pattern, /(\*+|\?|\[[^[\]]*\]|\{[^{}]*\})/, (mark) => {
    if (mark === "?" || mark === "*") return { wildcard: mark };
    return mark.startsWith("*") ? { wildcard: "**" } : RUN_TIME;
  });
}
