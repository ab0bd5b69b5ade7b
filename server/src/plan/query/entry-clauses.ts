import type { Location } from '../../base/source';
import { textFact } from '../../catalog/hosts';
import type { PackageMap } from '../../model/package-map';
import { itemsOf, mapOf, rawValue, textsOf } from '../../model/values';
import type { YamlEntry, YamlMap, YamlNode } from '../../yaml/nodes';
import { showValue, templateClause, type Clause } from './clauses';
import type { Scope } from '../scope/scope';

function factClause(text: string, location: Location, holds: boolean, variable: string, value: string): Clause {
  const reading = {
    text: variable,
    variable,
    value,
    level: variable === 'group_names' ? 'magic' : 'fact',
    location: undefined,
    derivation: () => undefined,
  } as const;
  return { text, location, outcome: holds ? 'true' : 'false', note: undefined, operator: undefined, children: [], readings: [reading] };
}

function osClause(scope: Scope, os: YamlMap): Clause {
  const fact = (name: string): string => textFact(scope.host.facts, name);
  const oneOf = (name: string, node: YamlNode): Clause => {
    const wanted = itemsOf(node).map(rawValue);
    return factClause(
      `ansible_${name} in ${showValue(wanted)}`,
      node,
      wanted.includes(fact(name)),
      `ansible_${name}`,
      showValue(fact(name)),
    );
  };
  const combine = (operator: 'and' | 'or', children: Clause[], location: Location): Clause => {
    const holds =
      operator === 'or' ? children.some(({ outcome }) => outcome === 'true') : children.every(({ outcome }) => outcome === 'true');
    const text = children.map((child) => (child.operator ? `(${child.text})` : child.text)).join(` ${operator} `);
    return children.length === 1 && children[0]
      ? children[0]
      : { text, location, outcome: holds ? 'true' : 'false', note: undefined, operator, children, readings: [] };
  };
  const families = os.get('families');
  const distributions = (mapOf(os.get('distributions'))?.entries ?? []).map(({ key, value }) => {
    const lists = [
      ['major_versions', 'major_version'],
      ['versions', 'version'],
      ['releases', 'release'],
    ].flatMap(([field = '', name]) => {
      const node = mapOf(value)?.get(field);
      return node ? [oneOf(`distribution_${name}`, node)] : [];
    });
    return combine('and', [oneOf('distribution', key), ...(lists.length > 0 ? [combine('or', lists, value)] : [])], key);
  });
  return combine('or', [...(families ? [oneOf('os_family', families)] : []), ...distributions], os);
}

/** The conditions of one entry of a package map, on one host. All must hold. */
export function entryClauses(scope: Scope, { form }: PackageMap, { value }: YamlEntry): Clause[] {
  const asClause = (node: YamlNode): Clause => templateClause(scope, rawValue(node), false, node);
  if (form === 'conditions') return itemsOf(value).map(asClause);
  const [enabled, groups, os] = ['enabled', 'groups', 'os'].map((key) => mapOf(value)?.get(key));
  const names = [...scope.hostScope.groups.keys()];
  return [
    ...(enabled ? [asClause(enabled)] : []),
    ...(groups
      ? [
          factClause(
            `in one of the groups ${textsOf(groups).join(', ')}`,
            groups,
            textsOf(groups).some((name) => names.includes(name)),
            'group_names',
            showValue(names),
          ),
        ]
      : []),
    ...(os?.kind === 'map' && os.entries.length > 0 ? [osClause(scope, os)] : []),
  ];
}
