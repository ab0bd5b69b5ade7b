import { cached } from '../../base/cache';
import { escapeRegExp } from '../../base/words';
import { moduleInfo, type PythonLibrary } from '../../catalog/modules';
import { nameStatus, providersOn } from '../../catalog/names/lookup';
import { mayAct, type HostPlan } from '../../plan/query/steps';
import { needsOption } from '../engine/host-wording';
import type { Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { installFix } from '../fixes/package-task';
import { byArguments, isRemoval, textArgument } from '../visits/arguments';
import { scriptOf } from '../visits/commands';
import { visitsToTask } from '../visits/peers';
import { usesSystemPython } from '../visits/pip';
import { installerIn, isGivenElsewhere, isInstalledBefore, mayBeInstalled } from '../visits/provided';
import { reportAt, reportFailure } from '../visits/report';
import { checkLibrary, isBare } from './missing-library';

/** The programs that only some families come with, by the module that runs them. */
const PROGRAMS = new Map([
  ['ufw', 'ufw'],
  ['firewalld', 'firewall-cmd'],
  ['locale_gen', 'locale-gen'],
  ['alternatives', 'update-alternatives'],
  ['snap', 'snap'],
  ['cron', 'crontab'],
  ['redhat_subscription', 'subscription-manager'],
  ['rhsm_repository', 'subscription-manager'],
]);

function checkProgram(context: RuleContext, visit: Visit, program: string): void {
  const { plan, step } = visit;
  const { host } = plan;
  const { status, providedBy = [], advice } = nameStatus('program', program, host);
  const names = [program, ...providedBy].map(escapeRegExp).join('|');
  const pattern = new RegExp(`^(${names})\\b`);
  if (status !== 'missing' || mayBeInstalled(visit, pattern)) return;
  const isOptedInto = needsOption(context.analysis, visit, () => true);
  // Whoever turns on a Red Hat subscription has hosts that take one.
  if (program === 'subscription-manager' && isOptedInto) return;
  // Where a package has it, users may be expected to have installed that: if no other host comes with it, or if they ask for its use.
  const isStockElsewhere = visitsToTask(context, visit).some(
    ({ plan, run }) => mayAct(run) && nameStatus('program', program, plan.host).status === 'present',
  );
  const isForeign =
    providedBy.length === 0 ||
    (isStockElsewhere && !isOptedInto) ||
    installerIn(context.plans, pattern) !== undefined ||
    nameStatus('package', providedBy[0] ?? '', host).status === 'missing';
  if (!isForeign && isGivenElsewhere(context, new RegExp(`(?<![\\w./-])(${names})(?![\\w./-])`))) return;
  const isToInstall = providedBy.length > 0 && !advice;
  const packageOf = ({ plan: { host: each } }: Visit): string | undefined => providersOn(nameStatus('program', program, each), each)[0];
  const way = isToInstall ? 'Install it first, or skip the task' : 'Skip the task there';
  const why = (): string => `\`${step.module}\` needs the ${program} program, which is not there. ${way}`;
  reportFailure(context, visit, isForeign ? 'warning' : 'hint', why, {
    outcome: isForeign ? 'Fails' : 'May fail',
    fixes: (all) => (advice ? [] : installFix(context, all, `\`${program}\``, packageOf)),
    skip: { isLastResort: isToInstall },
  });
}

/** A tool that some images have and others lack. Model-labelled. */
interface Tool {
  readonly name: string;
  readonly ownPackage: RegExp;
  readonly broughtBy: RegExp;
  /** How loud it is where the role installs the tool for no host. */
  readonly otherwise?: (visit: Visit) => Severity | undefined;
}

const PIP: Tool = {
  name: 'pip',
  ownPackage: /^py.*-pip$/,
  broughtBy: /^py.*-pip$|^pip\d?$|virtualenv|venv$/,
  otherwise: ({ plan }) => (isBare(plan.host) ? 'warning' : undefined),
};
const GIT: Tool = { name: 'git', ownPackage: /^git(-core|-all)?$/, broughtBy: /^(@|git|etckeeper|base-devel)/ };
const UNZIP: Tool = { name: 'unzip', ownPackage: /^unzip$/, broughtBy: /^(@|(un)?zip$|git|base-devel)/ };
/** `unarchive` refuses BusyBox's tar and the BSDs'. */
const GNU_TAR: Tool = {
  name: 'GNU tar',
  ownPackage: /^(g|gnu-)?tar$/,
  broughtBy: /^(g|gnu-)?tar$|^(alpine-sdk|abuild)$/,
  otherwise: ({ plan }) => (plan.host.facts.os_family === 'Alpine' ? 'warning' : 'hint'),
};
/** Debian keeps `ensurepip` in a package of its own, which `python3-pip` does not bring. */
const VENV: Tool = {
  name: '`python3-venv`',
  ownPackage: /^python3.*-venv$/,
  broughtBy: /venv$|^python3.*-full$|^(pipx|tox)$/,
  otherwise: (visit) => (isInstalledBefore(visit, /^python3(-pip|-dev)?$/) ? 'warning' : 'hint'),
};

function unpackerOf(archive: string): Tool | undefined {
  if (archive.endsWith('.zip')) return UNZIP;
  return /\.(tar(\.\w+)?|t[gx]z|tbz2?)$/.test(archive) ? GNU_TAR : undefined;
}

function toolOf(visit: Visit): Tool | undefined {
  const { step, run } = visit;
  const has = (key: string): boolean => run.args?.has(key) === true;
  if (step.module === 'git') return has('executable') ? undefined : GIT;
  if (step.module === 'unarchive') return unpackerOf(textArgument(run, 'src') ?? '');
  if (step.module === 'pip' && !has('virtualenv')) return has('executable') ? undefined : PIP;
  const command = step.module === 'pip' ? (textArgument(run, 'virtualenv_command') ?? '') : scriptOf(visit);
  return /(^|\s)(\/usr\/bin\/)?python3 -m venv\b(?!.*--without-pip)/.test(command) ? VENV : undefined;
}

function mayLack(visit: Visit, tool: Tool): boolean {
  const { host } = visit.plan;
  if (tool === PIP) return usesSystemPython(visit);
  if (host.real) return false;
  if (tool === GNU_TAR) return /^(Alpine|Darwin|FreeBSD)$/.test(String(host.facts.os_family));
  if (tool === VENV) return host.facts.os_family === 'Debian';
  // macOS has unzip, and its Python comes with git.
  if (host.facts.system === 'Darwin') return false;
  return !isBare(host) && !host.ostree && !(tool === GIT && host.facts.distribution === 'Ubuntu');
}

function checkTool(context: RuleContext, visit: Visit, tool: Tool): void {
  // What is to be removed was installed by an earlier run, with the same tool.
  if (isRemoval(visit) || !mayLack(visit, tool) || mayBeInstalled(visit, tool.broughtBy)) return;
  const installer = installerIn(context.plans, tool.ownPackage);
  const severity = installer ? 'warning' : tool.otherwise?.(visit);
  if (!severity) return;
  const why = installer ? 'it is installed for other hosts only, or later' : 'no earlier task installs it';
  reportAt(context, visit, {
    location: visit.step.task.moduleLocation,
    severity,
    message: (hosts) => `Fails on ${hosts} unless the image has ${tool.name}: ${why}. Install it first.`,
    related: installer && [{ location: installer.task.node, message: 'It is installed here.' }],
  });
}

function needsOf(visit: Visit): (PythonLibrary | Tool | string)[] {
  const { module, task } = visit.step;
  const needs = [...(moduleInfo(module)?.pythonLibraries ?? []), PROGRAMS.get(module), toolOf(visit)];
  return task.node.get('connection') ? [] : needs.filter((need) => need !== undefined);
}

export const missingRequirement: Rule = {
  id: 'missing-requirement',
  manual: {
    summary: 'A module whose Python library or program is not on the host.',
    why:
      'Modules run on the host: the Helm modules import PyYAML there, and `mysql_db` PyMySQL. It is a warning when the role installs the library ' +
      'for other hosts only or too late, when it installs the server but not its client library, or when the host comes with no Python libraries ' +
      'at all. Otherwise it is a hint at most, since the user may have installed it; and none on the controller, or if another part of the project installs it.',
    falseAlarms: 'The library comes with the image, or as a dependency of another package.',
    bad: `
      - name: Install the password library
        apt:
          name: python3-passlib
        when: ansible_facts.os_family == 'Debian'

      - name: Add a user
        htpasswd:
          path: /etc/users
          name: admin`,
    good: `
      - name: Install the password library
        package:
          name: python3-passlib

      - name: Add a user
        htpasswd:
          path: /etc/users
          name: admin`,
    scenario: { hosts: ['debian-12', 'fedora-42'] },
  },
  check(context) {
    const needsIn = byArguments(needsOf);
    // Only the first task that needs something fails for want of it.
    const told = new Map<HostPlan, Set<unknown>>();
    for (const visit of context.visits) {
      const { plan, step, run } = visit;
      if (!mayAct(run) || run.obstacle || run.delegate !== undefined || step.onFailure !== 'stops') continue;
      for (const need of needsIn(visit)) {
        const [met, key] = [cached(told, plan, () => new Set()), typeof need === 'object' && 'pip' in need ? need.module : need];
        if (met.has(key)) continue;
        if (!run.doubt) met.add(key);
        if (typeof need === 'string') checkProgram(context, visit, need);
        else if ('pip' in need) checkLibrary(context, visit, need);
        else checkTool(context, visit, need);
      }
    }
  },
};
