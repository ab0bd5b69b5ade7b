import { codeSpan, escapeMarkdown, markdownTable } from '../../base/markdown';
import { textFact, type Host } from '../../catalog/hosts';
import { fitsParts } from '../../model/name-pattern';
import { textOf } from '../../model/values';
import type { Project } from '../../project/project';
import { RULES } from '../../rules/registry';
import { hostsFor, schemaAt } from '../completion/config';
import type { Cursor } from '../cursor';
import type { Blocks, Card } from './layout';

const TELLING_FACTS = ['os_family', 'distribution', 'distribution_version', 'distribution_release', 'pkg_mgr', 'python_version'];

export function hostBlocks({ title, facts, supported }: Host): Blocks {
  const rows = TELLING_FACTS.map((name) => [codeSpan(name), codeSpan(textFact(facts, name), true)]);
  return [`**${escapeMarkdown(title)}**${supported ? '' : ', which no longer gets updates'}`, markdownTable(['Fact', 'Value'], rows)];
}

/** On a host id, a rule id or a key of `.rolecast.yml`. */
export function configCard({ scalar, onKey, keys }: Cursor, project: Project): Card | undefined {
  const text = textOf(scalar);
  if (!scalar || text === undefined) return undefined;
  const card = (...blocks: Blocks): Card | undefined => (blocks.at(-1) ? { span: scalar, blocks } : undefined);
  if (onKey && keys.join() === 'rules') return card(codeSpan(text), RULES.find(({ id }) => id === text)?.manual.summary);
  if (onKey) return card(codeSpan(text), schemaAt([...keys, text])?.description);
  if (keys.at(-1) !== 'hosts' && keys.at(-1) !== 'like') return undefined;
  const hosts = hostsFor(project).filter(({ id }) => text === 'all' || fitsParts(text.split('*'), id));
  const [only] = hosts;
  return only?.id === text
    ? card(...hostBlocks(only))
    : card(`${codeSpan(text)} is ${hosts.length} hosts`, hosts.map(({ id }) => codeSpan(id)).join(', '));
}
