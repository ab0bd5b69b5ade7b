import { sameItems } from '../../base/lists';
import { overlaps, type Location } from '../../base/source';
import { wordList } from '../../base/words';
import { describeHosts } from '../../catalog/host-groups';
import { HOSTS, type Host } from '../../catalog/hosts';
import { stepsOf, type Analysis } from '../../plan/query/analysis';
import { provenanceOf, provenanceOfArguments, provenanceOfConditions, provenanceOfGuards } from '../../plan/query/provenance';
import { namesBehindArguments } from '../../plan/query/scope';
import type { TemplateCall } from '../../plan/query/files';
import { renderingOf } from '../../plan/query/sources';
import { allConditions, type Run, type Step } from '../../plan/query/steps';
import { branchesOf, describeAssumption, isBehindTag, isHostChange, type Assumption } from '../../plan/query/variants';
import type { Occurrence } from './host-report';

// Words for where and when a fault shows.

const MAX_NAMED = 4;

let lastHosts: readonly Host[] = [];

/** Reads after "on": `Debian 12+`, `every host`, `every host but Flatcar`. */
export function wordHosts(ids: readonly string[], among: readonly Host[], allowExceptions = true, every = 'every host'): string {
  // Wordings are cached for a list of hosts, and each keystroke makes an equal list anew.
  if (!sameItems(lastHosts, among)) lastHosts = among;
  const wording = describeHosts(ids, lastHosts, allowExceptions);
  if (!/^all\b/.test(wording)) return wording;
  if (ids.length > 3) return wording.replace(/^all/, every);
  return ids.map((id) => HOSTS.find((host) => host.id === id)?.title ?? id).join(', ');
}

/** The wording of hosts for a sentence with a negation: "not on every host" would read as "on some". */
export const negated = (hosts: string): string => hosts.replace(/^every /, 'any ');

/** Empty, or starts with a space. */
export function wordAssumptions(assumptions: readonly Assumption[]): string {
  const named = assumptions.slice(0, MAX_NAMED).map(describeAssumption);
  return named.length === 0 ? '' : ` with ${wordList(assumptions.length > MAX_NAMED ? [...named, 'further options'] : named)}`;
}

/** The variables that decide whether a run happens and what it does, also through the tasks that set them. */
function namesBehind(step: Step, run: Run): ReadonlySet<string>[] {
  const checks = provenanceOfConditions(run.scope, [...step.task.that, ...step.task.failedWhen]);
  const traced = [provenanceOfGuards(step, run), provenanceOfArguments(step, run), checks];
  return [namesBehindArguments(step, run), ...traced.map(({ variables }) => variables)];
}

/** The variables that lead a task's template to a place in it. */
function namesLeadingTo(place: Location, rendering: TemplateCall): ReadonlySet<string>[] {
  const around = branchesOf(rendering).filter(({ location }) => overlaps(location, place));
  return around.flatMap(({ gates }) =>
    gates.map(({ test, template }) => provenanceOf(rendering.scope, (templar) => templar.evaluate(test, template)).variables),
  );
}

/** Of the changes that a plan was made with, those that the fault at `place` needs. Those that open the call site always count. */
export function assumptionsBehind(
  analysis: Analysis,
  { plan, step, run = step?.deciding }: Occurrence,
  place?: Location,
): readonly Assumption[] {
  if (plan.assumptions.length === 0) return plan.assumptions;
  const base = analysis.plans.find(({ host }) => host.id === plan.host.id);
  const atCallSite = base?.assumptions ?? [];
  const isCertain = (assumption: Assumption): boolean =>
    isHostChange(assumption) || atCallSite.some(({ name }) => name === assumption.name);
  if (!step || !run || plan.assumptions.every(isCertain)) return plan.assumptions;
  // An option may also matter by keeping off a task that would have set one of these variables.
  const [usual] = base ? stepsOf(base, step.task) : [];
  const read = [...namesBehind(step, run), ...(usual ? namesBehind(usual, usual.deciding) : [])];
  const rendering = renderingOf(step, run);
  if (rendering && place) read.push(...namesLeadingTo(place, rendering));
  const isRead = (name: string): boolean => read.some((names) => names.has(name));
  const written = [...allConditions(step), step.task].map(({ node }) => node.file.slice(node));
  const readsGroups = isRead('group_names') || isRead('groups');
  const groups = readsGroups ? plan.assumptions.filter(({ kind }) => kind === 'group') : [];
  const named = groups.filter(({ name }) => written.some((text) => text.includes(name)));
  const isNeeded = (each: Assumption): boolean => {
    if (each.kind === 'tag') return isBehindTag(step, each.name);
    return each.kind === 'group' ? (named.length > 0 ? named : groups).includes(each) : isRead(each.name);
  };
  const needed = plan.assumptions.filter((each) => isCertain(each) || isNeeded(each));
  // Where a message cannot name them all, those that the task itself spells out come first.
  const distance = ({ name }: Assumption): number => Number(!written.some((text) => text.includes(name)));
  if (!needed.every(isCertain)) return needed.length > MAX_NAMED ? needed.toSorted((a, b) => distance(a) - distance(b)) : needed;
  const printed = rendering && provenanceOf(rendering.scope, rendering.render).variables;
  const ofTemplate = plan.assumptions.filter((each) => isCertain(each) || printed?.has(each.name));
  return ofTemplate.length > 0 ? ofTemplate : plan.assumptions;
}

/** Whether the fault needs an option to be set in some way. Its plan is asked first, which takes no evaluation. */
export function needsOption(analysis: Analysis, occurrence: Occurrence, isMeant: (value: unknown) => boolean): boolean {
  const isIt = (assumption: Assumption): boolean => assumption.kind === 'variable' && isMeant(assumption.value);
  return occurrence.plan.assumptions.some(isIt) && assumptionsBehind(analysis, occurrence).some(isIt);
}
