import { HOSTS, type Host } from '../../catalog/hosts';
import { ANSIBLE_VERSIONS } from '../../catalog/semantics';
import type { Project } from '../../project/project';
import { RULES } from '../../rules/registry';
import { hostBlocks, hostsFor, schemaAt } from '../config-docs';
import { joinBlocks } from '../hover/layout';
import { roleProposals } from './files';
import { groupProposals } from './project-index';
import type { Proposal, Suggestion } from './suggestion';
import type { ValueProposal } from './values';
import { placeKeys, placeValues, type YamlSpot } from './yaml-spot';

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
