import { moduleInfo } from '../../catalog/modules';
import { Template } from '../../jinja/template';
import { TASK_KEYWORDS } from '../../model/keywords';
import type { Argument } from '../../model/task-action';
import type { Task, TaskItem } from '../../model/tasks';
import { itemsOf } from '../../model/values';
import { stepsOf } from '../../plan/query/analysis';
import { formatScalar } from '../../yaml/edit';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { guess } from '../fixes/fix';
import { guardFix } from '../fixes/guards';
import { factReference, hasFacts } from '../fixes/host-condition';
import { addGuard, addTask, entryText, whenText } from '../fixes/task-edits';
import { isAnsibleStated } from '../modules/releases';
import { moduleTitle } from '../visits/arguments';
import { reportFailure } from '../visits/report';

/** The modules that would work on the host's family, were the host not immutable. */
const OF_THE_FAMILY = new Set(['package', 'package_facts', 'dnf', 'dnf5', 'yum', 'atomic_container']);
/** The twin task has its own of these. It copies every other keyword. */
const OWN_KEYWORDS = new Set(['name', 'when', 'args', 'action', 'local_action']);

const RESULT_KEYWORDS = new Set(['until', 'changed_when', 'failed_when']);

/** Whether a module's obstacle is this rule's to report. */
export function isForImmutable({ plan: { host }, step, run: { obstacle, args } }: Visit): boolean {
  if (host.ostree)
    return obstacle !== undefined && OF_THE_FAMILY.has(step.module) && (obstacle.kind === 'ostree' || step.module === 'atomic_container');
  if (host.facts.pkg_mgr === 'unknown' && step.module === 'unknown' && args) return true;
  return (
    obstacle?.kind === 'no-manager' &&
    host.facts.os_family !== 'RedHat' &&
    !moduleInfo(step.module)?.programs.length &&
    !/^(dnf|yum)/.test(step.module)
  );
}

function optionText(name: string, { node, value }: Argument): string {
  if (!node) return `${name}: ${formatScalar(value instanceof Template ? value.source : typeof value === 'string' ? value : '')}`;
  const isBlockList = node.kind === 'seq' && !node.flow;
  const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, ' ');
  const written = (each: typeof node): string =>
    each.kind === 'scalar' && /literal|folded/.test(each.style)
      ? formatScalar(String(each.value).trim())
      : oneLine(each.file.slice(each).replace(/\s#.*/g, ''));
  return isBlockList ? `${name}:${node.items.map((item) => `\n  - ${written(item)}`).join('')}` : `${name}: ${written(node)}`;
}

function mirrorText({ plan, step }: Visit, condition: string): string | undefined {
  const { task } = step;
  const names = task.arguments.get('name') ?? task.arguments.get('pkg') ?? task.arguments.get('package');
  const actions = stepsOf(plan, task).flatMap(({ runs }) => runs.flatMap(({ packages }) => packages ?? []));
  const states = new Set(actions.map(({ state }) => state));
  const given = task.arguments.get('state');
  const isTemplated = given?.value instanceof Template && [...states].every((state) => state === 'present' || state === 'absent');
  if (!names || (states.has('absent') && states.size > 1 && !isTemplated)) return undefined;
  const state = given && isTemplated ? optionText('state', given) : `state: ${states.has('absent') ? 'absent' : 'present'}`;
  const when = itemsOf(task.node.get('when')).map((node) =>
    node.kind === 'scalar' && typeof node.value === 'string' ? formatScalar(node.value.trim()) : node.file.slice(node),
  );
  const isCopied = (key: string): boolean => (TASK_KEYWORDS.has(key) || key.startsWith('with_')) && !OWN_KEYWORDS.has(key);
  const copied = task.node.entries.filter(({ key }) => isCopied(String(key.value))).map(entryText);
  // A copy of an anchor would be an error.
  if (copied.some((text) => /[:-] +&\w/.test(text))) return undefined;
  return [
    ...(task.name ? [`name: ${formatScalar(`${task.name} (ostree)`)}`] : []),
    `community.general.rpm_ostree_pkg:\n${optionText('name', names)}\n${state}`.replaceAll('\n', '\n  '),
    ...copied,
    whenText([condition, ...when]),
  ].join('\n');
}

/** A skipped task registers too, so of two twins the second would replace the result of the first. */
function isResultReadElsewhere(context: RuleContext, task: Task): boolean {
  if (task.register === undefined) return false;
  const registersIt = (owner: TaskItem | undefined): boolean => owner?.kind === 'task' && owner.register === task.register;
  return expressionsOf(context)
    .reach.usesOf(task.register)
    .some(({ site }) => !registersIt(site.owner) || !RESULT_KEYWORDS.has(site.keyword));
}

function fixesFor(context: RuleContext, visit: Visit, mayMirror: boolean): Fix[] {
  const { host } = visit.plan;
  const { task } = visit.step;
  if (!hasFacts(visit.step)) return [];
  const manager = factReference('pkg_mgr', task.node.file);
  const guard = `${manager} != '${host.ostree ? 'atomic_container' : String(host.facts.pkg_mgr)}'`;
  const text = mayMirror && !isResultReadElsewhere(context, task) ? mirrorText(visit, `${manager} == 'atomic_container'`) : undefined;
  const twin = text === undefined ? undefined : addTask(task.node, text, 'after');
  return [
    ...guess('Add a task that layers the same packages on ostree hosts', addGuard(task.node, guard), twin),
    ...guardFix(visit, guard),
  ];
}

function explanation({ plan, step }: Visit): string {
  if (step.module === 'package_facts') {
    return plan.host.ostree
      ? '`package_facts` needs python3-rpm before ansible-core 2.21, and an ostree host lacks it until a task layers it. Ask `rpm -q` there, or skip the task'
      : '`package_facts` finds no package database to read. Skip the task there';
  }
  return plan.host.ostree
    ? `\`${moduleTitle(step)}\` has no working backend on an ostree host. Use \`rpm_ostree_pkg\` there, or skip the task`
    : `${step.module === 'package' ? '`package` finds' : 'Ansible knows'} no package manager. Skip the task there`;
}

export const immutableOs: Rule = {
  id: 'immutable-os',
  manual: {
    summary: 'A package task on a host that boots from an image: Fedora CoreOS, RHEL CoreOS or Flatcar.',
    why:
      'An ostree host looks like Fedora or RHEL in its facts, but `package` and `dnf` have no backend there, and `package_facts` lacks its ' +
      'Python binding. Flatcar has no package manager at all.\n\nOne fix adds an `rpm_ostree_pkg` task with the same packages. It needs the ' +
      'community.general collection, and what it layers is usable only after a reboot. It is not offered where another task reads the result. The other fix skips the task on such hosts.',
    bad: `
      - name: Install the YAML bindings
        package:
          name: python3-pyyaml`,
    good: `
      - name: Install the YAML bindings
        package:
          name: python3-pyyaml
        when: ansible_facts.pkg_mgr != 'atomic_container'

      - name: Install the YAML bindings (ostree)
        community.general.rpm_ostree_pkg:
          name: python3-pyyaml
        when: ansible_facts.pkg_mgr == 'atomic_container'`,
    scenario: { hosts: ['fedora-42', 'fedora-coreos'] },
  },
  check(context) {
    const callsRpm = context.setup.semantics.minor >= 21 && isAnsibleStated(context);
    for (const visit of context.visits) {
      const { ostree } = visit.plan.host;
      const { step, run } = visit;
      const command = ostree && run.packages?.find(({ byCommand, doubt, manager }) => byCommand && !doubt && /^(dnf5?|yum)$/.test(manager));
      if (command) {
        const why = `\`${command.manager}\` cannot change the packages of an ostree host. Use \`rpm_ostree_pkg\` there, or skip the task`;
        reportFailure(context, visit, 'warning', why, { fixes: () => fixesFor(context, visit, false) });
      }
      const isListing = step.module === 'package_facts';
      if (!isForImmutable(visit) || (isListing && ostree && callsRpm)) continue;
      const fixes = (): Fix[] => fixesFor(context, visit, ostree && !isListing);
      reportFailure(context, visit, run.obstacle?.certain ? 'error' : 'warning', () => explanation(visit), { key: String(ostree), fixes });
    }
  },
};
