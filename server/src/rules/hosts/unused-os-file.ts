import { cached, perObject } from '../../base/cache';
import { baseName, dirName } from '../../base/paths';
import type { Location, SourceFile } from '../../base/source';
import { HOSTS, type Host } from '../../catalog/hosts';
import { firstUnknown, repr } from '../../jinja/python';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { hasTemplates } from '../../model/values';
import { varsOf } from '../../model/variables';
import { stepsOf } from '../../plan/query/analysis';
import { dependsOnSystem, provenanceOf } from '../../plan/query/provenance';
import { expandQuietly } from '../../plan/query/scope';
import { isChecked } from '../../plan/query/setup';
import { planHost, type HostPlan, type Step } from '../../plan/query/steps';
import type { Role } from '../../project/role';
import { wordHosts } from '../engine/host-wording';
import type { Related, Rule, RuleContext } from '../engine/rule';
import { codeList } from '../wording';
import { filesChosenBy, namesTriedBy } from './file-choice';
import { isFor, mayBeFor, systemInName, type SystemInName } from './file-names';

const filesUsedIn = perObject(({ steps }: HostPlan): ReadonlySet<string> => {
  const choosing = steps.filter(({ task, module }) => task.inclusion ?? module === 'include_vars');
  const chosen = choosing.flatMap((step) => step.runs.flatMap((run) => filesChosenBy(step, run)));
  return new Set([...steps.map(({ task }) => task.node.file.path), ...chosen]);
});

/** The tasks that work out the name of a vars file, or of a task file. */
function choosersOf(role: Role, part: 'vars' | 'tasks'): Task[] {
  const isChooser = (task: Task): boolean => (part === 'vars' ? builtinName(task.module) === 'include_vars' : task.inclusion !== undefined);
  return role.tasks.filter((task) => isChooser(task) && hasTemplates(task.args));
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
  /** The role looks for the same system's file, under another spelling. */
  readonly isMisnamed?: boolean;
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
    const isWider = (other: string): boolean =>
      specificity(other) < specificity(name) ||
      (specificity(name) === 1 && specificity(other) === 1 && systemInName(other)?.name === family && system.name !== family);
    if (winner === undefined || !isWider(winner) || trying.some(({ step }) => step.runs.length > 1)) return undefined;
    return { text: `\`${winner}\` is tried first, and exists. Put the more exact name first`, related: related(trying) };
  }
  const alike = visits.filter(
    ({ run, tried }) => typeof run.skippedBy !== 'object' && tried.some((each) => systemInName(each)?.prefix === system.prefix),
  );
  const tried = [...new Set(alike.flatMap((visit) => visit.tried))].filter((each) => systemInName(each)?.prefix === system.prefix);
  if (tried.length === 0) return { text: 'no task names it. Include it there, or remove it', related: [] };
  const same = tried.filter((each) => systemInName(each)?.name === system.name && specificity(each) === specificity(name));
  const shown = codeList((same.length > 0 ? same : tried).slice(-3), 'or');
  const way = same.length > 0 ? 'Rename the file' : 'Look for this name too, or remove the file';
  return { text: `the role looks for ${shown} there. ${way}`, related: related(alike), isMisnamed: same.length > 0 };
}

const extraPlans = perObject<RuleContext, Map<Host, HostPlan>>(() => new Map());

/** A plan for a built-in host, whether or not it is checked. */
function planFor(context: RuleContext, host: Host): HostPlan {
  return (
    context.plans.find((plan) => plan.host.id === host.id) ??
    cached(extraPlans(context), host, () => planHost(context.analysis.context, host))
  );
}

/** Most files are loaded, and to see that, a host need not walk the whole playbook to the role. */
function seemsLoaded({ analysis, plans: [first], setup }: RuleContext, host: Host, path: string): boolean {
  return setup.callSite !== undefined && first !== undefined && filesUsedIn(planHost(analysis.context, host, [], first.host)).has(path);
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

/** Whether a file of the role names this one outright, so that some task or user may load it. */
function isMentioned({ documents }: RuleContext, path: string): boolean {
  const isIt = (word: string): boolean => word === baseName(path);
  const stem = baseName(path).replace(/\.ya?ml$/, '');
  const asEntryPoint = `_from: ${stem}`;
  const texts = documents.flatMap(({ file: { text } }) => (text.includes(stem) ? text.replace(/#.*/g, '') : []));
  return texts.some((text) => text.split(/[\s'"/=[\],]+/).some(isIt) || text.includes(asEntryPoint));
}

/** Whether the role chooses among the files beside this one by system: some host loads one that is named alike, or a fallback. */
function isAmongChoices(context: RuleContext, choosers: readonly Task[], paths: readonly string[], path: string): boolean {
  const { prefix } = systemInName(path) ?? {};
  const all = [...context.plans, ...context.variants];
  const goesBySystem = (step: Step): boolean =>
    dependsOnSystem(
      provenanceOf(step.scope, (templar) => [step.task.loop?.value ?? null, step.task.args].map((raw) => templar.expand(raw))),
    );
  const chooses = (step: Step, other: string): boolean => filesChosenBy(step, step.deciding).includes(other) && goesBySystem(step);
  const isChosen = (other: string): boolean =>
    all.some((plan) => choosers.some((task) => stepsOf(plan, task).some((step) => chooses(step, other))));
  return paths.some((other) => {
    const system = systemInName(other);
    if (other === path || dirName(other) !== dirName(path) || (system?.prefix ?? '') !== prefix) return false;
    if (!system) return isChosen(other);
    const own = choosers.length > 0 ? hostsFor(system).slice(0, 1) : [];
    return all.some((plan) => filesUsedIn(plan).has(other)) || own.some((host) => filesUsedIn(planFor(context, host)).has(other));
  });
}

function checkFile(
  context: RuleContext,
  choosers: readonly Task[],
  paths: readonly string[],
  file: SourceFile,
  system: SystemInName,
): void {
  const { path } = file;
  const checked = checkedPlansFor(context, system, choosers, baseName(path));
  // In a file's name, `arch` mostly means the processor.
  const hosts = checked.length > 0 ? checked.map(({ host }) => host) : system.written === 'arch' ? [] : hostsFor(system);
  if (checked.length === 0 && hosts[0] && seemsLoaded(context, hosts[0], path)) return;
  const loadsIt = (host: Host): boolean => filesUsedIn(planFor(context, host)).has(path);
  const reasonOn = (host: Host): Reason | undefined =>
    loadsIt(host) ? undefined : whyUnused(planFor(context, host), choosers, path, system);
  const reason = hosts[0] && hosts.every(reasonOn) && !hostsFor(system).some(loadsIt) && reasonOn(hosts[0]);
  if (!reason || !isAmongChoices(context, choosers, paths, path)) return;
  // A copy of what these hosts load anyway does no harm.
  const body = (other: string): string | undefined => context.project.read(other)?.text.replace(/#.*|^---|\s/gm, '');
  const isCopy = hosts.every((host) => [...filesUsedIn(planFor(context, host))].some((other) => body(other) === body(path)));
  const isMisspelt = system.written !== system.name && system.written !== system.name.toLowerCase();
  const severity = isCopy || (checked.length === 0 && !isMisspelt && context.setup.callSite) ? 'hint' : 'warning';
  const report = { location: firstLine(file), severity, related: reason.related } as const;
  const message = (names: string): string => `\`${baseName(path)}\` is never loaded on ${names}: ${reason.text}.`;
  for (const plan of checked) {
    context.reportOn({ plan }, { ...report, message });
    if (severity === 'warning' && reason.isMisnamed) context.claimVariables(plan, varsOf(context.project.load(path)?.root).keys());
  }
  const ids = hosts.map(({ id }) => id);
  if (checked.length === 0) context.report({ ...report, message: message(wordHosts(ids, HOSTS)) });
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
    const { role, project } = context;
    const all = [...context.plans, ...context.variants];
    for (const part of ['vars', 'tasks'] as const) {
      const paths = role?.files(part) ?? [];
      // A misnamed vars file explains what other files would be blamed for.
      const matters = (path: string): boolean => {
        const system = systemInName(path);
        return !!system && (context.wants(path) || (part === 'vars' && context.plans.some(({ host }) => mayBeFor(system, host))));
      };
      const unused = paths.filter((path) => matters(path) && !all.some((plan) => filesUsedIn(plan).has(path)));
      const choosers = role && unused.length > 0 ? choosersOf(role, part) : [];
      // A task that no plan gets to, as in another entry point, may load anything.
      if (paths.length < 2 || choosers.some((task) => !all.some((plan) => stepsOf(plan, task).length > 0))) continue;
      for (const path of unused.filter((each) => !isMentioned(context, each))) {
        const [file, system] = [project.read(path), systemInName(path)];
        if (file && system) checkFile(context, choosers, paths, file, system);
      }
    }
  },
};
