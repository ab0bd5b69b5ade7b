import { groupBy } from '../base/cache';
import { baseName } from '../base/paths';
import { encloses, type Location } from '../base/source';
import { counted, firstFew, wordList } from '../base/words';
import { hostsLabel } from './hosts-label';
import type { Delta } from './changes';
import { isChange, type Diff, type HostDiff } from './diff';
import { CONTROLLER } from './other-plays';
import { machinesIn, type Reach } from './reach';
import { type Phrase, type Wording, MAX_NAMED, phraseOf, wordingOf, isBreak } from './wording';

// A diff in words, for the command line and the panel alike.

export interface Comparison extends Diff {
  readonly title: string;
  /** What the two sides are called. */
  readonly before: string;
  readonly after: string;
  readonly isMove: boolean;
}

export type { Phrase };

export interface Line extends Wording {
  readonly subject: string;
  readonly location: Location | undefined;
  readonly delta: Delta;
}

export interface Section {
  readonly kind: Delta['kind'] | 'break';
  readonly title: string;
  readonly count: number;
  /** Each change stands once, under the hosts that have it. */
  readonly groups: readonly { readonly hosts: string; readonly under: Phrase; readonly lines: readonly Line[] }[];
}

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
function lineOf(delta: Delta): Line {
  const hasPlace = !delta.isGone && delta.kind !== 'package' && delta.kind !== 'missing';
  return { ...wordingOf(delta), delta, subject: delta.name, location: hasPlace ? delta.location : undefined };
}

/** Hints are left to the JSON, and the text that a task writes to the patch of its file. */
function shownDeltas({ deltas }: HostDiff): Delta[] {
  const written = new Set(deltas.flatMap((delta) => (delta.kind === 'file' && delta.patch !== '' ? [delta.location] : [])));
  return deltas.filter((delta) =>
    delta.kind === 'finding'
      ? delta.severity !== 'hint'
      : !(delta.kind === 'argument' && /^(content|repo)$/.test(delta.argument ?? '') && written.has(delta.location)),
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

/** The machines that get one part of some hosts' changes, in words. Undefined unless all of them are known. */
function machinesOf(all: readonly HostDiff[], part: keyof Reach): string | undefined {
  const hosts = all.filter(({ host }) => host.id !== CONTROLLER);
  if (hosts.length === 0) return CONTROLLER;
  if (hosts.some(({ reach }) => machinesIn(reach[part]).length === 0)) return undefined;
  const members = hosts.flatMap(({ reach }) => reach[part]);
  const groups = [...new Set(members.flatMap((each) => each.groups))].filter((name) => name !== 'all' && name !== 'ungrouped');
  const machines = machinesIn(members);
  const named =
    groups.length > 0
      ? ` of ${firstFew(
          groups.map((name) => `\`${name}\``),
          MAX_NAMED,
        )}`
      : '';
  return counted(machines.length, 'machine') + named + (hosts.length < all.length ? `, and on ${CONTROLLER}` : '');
}

/** How far the change goes in a fleet, with the options as they are. Undefined without machines. */
function extentInFleet(changed: readonly HostDiff[]): string | undefined {
  const everywhere = changed.length > 0 ? machinesOf(changed, 'changes') : undefined;
  if (everywhere === undefined) return undefined;
  const filesOn = ({ deltas }: HostDiff): string[] => deltas.flatMap(({ kind, name, under }) => (kind === 'file' && !under ? name : []));
  const files = [...new Set(changed.flatMap(filesOn))].map(baseName);
  const withFiles = changed.filter((each) => filesOn(each).length > 0);
  const isListed = files.length <= MAX_NAMED && new Set(files).size === files.length;
  const names = isListed ? wordList(files.map((name) => `\`${name}\``)) : counted(files.length, 'file');
  const ofFiles = files.length > 0 ? machinesOf(withFiles, 'files') : undefined;
  const handlers = new Set(changed.flatMap((each) => each.handlers)).size;
  return [
    ofFiles !== undefined && `${names} ${files.length === 1 ? 'changes' : 'change'} on ${ofFiles}`,
    ofFiles !== everywhere && `changes on ${everywhere}${ofFiles === undefined ? '' : ' in all'}`,
    handlers > 0 && `${counted(handlers, 'handler')} would fire`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** A task that fails and the finding that says why are one. */
export function countBreaks(hosts: readonly HostDiff[]): number {
  const all = hosts.flatMap(({ deltas }) => deltas.filter(isBreak).flatMap(({ location }) => location ?? []));
  const places = [...new Map(all.map((place) => [`${place.file.path}:${place.start}:${place.end}`, place])).values()];
  return places.filter((place) => !places.some((other) => other !== place && encloses(place, other))).length;
}

/** Code is in backticks. */
export function headline({ hosts, notes, problems }: Diff, isMove: boolean): string {
  const having = (test: (delta: Delta) => boolean): HostDiff[] =>
    hosts.filter(({ deltas }) => deltas.some((delta) => isChange(delta) && test(delta)));
  const [any, seen] = [having(() => true), having(({ kind }) => kind !== 'possible')];
  const byDefault = having(({ kind, under }) => kind !== 'possible' && kind !== 'finding' && !under);
  const all = counted(hosts.length, 'host');
  const reservation = notes.length + problems.before.length + problems.after.length > 0 ? ', in what was compared' : '';
  if (hosts.length === 0) return 'no role or playbook is affected';
  if (any.length === 0) return `no change on ${all}${reservation}`;
  if (seen.length === 0) return `no change that a plan shows, but there may be one on ${any.length} of ${all}`;
  const breaks = countBreaks(hosts);
  if (isMove)
    return breaks > 0 ? `${counted(breaks, 'thing')} newly ${breaks === 1 ? 'breaks' : 'break'}` : `nothing newly breaks${reservation}`;
  const failing = having((delta) => delta.kind !== 'finding' && isBreak(delta));
  const isBehindOptions = byDefault.length === 0 && having(({ under }) => under !== undefined).length > 0;
  const reached = seen.filter((each) => byDefault.includes(each) || machinesIn(each.reach.changes).length > 0);
  const extent = extentInFleet(reached) ?? `changes on ${seen.length} of ${all}${isBehindOptions ? ', only with other options' : ''}`;
  return extent + (failing.length > 0 ? `, new failures on ${machinesOf(failing, 'failures') ?? failing.length}` : '');
}
