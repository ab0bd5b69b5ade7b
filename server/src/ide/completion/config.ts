import { InputError } from '../../base/errors';
import { HOSTS, type Host } from '../../catalog/hosts';
import { ANSIBLE_VERSIONS } from '../../catalog/semantics';
import { availableHosts } from '../../plan/query/setup';
import schema from '../../project/config-schema.json';
import type { Project } from '../../project/project';
import { RULES } from '../../rules/registry';
import { hostBlocks } from '../hover/config';
import { joinBlocks } from '../hover/layout';
import { roleProposals } from './files';
import { groupProposals } from './project-index';
import type { Proposal, Suggestion } from './suggestion';
import type { ValueProposal } from './values';
import { placeKeys, placeValues, type YamlSpot } from './yaml-spot';

interface Schema {
  readonly description?: string;
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly $ref?: string;
  readonly allOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
}

const lookUp = (table: Schema['properties'], key: string): Schema | undefined => new Map(Object.entries(table ?? {})).get(key);

/** With references followed, and a list standing for its items. */
function resolved(node: Schema): Schema {
  const parts = [
    node.items,
    lookUp(schema.definitions, node.$ref?.replace(/.*\//, '') ?? ''),
    ...(node.allOf ?? []),
    ...(node.anyOf ?? []),
  ];
  return parts.reduce<Schema>((all, part) => (part ? { ...resolved(part), ...all } : all), node);
}

export function schemaAt(keys: readonly string[]): Schema | undefined {
  return keys.reduce<Schema | undefined>((node, key) => {
    const child = lookUp(node?.properties, key) ?? node?.additionalProperties;
    return typeof child === 'object' ? resolved(child) : undefined;
  }, schema);
}

/** While a custom host is half typed, the built-in ones. */
export function hostsFor(project: Project): readonly Host[] {
  try {
    return availableHosts(project);
  } catch (error) {
    if (error instanceof InputError) return HOSTS;
    throw error;
  }
}

function hostProposals(hosts: readonly Host[], withPatterns: boolean): Proposal[] {
  const patterns = ['all', ...new Set(hosts.flatMap(({ id }) => (/-[\d.]+$/.test(id) ? [id.replace(/[\d.]+$/, '*')] : [])))];
  return [
    ...hosts.map((host): Proposal => ({
      label: host.id,
      kind: 'value',
      rank: 0,
      detail: host.title,
      doc: () => joinBlocks(hostBlocks(host)),
    })),
    ...(withPatterns ? patterns : []).map((label): Proposal => ({ label, kind: 'value', rank: 1 })),
  ];
}

function valueProposals(project: Project, { cursor: { keys, file }, typed }: YamlSpot): (Proposal | ValueProposal)[] {
  const node = schemaAt(keys);
  const plain = (labels: readonly string[], isText = true): ValueProposal[] =>
    labels.map((label) => ({ label, isText, kind: 'value', rank: 0 }));
  if (!node) return [];
  if (node.enum)
    return plain(
      node.enum.filter((each) => typeof each === 'string'),
      false,
    );
  switch (keys.at(-1)) {
    case 'hosts':
      return hostProposals(hostsFor(project), true);
    case 'like':
      return hostProposals(HOSTS, false);
    case 'ansible':
      return plain(ANSIBLE_VERSIONS.toReversed());
    case 'groups':
      return groupProposals(project, file, typed).filter(({ label }) => label !== 'all');
    case 'vars_from':
      return roleProposals(project, undefined);
    case 'scenario':
      return plain([...project.config.scenarios.keys()]);
    default:
      return node.type === 'boolean' ? plain(['true', 'false'], false) : [];
  }
}

/** In `.rolecast.yml`. */
export function completeConfig(project: Project, spot: YamlSpot): Suggestion[] {
  const { keys } = spot.cursor;
  const values = spot.mayBeValue ? placeValues(spot, valueProposals(project, spot)) : [];
  if (!spot.mayBeKey || values.length > 0) return values;
  if (keys.join() === 'rules')
    return placeKeys(
      spot,
      RULES.map(({ id, manual }) => ({ label: id, kind: 'property', rank: 0, doc: () => manual.summary, continues: true })),
    );
  return placeKeys(
    spot,
    Object.keys(schemaAt(keys)?.properties ?? {}).map((label) => {
      const { type, description } = schemaAt([...keys, label]) ?? {};
      const [outer] = [type].flat();
      const text = label === 'tests' ? ':\n  - $0' : outer === 'object' ? ':\n  $0' : [type].flat().includes('array') ? ': [$0]' : ': ';
      return { label, text, kind: 'property', rank: 0, doc: () => description, continues: true };
    }),
  );
}
