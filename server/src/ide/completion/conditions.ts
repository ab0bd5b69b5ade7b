import { groupBy } from '../../base/cache';
import { codeSpan } from '../../base/markdown';
import type { SourceFile } from '../../base/source';
import { HOSTS, selinuxStatus, textFact, type Host } from '../../catalog/hosts';
import { packageStatus } from '../../package-index/lookup';
import { textOf } from '../../model/values';
import { factReference, hostCondition } from '../../rules/fixes/host-condition';
import { hostsMarkdown } from '../hover/layout';
import { mapPlaceOf, type Surroundings } from '../surroundings';
import { jinjaString } from './jinja-spot';
import { groupsOf } from './members';
import { modelFile } from './operands';
import type { Proposal } from './suggestion';
import { ENTERPRISE_LINUX } from '../../catalog/host-groups';

const majorOf = (host: Host): number => Number(textFact(host.facts, 'distribution_major_version'));

type Whole = readonly [label: string, text: string, holds: (host: Host) => boolean];

/** `isIt` is the condition that tells the distribution. */
function versionConditions(reference: (fact: string) => string, distribution: string, hosts: readonly Host[], isIt: string): Whole[] {
  // Ubuntu has two releases a year, which its major version does not tell apart.
  const fact = distribution === 'Ubuntu' ? 'distribution_version' : 'distribution_major_version';
  const numberOf = (host: Host): number => (distribution === 'Ubuntu' ? Number(textFact(host.facts, fact)) : majorOf(host));
  const versions = new Map(
    hosts
      .filter((host) => Number.isFinite(numberOf(host)) && numberOf(host) < 10_000)
      .map((host) => [textFact(host.facts, fact), numberOf(host)]),
  );
  return [...versions].flatMap(([version, number]) =>
    (['==', '>=', '<'] as const).flatMap((operator): Whole[] => {
      const test =
        operator === '=='
          ? `${reference(fact)} == '${version}'`
          : distribution === 'Ubuntu'
            ? `${reference(fact)} is version('${version}', '${operator}')`
            : `${reference(fact)} | int ${operator} ${version}`;
      // `| int` makes 0 of a version that is no number.
      const holds = (host: Host): boolean =>
        hosts.includes(host) && (operator === '==' ? numberOf(host) === number : (numberOf(host) || 0) >= number === (operator === '>='));
      const label = `${distribution} ${{ '==': version, '>=': `${version} and later`, '<': `before ${version}` }[operator]}`;
      return hosts.some(holds) ? [[label, `${isIt} and ${test}`, holds]] : [];
    }),
  );
}

/** RHEL and its rebuilds. Their family would take in Fedora and Amazon Linux, whose releases are numbered otherwise. */
function enterpriseConditions(reference: (fact: string) => string, planned: readonly Host[]): Whole[] {
  const isEnterprise = (host: Host): boolean => ENTERPRISE_LINUX.has(host.product);
  const names = [...new Set(HOSTS.filter(isEnterprise).map((host) => textFact(host.facts, 'distribution')))];
  const hosts = planned.filter((host) => names.includes(textFact(host.facts, 'distribution')));
  const isIt = `${reference('distribution')} in [${names.map(jinjaString).join(', ')}]`;
  return hosts.length > 0 ? [['EL', isIt, (host) => hosts.includes(host)], ...versionConditions(reference, 'EL', hosts, isIt)] : [];
}

/** In the entry of a package that only some hosts have under this name: the condition that picks them. */
function availabilityConditions(around: Surroundings, file: SourceFile): Whole[] {
  const name = textOf(mapPlaceOf(around)?.entries[0]?.key);
  if (name === undefined) return [];
  const [having = [], lacking = []] = ['present', 'missing'].map((status) =>
    around.hosts.filter((host) => packageStatus(around.setup.project, host, name).status === status),
  );
  const text = hostCondition(having, lacking, { file, semantics: around.setup.semantics });
  return text === undefined ? [] : [[`where ${name} exists`, text, (host) => having.includes(host)]];
}

/** Whole conditions for the planned hosts, in the file's way of writing facts. `parent` is the operator that takes the condition. */
export function conditionProposals(around: Surroundings, parent: string | undefined): Proposal[] {
  const file = modelFile(around);
  const reference = (fact: string): string => factReference(fact, file);
  const hostsBy = (fact: string): [string, Host[]][] =>
    [...groupBy(around.hosts, (host) => textFact(host.facts, fact))].filter(([value]) => value !== '');
  const both = (fact: string, suffix: string): Whole[] =>
    hostsBy(fact).flatMap(([value, hosts]): Whole[] => [
      [`${value}${suffix}`, `${reference(fact)} == ${jinjaString(value)}`, (host) => hosts.includes(host)],
      [`not on ${value}${suffix}`, `${reference(fact)} != ${jinjaString(value)}`, (host) => !hosts.includes(host)],
    ]);
  const wholes: Whole[] = [
    ...both('os_family', ' family'),
    ['not on ostree', `${reference('pkg_mgr')} != 'atomic_container'`, ({ facts }) => facts.pkg_mgr !== 'atomic_container'],
    ['on ostree', `${reference('pkg_mgr')} == 'atomic_container'`, ({ facts }) => facts.pkg_mgr === 'atomic_container'],
    ['SELinux enabled', `${reference('selinux.status')} == 'enabled'`, (host) => selinuxStatus(host) === 'enabled'],
    ['with systemd', `${reference('service_mgr')} == 'systemd'`, ({ facts }) => facts.service_mgr === 'systemd'],
    ...both('distribution', ''),
    ...hostsBy('distribution').flatMap(([distribution, hosts]) =>
      versionConditions(reference, distribution, hosts, `${reference('distribution')} == ${jinjaString(distribution)}`),
    ),
    ...enterpriseConditions(reference, around.hosts),
  ];
  const proposal = ([label, text, holds]: Whole, rank: number): Proposal => ({
    label,
    rank,
    kind: 'snippet',
    detail: 'condition',
    text: (parent === 'not' && / (and|or) /.test(text)) || (parent === 'and' && text.includes(' or ')) ? `(${text})` : text,
    doc: () => `${codeSpan(text)}\n\nTrue on ${hostsMarkdown(around, around.hosts.filter(holds))}.`,
  });
  return [
    ...availabilityConditions(around, file).map((whole) => proposal(whole, 1.5)),
    ...wholes.map((whole) => proposal(whole, /^\S+ family$/.test(whole[0]) ? 2.5 : 4.5)),
    ...groupsOf(around, '').map(({ label }): Proposal => {
      const text = `${jinjaString(label)} in group_names`;
      return { label: `in group ${label}`, kind: 'snippet', rank: 4.6, text, detail: 'condition', doc: () => codeSpan(text) };
    }),
  ];
}
