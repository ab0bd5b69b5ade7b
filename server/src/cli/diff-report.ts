import { groupBy } from '../base/cache';
import type { Location } from '../base/source';
import { counted } from '../base/words';
import type { ArgumentDelta, Delta, HostReview, PackageDelta, TaskDelta } from '../review/review';
import { hostsLabel } from './wording';

export interface Comparison {
  readonly title: string;
  /** What the two sides are called. */
  readonly before: string;
  readonly after: string;
  /** What a reader must know to judge the changes. */
  readonly notes: readonly string[];
  readonly hosts: readonly HostReview[];
}

/** Our words, and a role's text that is shown as code. */
export type Phrase = readonly (string | { readonly code: string })[];

export interface Line {
  readonly mark: '+' | '−' | '~' | '✗';
  readonly subject: string;
  readonly detail: Phrase;
  readonly location: Location | undefined;
}

export interface Section {
  readonly kind: Delta['kind'];
  readonly title: string;
  readonly count: number;
  /** Each change stands once, under the hosts that have it. */
  readonly groups: readonly { readonly hosts: string; readonly lines: readonly Line[] }[];
}

type Wording = Pick<Line, 'mark' | 'detail'>;

const TITLES = new Map<Delta['kind'], string>([
  ['package', 'Packages'],
  ['task', 'Tasks'],
  ['argument', 'Arguments'],
]);
const MAX_VALUE_LENGTH = 80;
const MAX_VALUES = 4;
const CONTEXT_LENGTH = 16;
const VERDICT_WORDS = { runs: 'ran', depends: 'depended on a real run', fails: 'failed', skipped: 'was skipped' };

const bracketed = (notes: readonly (string | false | undefined)[]): Phrase =>
  notes.some(Boolean) ? [` (${notes.filter(Boolean).join('; ')})`] : [];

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

function taskWording({ before, after, reason = '', isHandler, isRepeat, oldName }: TaskDelta): Wording {
  const why = reason.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? { code: part } : part));
  if (oldName !== undefined) return { mark: '~', detail: [' (was named ', { code: oldName }, ')'] };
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

function argumentWording({ argument, values }: ArgumentDelta): Wording {
  return {
    mark: '~',
    detail: argument === undefined ? [': its arguments change (hidden by no_log)'] : [': ', { code: argument }, ...valuesPhrase(values)],
  };
}

function lineOf(delta: Delta): Line {
  const wording = delta.kind === 'package' ? packageWording(delta) : delta.kind === 'task' ? taskWording(delta) : argumentWording(delta);
  return { ...wording, subject: delta.name, location: delta.kind === 'package' || delta.isGone ? undefined : delta.location };
}

export function sectionsOf({ hosts }: Comparison): Section[] {
  const among = hosts.map(({ host }) => host);
  return [...TITLES].flatMap(([kind, title]) => {
    const all = hosts.flatMap(({ host, deltas }) =>
      deltas.filter((delta) => delta.kind === kind).map((delta) => ({ id: host.id, line: lineOf(delta) })),
    );
    const equal = groupBy(all, ({ line }) =>
      JSON.stringify([line.mark, line.subject, line.detail, line.location?.file.path, line.location?.start]),
    );
    const changes = [...equal.values()].map((same) => ({
      ids: [...new Set(same.map(({ id }) => id))],
      lines: same.slice(0, 1).map(({ line }) => line),
    }));
    const groups = [...groupBy(changes, ({ ids }) => hostsLabel(ids, among))].map(([label, same]) => ({
      hosts: label,
      lines: same.flatMap(({ lines }) => lines),
    }));
    const fails = ({ lines }: Section['groups'][number]): number => Number(lines.some(({ mark }) => mark === '✗'));
    return groups.length > 0 ? [{ kind, title, count: changes.length, groups: groups.sort((a, b) => fails(b) - fails(a)) }] : [];
  });
}

export function headline({ hosts }: Comparison): string {
  const changed = hosts.filter(({ deltas }) => deltas.length > 0);
  if (changed.length === 0) return `no change in packages, tasks or arguments on ${counted(hosts.length, 'host')}`;
  const failing = changed.filter(({ deltas }) =>
    deltas.some((delta) => delta.kind === 'task' && delta.after === 'fails' && delta.before !== 'fails'),
  );
  return `changes on ${changed.length} of ${counted(hosts.length, 'host')}${failing.length > 0 ? `, new failures on ${failing.length}` : ''}`;
}
