import { overlaps } from '../../base/source';
import { HOSTS, textFact, type Host } from '../../catalog/hosts';
import { NEWEST_ANSIBLE } from '../../catalog/semantics';
import { stepsOf, type Analysis } from '../../plan/query/analysis';
import { effectsOf } from '../../plan/query/effects';
import { dependsOnSystem, provenanceOfArguments, provenanceOfGuards } from '../../plan/query/provenance';
import { hostsOfOldFamilies, isChecked, isUncalledEntry, mayRun, type Member, type Setup } from '../../plan/query/setup';
import { isReached, type HostPlan, type Run, type Step } from '../../plan/query/steps';
import { describeAssumption, isHostChange } from '../../plan/query/variants';
import { mayBeExtraVar } from '../../project/command-lines';
import { respellsFact } from '../../project/own-plugins';
import { isPublished, isThirdParty } from '../../project/third-party';
import { isForOtherManager, mayBeFor, systemInName } from '../hosts/file-names';
import { faultOf, provenanceOfFault } from '../visits/faults';
import { atMost, isAtLeast, type Severity } from './findings';
import type { HostReport, Occurrence } from './host-report';
import { assumptionsBehind } from './host-wording';
import { mayBeMerged, mayBeReplaced, needsOtherGroups } from './other-values';

// A rule says how bad a fault is where it happens. This table alone says how sure Rolecast is that it happens to the user.

/** The most that a finding may be in each circumstance; the lowest that applies wins. docs/deployments.md sums it up. */
export const SEVERITY_TABLE = {
  'the fault does not depend on the OS': 'error',
  'declared system': 'error',
  'RHEL lacks a package or repository that its rebuilds have, and a role claims them together': 'hint',
  'a later Ansible would cure it, and the role’s users bring their own': 'hint',
  'inferred, and it breaks on every system that the evidence allows': 'warning',
  'inferred, and it breaks on some of them': 'hint',
  'inferred for a deployment only as one of several families, and it breaks on some': undefined,
  'inferred for a deployment, and a condition is right on other systems': 'hint',
  'inferred, and a real run decides whether another family’s package module is used': 'hint',
  'inferred, and an upgrade that the evidence missed would cure it': 'hint',
  'a deployment’s role that nothing calls, and that claims no platform': 'hint',
  'guessed, and it breaks on all that reach the task': 'warning',
  'guessed, and it breaks on some': undefined,
  'the real system is not simulated': undefined,
  'this Ansible cannot manage the host': undefined,
  'the task is skipped, its failure is handled, or the role refuses the host': undefined,
  'a rescue catches it, but the task can succeed on no system': 'warning',
  'nothing calls the entry point, and it is named after another system': undefined,
  'in a check of the whole project, code that its playbooks never run': 'hint',
  'a real run decides whether the task is reached, whatever the OS': 'warning',
  'the inventory or an input decides whether a template gets to the fault': 'warning',
  'a template may not get to a fault that is itself a guess': undefined,
  'what decides that may be a guard for the OS': undefined,
  'a claimed family is too old for this Ansible, and lacks a file or variable of the role': 'warning',
  'the fact about the OS is model-labelled': 'warning',
  'it rests on a blank that the user is to fill': 'hint',
  'it needs an option, and whoever sets that fills in the blank too': undefined,
  'a vault, a missing vars file or a dynamic inventory may replace the value': 'hint',
  'settings that the project keeps elsewhere merge the mapping with its default': 'hint',
  'it rests on all the groups of a host that stands for no particular machine': 'hint',
  'the project’s own commands may pass the extra var that ends it': 'hint',
  'a module of the project’s own spells the fact otherwise': 'hint',
  'one assumption: options, SELinux disabled, or another architecture': 'warning',
  'two assumptions, or an option on a deployment’s inferred system': 'hint',
  'an assumption about a deployment’s machines, or a third-party role’s options': undefined,
} as const satisfies Record<string, Severity | undefined>;

type Circumstance = keyof typeof SEVERITY_TABLE;

function lowest(severity: Severity, circumstances: readonly (Circumstance | false | undefined)[]): Severity | undefined {
  return circumstances.reduce<Severity | undefined>((sofar, circumstance) => {
    const most = circumstance ? SEVERITY_TABLE[circumstance] : sofar;
    return sofar && most && atMost(sofar, most);
  }, severity);
}

function isHandled(step: Step, run: Run | undefined): boolean {
  return step.onFailure !== 'stops' || (step.task.failedWhen.length > 0 && !run?.fault);
}

function management(setup: Setup, { plan: { host } }: Occurrence, report: HostReport): Circumstance | undefined {
  if (isChecked(setup, host)) return undefined;
  return report.underAnyAnsible && hostsOfOldFamilies(setup).has(host)
    ? 'a claimed family is too old for this Ansible, and lacks a file or variable of the role'
    : 'this Ansible cannot manage the host';
}

/** As while `setup-Debian.yml` or `apt.yml` is being written, and `main.yml` does not yet include it. */
function isForOtherSystem(setup: Setup, { plan }: Occurrence, report: HostReport): boolean {
  if (!isUncalledEntry(setup) || report.onAnySystem) return false;
  const path = `${setup.tasksFrom}.yml`;
  const system = systemInName(path);
  return system ? !mayBeFor(system, plan.host) : isForOtherManager(path, plan.host);
}

function reach({ step, run }: Occurrence, report: HostReport): Circumstance | undefined {
  const isFailure = report.severity !== 'hint';
  const isExcused = isFailure && step && !report.evenIfHandled && isHandled(step, run);
  const isAlwaysRescued = isExcused && report.wheneverRun && step.onFailure === 'rescued' && step.task.failedWhen.length === 0;
  if (step?.unsupported || run?.skippedBy || (isExcused && !isAlwaysRescued))
    return 'the task is skipped, its failure is handled, or the role refuses the host';
  if (isAlwaysRescued) return 'a rescue catches it, but the task can succeed on no system';
  const doubt = isFailure && run && !isReached(run) ? run.doubt : undefined;
  if (!doubt) return undefined;
  return report.despite?.(doubt)
    ? 'a real run decides whether the task is reached, whatever the OS'
    : 'what decides that may be a guard for the OS';
}

function reachInTemplate({ step, run }: Occurrence, { severity, location }: HostReport): Circumstance | undefined {
  const fault = step && run && faultOf({ step, run });
  if (!fault?.doubt || !overlaps(location, fault.location ?? location)) return undefined;
  return severity === 'hint'
    ? 'a template may not get to a fault that is itself a guess'
    : 'the inventory or an input decides whether a template gets to the fault';
}

function blank({ plan }: Occurrence): Circumstance {
  return plan.assumptions.length > 0
    ? 'it needs an option, and whoever sets that fills in the blank too'
    : 'it rests on a blank that the user is to fill';
}

/** By reach and by the source of the fact, which one host's plan tells. Undefined if nothing is to be said. */
export function severityOf(setup: Setup, occurrence: Occurrence, report: HostReport): Severity | undefined {
  return lowest(report.severity, [
    management(setup, occurrence, report),
    reach(occurrence, report),
    isForOtherSystem(setup, occurrence, report) && 'nothing calls the entry point, and it is named after another system',
    reachInTemplate(occurrence, report),
    report.awaitsUser && blank(occurrence),
    report.endedBy?.some((name) => mayBeExtraVar(setup.project, name)) && 'the project’s own commands may pass the extra var that ends it',
    report.needsNewerAnsible &&
      setup.hostSource === 'galaxy_info.platforms' &&
      setup.scenario.ansible === undefined &&
      'a later Ansible would cure it, and the role’s users bring their own',
    report.modelLabelled && 'the fact about the OS is model-labelled',
  ]);
}

/** Whether the task fails over a name of the system, for which the project gathers its own. */
function isRespelt({ project }: Setup, { plan, step, run }: Occurrence): boolean {
  const facts = ['os_family', 'distribution'].filter((fact) => respellsFact(project, `ansible_${fact}`, textFact(plan.host.facts, fact)));
  const fault = facts.length > 0 && step && run && faultOf({ step, run });
  return !!fault && facts.some((fact) => provenanceOfFault(step, run, fault).facts.has(fact));
}

/** `isInferred`: the fault rests on a system that nobody has declared. */
function assumed(analysis: Analysis, occurrence: Occurrence, { location }: HostReport, isInferred: boolean): Circumstance | undefined {
  const { plan } = occurrence;
  if (plan.assumptions.length === 0) return undefined;
  const { fleet, role } = analysis.setup;
  // To ask what a role does is to suppose that it is called.
  const ofCall = analysis.plans.find(({ host }) => host.id === plan.host.id)?.assumptions ?? [];
  const needed = assumptionsBehind(analysis, occurrence, location).filter(({ name }) => !ofCall.some((each) => each.name === name));
  const kinds = new Set(needed.map((each) => (isHostChange(each) ? each.kind : 'options')));
  const isOfMachine = needed.some(isHostChange);
  if ((isOfMachine && fleet.isDeployment) || (kinds.size > 0 && role && analysis.setup.callSite && isThirdParty(role)))
    return 'an assumption about a deployment’s machines, or a third-party role’s options';
  // Playbooks for others are run on stock systems far more often than a role is.
  const isDoubted =
    isInferred && (fleet.isDeployment || (kinds.has('selinux') && !isPublished(analysis.setup.project) && !role?.meta.platforms.length));
  // An architecture's name goes by the kernel, of which a guess tells nothing.
  const isOfGuess = kinds.has('arch') && fleet.members.every(({ basis }) => basis === 'guessed');
  // On a system that is itself inferred, each option counts.
  return (isInferred ? new Set(needed.map(({ name }) => name)).size : kinds.size) + Number(isDoubted || isOfGuess) > 1
    ? 'two assumptions, or an option on a deployment’s inferred system'
    : 'one assumption: options, SELinux disabled, or another architecture';
}

/** Whether Ansible itself fails here, by a value that no fact about the OS went into. */
function isFreeOfTheSystem({ step, run }: Occurrence, report: HostReport): boolean {
  if (!step) return report.severity === 'error';
  const fault = run && faultOf({ step, run });
  if (!run || !fault || fault.kind === 'module' || fault.kind === 'guard') return false;
  // A name that is undefined, and no input, is one that the role sets on other hosts.
  if (fault.error?.undefined && fault.error.undefined.container === undefined) return false;
  return fault.phase === 'when' || fault.phase === 'result' || !dependsOnSystem(provenanceOfFault(step, run, fault));
}

/** Whoever makes the choice knows their system. A handler's turn is no choice. */
function isChoiceOfManager({ run }: Occurrence): boolean {
  return run?.obstacle?.kind === 'wrong-manager' && run.doubt !== undefined && run.doubt.of !== 'change';
}

/** Whether the task's arguments, such as the name of a file, go by the system's release. */
function isByRelease({ step, run }: Occurrence): boolean {
  return !!step && !!run && [...provenanceOfArguments(step, run).facts].some((fact) => /^distribution_(\w*version|release)$/.test(fact));
}

/** A guard for the OS shows that the task is meant for the hosts that pass it. */
function mayBeForOtherFamily({ step, run }: Occurrence, report: HostReport): boolean {
  return report.worksBeyondGuess === true && !!step && !!run && !dependsOnSystem(provenanceOfGuards(step, run));
}

/** In a README or an image's name, RHEL often stands for its rebuilds, which need no subscription. */
function mayMeanARebuild(hosts: readonly Host[], spared: ReadonlySet<string>): boolean {
  const isRebuildOf = ({ facts }: Host, { id, facts: other }: Host): boolean =>
    spared.has(id) && other.os_family === 'RedHat' && other.distribution_major_version === facts.distribution_major_version;
  return hosts.every((host) => host.facts.distribution === 'RedHat' && HOSTS.some((other) => isRebuildOf(host, other)));
}

/** What RHEL can install goes by its subscription, or by the repositories of its cloud image. */
function isOfSubscription({ plan, step, run }: Occurrence): boolean {
  if (plan.host.facts.distribution !== 'RedHat' || !step || !run || run.fault) return false;
  return run.packages !== undefined || effectsOf(step).some(({ kind }) => kind === 'repository');
}

function isAnsibleStated({ scenario, ansible }: Setup): boolean {
  return scenario.ansible !== undefined || (ansible.version !== NEWEST_ANSIBLE && !ansible.isByHosts);
}

/** Judges the occurrences of a fault at one place, which takes all the hosts. */
export class Spread {
  private readonly broken: ReadonlySet<string>;
  private readonly spared = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly analysis: Analysis,
    occurrences: readonly Occurrence[],
    /** The ids of the hosts on whose older releases the place may work. */
    private readonly onceRight: ReadonlySet<string> = new Set(),
  ) {
    this.broken = new Set(occurrences.map(({ plan }) => plan.host.id));
  }

  /** The hosts that get to the task, under the same assumptions, and are not broken there. */
  private sparedAt({ plan, step, run }: Occurrence): ReadonlySet<string> {
    const { analysis } = this;
    const assumptionsOf = ({ assumptions }: HostPlan): string => assumptions.map(describeAssumption).join();
    const key = `${step?.task.node.file.path}:${step?.task.node.start} ${run !== undefined} ${assumptionsOf(plan)}`;
    const known = this.spared.get(key);
    if (known) return known;
    const alike = analysis.plans.includes(plan)
      ? analysis.plans
      : analysis.variants.filter((each) => assumptionsOf(each) === assumptionsOf(plan));
    const getsThere = (other: HostPlan): boolean =>
      !step || stepsOf(other, step.task).some((each) => !each.unsupported && (!run || each.runs.some(({ skippedBy }) => !skippedBy)));
    const spared = alike.filter((other) => !this.broken.has(other.host.id) && isChecked(analysis.setup, other.host) && getsThere(other));
    const ids = new Set(spared.map(({ host }) => host.id));
    this.spared.set(key, ids);
    return ids;
  }

  private basis(occurrence: Occurrence, report: HostReport): Circumstance[] {
    const { setup } = this.analysis;
    const { fleet } = setup;
    const { host } = occurrence.plan;
    const play = occurrence.step?.frame.play;
    const members = ((play && fleet.ofPlay?.get(play)) ?? fleet.members).filter((member) => mayRun(member, host));
    const isDeclared = ({ basis, standsInFor }: Member): boolean => basis === 'declared' && standsInFor === undefined;
    if (setup.hostSource === 'galaxy_info.platforms' && isOfSubscription(occurrence) && mayMeanARebuild([host], this.sparedAt(occurrence)))
      return ['RHEL lacks a package or repository that its rebuilds have, and a role claims them together'];
    if (members.some(isDeclared) || !fleet.members.some((member) => mayRun(member, host))) return ['declared system'];
    const spared = this.sparedAt(occurrence);
    if (report.onAnySystem || (spared.size === 0 && isFreeOfTheSystem(occurrence, report))) return ['the fault does not depend on the OS'];
    // Nothing is known of an ended release that is too old for an Ansible which is itself a guess; but a family's package manager does not change.
    const mayBeSpared = (other: Host): boolean =>
      fleet.isDeployment &&
      !other.supported &&
      !isAnsibleStated(setup) &&
      !isChecked(setup, other) &&
      occurrence.run?.obstacle?.kind !== 'wrong-manager';
    return members.map(({ basis, hosts, standsInFor, mayBeOlder, isBranch }) => {
      const [isReleaseOpen, wasRight] = [mayBeOlder === true || isBranch === true, hosts.some(({ id }) => this.onceRight.has(id))];
      const isDated = setup.ansible.isByOldForms === true;
      const mayWork =
        (wasRight && (isDated ? isReleaseOpen : mayBeOlder === true && (fleet.isDeployment || fleet.namesNoSystem === true))) ||
        (isReleaseOpen && (fleet.isDeployment || isDated) && isByRelease(occurrence));
      const breaksOnAll = !mayWork && !mayMeanARebuild(hosts, spared) && !hosts.some((other) => spared.has(other.id) || mayBeSpared(other));
      if (standsInFor !== undefined) return 'the real system is not simulated';
      if (fleet.isUnused && breaksOnAll) return 'a deployment’s role that nothing calls, and that claims no platform';
      if (basis === 'guessed')
        return breaksOnAll && !mayBeForOtherFamily(occurrence, report)
          ? 'guessed, and it breaks on all that reach the task'
          : 'guessed, and it breaks on some';
      if (fleet.isDeployment && mayBeOlder && !breaksOnAll && new Set(hosts.map(({ facts }) => facts.os_family)).size > 1)
        return 'inferred for a deployment only as one of several families, and it breaks on some';
      if (fleet.isDeployment && !occurrence.run && spared.size > 0)
        return 'inferred for a deployment, and a condition is right on other systems';
      if (isChoiceOfManager(occurrence)) return 'inferred, and a real run decides whether another family’s package module is used';
      if (fleet.isDeployment && report.needsNewerRelease) return 'inferred, and an upgrade that the evidence missed would cure it';
      return breaksOnAll ? 'inferred, and it breaks on every system that the evidence allows' : 'inferred, and it breaks on some of them';
    });
  }

  /** `severity` is what `severityOf` gave. Of the members that may run the host, the one with the most to say counts. */
  severityOf(occurrence: Occurrence, report: HostReport, severity: Severity): Severity | undefined {
    const bases = this.basis(occurrence, report);
    const isInferred = bases.every((each) => SEVERITY_TABLE[each] !== 'error');
    const byMember = bases.flatMap((circumstance) => lowest(severity, [circumstance]) ?? []);
    const loudest = byMember.find((each) => byMember.every((other) => isAtLeast(each, other)));
    return (
      loudest &&
      lowest(loudest, [
        assumed(this.analysis, occurrence, report, isInferred),
        mayBeReplaced(this.analysis.setup, occurrence) && 'a vault, a missing vars file or a dynamic inventory may replace the value',
        mayBeMerged(this.analysis.setup, occurrence) && 'settings that the project keeps elsewhere merge the mapping with its default',
        needsOtherGroups(this.analysis.setup, occurrence) && 'it rests on all the groups of a host that stands for no particular machine',
        isRespelt(this.analysis.setup, occurrence) && 'a module of the project’s own spells the fact otherwise',
      ])
    );
  }
}
