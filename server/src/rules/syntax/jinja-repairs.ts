import { applyEdits, type TextEdit } from '../../base/source';
import type { SyntaxProblem } from '../../jinja/ast';
import { findPlugin } from '../../jinja/registry';

// Guesses at what a writer meant. Each is kept only if the parser then gets further.

export interface Repair {
  readonly title: string;
  readonly safe: boolean;
  readonly edit: TextEdit;
}

const MAX_STEPS = 12;

const guessed = (title: string, start: number, end: number, text: string): Repair => ({ title, safe: false, edit: { start, end, text } });

const SPELLINGS: readonly (readonly [wrong: string, right: string])[] = [
  // `== not in` would parse, with `not` as a variable.
  ['= not in', 'not in'],
  ['===', '=='],
  ['!==', '!='],
  ['=>', '>='],
  ['=<', '<='],
  ['<>', '!='],
  ['=', '=='],
  ['&&', 'and'],
  ['||', 'or'],
  ['!', 'not'],
  ['AND', 'and'],
  ['OR', 'or'],
  ['NOT', 'not'],
  ['IN', 'in'],
  ['IS', 'is'],
  ['else if', 'elif'],
  ['elseif', 'elif'],
  ['elsif', 'elif'],
  ['end if', 'endif'],
  ['end for', 'endfor'],
  ['fi', 'endif'],
];

/** `=` may be what is left of `!=` or `>=`. `!a == b` is `(not a) == b` in other languages, and `not (a == b)` in Jinja. */
const AMBIGUOUS = new Set(['=', '= not in', '!']);

function respellings(source: string, problem: SyntaxProblem): Repair[] {
  return SPELLINGS.flatMap(([wrong, right]) => {
    // `NOT x` is noticed only at the name that follows it.
    const at = wrong === 'NOT' ? source.slice(0, problem.start).trimEnd().length - 1 : problem.start;
    const start = source.lastIndexOf(wrong, at);
    const end = start + wrong.length;
    const [before, after] = [source.charAt(start - 1), source.charAt(end)];
    if (start < 0 || end <= at || (/\w/.test(wrong) && /\w/.test(before + after)) || (wrong === '=' && /[=~!<>]/.test(before + after)))
      return [];
    const isWord = /^\w/.test(right) && !/\w/.test(wrong);
    const text = isWord ? `${/[^\s(]/.test(before) ? ' ' : ''}${right}${/\S/.test(after) ? ' ' : ''}` : right;
    // In `{{ }}`, the text may be meant for another template language. `x || bool` may have one bar too many.
    const isInOutput = source.lastIndexOf('{{', start) > source.lastIndexOf('{%', start);
    const isPipe = wrong === '||' && findPlugin('filter', /^\s*([\w.]*)/.exec(source.slice(end))?.[1] ?? '') !== undefined;
    const safe = !AMBIGUOUS.has(wrong) && !isInOutput && !isPipe;
    return [{ title: `Write \`${right}\` for \`${wrong}\``, safe, edit: { start, end, text } }];
  });
}

/** `a.{{ b }}` becomes `a[b]`. Braces that build a name or a path have no such equivalent. */
function withoutInnerBraces(source: string, problem: SyntaxProblem): Repair[] {
  const start = source.indexOf('{{', problem.start - 1);
  const [whole, inner] = start < 0 || start > problem.end ? [] : (/^\{\{([^{}]+)\}\}/.exec(source.slice(start)) ?? []);
  if (whole === undefined || inner === undefined) return [];
  const end = start + whole.length;
  const [before, after] = [source.charAt(start - 1), source.charAt(end)];
  if (/[\w/}-]/.test(before) || /[\w/{-]/.test(after)) return [];
  const operand = /^[\w.[\]'"]+$/.test(inner.trim()) ? inner.trim() : `(${inner.trim()})`;
  return [guessed('Remove the inner braces', start - Number(before === '.'), end, before === '.' ? `[${inner.trim()}]` : operand)];
}

function closers(source: string, { start, end, cause }: SyntaxProblem, eol: string): Repair[] {
  const insert = (at: number, text: string, upTo = at): Repair => guessed(`Add the missing \`${text.trim()}\``, at, upTo, text);
  const endOfText = source.trimEnd().length;
  const statement = cause?.kind === 'open-statement' ? cause.closer : undefined;
  // With nothing in it, the statement was meant to go on in the next text.
  const isEmpty = source.indexOf('%}', start) + 2 === endOfText;
  if (statement) return isEmpty ? [] : [insert(endOfText, (source.trim().includes('\n') ? eol : '') + statement)];
  const quote = cause?.kind === 'open-string' ? cause.closer : undefined;
  const isMismatched = end - start > 1 && /['"]/.test(source.charAt(end - 1));
  if (quote) return [isMismatched ? guessed('Close the string with the quote that opens it', end - 1, end, quote) : insert(end, quote)];
  const beforeToken = source.slice(0, start).trimEnd().length;
  const isAtEnd = cause?.kind === 'expected' && cause.isAtEnd;
  const found = source.slice(start, end);
  const closer = source.lastIndexOf('{%', start) > source.lastIndexOf('{{', start) ? '%}' : '}}';
  const isHalfClosed = cause?.kind === 'expected' && cause.isTagEnd && ['}', '}}', '%}', '%'].includes(found);
  // The second brace may have slipped behind blanks, or behind the next sign, as in `{{ a }/}`.
  const [slipped = '', sign = ''] = /^(?: +|([/.:,_-]))\}(?!\})/.exec(source.slice(end)) ?? [];
  return [
    ...(isHalfClosed ? [guessed(`Add the missing \`${closer}\``, start, end + slipped.length, closer + sign)] : []),
    ...(isAtEnd ? [insert(endOfText, ` ${closer}`)] : []),
    ...[')', ']'].map((bracket) => insert(isAtEnd ? endOfText : beforeToken, bracket)),
    ...(found === ')' || found === ']' ? [guessed(`Remove the stray \`${found}\``, start, end, '')] : []),
  ];
}

/** The smallest edit that turns one text into another. */
function difference(before: string, after: string): TextEdit {
  let [start, tail] = [0, 0];
  const most = Math.min(before.length, after.length);
  while (start < most && before[start] === after[start]) start++;
  while (tail < most - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}

/** One edit that leaves fewer problems. The parser names one problem in a tag, so that may take several steps. */
export function repairFor(
  source: string,
  first: SyntaxProblem,
  problemsOf: (source: string) => readonly SyntaxProblem[],
  eol: string,
): Repair | undefined {
  const count = problemsOf(source).length;
  const steps: Repair[] = [];
  let [text, problem] = [source, first];
  while (steps.length < MAX_STEPS) {
    const { start } = problem;
    const inPlace = [...respellings(text, problem), ...withoutInnerBraces(text, problem)];
    const trials = [...inPlace, ...closers(text, problem, eol)].map((repair) => {
      const after = applyEdits(text, [repair.edit]);
      const problems = problemsOf(after);
      return { repair, after, problems, next: problems.find((each) => each.start >= Math.min(start, repair.edit.start)) };
    });
    const isProgress = ({ repair, problems, next }: (typeof trials)[number]): boolean =>
      inPlace.includes(repair) &&
      problems.length === count &&
      next !== undefined &&
      next.start >= repair.edit.start + repair.edit.text.length;
    const trial = trials.find((each) => each.problems.length < count || isProgress(each));
    if (!trial) return undefined;
    steps.push(trial.repair);
    if (trial.problems.length < count || !trial.next) {
      const title = [...new Set(steps.map((step) => step.title))]
        .map((each, index) => (index === 0 ? each : each.replace(/^./, (letter) => letter.toLowerCase())))
        .join(', ');
      return { title, safe: steps.every(({ safe }) => safe), edit: difference(source, trial.after) };
    }
    [text, problem] = [trial.after, trial.next];
  }
  return undefined;
}
