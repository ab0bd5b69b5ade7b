import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { SourceFile } from '../../base/source';
import { describeHosts } from '../../catalog/host-groups';
import { HOSTS, textFact, type Host } from '../../catalog/hosts';
import type { Analysis } from '../../plan/query/analysis';
import { resolveHosts } from '../../plan/query/setup';
import { hostCondition } from '../../rules/fixes/host-condition';
import type { HostChoice } from './refactoring';

export const factOf =
  (name: string) =>
  (host: Host): string =>
    textFact(host.facts, name);

/** Families, then distributions, then releases. One that is the same hosts as an earlier one is left out. */
export function hostChoices(): HostChoice[] {
  const ids = (hosts: readonly Host[]): string[] => hosts.map(({ id }) => id);
  const families = [...groupBy(HOSTS, factOf('os_family'))].filter(([, hosts]) => new Set(hosts.map(factOf('distribution'))).size > 1);
  const all: HostChoice[] = [
    ...families.map(([name, hosts]) => ({ label: `${name} family`, kind: 'family' as const, hosts: ids(hosts) })),
    { label: 'ostree hosts', kind: 'family', hosts: ids(HOSTS.filter(({ ostree }) => ostree)) },
    ...[...groupBy(HOSTS, factOf('distribution')).values()].map((hosts) => ({
      label: [...new Set(hosts.map(({ product }) => product))].join(', '),
      kind: 'distribution' as const,
      hosts: ids(hosts),
    })),
    ...HOSTS.map(({ id, title }) => ({ label: title, kind: 'release' as const, hosts: [id] })),
  ];
  return all.filter(({ hosts }, index) => all.findIndex((other) => other.hosts.join() === hosts.join()) === index);
}

/** Those of an analysis's hosts that an answer names. */
export function chosenHosts({ setup }: Analysis, answer: readonly string[] | undefined): Host[] {
  if (!answer?.length) throw new InputError('No hosts were chosen.');
  const named = resolveHosts(setup.project, answer);
  // Nobody who asks for Debian 12 wants a condition that tells it from Raspberry Pi OS 12.
  const release = (host: Host): string => `${factOf('distribution')(host)} ${factOf('distribution_major_version')(host)}`;
  return setup.hosts.filter((host) => named.some((each) => each.id === host.id || (!each.ostree && release(each) === release(host))));
}

/** A condition that holds on `wanted` and on no other of `among`. Undefined if they are all wanted. */
export function conditionFor({ setup }: Analysis, wanted: readonly Host[], among: readonly Host[], file: SourceFile): string | undefined {
  const unwanted = among.filter((host) => !wanted.includes(host));
  if (unwanted.length === 0) return undefined;
  const condition = hostCondition(wanted, unwanted, { file, semantics: setup.semantics });
  if (condition !== undefined) return condition;
  throw new InputError(
    `The usual facts do not tell ${describeHosts(
      wanted.map(({ id }) => id),
      among,
    )} from the other hosts.`,
  );
}
