/** About a hundred edits. Each leaves a text that is never asked for again, and those alone would take thousands to fill the cache. */
const ASKED_PER_TURNOVER = 100_000;

/**
 * Remembers what was made from a text. What was not asked for during one turnover is dropped, so memory stays flat over
 * any number of edits.
 */
export class TextCache<T> {
  private recent = new Map<string, T>();
  private older = new Map<string, T>();
  private weight = 0;
  private asked = 0;

  constructor(
    private readonly make: (text: string) => T,
    /** Characters per turnover; each entry counts for 100 more. */
    private readonly capacity = 1_500_000,
  ) {}

  get(text: string): T {
    if (++this.asked > ASKED_PER_TURNOVER) this.turnOver();
    let value = this.recent.get(text);
    if (value !== undefined) return value;
    value = this.older.get(text);
    // A slice of a file's text keeps the whole file alive; joining makes a copy that does not.
    const own = [text.slice(0, 1), text.slice(1)].join('');
    value ??= this.make(own);
    if (this.weight + text.length > this.capacity) this.turnOver();
    this.weight += text.length + 100;
    this.recent.set(own, value);
    return value;
  }

  clear(): void {
    this.recent.clear();
    this.turnOver();
  }

  private turnOver(): void {
    [this.older, this.recent, this.weight, this.asked] = [this.recent, new Map(), 0, 0];
  }
}

const LONGEST_NAME = 80;
const names = new TextCache((text) => text, 1_000_000);

/** One copy of a short text for all that use it. V8 compares a slice of a longer text with another four times as slowly. */
export function sharedName(text: string): string {
  return text.length > LONGEST_NAME ? text : names.get(text);
}
