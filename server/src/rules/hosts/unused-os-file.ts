import { cached, perObject } from '../../base/cache';
import { baseName, dirName } from '../../base/paths';
import type { Location, SourceFile } from '../../base/source';
import { HOSTS, type Host } from '../../catalog/hosts';
import { firstUnknown, repr } from '../../jinja/python';
import { builtinName } from '../../model/task-action';
import { flattenTasks, tasksOf, type Task } from '../../model/tasks';
import { hasTemplates } from '../../model/values';
import { stepsOf } from '../../plan/query/analysis';
import { expandQuietly } from '../../plan/query/scope';
import { isChecked } from '../../plan/query/setup';
import { planHost, type HostPlan } from '../../plan/query/steps';
import type { Role } from '../../project/role';
import type { RuleContext } from '../engine/context';
import { wordHosts } from '../engine/host-wording';
import type { Related, Rule } from '../engine/rule';
import { codeList } from '../wording';
import { filesChosenBy, namesTriedBy } from './file-choice';
import { isFor, systemInName, type SystemInName } from './file-names';

const filesUsedIn = (plans: readonly HostPlan[]): Set<string> =>
  new Set(
    plans.flatMap(({ steps }) =>
      steps.flatMap((step) => [
        step.task.node.file.path,
        ...(step.task.inclusion || step.module === 'include_vars' ? step.runs.flatMap((run) => filesChosenBy(step, run)) : []),
      ]),
    ),
  );

/** The tasks that work out the name of a vars file, or of a task file. */
function choosersOf({ project }: RuleContext, role: Role, part: 'vars' | 'tasks'): Task[] {
  const isChooser = (task: Task): boolean => (part === 'vars' ? builtinName(task.module) === 'include_vars' : task.inclusion !== undefined);
  return role
    .files('tasks')
    .flatMap((path) => flattenTasks(tasksOf(project.load(path)?.root)))
    .filter((task) => isChooser(task) && hasTemplates(task.args));
}

function firstLine(file: SourceFile): Location {
  const start = Math.max(0, file.text.search(/^(?!---|#)\S/m));
  return { file, ...file.lineSpan(file.positionAt(start).line) };
}

/** 2 for a name with a release, 1 for one with only a system. */
function specificity(name: string): number {
  const system = systemInName(name);
  return system ? 1 + Number(system.release !== '') : 0;
}

interface Reason {
  readonly text: string;
  readonly related: Related[];
}

/** Undefined if the host could load the file after all, or has a more exact one. */
function whyUnused(plan: HostPlan, choosers: readonly Task[], path: string, system: SystemInName): Reason | undefined {
  const name = baseName(path);
  const visits = choosers
    .flatMap((task) => stepsOf(plan, task))
    .flatMap((step) => step.runs.map((run) => ({ step, run, tried: namesTriedBy(step, run) })));
  if (plan.steps.some(({ unsupported }) => unsupported)) return undefined;
  if (visits.some(({ run, tried }) => run.outcomeDoubt ?? (tried.length === 0 && !run.skippedBy))) return undefined;
  // A task that the defaults keep this host from may still name the file.
  const mayName = (task: Task): boolean => {
    const args = stepsOf(plan, task).length === 0 ? expandQuietly(plan.scope, [task.loop?.value ?? null, task.args]) : null;
    return args === undefined || firstUnknown(args) !== undefined || repr(args).includes(name);
  };
  if (choosers.some(mayName)) return undefined;
  const trying = visits.filter(({ tried }) => tried.includes(name));
  const [winner] = trying.flatMap(({ step, run }) => filesChosenBy(step, run)).map(baseName);
  const related = (some: typeof visits): Related[] =>
    some.slice(0, 1).map(({ step }) => ({ location: step.task.node, message: 'The file is chosen here.' }));
  if (trying.length > 0) {
    const family = plan.host.facts.os_family;
    const isWider =
      winner !== undefined &&
      trying.every(({ step }) => step.runs.length === 1) &&
      (specificity(winner) < specificity(name) ||
        (specificity(winner) === specificity(name) &&
          systemInName(winner)?.name === family &&
          system.name !== family &&
          system.release === ''));
    return isWider
      ? { text: `\`${winner}\` is tried first, and exists. Put the more exact name first`, related: related(trying) }
      : undefined;
  }
  const alike = visits.filter(
    ({ run, tried }) => typeof run.skippedBy !== 'object' && tried.some((each) => systemInName(each)?.prefix === system.prefix),
  );
  const tried = [...new Set(alike.flatMap((visit) => visit.tried))].filter((each) => systemInName(each)?.prefix === system.prefix);
  if (tried.length === 0) return { text: 'no task names it. Include it there, or remove it', related: [] };
  const same = tried.filter((each) => systemInName(each)?.name === system.name && specificity(each) === specificity(name));
  const shown = codeList((same.length > 0 ? same : tried).slice(-3), 'or');
  return {
    text: `the role looks for ${shown} there. ${same.length > 0 ? 'Rename the file' : 'Look for this name too, or remove the file'}`,
    related: related(alike),
  };
}

const extraPlans = perObject<RuleContext, Map<Host, HostPlan>>(() => new Map());

/** A plan for a built-in host, whether or not it is checked. */
function planFor(context: RuleContext, host: Host): HostPlan {
  return (
    context.plans.find((plan) => plan.host.id === host.id) ??
    cached(extraPlans(context), host, () => planHost(context.analysis.context, host))
  );
}

const hostsFor = (system: SystemInName): Host[] => HOSTS.filter((host) => isFor(system, host)).reverse();

/** The checked hosts that a file is for, and those that look for its name in another case. */
function checkedPlansFor(context: RuleContext, system: SystemInName, choosers: readonly Task[], name: string): HostPlan[] {
  const triesInOtherCase = (plan: HostPlan): boolean =>
    choosers
      .flatMap((task) => stepsOf(plan, task))
      .some((step) => namesTriedBy(step, step.deciding).some((each) => each !== name && each.toLowerCase() === name.toLowerCase()));
  return context.plans.filter((plan) => isChecked(context.setup, plan.host) && (isFor(system, plan.host) || triesInOtherCase(plan)));
}

function checkPart(context: RuleContext, role: Role, part: 'vars' | 'tasks'): void {
  const named = role.files(part).flatMap((path) => {
    const system = systemInName(path);
    return system ? [{ path, system }] : [];
  });
  const fallbacks = role.files(part).filter((path) => /^(defaults?|fallback|generic)\.ya?ml$/.test(baseName(path)));
  if (!named.some(({ path }) => context.wants(path)) || named.length + fallbacks.length < 2) return;
  const all = [...context.plans, ...context.variants];
  const used = filesUsedIn(all);
  const choosers = choosersOf(context, role, part);
  // A task that no plan gets to, as in another entry point, may load anything.
  if (choosers.some((task) => !all.some((plan) => stepsOf(plan, task).length > 0))) return;
  for (const { path, system } of named) {
    const file = used.has(path) || !context.wants(path) ? undefined : context.project.read(path);
    const siblings = named.filter(
      (other) => other.path !== path && dirName(other.path) === dirName(path) && other.system.prefix === system.prefix,
    );
    const isLoadedByItsHost = (other: (typeof named)[number]): boolean =>
      hostsFor(other.system)
        .slice(0, 1)
        .some((host) => filesUsedIn([planFor(context, host)]).has(other.path));
    const hasUsedSibling = (): boolean =>
      siblings.some((other) => used.has(other.path)) ||
      (system.prefix === '' && fallbacks.some((other) => used.has(other) && dirName(other) === dirName(path))) ||
      (choosers.length > 0 && siblings.some(isLoadedByItsHost));
    const stem = baseName(path).replace(/\.ya?ml$/, '');
    const isMentioned = ({ file: { text } }: { file: SourceFile }): boolean =>
      text
        .replace(/#.*/g, '')
        .split(/[\s'"/=[\],]+/)
        .includes(baseName(path)) || text.includes(`_from: ${stem}`);
    if (!file || context.documents.some(isMentioned)) continue;
    const checked = checkedPlansFor(context, system, choosers, baseName(path));
    // In a file's name, `arch` mostly means the processor.
    const hosts = checked.length > 0 ? checked.map(({ host }) => host) : system.written === 'arch' ? [] : hostsFor(system);
    const loadsIt = (host: Host): boolean => filesUsedIn([planFor(context, host)]).has(path);
    const reasonOn = (host: Host): Reason | undefined =>
      loadsIt(host) ? undefined : whyUnused(planFor(context, host), choosers, path, system);
    const reason = hosts[0] && hosts.every(reasonOn) && !hostsFor(system).some(loadsIt) && hasUsedSibling() && reasonOn(hosts[0]);
    if (!reason) continue;
    const plans = hosts.map((host) => planFor(context, host));
    // A copy of what these hosts load anyway does no harm.
    const body = (text = ''): string => text.replace(/#.*|^---|\s/gm, '');
    const isCopy = plans.every((plan) =>
      [...filesUsedIn([plan])].some((each) => body(context.project.read(each)?.text) === body(file.text)),
    );
    const isMisspelt = system.written !== system.name && system.written !== system.name.toLowerCase();
    const location = firstLine(file);
    const severity = isCopy || (checked.length === 0 && !isMisspelt && context.setup.callSite) ? 'hint' : 'warning';
    const message = (names: string): string => `\`${baseName(path)}\` is never loaded on ${names}: ${reason.text}.`;
    const { related } = reason;
    for (const plan of checked) context.reportOn({ plan }, { location, severity, message, related });
    const ids = hosts.map(({ id }) => id);
    if (checked.length === 0) context.report({ location, severity, message: message(wordHosts(ids, HOSTS)), related });
  }
}

export const unusedOsFile: Rule = {
  id: 'unused-os-file',
  manual: {
    summary: 'A vars or task file that is named after a system, and that this system never loads.',
    why:
      'Ansible says `Archlinux`, `Suse` and `RedHat`, and file names are case-sensitive. A file called `Arch.yml`, one named after a distribution ' +
      'where the role asks for the family, or one that `first_found` tries after a more general file, is never read, and its hosts silently get ' +
      'other settings. A file for a system that is not checked is tried on its built-in hosts.',
    falseAlarms: 'A file that another role loads.',
    bad: `
      - name: Load the settings of this system
        include_vars: "{{ item }}"
        with_first_found:
          - "{{ ansible_facts.os_family }}.yml"
          - Debian.yml
      #- vars/Debian.yml
      admin_group: sudo
      #- vars/Arch.yml
      admin_group: wheel`,
    good: `
      - name: Load the settings of this system
        include_vars: "{{ item }}"
        with_first_found:
          - "{{ ansible_facts.os_family }}.yml"
          - Debian.yml
      #- vars/Debian.yml
      admin_group: sudo
      #- vars/Archlinux.yml
      admin_group: wheel`,
    scenario: { hosts: ['debian-12', 'arch'] },
  },
  check(context) {
    const { role } = context;
    if (role) for (const part of ['vars', 'tasks'] as const) checkPart(context, role, part);
  },
};
