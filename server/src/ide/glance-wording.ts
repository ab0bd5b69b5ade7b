import { groupBy } from '../base/cache';
import { messageMarkdown } from '../base/markdown';
import { clipped } from '../base/words';
import { describeHosts } from '../catalog/host-groups';
import type { Host } from '../catalog/hosts';
import type { Applies } from '../plan/query/applies';
import { describeAssumption, type Assumption } from '../plan/query/variants';

export interface OnHost extends Applies {
  readonly host: string;
}

export interface Wording {
  readonly label: string;
  /** Markdown. */
  readonly tooltip: string;
}

const MAX_LABEL = 64;
const MAX_HOSTS_TEXT = 40;

/** `off by default: ntp_enabled`, `in group etcd` */
function offLabel(assumptions: readonly Assumption[]): string {
  const names = (kind: Assumption['kind']): string[] => [
    ...new Set(assumptions.filter((each) => each.kind === kind).map(({ name }) => name)),
  ];
  const [options, groups, tags] = [names('variable'), names('group'), names('tag')];
  if (tags.length > 0) return `only with tag ${tags.join(', ')}`;
  if (options.length > 0) return `off by default: ${options.slice(0, 2).join(', ')}${options.length > 2 ? ', …' : ''}`;
  return groups.length > 0 ? `only in group ${groups.join(', ')}` : 'off by default';
}

/** Hosts whose names take more room than `hostsLength` are counted. */
function labelOf(results: readonly OnHost[], hosts: readonly Host[], hostsLength: number): string {
  const where = (some: readonly OnHost[]): string => {
    const text = describeHosts(
      some.map(({ host }) => host),
      hosts,
    );
    const count = `${some.length} of ${hosts.length} hosts`;
    return text === 'all' ? 'all hosts' : text.length > Math.max(hostsLength, count.length) ? count : text;
  };
  const isNearlyAll = (some: readonly OnHost[]): boolean =>
    describeHosts(
      some.map(({ host }) => host),
      hosts,
    ).startsWith('all ');
  // A group is only half of the answer to "which machines?", so its hosts are named even if they are nearly all.
  const qualified = (text: string, some: readonly OnHost[], isGroup = false): string =>
    some.length === hosts.length || (!isGroup && isNearlyAll(some)) ? text : `${where(some)} · ${text}`;
  // A task's failure is shown at the task, and not again at each of its packages.
  const having = (wanted: OnHost['verdict']): OnHost[] =>
    results.filter(({ verdict, failsWithTask }) => wanted === (verdict === 'fails' && failsWithTask ? 'runs' : verdict));
  const [runs, depends, fails, off] = [having('runs'), having('depends'), having('fails'), results.filter(({ offBy }) => offBy)];
  const input = depends.find(({ cause }) => cause?.kind === 'input')?.cause?.variable;
  const parts = [
    runs.length > 0 && where(runs),
    depends.length > 0 && (runs.length > 0 ? `maybe ${where(depends)}` : qualified(input ? `depends on ${input}` : 'depends', depends)),
    fails.length > 0 && `fails on ${where(fails)}`,
  ].filter(Boolean);
  if (parts.length > 0) return parts.join(' · ');
  const needed = off.find(({ offBy }) => offBy?.length)?.offBy ?? [];
  if (off.length > 0) return qualified(offLabel(needed), off, needed.length > 0 && needed.every(({ kind }) => kind === 'group'));
  for (const { blocker } of results) {
    const variable = blocker?.();
    if (variable !== undefined) return `skipped because of ${variable}`;
  }
  // It may well apply to a system that is not planned.
  return hosts.length === 1 ? `not on ${hosts[0]?.id}` : `none of the ${hosts.length} hosts`;
}

function headingOf({ verdict, cause, offBy }: OnHost, verb: string): string {
  if (verdict === 'depends') return `Depends on ${cause?.text ?? 'a real run'}`;
  if (verdict !== 'skipped') return verdict === 'runs' ? verb : 'Fails';
  if (!offBy) return 'Skipped';
  return offBy.length > 0 ? `Only with ${offBy.map(describeAssumption).join(' and ')}` : 'Skipped with the default options';
}

/** `verb` says what happens where it applies: `Runs`, `Installed`. */
export function wordingOf(results: readonly OnHost[], hosts: readonly Host[], verb: string, length = MAX_LABEL): Wording {
  const named = labelOf(results, hosts, MAX_HOSTS_TEXT);
  const terse = (label: string): string => label.replace('only in group', 'in');
  const label = [named, terse(named)].find((each) => each.length <= length) ?? terse(labelOf(results, hosts, 0));
  const rank = ({ verdict, offBy }: OnHost): number => (offBy ? 3 : ['runs', 'fails', 'depends', 'off', 'skipped'].indexOf(verdict));
  const lines = [
    ...groupBy(
      results.toSorted((a, b) => rank(a) - rank(b)),
      (each) => headingOf(each, verb),
    ),
  ].map(([heading, some]) => {
    const where =
      some.length === hosts.length && hosts.length > 1
        ? `all ${hosts.length} hosts`
        : describeHosts(
            some.map(({ host }) => host),
            hosts,
          );
    return `- ${messageMarkdown(heading)}: **${messageMarkdown(hosts.length === 1 ? (hosts[0]?.id ?? '') : where)}**`;
  });
  return { label: clipped(label, MAX_LABEL), tooltip: lines.join('\n') };
}
