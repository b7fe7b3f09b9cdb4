// A small evaluator of ADF values that shares no code with the product. Whatever it does not
// compute, it asks `run` for, as ADF would ask the running pipeline.

export function evaluate(json, dataset, run) {
  const source = json.value ?? json;
  let at = 0;
  const eat = (pattern) => {
    const match = new RegExp(`^\\s*(?:${pattern.source})`).exec(source.slice(at));
    if (match) at += match[0].length;
    return match;
  };

  function expression() {
    let value = primary();
    for (let match;;) {
      if ((match = eat(/\??\.(\w+)/))) value = member(value, match[1]);
      else if (eat(/\??\[/)) {
        value = member(value, expression());
        eat(/\]/);
      } else return value;
    }
  }

  const member = (of, key) => of === dataset && key in dataset ? dataset[key] : run();

  function primary() {
    const match = eat(/'((?:[^']|'')*)'|(\d+)|(\w+)/);
    if (match[1] !== undefined) return match[1].replaceAll("''", "'");
    if (match[2] !== undefined) return String(Number(match[2]));
    if (!eat(/\(/)) return run();
    const args = [];
    while (!eat(/\)/)) {
      args.push(expression());
      eat(/,/);
    }
    const name = match[3].toLowerCase();
    if (name === "concat") return args.join("");
    if (name === "tolower") return args[0].toLowerCase();
    return name === "dataset" ? dataset : run();
  }

  if (/^@[^@{]/.test(source)) return at++, expression();
  let result = "";
  while (at < source.length) {
    if (source.startsWith("@@{", at)) [result, at] = [`${result}@{`, at + 3];
    else if (source.startsWith("@{", at)) {
      at += 2;
      result += expression();
      eat(/\}/);
    } else result += source[at++];
  }
  return result;
}
