import { LIMITS } from '../base/limits';
import { sameItems } from '../base/lists';
import { pastLimit } from './budget';
import { HOLDS, holds } from './contents';
import { TemplateError } from './errors';
import { Result, sameRaw, type Dependency, type Expansion, type Read, type Reader } from './memo';
import type { TemplarOptions, Variables } from './options';
import { brief } from './python';
import { evaluateTemplate } from './program';
import type { Regex } from './regex';
import type { Templar } from './templar';
import { Template } from './template';
import { Dict, Failure, isMarker, like, type Value } from './values';

interface Frame {
  readonly raw: object;
  readonly result: Result;
  /** It met a value that was still being expanded, so it holds only for this way in. */
  provisional: boolean;
}

/** Members that read their own container are expanded again for each other, which grows too fast to follow for long. */
const MAX_CYCLES = 200;
const SHORT_LIST = 4;
const LARGE_MAP = 8;

const READS_AS_DATA = /^[[{]|^(True|False)$/;

let resolvers = 0;

/** Expands raw values for one Templar, and notes what each result rests on. */
export class Resolver implements Reader {
  private readonly frames: Frame[] = [];
  private readonly reads = new Map<string, Read>();
  private results: Map<object, Result> | undefined;
  private readonly number = resolvers++;
  private cycles = 0;
  /** The result of the last frame. */
  private current: Result | undefined;

  constructor(
    readonly templar: Templar,
    private readonly variables: Variables,
    readonly options: TemplarOptions,
  ) {}

  get keyed(): string | undefined {
    return this.variables.keyed;
  }

  find(name: string): Value | undefined {
    const read = this.read(name);
    const { raw } = read;
    const { memo, dialect, holdsResult } = this.options;
    if (memo) this.current?.use(read);
    // It would have been parsed when it was stored, unless it was kept as text.
    if (typeof raw === 'string' && !dialect.native && READS_AS_DATA.test(raw) && holdsResult?.(name)) this.keepAsText(raw);
    return raw;
  }

  /** Checking remembered results asks for the same names many times. */
  read(name: string): Read {
    let read = this.reads.get(name);
    if (!read) this.reads.set(name, (read = { name, raw: this.variables.find(name) }));
    return read;
  }

  names(pattern?: Regex): string[] {
    this.markVolatile();
    return [...this.variables.names(pattern)].filter((name) => !pattern || pattern.find(name));
  }

  /** Keeps the result that is being made out of the memo. */
  markVolatile(): void {
    const { current } = this;
    if (current) current.volatile = true;
  }

  /** A JS string cannot carry a mark, so the text itself is noted, for this result and those that use it. */
  keepAsText(text: string): void {
    const { current } = this;
    if (current && READS_AS_DATA.test(text)) (current.texts ??= new Set()).add(text);
  }

  isKeptAsText(text: string): boolean {
    return this.current?.texts?.has(text) ?? false;
  }

  /** The expanded value, or undefined if there is no such variable. */
  variable(name: string): Value | undefined {
    const raw = this.find(name);
    return raw === undefined ? undefined : this.resolve(raw);
  }

  /** Never throws: what fails becomes an Undefined or a Failure. */
  resolve(raw: Value): Value {
    if (typeof raw !== 'object' || raw === null || !(raw instanceof Template || holds(raw, HOLDS.template))) return raw;
    return this.used(this.results?.get(raw) ?? this.remembered(raw) ?? this.compute(raw));
  }

  private used(result: Result): Value {
    const { current } = this;
    if (current) {
      if (this.options.memo) current.use(result);
      current.volatile ||= result.volatile;
      if (result.texts) for (const text of result.texts) (current.texts ??= new Set()).add(text);
    }
    return result.value;
  }

  private remembered(raw: object): Result | undefined {
    const result = this.options.memo?.find(raw, this);
    if (result && typeof result.value === 'object') (this.results ??= new Map()).set(raw, result);
    return result;
  }

  stillHolds(result: Result): boolean {
    if (result.checkedBy === this.number) return result.held;
    const { dependencies } = result;
    let isValid = true;
    for (let at = 0; isValid && at < dependencies.length; at++) {
      const one = dependencies[at] as Dependency;
      isValid = one instanceof Result ? this.stillHolds(one) : sameRaw(this.read(one.name).raw, one.raw);
    }
    result.checkedBy = this.number;
    return (result.held = isValid);
  }

  private compute(raw: Value & object, remembers = true): Result {
    const { frames } = this;
    const frame = { raw, result: new Result(), provisional: false };
    if (frames.length === 0) this.cycles = 0;
    const refusal = this.refusal(raw);
    const outer = this.current;
    frames.push(frame);
    this.current = frame.result;
    try {
      frame.result.value = refusal ?? (raw instanceof Template ? evaluateTemplate(this, raw) : this.members(raw));
    } finally {
      frames.pop();
      this.current = outer;
    }
    const { result } = frame;
    if (refusal || frame.provisional) return result;
    result.isLasting = !result.volatile;
    if (remembers) (this.results ??= new Map()).set(raw, result);
    if (remembers && result.isLasting) this.options.memo?.add(raw, result);
    return result;
  }

  /** What a value gives that is part of a cycle, or too deep in a chain of variables. */
  private refusal(raw: Value): Value | undefined {
    const { frames } = this;
    let head = raw instanceof Template ? frames.length - 1 : -1;
    while (head >= 0 && frames[head]?.raw !== raw) head--;
    const tooDeep = frames.length > 2 * LIMITS.expressionDepth;
    const exhausted = this.cycles > MAX_CYCLES;
    if (head < 0 && !tooDeep && !exhausted) return undefined;
    this.cycles++;
    for (const frame of frames.slice(tooDeep || exhausted ? 0 : head + 1)) frame.provisional = true;
    if (tooDeep) return pastLimit(`${2 * LIMITS.expressionDepth} variables that each use the next`);
    if (!(raw instanceof Template) || head < 0) return pastLimit(`${MAX_CYCLES} references of a value to itself`);
    return new Failure(
      new TemplateError('other', `${brief(raw)} leads back to itself, which is a recursive loop`, {
        cause: 'self-reference',
        template: raw,
        span: { start: 0, end: raw.source.length },
      }),
    );
  }

  /** Up to 2.18 one bad member spoils the whole. Later it is kept as a marker, which is as good as expanding on use. */
  private members(raw: Value): Value {
    const values = raw instanceof Dict ? raw.values() : [...(raw as Value[])];
    const last = raw instanceof Dict && raw.size >= LARGE_MAP ? this.options.memo?.lastExpansionOf(raw) : undefined;
    for (let at = 0; at < values.length; at++) {
      const member = values[at] ?? null;
      if (typeof member !== 'object') continue;
      const value = last && isShortList(member) ? this.listInMap(member, last, at) : this.resolve(member);
      if (isMarker(value) && !this.options.dialect.native) return value;
      values[at] = value;
    }
    if (!(raw instanceof Dict)) return like(raw as Value[], values);
    if (!last) return raw.copy(values);
    return last.value && sameItems(last.value.members, values) ? last.value : (last.value = raw.copy(values));
  }

  /** From one host to the next, most entries of a package map read nothing that differs, and the rest mostly come out the same. */
  private listInMap(raw: Value[], { lists }: Expansion, at: number): Value {
    const before = lists[at];
    if (before && this.stillHolds(before)) return this.used(before);
    const result = this.compute(raw, false);
    if (result.isLasting) lists[at] = result;
    if (Array.isArray(before?.value) && Array.isArray(result.value) && sameItems(before.value, result.value)) result.value = before.value;
    return this.used(result);
  }
}

const isShortList = (raw: Value): raw is Value[] => Array.isArray(raw) && raw.length <= SHORT_LIST && raw[0] instanceof Template;
