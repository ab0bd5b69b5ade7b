import { Float, type Scalar } from '../base/scalars';
import type { Location, SourceFile, Span } from '../base/source';
import type { YamlEntry, YamlMap, YamlNode, YamlScalar, YamlSeq } from './nodes';
import { readScalarText, type ScalarBody, type ScalarText, type Style } from './scalar-text';

export class ScalarNode implements YamlScalar {
  readonly kind = 'scalar';
  private mapping: ScalarText | undefined;

  /** `body` is undefined where the value is the text as written, less its quotes. */
  constructor(
    readonly file: SourceFile,
    readonly start: number,
    readonly end: number,
    readonly style: Style,
    readonly value: Scalar,
    readonly tag: YamlScalar['tag'],
    readonly body: ScalarBody | undefined,
    readonly inFlow: boolean,
  ) {}

  private get inset(): number {
    return this.style === 'single' || this.style === 'double' ? 1 : 0;
  }

  private mapped(body: ScalarBody): ScalarText {
    return (this.mapping ??= readScalarText(this.file.text, this.style, body, true));
  }

  locate(span: Span): Location {
    const { file, body, inset } = this;
    if (!body) {
      const [first, last] = [this.start + inset, this.end - inset];
      return { file, start: clamp(first + span.start, first, last), end: clamp(first + span.end, first, last) };
    }
    const { starts, ends } = this.mapped(body);
    const last = Math.min(ends.at(-1) ?? body.end, this.end);
    const start = Math.min(starts[Math.max(0, span.start)] ?? last, last);
    return { file, start, end: span.end > span.start ? clamp(ends[span.end - 1] ?? last, start, last) : start };
  }

  indexAt(offset: number): number {
    if (!this.body) return clamp(offset - this.start - this.inset, 0, this.end - this.start - 2 * this.inset);
    const { ends } = this.mapped(this.body);
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

export class SeqNode implements YamlSeq {
  readonly kind = 'seq';

  /** `bounds` holds the start and the end of each item as written here, with its dash, anchor and tag. */
  constructor(
    readonly file: SourceFile,
    readonly start: number,
    readonly end: number,
    readonly flow: boolean,
    readonly items: readonly YamlNode[],
    readonly bounds: readonly number[],
  ) {}
}

/** Up to this many entries, a search is faster than an index. */
const SMALL_MAP = 12;

export class MapNode implements YamlMap {
  readonly kind = 'map';
  readonly entries: readonly YamlEntry[];
  private index: Map<Scalar, YamlEntry> | undefined;

  constructor(
    readonly file: SourceFile,
    readonly start: number,
    readonly end: number,
    readonly flow: boolean,
    readonly written: readonly YamlEntry[],
  ) {
    this.entries = effectiveEntries(written);
  }

  entry(key: string): YamlEntry | undefined {
    if (this.entries.length > SMALL_MAP) return (this.index ??= new Map(this.entries.map((entry) => [entry.key.value, entry]))).get(key);
    for (const entry of this.entries) if (entry.key.value === key) return entry;
    return undefined;
  }

  get(key: string): YamlNode | undefined {
    return this.entry(key)?.value;
  }
}

export function isMergeKey(key: YamlScalar): boolean {
  return key.value === '<<' && key.style === 'plain';
}

/** Equal for keys that Python takes for the same, such as `1`, `1.0` and `true`. */
function keyIdentity({ value }: YamlScalar): unknown {
  if (typeof value === 'boolean') return Number(value);
  return value instanceof Float ? value.value : value;
}

function effectiveEntries(written: readonly YamlEntry[]): readonly YamlEntry[] {
  if (written.length <= SMALL_MAP && hasDistinctTextKeys(written)) return written;
  const byKey = new Map<unknown, YamlEntry>();
  for (const { key, value } of written) {
    if (!isMergeKey(key)) continue;
    for (const source of value.kind === 'seq' ? value.items.toReversed() : [value]) {
      if (source.kind === 'map') for (const entry of source.entries) byKey.set(keyIdentity(entry.key), entry);
    }
  }
  const merged = byKey.size > 0;
  for (const entry of written) if (!isMergeKey(entry.key)) byKey.set(keyIdentity(entry.key), entry);
  return merged || byKey.size < written.length ? [...byKey.values()] : written;
}

function hasDistinctTextKeys(entries: readonly YamlEntry[]): boolean {
  for (let index = 0; index < entries.length; index++) {
    const key = entries[index]?.key.value;
    if (typeof key !== 'string' || key === '<<') return false;
    for (let earlier = 0; earlier < index; earlier++) if (entries[earlier]?.key.value === key) return false;
  }
  return true;
}
