import { firstUnknown } from '../../jinja/python';
import { Unknown, type Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import { builtinName } from '../../model/task-action';
import { tasksOf, taskTitle, type TaskItem } from '../../model/tasks';
import { mapOf } from '../../model/values';
import { Evaluation, expandQuietly, namesInCondition, trailOf } from '../../plan/query/scope';
import { allConditions, type HostPlan, type Step } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/context';
import type { HostReport } from '../engine/occurrences';

// Whether a task that only a real run decides on can still be reached on a host.

/** What a role looks at when it asks what kind of host it is on. */
const OF_THE_SYSTEM = new RegExp(
  'release|issue|uname|debian|ubuntu|redhat|rhel|centos|fedora|suse|flatcar|coreos|ostree|\\bapt|dpkg|yum|dnf|rpm|zypper|' +
    'pacman|\\bapk|selinux|enforce|sestatus|systemd|systemctl|/proc/1|externally|python|\\bpip|mount|firewall|ufw|snap|/usr/?( |$)',
  'i',
);
const LOOKS = /^(stat|command|shell|raw|slurp|find|systemd|service)$/;

export function textOfTask({ task: { node } }: Step): string {
  return node.file.slice(node);
}

/** The steps that may have run before this one, those on the way to the role first. */
export function stepsBefore(plan: HostPlan, step: Step): Step[] {
  return [...plan.earlier, ...plan.steps.slice(0, plan.steps.indexOf(step))].filter(({ verdict }) => verdict !== 'skipped');
}

/** A handler is no easier to reach than the tasks that notify it. `doubt` names the first of them. */
function mayBeNotified(plan: HostPlan, handler: Step, doubt: string): boolean {
  const notified = ({ task, frame }: Step): readonly Value[] => task.notify ?? frame.notify ?? [];
  const notifiers = stepsBefore(plan, handler).filter((step) => notified(step).length > 0);
  const names = notifiers.filter(({ task }) => doubt.includes(`"${taskTitle(task)}"`)).flatMap(notified);
  return notifiers.some(
    (step) =>
      notified(step).some((name) => names.includes(name)) && (step.frame.inHandlers || mayBeReached({ plan, step, run: step.deciding })),
  );
}

function isBesideTheSystem({ plan, step, run }: Visit, { kind, text, variable }: Cause): boolean {
  if (kind === 'input' || kind === 'inventory' || kind === 'random' || kind === 'vault') return true;
  // The controller's environment is another way to give an option.
  if (kind === 'lookup') return text.startsWith("lookup('env'");
  if (kind === 'fact')
    return variable !== undefined && /virtualization|processor|mem|swap|ipv|hostname|fqdn|domain|user|env/.test(variable);
  if (kind !== 'result') return false;
  if (variable === undefined) return text.endsWith('changes anything') && mayBeNotified(plan, step, text);
  const probe = stepsBefore(plan, step).findLast(({ task }) => task.register === variable);
  if (!probe || probe.deciding.fault) return false;
  const { doubt } = probe.deciding;
  if (doubt && !isBesideTheSystem({ plan, step: probe, run: probe.deciding }, doubt)) return false;
  // A task that is allowed to fail may be a trial of whether something works here.
  if (!LOOKS.test(probe.module)) return probe.onFailure === 'stops' && probe.task.failedWhen.length === 0;
  const lookedFor = probe.runs
    .flatMap(({ args }) => args?.values() ?? [])
    .filter((value) => typeof value === 'string')
    .join(' ');
  // What is removed only where it is found may never be on this system.
  const isRemovedIfFound = run.packages?.some(({ name, state }) => state === 'absent' && lookedFor.includes(name));
  return !OF_THE_SYSTEM.test(lookedFor) && !isRemovedIfFound;
}

/** A run keeps only one of its doubts, and `a and b` only one of its causes, so each variable of a condition is looked at. */
function isOpenOnAnySystem(visit: Visit, condition: Condition): boolean {
  const {
    plan,
    run: { scope },
  } = visit;
  const { doubt } = new Evaluation(scope).all([condition]);
  if (!doubt) return true;
  return (
    isBesideTheSystem(visit, doubt) &&
    namesInCondition(scope, condition).every((name) => {
      const [binding] = scope.bindings(name);
      if (binding?.level !== 'set_fact' && binding?.level !== 'include_vars') return true;
      if (plan.steps.some(({ task }) => task.register === name))
        return isBesideTheSystem(visit, { kind: 'result', text: '', variable: name });
      // What the role has worked out for this host, from parts that are not all known, may never be true here.
      const value = expandQuietly(scope, scope.find(name));
      return (
        value !== undefined &&
        (!firstUnknown(value) || (value instanceof Unknown && value.traits.type === 'bool' && binding.level === 'set_fact'))
      );
    })
  );
}

/** Whether all that keeps a run in doubt could come out either way on any system: a handler's turn, a file that may be there already. */
export function mayBeReached(visit: Visit): boolean {
  const { step, run } = visit;
  if (run.skippedBy || !run.doubt) return !run.skippedBy;
  return isBesideTheSystem(visit, run.doubt) && allConditions(step).every((condition) => isOpenOnAnySystem(visit, condition));
}

/** Whether the `rescue` that catches a task's failure only fails in its turn. */
function isRescuedInVain({ step }: Visit): boolean {
  if (step.onFailure !== 'rescued' || step.task.failedWhen.length > 0) return false;
  const rescues = trailOf(step.frame).flatMap(({ kind, node }) => (kind === 'block' ? (mapOf(node)?.get('rescue') ?? []) : []));
  const fails = (item: TaskItem): boolean => item.kind === 'task' && builtinName(item.module) === 'fail' && item.when.length === 0;
  return rescues.length > 0 && rescues.every((rescue) => tasksOf(rescue).some(fails));
}

/** Reports on a visit that is reached or may well be, and claims its fault. */
export function reportAt<V extends Visit>(context: RuleContext, visit: V, report: HostReport<V>): void {
  context.claim(visit.run);
  if (mayBeReached(visit))
    context.reportOn(visit, { ...report, despite: () => true, evenIfHandled: report.evenIfHandled ?? isRescuedInVain(visit) });
}
