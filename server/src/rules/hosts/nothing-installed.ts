import { cached, perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import { packageModule } from '../../catalog/modules';
import { nameStatus } from '../../catalog/names/lookup';
import type { Condition } from '../../model/keywords';
import { argumentTexts, effectsIn, effectsOf, gapIn, hasEffect, mayBeNamed, UNKNOWN_PART, type Effect } from '../../plan/query/effects';
import { dependsOnSystem, provenanceOfArguments, provenanceOfGuards } from '../../plan/query/provenance';
import { allConditions, COMMAND_MODULES, isOwnStep, mayAct, type HostPlan, type Step } from '../../plan/query/steps';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { isGuardedScript } from '../visits/commands';
import { earlierSteps, isSkippedForSystem } from '../visits/peers';
import { reportAt } from '../visits/report';

/** A service, a program or a folder below /etc that a task needs the host to have. */
interface Need {
  readonly kind: 'service' | 'program' | 'folder';
  readonly name: string;
}

const NEEDS_SOFTWARE = new Set([...COMMAND_MODULES, 'service', 'systemd', 'template', 'copy', 'lineinfile', 'replace']);

/** What most systems come with. Model-labelled. */
const PREINSTALLED =
  /^((open)?ssh|systemd|cron|r?syslog|firewall|iptables|nftables|chrony|audit|dbus|Network|python|perl$|bash$|sudo|curl$|wget$|tar$|gzip$|gpg|openssl$|ca-cert|selinux|apt|dpkg|rpm|yum|dnf|zypper|locale|hostname|grub|logrotate)/;

/** Programs whose packages have other names. Model-labelled. */
const PACKAGES_OF_PROGRAMS: readonly (readonly [program: RegExp, packages: RegExp])[] = [
  [/^(java|javac|keytool)$/, /jdk|jre/],
  [/^(psql|pg_\w+|createdb|createuser)$/, /^postgresql/],
  [/^(mysql|mysqladmin|mariadb)$/, /^(default-)?(mysql|mariadb)/],
  [/^(node|npm)$/, /^nodejs/],
  [/^(a2(en|dis)(mod|site|conf)|apache2?ctl)$/, /^(apache2|httpd)$/],
  [/^go$/, /^golang/],
  [/^gem$/, /^ruby/],
  [/^redis-cli$/, /^redis/],
];

function provides(packageName: string, { kind, name }: Need): boolean {
  if (kind === 'folder') return packageName === name;
  if (kind === 'service') return packageName.includes(name.replace(/d$/, ''));
  const isNamesake = packageName.startsWith(name) && /^([\d.]*|-(ce|cli|server|core)|\.io)$/.test(packageName.slice(name.length));
  return isNamesake || PACKAGES_OF_PROGRAMS.some(([program, packages]) => program.test(name) && packages.test(packageName));
}

function needsOf(visit: Visit): Need[] {
  const { step, run } = visit;
  if (!mayAct(run) || run.fault || isGuardedScript(visit)) return [];
  const needs = effectsOf(step).flatMap((effect): Need[] => {
    const { kind, action, name } = effect;
    if (effect.run !== run || name.includes(UNKNOWN_PART)) return [];
    if (kind === 'unit' && (action === 'start' || action === 'enable')) return [{ kind: 'service', name }];
    const isWrite = kind === 'file' && (action === 'write' || action === 'edit') && !run.args?.has('create');
    const folder = isWrite ? /^\/etc\/([^/]+)\/./.exec(name)?.[1] : undefined;
    return kind === 'program' ? [{ kind, name }] : folder === undefined ? [] : [{ kind: 'folder', name: folder }];
  });
  return needs.filter(({ name }) => name.length > 1 && !PREINSTALLED.test(name));
}

/** The packages that a step installs, or would install were it not skipped. */
const packagesOf = perObject((step: Step): string[] => {
  if (step.verdict !== 'skipped')
    return step.runs.flatMap(({ packages = [] }) => packages.filter(({ state }) => state !== 'absent').map(({ name }) => name));
  const keys = packageModule(step.module)?.nameKeys ?? [];
  return step.task.args.get('state') === 'absent' ? [] : argumentTexts(step, step.deciding, ...keys);
});

const packageNamesIn = perObject(({ log }: HostPlan) => new Set(effectsIn(log, 'package').map(({ name }) => name)));

/** Whether it takes a package only on the hosts that get one, as `ufw` does on Debian and not on Ubuntu. */
function comesWith({ plan }: Visit, { kind, name }: Need, served: readonly HostPlan[]): boolean {
  if (kind === 'folder') return false;
  const { status, providedBy } = nameStatus(kind, name, plan.host);
  return status === 'present' && !providedBy && served.some(({ host }) => nameStatus(kind, name, host).providedBy);
}

/** Whether something before the task may have brought what it needs. `elsewhere` are the plans of the hosts that do get it. */
function mayBeProvided(visit: Visit, need: Need, elsewhere: readonly HostPlan[]): boolean {
  const { before } = visit.step;
  // A package that is chosen for this system may be the same thing under another name.
  const isChosen = ({ step, run }: Effect): boolean =>
    [provenanceOfGuards(step, run), provenanceOfArguments(step, run)].some(dependsOnSystem);
  const mayHoldIt = ({ action, name }: Effect): boolean =>
    action === 'unpack' ||
    (need.kind === 'folder' ? name.startsWith(`/etc/${need.name}`) : baseName(name) === need.name || name.endsWith(UNKNOWN_PART));
  return (
    gapIn(before) !== undefined ||
    effectsOf(visit.step).some(({ kind }) => kind === 'script' || kind === 'package') ||
    hasEffect(before, 'script', () => true) ||
    hasEffect(before, 'unit', (each) => each.action === 'add' && mayBeNamed(each, need.name)) ||
    hasEffect(
      before,
      'package',
      (each) =>
        each.action === 'install' &&
        (each.name.includes(UNKNOWN_PART) ||
          provides(each.name, need) ||
          (!elsewhere.some((plan) => packageNamesIn(plan).has(each.name)) && isChosen(each))),
    ) ||
    // Last, since it evaluates the most tasks.
    hasEffect(before, 'file', mayHoldIt)
  );
}

/** Reports the first need of a host that only the branches which it skips would meet. `gated` has the package steps behind each condition. */
function checkPlan(context: RuleContext, plan: HostPlan, gated: ReadonlyMap<unknown, readonly Step[]>): void {
  if (!plan.steps.some(({ module, verdict }) => verdict !== 'skipped' && NEEDS_SOFTWARE.has(module))) return;
  const missed = plan.steps.filter((step) => gated.has(step.deciding.skippedBy) && isSkippedForSystem(step));
  const gates = new Set(missed.map(({ deciding }) => deciding.skippedBy));
  // The steps behind those conditions: where another host runs them, and where this host skips them.
  const withheld = [...gates]
    .flatMap((gate) => gated.get(gate) ?? [])
    .filter((step) => step.verdict !== 'skipped' || missed.includes(step));
  const names = [...new Set(withheld.flatMap(packagesOf))];
  const later = missed[0] && names.length > 0 ? plan.steps.slice(plan.steps.indexOf(missed[0])) : [];
  const needy = later.filter((step) => NEEDS_SOFTWARE.has(step.module) && isOwnStep(context.setup, step));
  for (const visit of needy.flatMap((step) => step.runs.map((run) => ({ plan, step, run })))) {
    for (const need of needsOf(visit).filter((each) => names.some((name) => provides(name, each)))) {
      const providers = withheld.filter((step) => packagesOf(step).some((name) => provides(name, need)));
      const conditions = providers.flatMap(allConditions);
      const earlier = earlierSteps(visit);
      const condition = earlier.findLast(({ deciding }) => conditions.includes(deciding.skippedBy as Condition))?.deciding.skippedBy;
      if (typeof condition !== 'object' || earlier.some(({ verdict }) => verdict === 'fails')) continue;
      const served = context.plans.filter(({ steps }) => providers.some((step) => step.verdict !== 'skipped' && steps.includes(step)));
      if (comesWith(visit, need, served) || mayBeProvided(visit, need, served)) continue;
      const use = `${{ service: 'starting `', program: 'running `', folder: 'writing to `/etc/' }[need.kind]}${need.name}\``;
      return reportAt(context, visit, {
        location: condition.node,
        severity: 'warning',
        message: (hosts) =>
          `No branch installs what is needed on ${hosts}, so ${use} fails there. Add a branch, or stop early with an \`assert\`.`,
        related: [{ location: visit.step.task.node, message: 'This task needs it.' }],
      });
    }
  }
}

export const nothingInstalled: Rule = {
  id: 'nothing-installed',
  manual: {
    summary: 'A host that none of the role’s installing branches is for, though a later task needs what they install.',
    why:
      'Each branch is skipped without a word, and the run fails later on a service, a program or a folder below `/etc` that does not exist. ' +
      'Add a branch for the host, or stop early with an `assert` that names the systems which the role supports.',
    falseAlarms: 'Software that the host’s image comes with.',
    bad: `
      - apt: { name: nginx }
        when: ansible_facts.os_family == 'Debian'
      - dnf: { name: nginx }
        when: ansible_facts.os_family == 'RedHat'
      - service: { name: nginx, state: started }`,
    good: `
      - package: { name: nginx }
      - service: { name: nginx, state: started }`,
    scenario: { hosts: ['debian-12', 'rocky-9', 'opensuse-leap-15.6'] },
  },
  check(context) {
    const gated = new Map<Condition, Step[]>();
    for (const step of context.plans.flatMap(({ steps }) => steps.filter(({ module }) => packageModule(module)))) {
      if (isOwnStep(context.setup, step)) for (const gate of allConditions(step)) cached(gated, gate, (): Step[] => []).push(step);
    }
    if (![...gated.keys()].some(({ node }) => context.wants(node.file.path))) return;
    for (const plan of context.plans) {
      const { ostree, facts } = plan.host;
      if (!ostree && (facts.pkg_mgr !== 'unknown' || facts.os_family === 'RedHat')) checkPlan(context, plan, gated);
    }
  },
};
