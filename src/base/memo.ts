const MOST_CHARACTERS = 2 ** 23;

/**
 * Remembers results by a text that determines them. Large factories are written by copying, so
 * they repeat their queries and scripts. It forgets all once the texts pass a few megabytes.
 */
export function createMemo<Result>(): (text: string, compute: (text: string) => Result) => Result {
  const known = new Map<string, Result>();
  let characters = 0;
  return (text, compute) => {
    if (characters > MOST_CHARACTERS) {
      known.clear();
      characters = 0;
    }
    return known.getOrInsertComputed(text, () => {
      characters += text.length;
      return compute(text);
    });
  };
}
