const MOST_CHARACTERS = 2 ** 23;

/**
 * Remembers results by a text that determines them. Large factories are written by copying, so
 * they repeat their queries and scripts. It forgets all once the texts pass a few megabytes.
 */
export function createMemo<Result>(): (text: string, compute: (text: string) => Result) => Result {
  const known = new Map<string, Result>();
  let characters = 0;
  return (text, compute) => {
    const found = known.get(text);
    if (found !== undefined || known.has(text)) return found as Result;
    if ((characters += text.length) > MOST_CHARACTERS) {
      known.clear();
      characters = text.length;
    }
    const result = compute(text);
    known.set(text, result);
    return result;
  };
}
