import type { Span } from '../../base/source';
import { textOf } from '../../model/values';
import { projectFor } from '../../project/project';
import type { Workspace } from '../../project/workspace';
import { isEntry } from '../../yaml/query';
import type { Cursor } from '../cursor';
import type { ReadyPlans } from '../ready-plans';
import { hostsOf, isAnsibles, isConfigFile, Surroundings, variablePath, type Manners } from '../surroundings';
import { configCard } from './config';
import { expressionCard } from './expressions';
import { hostsMarkdown, joinBlocks, type Card } from './layout';
import { entryCard, mapCard, packageCard } from './packages';
import { includeBlocks, taskCard } from './tasks';
import { subjectNamed, variableBlocks } from './variables';
import { waitBlocks } from './waits';

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

/** On the name of a variable where it is defined. A vars file shows what comes of it in the end. */
function definitionCard(around: Surroundings): Card | undefined {
  const { cursor, views, task } = around;
  const isRegister = !cursor.onKey && around.keysInOwner.join() === 'register';
  const path = variablePath(cursor);
  const keys = isRegister ? [textOf(cursor.scalar) ?? ''] : path.map(({ key }) => textOf(key) ?? '');
  const isInMaps = cursor.yamlPath
    .slice(path[0] ? cursor.yamlPath.indexOf(path[0]) : 0)
    .every((step) => isEntry(step) || step.kind !== 'seq');
  if (!cursor.scalar || !(isRegister || (cursor.onKey && keys.length > 0 && isInMaps)) || !keys.every((key) => /^[A-Za-z_]\w*$/.test(key)))
    return undefined;
  const isAssigned = isRegister || (task !== undefined && around.keysInOwner[0] !== 'vars');
  const subject = isAssigned
    ? subjectNamed(keys.join('.'), views, ({ plan }) => [plan.scope])
    : subjectNamed(keys.join('.'), task ? around.reached : views);
  const without = cursor.document?.root?.kind === 'map' ? hostsOf(views.filter(({ reached }) => !reached)) : [];
  return {
    span: cursor.scalar,
    blocks: [
      ...variableBlocks(around, subject),
      without.length > 0 &&
        `This definition is not loaded on ${without.length < views.length ? hostsMarkdown(around, without) : 'any host'}.`,
    ],
  };
}

function cardAt(around: Surroundings): Card | undefined {
  const inJinja = around.cursor.nodes.some(({ kind }) => kind !== 'text' && kind !== 'if' && kind !== 'for');
  if (!inJinja) return entryCard(around) ?? mapCard(around) ?? taskCard(around) ?? packageCard(around) ?? definitionCard(around);
  const card =
    (around.cursor.nodes.at(-1)?.kind === 'literal' && !around.cursor.site?.isCondition ? packageCard(around) : undefined) ??
    expressionCard(around);
  const whole =
    around.task && /^(retries|delay)$/.test(around.keysInOwner.join()) ? waitBlocks(around, around.task) : includeBlocks(around);
  return card && whole ? { span: card.span, blocks: [...whole, '---', ...card.blocks] } : card;
}

function caveat({ state, plans, setup }: ReadyPlans): string | undefined {
  if (state === 'partial') return `*Only ${plans.length} of ${setup.hosts.length} hosts are planned so far.*`;
  return state === 'outdated' ? '*From the plans before the last change.*' : undefined;
}

/** `cursor` is from `cursorAt`. `ready` is undefined for a file that no role or playbook holds. */
export function hover(workspace: Workspace, cursor: Cursor, ready: ReadyPlans | undefined, manners: Manners): Hover | undefined {
  const { path } = cursor.file;
  const isPlanned = ready !== undefined && ready.plans.length > 0 && isAnsibles(ready, path);
  const card = isConfigFile(path)
    ? configCard(cursor, projectFor(workspace, path))
    : isPlanned
      ? cardAt(new Surroundings(cursor, ready, manners))
      : undefined;
  return card && { span: cursor.toCurrent(card.span), markdown: joinBlocks([...card.blocks, ready && caveat(ready)]) };
}
