import { codeSpan } from '../../base/markdown';
import { fitsParts } from '../../model/name-pattern';
import { textOf } from '../../model/values';
import type { Project } from '../../project/project';
import { RULES } from '../../rules/registry';
import { hostBlocks, hostsFor, schemaAt } from '../config-docs';
import type { Cursor } from '../cursor';
import type { Blocks, Card } from './layout';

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
