import type { FileEdit } from '../../base/file-edits';
import type { RuleContext, Visit } from '../engine/rule';
import { hostsOf } from '../visits/peers';
import { hasFacts, hostCondition } from './host-condition';
import { addTask, whenText } from './task-edits';

interface PackageTask {
  readonly title: string;
  readonly name: string;
  readonly state?: 'absent';
  /** Besides the test of the host. They are YAML, of one line each. */
  readonly conditions?: readonly string[];
}

/** Adds a `package` task before that of some visits, for their hosts alone. Undefined among handlers, and if no fact tells those hosts apart. */
export function addPackageTask({ setup }: RuleContext, visits: readonly Visit[], added: PackageTask): FileEdit | undefined {
  const step = visits[0]?.step;
  if (!step || step.frame.inHandlers) return undefined;
  const { node, module } = step.task;
  const wanted = hostsOf(visits);
  const others = setup.hosts.filter(({ id }) => !wanted.some((host) => host.id === id));
  const ofHosts = hasFacts(step) ? hostCondition(wanted, others, { file: node.file, semantics: setup.semantics }) : undefined;
  if (ofHosts === undefined && others.length > 0) return undefined;
  const conditions = [...(ofHosts === undefined ? [] : [ofHosts]), ...(added.conditions ?? [])];
  const lines = [`name: ${added.title}`, `${module.includes('.') ? 'ansible.builtin.' : ''}package:`, `  name: ${added.name}`];
  if (added.state) lines.push(`  state: ${added.state}`);
  if (conditions.length > 0) lines.push(whenText(conditions));
  return addTask(node, lines.join('\n'), 'before');
}
