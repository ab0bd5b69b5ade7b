import { factsFor, textFact } from '../../catalog/hosts';
import { packageStatus } from '../../package-index/lookup';
import { PACKAGE_WORD } from '../../model/package-map';
import { textOf } from '../../model/values';
import { hostsOf, mapPlaceOf, variablePath, type Surroundings } from '../surroundings';
import { groupsOf } from './members';
import { nameProposals } from './package-names';
import type { Proposal, Suggestion } from './suggestion';
import { byName, otherFactValues, valuesByHost } from './values';
import { placeKeys, placeValues, type YamlSpot } from './yaml-spot';

type Key = readonly [label: string, text: string, doc: string];

const ENTRY_KEYS: readonly Key[] = [
  ['os', ':\n  $0', 'The systems that get the package: any of the `families` or `distributions`.'],
  ['groups', ': [$0]', 'The host must be in one of these groups.'],
  ['enabled', ': "{{ $0 }}"', 'A condition that must hold too.'],
];
const OS_KEYS: readonly Key[] = [
  ['families', ': [$0]', 'Values of `os_family`.'],
  ['distributions', ':\n  $0', 'Values of `distribution`, each with its versions, or `{}` for all.'],
];
const VERSION_KEYS: readonly Key[] = [
  ['major_versions', ': [$0]', 'Values of `distribution_major_version`, as text.'],
  ['versions', ': [$0]', 'Values of `distribution_version`, as text.'],
  ['releases', ': [$0]', 'Values of `distribution_release`.'],
];

const keyProposals = (keys: readonly Key[]): Proposal[] =>
  keys.map(([label, text, doc]) => ({ label, text, kind: 'property', rank: 0, continues: true, doc: () => doc }));

function factValues(around: Surroundings, fact: string, distribution?: string): Proposal[] {
  const hosts = around.hosts.filter(({ facts }) => distribution === undefined || facts.distribution === distribution);
  const pairs = hosts.map((host) => ({ host, value: textFact(factsFor(host, around.setup.semantics), fact) }));
  const actual = valuesByHost(around, pairs, hosts);
  return [
    ...(distribution === undefined ? actual : actual.sort(byName)),
    ...otherFactValues(around, fact, distribution === undefined ? [] : [distribution]),
  ];
}

function inStructuredEntry(around: Surroundings, spot: YamlSpot, keys: readonly string[]): Suggestion[] {
  const [first, second, distribution, list] = keys;
  if (spot.mayBeKey && !spot.isItem) {
    if (keys.length <= 1) return placeKeys(spot, keyProposals(first === undefined ? ENTRY_KEYS : first === 'os' ? OS_KEYS : []));
    if (second !== 'distributions' || list !== undefined) return [];
    return placeKeys(
      spot,
      distribution === undefined
        ? factValues(around, 'distribution').map((each) => ({ ...each, text: ': {$0}' }))
        : keyProposals(VERSION_KEYS),
    );
  }
  if (!spot.isItem) return [];
  if (keys.join() === 'groups') return placeValues(spot, groupsOf(around, spot.typed));
  if (keys.join() === 'os,families') return placeValues(spot, factValues(around, 'os_family'));
  return second === 'distributions' && VERSION_KEYS.some(([key]) => key === list)
    ? placeValues(spot, factValues(around, `distribution_${list?.slice(0, -1)}`, distribution))
    : [];
}

/** Names of packages, and all of the structured form. Undefined outside package maps and lists. */
export function completePackages(around: Surroundings, spot: YamlSpot): Suggestion[] | undefined {
  const place = mapPlaceOf(around);
  const names = (): Proposal[] => nameProposals(around, 'package', hostsOf(around.reached), spot.typed);
  if (!place) {
    const isList =
      spot.isItem &&
      variablePath(around.cursor).some(({ key }) => PACKAGE_WORD.test(textOf(key) ?? '') && !/pip|python|npm|gem/.test(textOf(key) ?? ''));
    return isList ? placeValues(spot, names()) : undefined;
  }
  const [name, ...keys] = (around.cursor.onKey ? place.entries.slice(0, -1) : place.entries).map(({ key }) => textOf(key) ?? '');
  if (name !== undefined) return place.form === 'structured' ? inStructuredEntry(around, spot, keys) : [];
  // A name that some host lacks will need a condition.
  const needsCondition = (label: string): boolean =>
    around.hosts.some((host) => packageStatus(around.setup.project, host, label).status === 'missing');
  const entryFor = ({ label }: Proposal): Partial<Proposal> =>
    place.form === 'structured'
      ? { text: ': {$0}' }
      : needsCondition(label)
        ? { text: ':\n  - $0', continues: true }
        : { text: ':${1: []}' };
  return spot.mayBeKey
    ? placeKeys(
        spot,
        names().map((each) => ({ ...each, ...entryFor(each) })),
      )
    : [];
}
