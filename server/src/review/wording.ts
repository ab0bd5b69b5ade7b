import { baseName } from '../base/paths';
import { isRecord } from '../base/records';
import { firstFew } from '../base/words';
import type { ArgumentDelta, Delta, FileDelta, PackageDelta, PossibleDelta, TaskDelta, VariableDelta } from './changes';

// One change in words.

/** Our words, and a role's text that is shown as code. */
export type Phrase = readonly (string | { readonly code: string })[];

export interface Wording {
  readonly mark: '+' | '−' | '~' | '✗' | '?';
  readonly detail: Phrase;
  /** The hunks of a file's patch. */
  readonly patch?: string | undefined;
}

export const MAX_NAMED = 3;
const MAX_VALUE_LENGTH = 80;
const MAX_VALUES = 4;
const CONTEXT_LENGTH = 16;
const VERDICT_WORDS = { runs: 'ran', depends: 'depended on a real run', fails: 'failed', skipped: 'was skipped' };

const bracketed = (notes: readonly (string | false | undefined)[]): Phrase =>
  notes.some(Boolean) ? [` (${notes.filter(Boolean).join('; ')})`] : [];

/** Of a text in which backticks mark code. */
export const phraseOf = (message: string): Phrase =>
  message.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? { code: part } : part));

function packageWording({ before, after, manager }: PackageDelta): Wording {
  const pip = manager === 'pip' && 'pip';
  const doubt = after?.verdict === 'fails' ? 'its task fails' : after?.verdict === 'depends' && 'depends on a real run';
  const isRemoval = (after ?? before)?.state === 'absent';
  if (!after)
    return {
      mark: isRemoval ? '~' : '−',
      detail: bracketed([pip, isRemoval && 'no longer uninstalled', before?.verdict === 'fails' && 'its task failed']),
    };
  const mark = after.verdict === 'fails' ? '✗' : before ? '~' : isRemoval ? '−' : '+';
  if (!before)
    return {
      mark,
      detail: bracketed([pip, isRemoval ? 'now uninstalled' : !/^(present|installed)$/.test(after.state) && after.state, doubt]),
    };
  const settled = before.verdict === 'fails' ? 'its task no longer fails' : 'no longer depends on a real run';
  return {
    mark,
    detail: bracketed([
      pip,
      before.state !== after.state && `${before.state} → ${after.state}`,
      before.verdict !== after.verdict && (doubt || settled),
    ]),
  };
}

function taskWording({ before, after, reason = '', stopsRun, isTurnedAway, isHandler, isRepeat, oldName, follows }: TaskDelta): Wording {
  const why = phraseOf(reason);
  if (before === after) {
    const moved: Phrase = follows === undefined ? [] : follows === '' ? [' now runs first'] : [' now runs after ', { code: follows }];
    return { mark: '~', detail: [...moved, ...(oldName === undefined ? [] : [' (was named ', { code: oldName }, ')'])] };
  }
  if (after === 'fails' && isTurnedAway) return { mark: '+', detail: [' (fails: ', ...why, ')'] };
  if (after === 'fails') return { mark: '✗', detail: [` now fails${stopsRun ? ', and the run stops there' : ''}: `, ...why] };
  if (isRepeat) return { mark: '~', detail: [` is reached ${after ? 'more' : 'less'} often`] };
  if (!after) return { mark: '−', detail: bracketed([isHandler && 'handler', before === 'fails' && 'it failed']) };
  if (before) return { mark: '~', detail: [' now ', ...(after === 'runs' ? ['runs'] : why), ` (it ${VERDICT_WORDS[before]})`] };
  return { mark: '+', detail: isHandler || after === 'runs' ? bracketed([isHandler && 'handler']) : [' (', ...why, ')'] };
}

/** Long values are cut to where they start to differ. */
function excerpts(values: readonly string[], others: readonly string[]): Phrase {
  const [first = '', other = ''] = [values[0], others[0]];
  let same = 0;
  if (values.length === 1 && others.length === 1 && Math.max(first.length, other.length) > MAX_VALUE_LENGTH)
    while (same < first.length && first[same] === other[same]) same++;
  const shown = [...new Set(values)].map((value) => {
    const rest = [...(same > CONTEXT_LENGTH ? `…${value.slice(same - CONTEXT_LENGTH)}` : value).slice(0, 2 * MAX_VALUE_LENGTH + 2)];
    return { code: rest.length > MAX_VALUE_LENGTH ? `${rest.slice(0, MAX_VALUE_LENGTH).join('')}…` : rest.join('') };
  });
  const listed = shown.slice(0, MAX_VALUES).flatMap((code, index) => (index === 0 ? [code] : [', ', code]));
  return shown.length > MAX_VALUES ? [...listed, ` and ${shown.length - MAX_VALUES} more`] : listed;
}

function valuesPhrase(values: ArgumentDelta['values']): Phrase {
  if (!values) return [' changes (the value is hidden)'];
  const [before, after] = [excerpts(values.before, values.after), excerpts(values.after, values.before)];
  if (before.length > 0 && after.length > 0) return [' ', ...before, ' → ', ...after];
  if (before.length > 0) return [' loses ', ...before];
  return after.length > 0 ? [' gains ', ...after] : [' has its values in another order'];
}

function argumentWording({ argument, variable, values }: ArgumentDelta): Wording {
  if (argument === undefined) return { mark: '~', detail: [': its arguments change (hidden by no_log)'] };
  const through: Phrase = variable === undefined ? [] : [', through ', { code: variable }, ':'];
  return { mark: '~', detail: [': ', { code: argument }, ...through, ...valuesPhrase(values)] };
}

function fileWording({ before, after, patch, behind, failure }: FileDelta): Wording {
  if (failure !== undefined) return { mark: '✗', detail: [': its template now fails: ', ...phraseOf(failure)] };
  if (after === undefined) return { mark: '−', detail: [' (no longer written)'] };
  const hunks = patch.replace(/^.*\n.*\n/, '');
  if (patch !== '' || before === undefined) return { mark: before === undefined ? '+' : '~', detail: [], patch: hunks };
  const [first] = behind;
  if (!first || first.before === first.after) return { mark: '~', detail: [' changes in a part that is hidden'] };
  const what: Phrase =
    first.variable === undefined ? [' changes in a part that is not shown:'] : [' changes through ', { code: first.variable }, ':'];
  return { mark: '~', detail: [...what, ...valuesPhrase({ before: [first.before], after: [first.after] })] };
}

function variableWording({ before, after }: Pick<VariableDelta, 'before' | 'after'>): Wording {
  if (isRecord(before) && isRecord(after)) {
    const keys = [...new Set([...Object.keys(after), ...Object.keys(before)])].filter(
      (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
    );
    const [only = ''] = keys;
    const isInBoth = keys.length === 1 && Object.hasOwn(before, only) && Object.hasOwn(after, only);
    if (isInBoth)
      return { mark: '~', detail: [' at ', { code: only }, ...variableWording({ before: before[only], after: after[only] }).detail] };
    if (keys.length > 0) return { mark: '~', detail: [' differs at ', ...excerpts(keys, [])] };
  }
  const texts = (value: unknown): string[] => (value === undefined ? [] : [JSON.stringify(value)]);
  if (before === undefined || after === undefined)
    return { mark: after === undefined ? '−' : '+', detail: [': ', ...excerpts(texts(after ?? before ?? null), [])] };
  const [was, is] =
    Array.isArray(before) && Array.isArray(after) ? [before.flatMap(texts), after.flatMap(texts)] : [texts(before), texts(after)];
  const values = { before: was.filter((each) => !is.includes(each)), after: is.filter((each) => !was.includes(each)) };
  const isRearranged =
    values.before.length + values.after.length === 0 || (was.length === is.length && values.before.length !== values.after.length);
  return {
    mark: '~',
    detail: valuesPhrase(was.join() === is.join() ? undefined : isRearranged ? { before: texts(before), after: texts(after) } : values),
  };
}

const OPAQUE: Partial<Record<PossibleDelta['of'], string>> = {
  plugin: 'is a plugin, which Rolecast does not run',
  encrypted: 'is encrypted',
  lookup: 'is named in a lookup that Rolecast does not run',
  settings: 'plans follow only some of its settings',
  input: 'may be for a role that is not in the project',
};

function possibleWording({ of, variables, isGone }: PossibleDelta): Wording {
  const opaque = OPAQUE[of];
  if (opaque) return { mark: '?', detail: [` ${isGone ? 'is gone' : 'has changed'}, and ${opaque}`] };
  if (of === 'requirement') return { mark: '?', detail: [' is required at another version or source, which Rolecast does not fetch'] };
  if (of === 'call') return { mark: '?', detail: [` is not followed, and its call ${isGone ? 'is gone' : 'is new or has changed'}`] };
  const names = firstFew(
    variables.map((name) => `\`${name}\``),
    MAX_NAMED,
  );
  return {
    mark: '?',
    detail: phraseOf(
      ` ${isGone ? 'is gone' : 'has changed'}, which could show with other ${names ? `values of ${names}` : 'options, tags or results of tasks'}`,
    ),
  };
}

export function wordingOf(delta: Delta): Wording {
  switch (delta.kind) {
    case 'package':
      return packageWording(delta);
    case 'task':
      return taskWording(delta);
    case 'argument':
      return argumentWording(delta);
    case 'file':
      return fileWording(delta);
    case 'variable':
      return variableWording(delta);
    case 'possible':
      return possibleWording(delta);
    case 'missing':
      return { mark: '−', detail: [' does not exist; the old release has ', { code: baseName(delta.location?.file.path ?? '') }] };
    case 'finding':
      return {
        mark: delta.isGone ? '−' : isBreak(delta) ? '✗' : '+',
        detail: [` (${delta.severity}${delta.isGone ? ', gone' : ''}): `, ...phraseOf(delta.message)],
      };
  }
}

export function isBreak(delta: Delta): boolean {
  if (delta.kind === 'task') return delta.after === 'fails' && delta.before !== 'fails' && !delta.isTurnedAway;
  return delta.kind === 'file' ? delta.failure !== undefined : delta.kind === 'finding' && !delta.isGone && delta.severity !== 'hint';
}
