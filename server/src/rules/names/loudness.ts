import { perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import { HOSTS, textFact, type Host } from '../../catalog/hosts';
import type { Assumption } from '../../plan/query/variants';
import { allConditions, isFactName, type Step } from '../../plan/query/steps';
import { needsAssumption } from '../engine/host-wording';
import type { RuleContext, Visit } from '../engine/context';
import { isCommonFamily, isGuessed, onClaimed } from '../hosts/claims';
import { stepsBefore } from '../hosts/reach';
import type { Severity } from '../engine/rule';
import { isLabelOf, labelsIn } from './origin';
import { statusOf, type Use } from './uses';

// Whether a name that a host lacks is the role's fault.

/** The systems that people mean when they name a family. */
const COMMON_HOSTS = /^(debian|ubuntu|rhel|centos|rocky|almalinux)-/;
const SYSTEM_WORD =
  /(^|_)(os|dist(ro|ribution)?|platform|family|flavou?r|pkg_(mgr|manager|type)|package_(manager|type)|rhel|el\d*|deb|rpm)($|_)/;
const LOOKS = /^(stat|command|shell|raw|slurp|find|getent|service|systemd)$/;

/** Whether a task waits on a look at the host, which may well be for this very name. */
export function isLookedUpFirst({ plan, step, run }: Use): boolean {
  if (!run.doubt) return false;
  const words = new Set(allConditions(step).flatMap(({ node }) => node.file.slice(node).match(/\w+/g) ?? []));
  return stepsBefore(plan, step).some(
    ({ module, task: { register } }) => register !== undefined && words.has(register) && LOOKS.test(module),
  );
}

/** Whether an input decides on a task, and is named as if it said what kind of host this is: `os_package`, `is_debian`. */
export function waitsOnTheSystem({ plan, step, run }: Visit): boolean {
  if (!run.doubt) return false;
  const words = new Set(allConditions(step).flatMap(({ node }) => node.file.slice(node).match(/\w+/g) ?? []));
  const isOfTheSystem = (word: string): boolean =>
    !word.startsWith('ansible_') &&
    (SYSTEM_WORD.test(word) || labelsIn(word).some((label) => !/^\d/.test(label))) &&
    run.scope.bindings(word).length === 0;
  const variables = [...words].filter((word) => word === run.doubt?.variable || word.includes('_'));
  const sources = stepsBefore(plan, step).filter(({ task: { register } }) => register !== undefined && words.has(register));
  return (
    variables.some((word) => !isFactName(word) && isOfTheSystem(word)) ||
    sources.slice(-1).some((source) => waitsOnTheSystem({ plan, step: source, run: source.deciding }))
  );
}

/** Whether it takes an option that is the name itself, is named for another system, or by which users say that they have the thing. */
export function isOptedInto({ analysis }: RuleContext, use: Use): boolean {
  const { kind, name, status, plan } = use;
  const isOptional = kind === 'package' ? name.endsWith('-release') : status.providedBy !== undefined;
  const optsIn = (option: Assumption): boolean => {
    if (option.kind === 'variable' && option.value === name) return true;
    const systems = option.kind === 'variable' ? labelsIn(option.name).filter((label) => !/^\d/.test(label)) : [];
    if (systems.length > 0) return !systems.some((label) => isLabelOf(plan.host, label));
    return option.kind === 'variable' && isOptional && option.name.split('_').some((word) => word.length > 2 && name.includes(word));
  };
  return needsAssumption(analysis, use, optsIn);
}

const wordingOf = perObject(({ documents }: RuleContext) =>
  documents.map(({ file }) => `${baseName(file.path)}\n${file.text.replace(/#.*|https?:\S+/g, '')}`).join('\n'),
);

/** Whether the target, or a task that has run on the way to it, names the host's family. Other playbooks may be for other systems. */
function isFamilyMeant(context: RuleContext, { plan: { host, earlier } }: Use): boolean {
  const family = new RegExp(`(?<![a-z])${textFact(host.facts, 'os_family').replace(/\W/g, '.')}(?![a-z])`, 'i');
  const namesIt = (step: Step): boolean =>
    family.test(baseName(step.task.node.file.path)) || allConditions(step).some(({ node }) => family.test(node.file.slice(node)));
  // One role that was written for more systems does not bring a rare one into the play.
  return family.test(wordingOf(context)) || (isCommonFamily(textFact(host.facts, 'os_family')) && earlier.some(namesIt));
}

/** Where the hosts are only guessed, a name of another system may just mean that the role is not for this one. */
export function loudness(context: RuleContext, use: Use, peers: readonly Use[]): Severity {
  if (!isGuessed(context)) return 'error';
  const {
    kind,
    name,
    status,
    plan: { host },
  } = use;
  const shares =
    (fact: string, one = host) =>
    (other: Host): boolean =>
      textFact(other.facts, fact) === textFact(one.facts, fact);
  const hasIt = (other: Host): boolean => statusOf(kind, name, other).status === 'present';
  if (use.plan.steps.some(({ verdict, deciding }) => verdict === 'fails' && deciding.obstacle?.kind === 'wrong-manager')) return 'hint';
  const isCommon = COMMON_HOSTS.test(host.like);
  const isOfAnotherRelease = isCommon && !status.needsRepository && HOSTS.filter(shares('distribution')).some(hasIt);
  const isLeftOut = (other: Host): boolean => other.supported && !context.setup.hosts.some(shares('distribution', other));
  const failsEverywhere =
    peers.every((peer) => peer.status.status === 'missing') &&
    !HOSTS.some((other) => isLeftOut(other) && shares('os_family')(other) && hasIt(other));
  if (isOfAnotherRelease || (isCommon && failsEverywhere)) return 'warning';
  const isOfAnotherFamily = status.needsRepository !== undefined || !HOSTS.filter(shares('os_family')).some(hasIt);
  return isOfAnotherFamily && isFamilyMeant(context, use) ? 'warning' : onClaimed(context, host, 'distribution', 'warning');
}
