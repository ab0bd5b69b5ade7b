import { groupBy } from '../base/cache';
import { baseName } from '../base/paths';
import { encloses, type Location } from '../base/source';
import { counted, firstFew, wordList } from '../base/words';
import { hostsLabel } from './hosts-label';
import type { ArgumentDelta, Delta, FileDelta, PackageDelta, PossibleDelta, TaskDelta, VariableDelta } from './changes';
import { isChange, type Diff, type HostDiff } from './diff';

// A diff in words, for the command line and the panel alike.

export interface Comparison extends Diff {
  readonly title: string;
  /** What the two sides are called. */
  readonly before: string;
  readonly after: string;
  readonly isMove: boolean;
}

/** Our words, and a role's text that is shown as code. */
export type Phrase = readonly (string | { readonly code: string })[];

export interface Line {
  readonly mark: '+' | '−' | '~' | '✗' | '?';
  readonly subject: string;
  readonly detail: Phrase;
  readonly location: Location | undefined;
  readonly delta: Delta;
  /** The hunks of a file's patch. */
  readonly patch?: string | undefined;
}

export interface Section {
  readonly kind: Delta['kind'] | 'break';
  readonly title: string;
  readonly count: number;
  /** Each change stands once, under the hosts that have it. */
  readonly groups: readonly { readonly hosts: string; readonly under: Phrase; readonly lines: readonly Line[] }[];
}

type Wording = Pick<Line, 'mark' | 'detail' | 'patch'>;

const TITLES = new Map<Section['kind'], string>([
  ['break', 'Newly breaks'],
  ['missing', 'No file for the new release'],
  ['package', 'Packages'],
  ['file', 'Files'],
  ['task', 'Tasks'],
  ['argument', 'Arguments'],
  ['variable', 'Variables'],
  ['finding', 'Findings'],
  ['possible', 'May differ'],
]);
const MAX_NAMED = 3;
const MAX_VALUE_LENGTH = 80;
const MAX_VALUES = 4;
const CONTEXT_LENGTH = 16;
const VERDICT_WORDS = { runs: 'ran', depends: 'depended on a real run', fails: 'failed', skipped: 'was skipped' };

const bracketed = (notes: readonly (string | false | undefined)[]): Phrase =>
  notes.some(Boolean) ? [` (${notes.filter(Boolean).join('; ')})`] : [];

/** Of a text in which backticks mark code. */
const phraseOf = (message: string): Phrase => message.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? { code: part } : part));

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

function taskWording({ before, after, reason = '', isHandler, isRepeat, oldName, follows }: TaskDelta): Wording {
  const why = phraseOf(reason);
  if (before === after) {
    const moved: Phrase = follows === undefined ? [] : follows === '' ? [' now runs first'] : [' now runs after ', { code: follows }];
    return { mark: '~', detail: [...moved, ...(oldName === undefined ? [] : [' (was named ', { code: oldName }, ')'])] };
  }
  if (after === 'fails') return { mark: '✗', detail: [' now fails: ', ...why] };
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

const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function variableWording({ before, after }: Pick<VariableDelta, 'before' | 'after'>): Wording {
  if (isMapping(before) && isMapping(after)) {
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

function possibleWording({ of, variables, isGone }: PossibleDelta): Wording {
  if (of === 'plugin' || of === 'encrypted')
    return { mark: '?', detail: [` has changed, and is ${of === 'plugin' ? 'a plugin, which Rolecast does not run' : 'encrypted'}`] };
  const names = firstFew(
    variables.map((name) => `\`${name}\``),
    MAX_NAMED,
  );
  return {
    mark: '?',
    detail: phraseOf(
      ` ${isGone ? 'is gone' : 'has changed'}, which could show with other ${names ? `values of ${names}` : 'options, tags or results'}`,
    ),
  };
}

function wordingOf(delta: Delta): Wording {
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

function isBreak(delta: Delta): boolean {
  if (delta.kind === 'task') return delta.after === 'fails' && delta.before !== 'fails';
  return delta.kind === 'file' ? delta.failure !== undefined : delta.kind === 'finding' && !delta.isGone && delta.severity !== 'hint';
}

function lineOf(delta: Delta): Line {
  const hasPlace = !delta.isGone && delta.kind !== 'package' && delta.kind !== 'missing';
  return { ...wordingOf(delta), delta, subject: delta.name, location: hasPlace ? delta.location : undefined };
}

/** Hints are left to the JSON, and a task's `content` to the patch of its file. */
function shownDeltas({ deltas }: HostDiff): Delta[] {
  const written = new Set(deltas.flatMap((delta) => (delta.kind === 'file' && delta.patch !== '' ? [delta.location] : [])));
  return deltas.filter((delta) =>
    delta.kind === 'finding'
      ? delta.severity !== 'hint'
      : !(delta.kind === 'argument' && delta.argument === 'content' && written.has(delta.location)),
  );
}

/** A keyword of a play or block changes for all its tasks at once, and stands once. */
function linesOf(deltas: readonly Delta[]): { line: Line; under: string }[] {
  const alike = groupBy(deltas, (delta) =>
    delta.kind === 'argument' && delta.values ? JSON.stringify([delta.argument, delta.variable, delta.values, delta.under]) : delta,
  );
  return [...alike.values()].flatMap((same) => {
    const all = same.map((delta) => ({ line: lineOf(delta), under: wordList(delta.under ?? []) }));
    const others = new Set(same.map(({ location }) => location)).size - 1;
    const folded = all
      .slice(0, 1)
      .map(({ line, under }) => ({ under, line: { ...line, detail: [...line.detail, ` (and in ${counted(others, 'other task')})`] } }));
    return others >= MAX_NAMED ? folded : all;
  });
}

export function sectionsOf({ hosts }: Diff): Section[] {
  const among = hosts.map(({ host }) => host);
  const shown = hosts.map((each) => ({
    id: each.host.id,
    byKind: groupBy(shownDeltas(each), (delta) => (isBreak(delta) ? 'break' : delta.kind)),
  }));
  return [...TITLES].flatMap(([kind, title]) => {
    const all = shown.flatMap(({ id, byKind }) => linesOf(byKind.get(kind) ?? []).map((each) => ({ id, ...each })));
    const equal = groupBy(all, ({ line, under }) =>
      JSON.stringify([line.mark, line.subject, line.detail, line.patch, line.location?.file.path, line.location?.start, under]),
    );
    const changes = [...equal.values()].flatMap((same) =>
      same.slice(0, 1).map(({ line, under }) => ({ line, under, label: hostsLabel([...new Set(same.map(({ id }) => id))], among) })),
    );
    const groups = [...groupBy(changes, ({ label, under }) => `${label}\0${under}`).values()].map((same) => ({
      hosts: same[0]?.label ?? '',
      under: same[0]?.under ? phraseOf(`, with ${same[0].under}`) : [],
      lines: same.map(({ line }) => line),
    }));
    return groups.length > 0
      ? [{ kind, title, count: changes.length, groups: groups.sort((a, b) => Number(a.under.length > 0) - Number(b.under.length > 0)) }]
      : [];
  });
}

function machinesOf(hosts: readonly HostDiff[]): string {
  const groups = [...new Set(hosts.flatMap((each) => each.groups))].filter((name) => name !== 'all').map((name) => `\`${name}\``);
  return (
    counted(new Set(hosts.flatMap(({ machines }) => machines)).size, 'machine') +
    (groups.length > 0 ? ` of ${firstFew(groups, MAX_NAMED)}` : '')
  );
}

/** How far the change goes in a fleet, with the options as they are. Undefined without machines. */
function reachOf(changed: readonly HostDiff[]): string | undefined {
  if (changed.length === 0 || changed.some(({ machines }) => machines.length === 0)) return undefined;
  const filesOn = ({ deltas }: HostDiff): string[] => deltas.flatMap(({ kind, name, under }) => (kind === 'file' && !under ? name : []));
  const files = [...new Set(changed.flatMap(filesOn))];
  const withFiles = changed.filter((each) => filesOn(each).length > 0);
  const names = files.length > MAX_NAMED ? counted(files.length, 'file') : wordList(files.map((dest) => `\`${baseName(dest)}\``));
  const handlers = new Set(changed.flatMap((each) => each.handlers)).size;
  return [
    files.length > 0 && `${names} ${files.length === 1 ? 'changes' : 'change'} on ${machinesOf(withFiles)}`,
    withFiles.length < changed.length &&
      `${files.length > 0 ? 'other ' : ''}changes on ${machinesOf(changed.filter((each) => !withFiles.includes(each)))}`,
    handlers > 0 && `${counted(handlers, 'handler')} would fire`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** A task that fails and the finding that says why are one. */
function countBreaks(hosts: readonly HostDiff[]): number {
  const all = hosts.flatMap(({ deltas }) => deltas.filter(isBreak).flatMap(({ location }) => location ?? []));
  const places = [...new Map(all.map((place) => [`${place.file.path}:${place.start}:${place.end}`, place])).values()];
  return places.filter((place) => !places.some((other) => other !== place && encloses(place, other))).length;
}

/** Code is in backticks. */
export function headline({ hosts, notes }: Diff, isMove: boolean): string {
  const having = (test: (delta: Delta) => boolean): HostDiff[] =>
    hosts.filter(({ deltas }) => deltas.some((delta) => isChange(delta) && test(delta)));
  const [any, seen] = [having(() => true), having(({ kind }) => kind !== 'possible')];
  const byDefault = having(({ kind, under }) => kind !== 'possible' && kind !== 'finding' && !under);
  const all = counted(hosts.length, 'host');
  if (any.length === 0) return `no change on ${all}${notes.length > 0 ? ', in what was compared' : ''}`;
  if (seen.length === 0) return `no change that a plan shows, but there may be one on ${any.length} of ${all}`;
  const breaks = countBreaks(hosts);
  if (isMove) return breaks > 0 ? `${counted(breaks, 'thing')} newly ${breaks === 1 ? 'breaks' : 'break'}` : 'nothing newly breaks';
  const failing = having((delta) => delta.kind !== 'finding' && isBreak(delta));
  const isBehindOptions = byDefault.length === 0 && having(({ under }) => under !== undefined).length > 0;
  const extent = reachOf(byDefault) ?? `changes on ${seen.length} of ${all}${isBehindOptions ? ', only with other options' : ''}`;
  return (
    extent +
    (failing.length > 0
      ? `, new failures on ${failing.every(({ machines }) => machines.length > 0) ? machinesOf(failing) : failing.length}`
      : '')
  );
}
