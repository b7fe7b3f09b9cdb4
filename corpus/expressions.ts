// Generators for the expression corpus. A value is a list of pieces, and each spelling writes the
// same pieces another way. A new construct of the language joins the pieces or the spellings here.

import fc from "fast-check";

/** In every argument of a run-time piece, and in no literal one. */
export const CANARY = "LEAK";

const quote = (text) => `'${text.replaceAll("'", "''")}'`;
const words = (...choices) =>
  fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 4 }).map((all) => all.join(""));

// Placeholders, ARM and masks are text that is not physical, and have cases of their own.
const text = words(
  "raw",
  "Orders",
  "/",
  "/",
  "_",
  ".",
  " ",
  "'",
  "}",
  "@",
  "@{",
  "<P>",
  ",",
  ")",
  "é",
  "\\",
);
const argumentText = words("/", "'", "}", "@{", ")", ",", "yyyy/MM", "]").map((noise) =>
  quote(CANARY + noise)
);

const { runTime } = fc.letrec((tie) => ({
  runTime: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      "item()",
      "utcNow()",
      "guid()",
      "rand(1,100)",
      "true",
      "null",
      "007",
      "pipeline().RunId",
      "pipeline()?.TriggeredByPipelineName",
      `pipeline().parameters.${CANARY}`,
      `pipeline().globalParameters.${CANARY}`,
      `dataset().${CANARY}`,
      `linkedService().${CANARY}`,
    ),
    fc.tuple(
      fc.constantFrom(
        "formatDateTime",
        "variables",
        "activity",
        "if",
        "toLower",
        "noSuchFunction",
        "concatenate",
      ),
      fc.array(tie("argument"), { minLength: 1, maxLength: 3 }),
    ).map(([name, args]) => `${name}(${args.join(", ")})`),
    fc.tuple(tie("call"), fc.constantFrom(".", "?.")).map(([of, dot]) => `${of}${dot}${CANARY}`),
    fc.tuple(tie("call"), fc.constantFrom("[", "?["), tie("argument")).map(([of, open, key]) =>
      `${of}${open}${key}]`
    ),
  ),
  call: fc.oneof(fc.constant("item()"), tie("argument").map((argument) => `concat(${argument})`)),
  argument: fc.oneof({ maxDepth: 3 }, argumentText, fc.constant("42"), tie("runTime")),
}));

const literalPiece = fc.oneof(
  { arbitrary: text.map((value) => ({ text: value, source: quote(value) })), weight: 5 },
  { arbitrary: fc.nat(9999).map((value) => ({ text: `${value}`, source: `${value}` })), weight: 1 },
);
const runTimePiece = runTime.map((source) => ({ slot: true, source }));

/** Pieces of a value at a call site: literal ones have `text`, and run-time ones have `slot`. */
export const pieces = fc.array(fc.oneof(literalPiece, runTimePiece), {
  minLength: 1,
  maxLength: 5,
});

/** The same, with literal pieces only. */
export const literalPieces = fc.array(literalPiece, { minLength: 1, maxLength: 3 });

const parameter = fc.tuple(
  fc.constantFrom("folderPath", "fileName"),
  fc.constantFrom("dataset().%", "dataset()?.%", "dataset()['%']", "DataSet( ).%"),
).map(([name, form]) => ({ parameter: name, source: form.replace("%", name) }));

const overParameter = fc.tuple(fc.constantFrom("toLower", "trim", "noSuchFunction"), parameter)
  .map(([name, { source }]) => ({ slot: true, source: `${name}(${source})` }));

/** Pieces of a dataset's own location, which may read the parameters `folderPath` and `fileName`. */
export const locationPieces = fc.array(
  fc.oneof(literalPiece, parameter, parameter, overParameter),
  { minLength: 1, maxLength: 3 },
);

const concat = (all) => `@concat(${all.map(({ source }) => source).join(",")})`;

function interpolation(all) {
  // `@@{` is the only escape in the middle of a string, so any other `@` is quoted.
  const isPlain = ({ text }) => text !== undefined && !/@(?!\{)/.test(text);
  return all.map((piece) =>
    isPlain(piece) ? piece.text.replaceAll("@{", "@@{") : `@{${piece.source}}`
  ).join("");
}

/** Every way to write a list of pieces, as the JSON that an export would hold. */
export const SPELLINGS = {
  concat,
  interpolation,
  nested: (all) => `@${all.reduceRight((rest, { source }) => `concat(${source}, ${rest})`, "''")}`,
  spaced: (all) => `@CONCAT (\n  ${all.map(({ source }) => source).join(" ,\n  ")}\n) `,
  interpolatedConcat: (all) => `@{${concat(all).slice(1)}}`,
  expressionObject: (all) => ({ type: "Expression", value: concat(all) }),
  interpolatedObject: (all) => ({ type: "Expression", value: interpolation(all) }),
};

/** One of the spellings. */
export const spelling = fc.constantFrom(...Object.values(SPELLINGS));
