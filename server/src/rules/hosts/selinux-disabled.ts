import { perObject } from '../../base/cache';
import { baseName, joinPath } from '../../base/paths';
import { lineOf } from '../../base/source';
import { majorVersionOf, selinuxStatus, type Host } from '../../catalog/hosts';
import { Dict } from '../../jinja/values';
import { siteAt } from '../../model/expressions';
import { mapOf } from '../../model/values';
import { effectsBefore, hasEffectBefore } from '../../plan/query/effects';
import { provenanceOfConditions, provenanceOfGuards } from '../../plan/query/provenance';
import { conditionsOf, type Fault, type Step } from '../../plan/query/steps';
import { addEntry, replaceInScalar } from '../../yaml/edit';
import { fixIn } from '../engine/findings';
import type { Fix, Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { guess } from '../fixes/fix';
import { guardFix } from '../fixes/guards';
import { factReference, hasFacts } from '../fixes/host-condition';
import { addGuard } from '../fixes/task-edits';
import { fatalCommands, scriptVisits } from '../visits/commands';
import { faultOf } from '../visits/faults';
import { earlierSteps } from '../visits/peers';
import { reportFailure } from '../visits/report';

/** They exit with an error while SELinux is disabled. */
const NEEDS_RUNNING_POLICY = /^(setenforce|setsebool|getsebool)$/;

/** These reload the policy unless told not to. That failed on EL 7 (linux-system-roles/selinux#1); later it fails only where no policy is installed. */
const RELOADS_POLICY = /^(semanage|semodule)$/;

const lacksSelinux = perObject((host: Host) => !['enabled', ''].includes(selinuxStatus(host)));

function guardFor({ step }: Visit): string {
  return `${factReference('selinux.status', step.task.node.file)} | default('') == 'enabled'`;
}

function optIn({ role, project }: RuleContext, visit: Visit): Fix[] {
  if (!role || !hasFacts(visit.step)) return [];
  const stem = baseName(role.path).replace(/^.*\.|^ansible-role-/, '');
  const name = `${stem.replace(/\W/g, '_').replace(/^\d/, '_$&')}_manage_selinux`;
  const [path] = role.entryFiles('defaults');
  const root = path === undefined ? undefined : mapOf(project.load(path)?.root);
  const added = root && { path: root.file.path, edits: root.get(name) ? [] : addEntry(root, name, 'false') };
  const declared = path === undefined ? { path: joinPath(role.path, 'defaults/main.yml'), create: `---\n${name}: false\n` } : added;
  const guard = addGuard(visit.step.task.node, `${name} | bool and ${guardFor(visit)}`);
  return guess(`Run the task only when the new option \`${name}\` is set too`, guard, declared);
}

/** The earlier tasks that stop a run because of SELinux. */
function checksBefore(visit: Visit): Step[] {
  const readsSelinux = (step: Step): boolean =>
    provenanceOfConditions(step.deciding.scope, [...conditionsOf(step), ...step.task.that]).traits.has('selinux');
  return earlierSteps(visit).filter((step) => /^(fail|assert|meta)$/.test(step.module) && readsSelinux(step));
}

/** Whether the role may have stopped by now, on what it found out by itself, or the project keeps SELinux on. */
function isTakenCareOf(visit: Visit): boolean {
  const mayStop = ({ deciding: { doubt, outcomeDoubt, skippedBy } }: Step): boolean =>
    !skippedBy && (doubt ?? outcomeDoubt)?.kind === 'result';
  const setting = effectsBefore(visit, 'selinux').findLast(({ step }) => step.module === 'selinux');
  const isOn = setting !== undefined && setting.name !== 'disabled';
  // Switching it on takes a reboot. But a role that keeps it on has no host like the one that was only assumed.
  const isAssumed = visit.plan.assumptions.some(({ kind }) => kind === 'selinux');
  return (isOn && (isAssumed || hasEffectBefore(visit, 'reboot'))) || checksBefore(visit).some(mayStop);
}

function reportTask(context: RuleContext, visit: Visit, need: string, severity: Severity): void {
  if (isTakenCareOf(visit)) return context.claim(visit.run);
  const { task } = visit.step;
  const check = checksBefore(visit).at(-1);
  const place = check && (check.task.node.file === task.node.file ? 'line' : `${baseName(check.task.node.file.path)}, line`);
  const narrow = check ? ` The check at ${place ?? ''} ${lineOf(check.task.node)} does not stop every such run.` : '';
  const passesGuard = ({ plan, step, run }: Visit): boolean =>
    selinuxStatus(plan.host) !== 'disabled' && provenanceOfGuards(step, run).facts.has('selinux');
  const misguarded = (all: readonly Visit[]): string =>
    all.some(passesGuard) ? " `!= 'disabled'` also holds where its library is missing." : '';
  // A task that is to switch SELinux on must still run where it is disabled.
  const isEnabling = visit.step.module === 'selinux' && visit.run.args?.get('state') !== 'disabled';
  const way = isEnabling ? 'Install it first, or skip the task there' : `Run the task only when \`${guardFor(visit)}\``;
  reportFailure(context, visit, severity, (all) => `${need}.${narrow}${misguarded(all)} ${way}`, {
    outcome: severity === 'hint' ? 'May fail' : 'Fails',
    related: check && [{ location: check.task.node, message: 'This check lets the run go on.' }],
    skip: isEnabling ? { isForOthers: true } : undefined,
    fixes: () => (isEnabling ? [] : [...guardFix(visit, guardFor(visit)), ...optIn(context, visit)]),
  });
}

function checkCommands(context: RuleContext, visit: Visit): void {
  for (const [path = '', ...words] of fatalCommands(visit)) {
    const program = baseName(path);
    if (NEEDS_RUNNING_POLICY.test(program)) return reportTask(context, visit, `\`${program}\` needs SELinux to be enabled`, 'warning');
    if (!RELOADS_POLICY.test(program) || words.some((word) => /^(-[nNl]|--noreload|--list\S*|export)$/.test(word))) continue;
    const isOld = [7, 2].includes(majorVersionOf(visit.plan.host));
    const need = isOld ? 'SELinux to be enabled' : 'a policy, which a host without SELinux may lack';
    return reportTask(context, visit, `\`${program}\` needs ${need}`, isOld ? 'warning' : 'hint');
  }
}

/** The key that a fault found missing in the `selinux` fact. */
export function missingSelinuxKey(fault: Fault | undefined): string | undefined {
  const { container, name = '' } = fault?.error?.undefined ?? {};
  const isFact =
    container instanceof Dict && container.size === 1 && /^(disabled|Missing selinux)/.test(String(container.get('status') as string));
  return isFact && /^(mode|config_mode|type|policyvers)$/.test(name) ? name : undefined;
}

function defaultFix({ project }: RuleContext, { location, error }: Fault, key: string): Fix[] {
  if (!location || !error?.span || !key.endsWith('mode') || /^[.[(]/.test(error.template?.source.slice(error.span.end) ?? '')) return [];
  const text = " | default('disabled')";
  const scalar = /\.j2$/.test(location.file.path) ? undefined : siteAt(project.load(location.file.path)?.root, location.start)?.scalar;
  const at = scalar?.indexAt(location.end) ?? location.end;
  const edits = scalar ? replaceInScalar(scalar, { start: at, end: at }, text) : [{ start: at, end: at, text }];
  return [fixIn(location, 'Count a missing mode as `disabled`', false, edits)];
}

export const selinuxDisabled: Rule = {
  id: 'selinux-disabled',
  manual: {
    summary: 'A task that needs SELinux, on a host where it is disabled or absent.',
    why:
      '`seboolean`, `sefcontext`, `seport`, `setenforce` and their like fail unless SELinux is enabled; permissive mode is enough. The `selinux` ' +
      "fact then has a `status` and no `mode`. The status may also be `Missing selinux Python library`, so `!= 'disabled'` is no guard. Hosts " +
      'that come with SELinux are also checked with it disabled.\n\nThe first fix adds a condition that is valid in every ansible-core. The second ' +
      'also puts the task behind a new option, which is off by default.',
    falseAlarms: 'A fleet that never disables SELinux. Say so with `selinux: enforcing` in `.rolecast.yml`.',
    bad: `
      - name: Let the web server connect out
        seboolean:
          name: httpd_can_network_connect
          state: true`,
    good: `
      - name: Let the web server connect out
        seboolean:
          name: httpd_can_network_connect
          state: true
        when: ansible_facts.selinux.status | default('') == 'enabled'`,
    scenario: { hosts: ['rocky-9'] },
  },
  check(context) {
    for (const visit of scriptVisits(context, /set(enforce|sebool)|getsebool|sem(anage|odule)/))
      if (lacksSelinux(visit.plan.host) && visit.plan.host.facts.os_family === 'RedHat') checkCommands(context, visit);
    for (const visit of context.visits) {
      const { step, run } = visit;
      const fault = faultOf(visit);
      if (!(fault ?? run.obstacle) || !lacksSelinux(visit.plan.host)) continue;
      if (run.obstacle?.kind === 'selinux') {
        const need = step.module.startsWith('selinux') ? 'SELinux to be installed' : 'SELinux to be enabled';
        reportTask(context, visit, `\`${step.module}\` needs ${need}`, run.obstacle.certain ? 'error' : 'warning');
      }
      const key = missingSelinuxKey(fault);
      if (!fault || key === undefined) continue;
      const why = `the \`selinux\` fact has \`${key}\` only where SELinux is enabled. Test its \`status\` first, or add a \`default\``;
      const location = fault.location ?? step.task.node;
      reportFailure(context, visit, 'error', why, { location, fixes: () => defaultFix(context, fault, key) });
    }
  },
};
