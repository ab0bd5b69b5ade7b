import type { Assumption } from '../../plan/query/variants';
import { allConditions, isFactName } from '../../plan/query/steps';
import { needsAssumption } from '../engine/host-wording';
import type { RuleContext, Visit } from '../engine/context';
import { stepsBefore } from '../hosts/reach';
import type { Severity } from '../engine/rule';
import { isLabelOf, labelsIn } from './origin';
import { type Use } from './uses';

// Whether a name that a host lacks is the role's fault.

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

/** To be deleted with its last caller: `engine/severity.ts` decides whether a host was meant. */
export const loudness: (context: RuleContext, use: Use, peers: readonly Use[]) => Severity = () => 'error';
