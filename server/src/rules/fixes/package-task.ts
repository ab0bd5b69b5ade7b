import { groupBy } from '../../base/cache';
import type { FileEdit } from '../../base/file-edits';
import { wordPattern } from '../../base/words';
import type { Condition } from '../../model/keywords';
import type { Task } from '../../model/tasks';
import { isChecked } from '../../plan/query/setup';
import type { Fix, RuleContext, Visit } from '../engine/rule';
import { hostsOf } from '../visits/peers';
import { guess } from './fix';
import { hasFacts, hostCondition } from './host-condition';
import { addTask, entryText, whenText } from './task-edits';

interface PackageTask {
  readonly title: string;
  readonly name: string;
  readonly state?: 'absent';
}

/** A task's conditions as YAML, for a task before it. Undefined if one reads what only that task has. */
function conditionsToCopy({ when, loop, vars }: Task): string[] | undefined {
  const textOf = ({ node }: Condition): string =>
    node.file
      .slice(node)
      .replace(/\r?\n(?=.)/g, '\n    ')
      .trimEnd();
  const own = [...vars.keys(), ...(loop ? [loop.variable] : [])];
  const texts = when.map(textOf);
  return texts.some((text) => own.some((name) => wordPattern(name).test(text))) ? undefined : texts;
}

/**
 * Adds a `package` task before that of some visits, for their hosts alone, and with its conditions, `become` and tags. Undefined among
 * handlers, and if no fact tells those hosts apart.
 */
function addPackageTask({ setup }: RuleContext, visits: readonly Visit[], added: PackageTask): FileEdit | undefined {
  const step = visits[0]?.step;
  const copied = step && conditionsToCopy(step.task);
  if (!step || !copied || step.frame.inHandlers) return undefined;
  const { node, module } = step.task;
  const wanted = hostsOf(visits);
  const others = setup.hosts.filter((host) => isChecked(setup, host) && !wanted.some(({ id }) => id === host.id));
  const ofHosts = hasFacts(step)
    ? hostCondition(wanted, others, { file: node.file, semantics: setup.semantics, names: 'wanted' })
    : undefined;
  if (ofHosts === undefined && others.length > 0) return undefined;
  const conditions = [...new Set([...(ofHosts === undefined ? [] : [ofHosts]), ...copied])];
  const lines = [`name: ${added.title}`, `${module.includes('.') ? 'ansible.builtin.' : ''}package:`, `  name: ${added.name}`];
  if (added.state) lines.push(`  state: ${added.state}`);
  if (conditions.length > 0) lines.push(whenText(conditions));
  const keywords = node.written.filter(({ key }) => key.value === 'become' || key.value === 'tags');
  return addTask(node, [...lines, ...keywords.map(entryText)].join('\n'), 'before');
}

/** A fix that adds a task for each of some sets of visits. None unless it can add them all. */
export function packageFix(context: RuleContext, title: string, ...tasks: (readonly [readonly Visit[], PackageTask])[]): Fix[] {
  return guess(title, ...tasks.map(([visits, added]) => addPackageTask(context, visits, added))).map((fix) => ({
    ...fix,
    comesLast: true,
  }));
}

/** Installs what some visits need, with a task for each name that its package has. None unless each host has such a package. */
export function installFix<V extends Visit>(
  context: RuleContext,
  visits: readonly V[],
  what: string,
  packageOf: (visit: V) => string | undefined,
): Fix[] {
  const [task, ...others] = new Set(visits.map(({ step }) => step.task));
  if (!task || others.length > 0) return [];
  const groups = groupBy(visits, (visit) => packageOf(visit) ?? '');
  const tasks = [...groups].map(([name, some]) => [some, { title: `Install ${name}`, name }] as const);
  return groups.has('') ? [] : packageFix(context, `Install ${what} first`, ...tasks);
}
