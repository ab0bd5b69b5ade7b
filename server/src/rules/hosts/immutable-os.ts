import { moduleInfo, packageModule } from '../../catalog/modules';
import { Template } from '../../jinja/template';
import { TASK_KEYWORDS } from '../../model/keywords';
import type { Argument } from '../../model/task-action';
import type { Task, TaskItem } from '../../model/tasks';
import { itemsOf } from '../../model/values';
import { stepsOf } from '../../plan/query/analysis';
import { formatScalar } from '../../yaml/edit';
import type { RuleContext, Visit } from '../engine/context';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { guardFix } from '../fixes/guards';
import { factReference } from '../fixes/host-condition';
import { addGuard, addTask, entryText, together, whenText } from '../fixes/task-edits';
import { isAnsibleStated } from '../modules/releases';
import { reportAt } from './reach';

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
  const names = packageModule('package')
    ?.nameKeys.map((key) => task.arguments.get(key))
    .find(Boolean);
  const states = new Set(
    stepsOf(plan, task)
      .flatMap(({ runs }) => runs)
      .flatMap(({ packages }) => packages ?? [])
      .map(({ state }) => state),
  );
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

function fixesFor(context: RuleContext, visit: Visit): Fix[] {
  const {
    plan,
    step: { task, module },
  } = visit;
  const manager = factReference('pkg_mgr', task.node.file);
  const guard = plan.host.ostree ? `${manager} != 'atomic_container'` : `${manager} != '${String(plan.host.facts.pkg_mgr)}'`;
  const canMirror = plan.host.ostree && module !== 'package_facts' && !isResultReadElsewhere(context, task);
  const text = canMirror ? mirrorText(visit, `${manager} == 'atomic_container'`) : undefined;
  const edits = text === undefined ? undefined : together(addGuard(task.node, guard), addTask(task.node, text, 'after'));
  return [
    ...(edits ? [{ title: 'Add a task that layers the same packages on ostree hosts', safe: false, edits }] : []),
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
    ? `\`${step.task.module.includes('{{') ? step.module : step.task.module.replace(/.*\./, '')}\` has no working backend on an ostree host. Use \`rpm_ostree_pkg\` there, or skip the task`
    : `${step.module === 'package' ? '`package` finds' : 'Ansible knows'} no package manager. Skip the task there`;
}

function checkCommand(context: RuleContext, visit: Visit): void {
  const program = visit.run.packages?.find(
    ({ byCommand, doubt, manager }) => byCommand && !doubt && /^(dnf5?|yum)$/.test(manager),
  )?.manager;
  if (program === undefined) return;
  reportAt(context, visit, {
    location: visit.step.task.moduleLocation,
    severity: 'warning',
    message: (hosts) =>
      `Fails on ${hosts}: \`${program}\` cannot change the packages of an ostree host. Use \`rpm_ostree_pkg\` there, or skip the task.`,
    fixes: () => fixesFor(context, visit).slice(-1),
  });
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
    for (const visit of context.visits) {
      const { plan, step, run } = visit;
      if (plan.host.ostree) checkCommand(context, visit);
      const callsRpm =
        step.module === 'package_facts' && plan.host.ostree && context.setup.semantics.minor >= 21 && isAnsibleStated(context);
      if (callsRpm || !isForImmutable(visit)) continue;
      reportAt(context, visit, {
        key: String(plan.host.ostree),
        location: step.task.moduleLocation,
        severity: run.obstacle?.certain ? 'error' : 'warning',
        message: (hosts) => `Fails on ${hosts}: ${explanation(visit)}.`,
        fixes: () => fixesFor(context, visit),
      });
    }
  },
};
