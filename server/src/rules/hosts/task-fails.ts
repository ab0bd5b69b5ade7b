import { perObject } from '../../base/cache';
import { overlaps, type Location } from '../../base/source';
import { asSentence, firstFew } from '../../base/words';
import { str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Dict } from '../../jinja/values';
import { isDefaultFilter, soleExpression } from '../../model/expressions';
import { meantBy } from '../../model/spelling';
import { isSplitInJinja } from '../../model/task-action';
import { assignedNames } from '../../model/tasks';
import { textOf } from '../../model/values';
import type { Definition } from '../../model/variables';
import { provenanceOfConditions, provenanceOfVariable } from '../../plan/query/provenance';
import { isNoLog, namesBehindArguments, type Binding } from '../../plan/query/scope';
import { mayComeFromCaller } from '../../plan/query/setup';
import { allConditions, COMMAND_MODULES, type Fault, type Run, type Step } from '../../plan/query/steps';
import type { Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { findingsAt } from '../findings-at';
import { isLeftToFill, isUsers, readsUnsetOption } from '../placeholders';
import { faultOf, namesBehindFault, provenanceOfFault } from '../visits/faults';
import { earlierSteps, isSkippedResult, soundPeers, visitsToTask } from '../visits/peers';
import { wordHidden } from '../wording';
import { lookupBehind } from './missing-key';
import { reportAt } from '../visits/report';

const MAX_KEYS = 6;

/** The keys of one `set_fact` cannot see each other. */
function isSetBeside({ step: { task } }: Visit, name: string): boolean {
  return (
    name !== task.register &&
    assignedNames(task).includes(name) &&
    !new RegExp(`\\b${name}\\b`).test(textOf(task.arguments.get(name)?.node) ?? name)
  );
}

/** A skipped task's result has a rule of its own, `vars` holds whatever the user sets, and `undef()` asks the user for a value. */
function isLeftAlone({ run }: Visit, { error }: Fault): boolean {
  const container = error?.undefined?.container;
  if (!error || container === undefined) return false;
  if (error.undefined?.name === 'undef()') return true;
  return isSkippedResult(container) || /^(host)?vars\b/.test(lookupBehind(run.scope, error)?.subject ?? '');
}

/** Among defaults or a play's variables, or where it hides no other value, `name: "{{ name }}"` says that the user must supply it. */
function asksForItself({ run: { scope } }: Visit, name: string): boolean {
  const bindings = scope.bindings(name);
  const asking = bindings.filter(({ definition: { value }, level }) => {
    let expression = value instanceof Template ? soleExpression(value, false) : undefined;
    // Only an extra var replaces a play's variable. With `default`, its author expects it to work without one.
    while (level === 'play var' && expression?.kind === 'filter' && !isDefaultFilter(expression.name)) expression = expression.input;
    return expression?.kind === 'name' && expression.name === name;
  });
  const [first] = asking;
  return (
    first !== undefined &&
    first === bindings[0] &&
    (asking.length === bindings.length || ['role default', 'play var'].includes(first.level))
  );
}

/** The variables that a value which leads back to itself reads. */
function namesInCycle({ run: { scope } }: Visit, { error }: Fault): string[] {
  const words = error?.cause === 'self-reference' ? error.template?.source.match(/\w+/g) : undefined;
  return words?.filter((word) => scope.defines(word)) ?? [];
}

/** A command that is given a variable, and whose output guards the task, may well tell whether that variable suits the task. */
function isGuardedByProbeOf(visit: Visit, names: readonly string[]): boolean {
  const { doubt } = visit.run;
  const probe = doubt?.kind === 'result' ? earlierSteps(visit).findLast(({ task }) => task.node === doubt.task) : undefined;
  if (!probe || !COMMAND_MODULES.has(probe.module)) return false;
  const given = namesBehindArguments(probe, probe.deciding);
  return names.some((name) => given.has(name) && isUsers(visit.run.scope, name));
}

/** A role's users replace a mapping among its defaults as a whole, so it may leave out the keys that have no default. */
function isKeyForUsers({ role, setup }: RuleContext, { run }: Visit, { error }: Fault): boolean {
  const lookup = error?.undefined && !setup.callSite ? lookupBehind(run.scope, error) : undefined;
  if (!lookup?.map || lookup.keyNames.size > 0 || !role?.files('defaults').includes(lookup.map.file.path)) return false;
  const keys = lookup.map.entries.flatMap(({ key }) => textOf(key) ?? []);
  return meantBy(error?.undefined?.name ?? '', keys) === undefined;
}

/** That need not be what the task fails on, so behind an option too there is a hint. */
function readsBlank({ run: { scope } }: Visit, names: readonly string[]): boolean {
  const isMadeOfBlank = (name: string): boolean =>
    scope.binding(name)?.level === 'set_fact' && readsUnsetOption(scope, provenanceOfVariable(scope, name));
  return names.some((name) => isLeftToFill(scope, name) || isMadeOfBlank(name));
}

function readsOnlyFixedValues({ step, run }: Visit, fault: Fault): boolean {
  const { options, inputs, probes } = provenanceOfFault(step, run, fault);
  return options.size + inputs.size + probes.size === 0;
}

const SET_BY_TASKS: readonly (Binding['level'] | undefined)[] = ['set_fact', 'role param', 'include param', 'loop'];

function severityFor(context: RuleContext, visit: Visit, fault: Fault, names: readonly string[]): Severity {
  const { plan, step, run } = visit;
  if (fault.kind === 'bad-file') return run.outcomeDoubt ? 'hint' : 'error';
  if (fault.error?.kind === 'syntax') return 'error';
  if (fault.error?.undefined && isGuardedByProbeOf(visit, names)) return 'hint';
  if (soundPeers(context, visit).length > 0) return 'error';
  // Another entry point may have set it, or the user.
  const missing = fault.error?.undefined;
  if (missing && missing.container === undefined) return fault.phase !== 'when' && isSetBeside(visit, missing.name) ? 'error' : 'hint';
  // Another inventory may have the group.
  if (missing?.container instanceof Dict && missing.container.open?.cause.kind === 'inventory') return 'hint';
  if (isKeyForUsers(context, visit, fault)) return 'hint';
  if (fault.kind === 'arguments' && names.length === 0 && step.module !== 'validate_argument_spec') return 'error';
  // Whoever turns an option on may well change the other values that its tasks read.
  const mayChangeWithOption = plan.assumptions.length > 0 && !readsOnlyFixedValues(visit, fault);
  if (fault.kind === 'arguments' || run.input || readsBlank(visit, names) || mayChangeWithOption) return 'hint';
  // An extra var would end the cycle.
  if (fault.error?.cause === 'self-reference')
    return [...names, ...namesInCycle(visit, fault)].some((name) => asksForItself(visit, name)) ? 'hint' : 'warning';
  return names.some((name) => isUsers(run.scope, name) || SET_BY_TASKS.includes(run.scope.binding(name)?.level)) ? 'warning' : 'error';
}

/** Where a task sets a variable under the name of one of Ansible's own, if the fault is a look-up in that. */
function hiddenAssignment({ run: { scope } }: Visit, { error }: Fault): Definition | undefined {
  const name = error?.undefined && lookupBehind(scope, error)?.subject;
  const [own, ...hidden] = name ? scope.bindings(name) : [];
  return own?.level === 'magic' ? hidden.find(({ level }) => level === 'set_fact')?.definition : undefined;
}

const isReported = (context: RuleContext, place: Location): boolean =>
  findingsAt(context, place).some(({ severity }) => severity !== 'hint');

/** The role's own check, which stops the run. */
const isFailedGuard = ({ verdict, deciding, onFailure }: Step): boolean =>
  verdict === 'fails' && deciding.fault?.kind === 'guard' && onFailure === 'stops';

/** The variables that a guard asks the user to set otherwise. */
const namesCheckedBy = perObject(
  (guard: Step) =>
    new Set(guard.runs.flatMap(({ scope }) => [...provenanceOfConditions(scope, [...allConditions(guard), ...guard.task.that]).variables])),
);

/** Whether an earlier task stops the host for lack of the same key in the same map. */
function repeatsAMiss(visit: Visit, { error }: Fault): boolean {
  const { container, key } = error?.undefined ?? {};
  const missesIt = ({ fault, doubt }: Run): boolean =>
    (doubt === undefined || doubt.text === visit.run.doubt?.text) &&
    fault?.error?.undefined?.container === container &&
    fault?.error?.undefined?.key === key;
  return container instanceof Dict && earlierSteps(visit).some(({ runs, onFailure }) => onFailure === 'stops' && runs.some(missesIt));
}

/** Where a key is missing in some passes of a loop only, the expression does not show which. */
function whichItem(context: RuleContext, visit: Visit, { error }: Fault): string {
  const container = error?.undefined?.container;
  if (!(container instanceof Dict) || container.size === 0) return '';
  const passes = visitsToTask(context, visit).flatMap(({ plan, run }) => (plan === visit.plan ? run : []));
  const keys = [...container.keys()].map((key) => `\`${str(key)}\``);
  return passes.some(({ fault, verdict }) => !fault && verdict !== 'skipped') ? ` in the item that has ${firstFew(keys, MAX_KEYS)}` : '';
}

function checkVisit(context: RuleContext, visit: Visit, fault: Fault): void {
  const { plan, step, run } = visit;
  const location = fault.location ?? step.task.moduleLocation;
  const guards = earlierSteps(visit).filter(isFailedGuard);
  const isChecked = (name: string): boolean => guards.some((guard) => namesCheckedBy(guard).has(name));
  if (guards.length > 0 && [...provenanceOfFault(step, run, fault).variables].some(isChecked)) return;
  if (repeatsAMiss(visit, fault)) return;
  if (isReported(context, location) || (fault.condition && isReported(context, fault.condition.node))) return;
  const hidden = hiddenAssignment(visit, fault);
  if (hidden) {
    return reportAt(context, visit, {
      location,
      severity: 'error',
      message: (hosts) => `Fails on ${hosts}: ${wordHidden(hidden.name)}`,
      related: hidden.location && [{ location: hidden.location, message: 'It is set here.' }],
    });
  }
  const names = [...namesBehindFault(visit, fault)];
  const severity = severityFor(context, visit, fault, names);
  // An error may quote a constant from inside an expression, which the masking does not know.
  const isHidden = fault.kind === 'template' && isNoLog(run.scope);
  // A value that only a variant tried, and that `argument_specs` refuses, is `dead-option`'s to report.
  if (severity === 'hint' && fault.kind === 'arguments' && plan.assumptions.length > 0 && step.module === 'validate_argument_spec') return;
  if (severity === 'hint' && (isHidden || guards.length > 0 || step.onFailure !== 'stops' || fault.error?.cause === 'mandatory')) return;
  if (severity === 'hint' && mayComeFromCaller(context.setup, fault)) return;
  const why = isHidden ? 'this cannot be evaluated (`no_log` hides the details)' : fault.message + whichItem(context, visit, fault);
  const { node } = step.task;
  reportAt(context, visit, {
    key: fault.error?.kind ?? fault.kind,
    location,
    severity,
    endedBy: namesInCycle(visit, fault),
    message: (hosts) => `Fails on ${hosts}${severity === 'hint' ? ', unless the user’s variables prevent it' : ''}: ${asSentence(why)}`,
    related: overlaps(location, node) ? [] : [{ location: node, message: 'This task needs it.' }],
  });
}

export const taskFails: Rule = {
  id: 'task-fails',
  manual: {
    summary: 'Any other reason for which Ansible would fail at a task that it gets to.',
    why:
      'This is what no more exact rule has explained: an expression that cannot be evaluated, a loop over something that is no list, wrong ' +
      'arguments. The role’s own `assert` and `fail` never count. A fault that comes from an empty default, which the user is ' +
      'meant to replace, is a hint.',
    bad: `
      - name: Show the tools
        debug:
          msg: "{{ item }}"
        loop: "{{ ['gcc'] if ansible_facts.os_family == 'RedHat' else 'build-essential' }}"`,
    good: `
      - name: Show the tools
        debug:
          msg: "{{ item }}"
        loop: "{{ ['gcc'] if ansible_facts.os_family == 'RedHat' else ['build-essential'] }}"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  isFallback: true,
  check(context) {
    for (const visit of context.visits) {
      const fault = faultOf(visit);
      if (
        fault &&
        fault.kind !== 'guard' &&
        fault.kind !== 'refused' &&
        !isSplitInJinja(visit.step.task) &&
        !context.isExplained(visit.run) &&
        !isLeftAlone(visit, fault)
      )
        checkVisit(context, visit, fault);
    }
  },
};
