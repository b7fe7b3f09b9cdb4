// Canonical JSON (RFC 8785) is what `JSON.stringify` writes, with each object's members in the
// order of their keys. Reordering those bytes is twice as fast as walking a value in that order.
//
// The text is cut into runs, before each member and after each object's last. Sorting an object
// only changes which run follows which, so a byte is moved once, however deep it lies.

/**
 * Makes a function that takes the UTF-8 of what `JSON.stringify` wrote, and puts the keys of every
 * object in order. Each call may overwrite the last one's result. It is one closed function so that
 * it can be sent to another thread, and its room is fixed so that the usual text allocates nothing.
 */
export function createKeySorter(capacity: number = 2 ** 19): (json: Uint8Array) => Uint8Array {
  const QUOTE = 0x22;
  const COMMA = 0x2c;
  const OPEN_LIST = 0x5b;
  const BACKSLASH = 0x5c;
  const CLOSE_LIST = 0x5d;
  const OPEN_OBJECT = 0x7b;
  const CLOSE_OBJECT = 0x7d;
  const LAST_ASCII = 0x7f;
  /** Insertion is the fastest way to sort up to so many members, and quadratic beyond. */
  const FEW_MEMBERS = 24;

  // Runs are copied four bytes at a time, and so up to three too far.
  const text = new Uint8Array(capacity + 4);
  const sorted = new Uint8Array(capacity + 4);
  const textWords = new DataView(text.buffer);
  const sortedWords = new DataView(sorted.buffer);
  const decoder = new TextDecoder();
  const perRun = (): Int32Array => new Int32Array(Math.ceil(capacity / 2) + 2);
  const startOf = perRun();
  const runAfter = perRun();
  /** A member is known by its first run. */
  const lastRunOf = perRun();
  /** The members of the objects that are being read, as a stack. */
  const members = perRun();
  let runCount = 0;
  let memberCount = 0;

  function cut(at: number): number {
    startOf[runCount] = at;
    runAfter[runCount] = runCount + 1;
    return runCount++;
  }

  // Each of these takes the place where something starts, and returns the place after it.
  function readValue(at: number): number {
    const first = text[at];
    if (first === QUOTE) return readString(at);
    if (first === OPEN_OBJECT) return text[at + 1] === CLOSE_OBJECT ? at + 2 : readObject(at);
    if (first === OPEN_LIST) {
      do at = readValue(at + 1); while (text[at] === COMMA);
      return at + 1;
    }
    while (text[at] !== COMMA && text[at] !== CLOSE_OBJECT && text[at] !== CLOSE_LIST) at++;
    return at;
  }

  function readString(at: number): number {
    for (let byte; (byte = text[++at]) !== QUOTE;) if (byte === BACKSLASH) at++;
    return at + 1;
  }

  // Every member takes a comma with it, and the one that ends up first trades that for the brace.
  function readObject(at: number): number {
    const runBefore = runCount - 1;
    const bottom = memberCount;
    text[at] = COMMA;
    do {
      const member = members[memberCount++] = cut(at);
      at = readValue(readString(at + 1) + 1);
      lastRunOf[member] = runCount - 1;
    } while (text[at] === COMMA);
    sortMembers(bottom);
    let next = cut(at);
    while (memberCount > bottom) {
      const member = members[--memberCount];
      runAfter[lastRunOf[member]] = next;
      next = member;
    }
    runAfter[runBefore] = next;
    text[startOf[next]] = OPEN_OBJECT;
    return at + 1;
  }

  function sortMembers(bottom: number): void {
    if (memberCount - bottom > FEW_MEMBERS) {
      const byKey = new Map(
        members.slice(bottom, memberCount).values().map((one) => [keyOf(one), one]),
      );
      return members.set([...byKey.keys()].sort().map((key) => byKey.get(key)!), bottom);
    }
    for (let index = bottom + 1; index < memberCount; index++) {
      const member = members[index];
      let place = index;
      for (; place > bottom && precedes(member, members[place - 1]); place--) {
        members[place] = members[place - 1];
      }
      members[place] = member;
    }
  }

  // Keys go by their UTF-16 units, which only plain ASCII bytes stand for.
  function precedes(a: number, b: number): boolean {
    for (let inA = startOf[a] + 2, inB = startOf[b] + 2;; inA++, inB++) {
      const x = text[inA];
      const y = text[inB];
      if (x === y && x !== BACKSLASH) continue;
      if (x === BACKSLASH || y === BACKSLASH || x > LAST_ASCII) return keyOf(a) < keyOf(b);
      return x === QUOTE || (y !== QUOTE && x < y);
    }
  }

  function keyOf(member: number): string {
    const start = startOf[member] + 1;
    return JSON.parse(decoder.decode(text.subarray(start, readString(start))));
  }

  function joinRuns(end: number): void {
    for (let run = 0, size = 0; run !== end; run = runAfter[run]) {
      const start = startOf[run];
      const length = startOf[run + 1] - start;
      for (let done = 0; done < length; done += 4) {
        sortedWords.setInt32(size + done, textWords.getInt32(start + done, true), true);
      }
      size += length;
    }
  }

  return (json) => {
    if (json.length > capacity) return createKeySorter(json.length)(json);
    text.set(json);
    // A bare number needs something to end it.
    text[json.length] = COMMA;
    runCount = memberCount = 0;
    readValue(startOf[cut(0)]);
    joinRuns(cut(json.length));
    return sorted.subarray(0, json.length);
  };
}
