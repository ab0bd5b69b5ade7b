import { createContext, Script, type Context } from 'node:vm';
import { cached } from '../base/cache';
import { LIMITS } from '../base/limits';
import { checkText, pastLimit, spend } from './budget';
import { TextCache } from './cache';
import { valueError } from './errors';
import { unescape } from './literals';
import { brief } from './python';
import { translate, type Translation } from './regex-syntax';

export type Anchoring = 'search' | 'match' | 'fullmatch';

export interface Match {
  readonly index: number;
  /** The whole match first. A group that took no part is undefined. */
  readonly groups: readonly (string | undefined)[];
}

/** A search that provably takes fewer steps runs without the clock, which costs more than most searches. */
const SAFE_STEPS = 3e7;

/** Subjects that are remembered as quick are names and addresses: short, and in ASCII. */
const SHORT_SUBJECT = /^[\t\n -~]{0,255}$/;
const MAX_QUICK_SHAPES = 1000;

let clock: { script: Script; context: Context } | undefined;

/** Undefined if the time ran out. What runs is our own function; the script only puts it under V8's watchdog. */
function timed<T>(search: () => T): T | undefined {
  clock ??= { script: new Script('search()'), context: createContext({}) };
  clock.context.search = search;
  const before = process.cpuUsage();
  try {
    return clock.script.runInContext(clock.context, { timeout: LIMITS.regexMilliseconds }) as T;
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    // On a busy machine the time can pass while the search hardly ran.
    return process.cpuUsage(before).user < 5_000 ? timed(search) : undefined;
  } finally {
    clock.context.search = undefined;
  }
}

/** A Python regular expression. A search that runs away throws an Unknown. */
export class Regex {
  private readonly translation: Translation;
  private readonly forAscii: Partial<Record<Anchoring, RegExp>> = {};
  private readonly forUnicode: Partial<Record<Anchoring, RegExp>> = {};
  /** Subjects this long are not tried again, so that a loop over hosts pays for a runaway once. */
  private runawayLength = Infinity;
  /** The shapes of the searches that have ended in time, so that a thousand host names need the clock once. */
  private readonly quickShapes = new Set<string>();
  private readonly classOfChar = new Map<string, string>();

  constructor(
    readonly pattern: string,
    private readonly flags: string,
  ) {
    this.translation = translate(pattern, flags, false);
    this.native('', 'search');
  }

  get groupCount(): number {
    return this.translation.groupCount;
  }

  groupNumber(name: string): number {
    const number = /^\d+$/.test(name) ? Number(name) : (this.translation.groupNames.get(name) ?? Infinity);
    if (number > this.groupCount) throw valueError(`the regular expression ${brief(this.pattern)} has no group ${name}`);
    return number;
  }

  private native(subject: string, anchoring: Anchoring): RegExp {
    const unicode = /[\x80-\uffff]/.test(subject);
    const compiled = unicode ? this.forUnicode : this.forAscii;
    let regex = compiled[anchoring];
    if (regex) return regex;
    const { source, ignoreCase } = unicode ? translate(this.pattern, this.flags, true) : this.translation;
    try {
      regex = new RegExp(
        anchoring === 'search' ? source : `^(?:${source})${anchoring === 'fullmatch' ? '$' : ''}`,
        ignoreCase ? 'giu' : 'gu',
      );
    } catch {
      throw valueError(`${brief(this.pattern)} is no valid regular expression`);
    }
    return (compiled[anchoring] = regex);
  }

  /** Which of the pattern's character sets a character is in. The anchors tell apart word characters and line ends. */
  private classOf(char: string): string {
    const { source, ignoreCase } = this.translation;
    const sets = new Set(['\\w', '\\n', ...(source.match(/\[[^\]]*\]/g) ?? [])]);
    return [...sets].map((set) => Number(new RegExp(set, ignoreCase ? 'iu' : 'u').test(char))).join('');
  }

  /** Equal for subjects that the pattern cannot tell apart, which therefore take the same steps. A back-reference tells any apart. */
  private shapeOf(subject: string): string | undefined {
    if (!SHORT_SUBJECT.test(subject) || this.translation.source.includes('\\k<g')) return undefined;
    return [...subject].map((char) => cached(this.classOfChar, char, () => this.classOf(char))).join();
  }

  findAll(subject: string, most = Infinity, anchoring: Anchoring = 'search'): Match[] {
    const regex = this.native(subject, anchoring);
    const search = (): Match[] => {
      const matches: Match[] = [];
      // `matchAll` copies the pattern first, which costs more than most searches.
      const isHopeless = subject.search(regex) < 0;
      for (const { 0: whole, index, groups } of isHopeless ? [] : subject.matchAll(regex)) {
        spend(1);
        const numbered = Array.from({ length: this.groupCount }, (_, at) => groups?.[`g${at + 1}`]);
        if (matches.push({ index, groups: [whole, ...numbered] }) >= most) break;
      }
      return matches;
    };
    const { choices, repeats } = this.translation;
    const steps = choices * (subject.length + 2) ** (repeats + 1);
    spend(Math.min(steps, SAFE_STEPS) / 50_000);
    if (steps <= SAFE_STEPS) return search();
    const shape = this.shapeOf(subject)?.concat(` ${most} ${anchoring}`);
    if (shape !== undefined && this.quickShapes.has(shape)) return search();
    const matches = subject.length < this.runawayLength ? timed(search) : undefined;
    if (matches && shape !== undefined && this.quickShapes.size < MAX_QUICK_SHAPES) this.quickShapes.add(shape);
    if (matches) return matches;
    this.runawayLength = Math.min(this.runawayLength, subject.length);
    throw pastLimit(`${LIMITS.regexMilliseconds} ms for a regular expression`);
  }

  find(subject: string, anchoring: Anchoring = 'search'): Match | undefined {
    return this.findAll(subject, 1, anchoring)[0];
  }

  /** Gives what a replacement with backreferences comes to for a match. */
  expander(replacement: string): (match: Match) => string {
    const parts = [...replacement.matchAll(/\\g<([^>]*)>|\\(?![0-7]{3})([1-9]\d?)|\\[0-7]{1,3}|\\[^]?|[^\\]+/g)].map(
      ([part, name, number]) => {
        if ((name ?? number) !== undefined) return this.groupNumber(name ?? number ?? '');
        if (/^\\([c-eg-mo-qsuw-zA-Z]|$)/.test(part)) throw valueError(`the replacement ${brief(replacement)} has the bad escape ${part}`);
        return /^\\['"\n]/.test(part) ? part : (unescape(part) ?? part);
      },
    );
    return ({ groups }) => parts.map((part) => (typeof part === 'string' ? part : (groups[part] ?? ''))).join('');
  }

  /** Python's `re.subn`. */
  replace(subject: string, replacement: string, most = Infinity): { text: string; count: number } {
    const expand = this.expander(replacement);
    const matches = this.findAll(subject, most);
    let [text, done] = ['', 0];
    for (const match of matches) {
      const { index, groups } = match;
      text += subject.slice(done, index) + expand(match);
      done = index + (groups[0]?.length ?? 0);
      if (text.length > LIMITS.evaluationText) checkText(text.length);
    }
    return { text: text + subject.slice(done), count: matches.length };
  }
}

const cache = new TextCache((key) => new Regex(key.slice(key.indexOf('/') + 1), key.slice(0, key.indexOf('/'))), 100_000);

/** `flags` holds Python's inline letters, such as `im`. Throws a TemplateError for a malformed pattern. */
export function compileRegex(pattern: string, flags = ''): Regex {
  return cache.get(`${flags}/${pattern}`);
}
