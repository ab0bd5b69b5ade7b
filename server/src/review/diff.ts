import { isInside, relativePath } from '../base/paths';
import type { Host } from '../catalog/hosts';
import { str } from '../jinja/python';
import type { Play } from '../model/playbook';
import { taskTitle } from '../model/tasks';
import { Analysis } from '../plan/query/analysis';
import { playsLeftOut } from '../plan/query/plays';
import { expandQuietly } from '../plan/query/scope';
import { hostInfo, systemIdOf, type Setup } from '../plan/query/setup';
import { problemsOf } from '../plan/query/plan-json';
import type { HostPlan, Problem, Step } from '../plan/query/steps';
import { describeAssumption, isHostChange } from '../plan/query/variants';
import { changedFiles, type ChangedFile } from './options/changed-files';
import { changedRequirements, requirementDeltas } from './changed-requirements';
import { deltasOf, identityOf, type Delta, type PossibleDelta } from './changes';
import { comparePlans, type PlanDifference } from './compare';
import { findingDeltas, findingsOf, isNoRepeat } from './finding-changes';
import { Redefinitions } from './options/redefinitions';
import { searchOptions, type HostSearch, type Trial } from './options/search';
import { otherSystemNotes } from './other-systems';
import { joinReaches, reachOf, type Reach } from './reach';
import { missingFiles } from './release-files';
import { unfollowedDeltas } from './unfollowed';
import { NOTHING_UNSEEN, unseenCode, unseenFiles, type Unseen } from './unseen';
import { variableDeltas } from './variable-changes';

// All that differs between two versions, hosts or releases of Ansible. Each function yields between plans, so that a caller can answer
// other requests, or give up.

export interface HostDiff {
  readonly host: Host;
  /** The host of the older side, if that is another. */
  readonly from: Host | undefined;
  /** The machines of the inventory that it stands for. */
  readonly machines: readonly string[];
  readonly reach: Reach;
  readonly deltas: readonly Delta[];
  /** Those that the changed tasks notify. */
  readonly handlers: readonly string[];
}

export interface Diff {
  /** Of a folder: the roles and playbooks that the change may affect. */
  readonly compared?: readonly string[];
  readonly hosts: readonly HostDiff[];
  /** What was left out. */
  readonly notes: readonly string[];
  /** What kept parts of the plans from being made, on each side. */
  readonly problems: { readonly before: readonly Problem[]; readonly after: readonly Problem[] };
}

export interface VersionDiff extends Diff {
  readonly unseen: Unseen;
  /** Of a role's further call, or of one of a folder's roles and playbooks: reads after "with". */
  readonly call?: string;
}

/** A variable matters only through what reads it, and a hint is no change. */
export function isChange(delta: Delta): boolean {
  return delta.kind !== 'variable' && !(delta.kind === 'finding' && delta.severity === 'hint');
}

export const hasChanges = ({ deltas }: HostDiff): boolean => deltas.some(isChange);

export const isAllClear = (hosts: readonly HostDiff[]): boolean => !hosts.some(hasChanges);

function handlersFired({ after, tasks, files, packages }: PlanDifference): string[] {
  const texts = ({ scope }: Pick<Step, 'scope'>, raws: Step['frame']['tags']): string[] =>
    raws.flatMap((raw) => expandQuietly(scope, raw) ?? []).map(str);
  const ofFiles = files.flatMap(({ after: file }) => (file ? [file, ...file.edits] : []));
  const ofTasks = tasks.filter(({ before, fields }) => !before || fields.some(({ isKeyword }) => !isKeyword));
  const steps = [...ofTasks.map((each) => each.after), ...[...ofFiles, ...packages.map((each) => each.after)].map((each) => each?.step)];
  const notified = new Set(steps.flatMap((step) => (step ? texts(step.deciding, step.task.notify ?? step.frame.notify ?? []) : [])));
  const isNotified = (step: Step): boolean => {
    const { task, frame } = step;
    return [task.name, `${frame.roles[0]?.name} : ${task.name}`, ...texts(step, task.listen)].some((name) => notified.has(name));
  };
  const handlers = after.steps.filter((step) => step.frame.inHandlers && step.verdict !== 'skipped' && isNotified(step));
  return [...new Set(handlers.map(({ task }) => taskTitle(task)))];
}

function hostDiff(setup: Setup, difference: PlanDifference, deltas: readonly Delta[], trials: readonly Trial[] = []): HostDiff {
  const { before, after } = difference;
  const { machines } = hostInfo(setup, after.host);
  const from = systemIdOf(before.host) === systemIdOf(after.host) ? undefined : before.host;
  const variables = deltas.some(isChange) || from ? variableDeltas(before, after) : [];
  return {
    host: after.host,
    from,
    machines,
    reach: joinReaches([reachOf(setup, difference), ...trials.map(({ reach }) => reach)]),
    deltas: [...deltas.filter(isNoRepeat), ...variables],
    handlers: handlersFired(difference),
  };
}

export const subjectOf = ({ kind, name, location }: Delta): string => `${kind} ${name} ${location?.file.path}:${location?.start}`;

/** The trials that show more than `known` and those before them, each with only that. */
function trialsWithNews(trials: readonly Trial[], known: readonly Delta[]): Trial[] {
  const seen = new Set(known.map((delta) => identityOf(delta, false)));
  const subjects = new Set(known.map(subjectOf));
  return trials.flatMap(({ options, deltas, reach }) => {
    // A new version in a URL is no more news for having the architecture beside it.
    const isOfOtherHost = options.some(isHostChange);
    const fresh = deltas.filter((delta) => !seen.has(identityOf(delta, false)) && !(isOfOtherHost && subjects.has(subjectOf(delta))));
    for (const delta of fresh) {
      seen.add(identityOf(delta, false));
      subjects.add(subjectOf(delta));
    }
    const under = options.map(describeAssumption);
    return fresh.length > 0 ? [{ options, reach, deltas: fresh.map((delta) => ({ ...delta, under })) }] : [];
  });
}

const suspectedDeltas = (open: HostSearch['open']): PossibleDelta[] =>
  open.map(({ kind: of, name, location, isGone, variables }) => ({ kind: 'possible', of, name, location, isGone, variables }));

function opaqueDeltas({ project }: Setup, files: readonly ChangedFile[]): PossibleDelta[] {
  return files.flatMap(({ path, kind }) =>
    kind === 'other' || kind === 'reader'
      ? []
      : [{ kind: 'possible', of: kind, name: relativePath(project.root, path), location: undefined, isGone: false, variables: [] }],
  );
}

/** A side is undefined where the role or playbook does not exist. The hosts of the two are the same. */
export function* diffAtCall(before: Analysis | undefined, after: Analysis | undefined): Generator<void, VersionDiff> {
  const { setup } = after ?? before ?? {};
  if (!setup) return { hosts: [], notes: [], problems: { before: [], after: [] }, unseen: NOTHING_UNSEEN };
  for (const side of [before, after]) if (side) yield* side.work(false);
  const differences: PlanDifference[] = [];
  for (const [at, plan] of ((after ?? before)?.plans ?? []).entries()) {
    const nothing: HostPlan = { ...plan, steps: [], unfollowed: [] };
    differences.push(comparePlans(before?.plans[at] ?? nothing, after?.plans[at] ?? nothing));
    yield;
  }
  const redefinitions = new Redefinitions(before && after ? differences : []);
  const files = before && after ? changedFiles(before.setup, after.setup, differences, redefinitions) : [];
  redefinitions.addFiles(files.flatMap(({ path }) => (/\/(templates|files)\//.test(path) ? path : [])));
  const requirements = before && after ? changedRequirements(before.setup.project, after.setup.project) : [];
  // What only one side has is all a change. Its options are searched only if the defaults run nothing.
  const isSearched = (before && after) !== undefined || differences.every((each) => deltasOf(each).length === 0);
  const searched = isSearched ? yield* searchOptions([before?.setup, after?.setup], differences, files, redefinitions) : undefined;
  const all = differences.map((difference, at) => {
    const [own, search] = [deltasOf(difference), searched?.hosts[at]];
    const trials = trialsWithNews(search?.trials ?? [], own);
    const deltas = [
      ...own,
      ...trials.flatMap((trial) => trial.deltas),
      ...suspectedDeltas(search?.open ?? []),
      ...opaqueDeltas(setup, files),
      ...unfollowedDeltas(difference, redefinitions),
      ...requirementDeltas(difference.after, requirements),
    ];
    return { difference, deltas, trials };
  });
  const touched = [
    ...new Set([
      ...files.flatMap(({ path, kind }) => (kind === 'reader' ? [] : path)),
      ...all.flatMap(({ deltas }) => deltas).flatMap(({ location }) => location?.file.path ?? []),
    ]),
  ];
  const isTouched = (role: string): boolean => touched.some((path) => isInside(role, path));
  const [old = [], current = []] = [before && (yield* findingsOf(before, isTouched)), after && (yield* findingsOf(after, isTouched))];
  const hosts = all.map(({ difference, deltas, trials }) => {
    const host = difference.after.host.id;
    const findings = findingDeltas(
      before && { setup: before.setup, findings: old, host },
      after && { setup: after.setup, findings: current, host },
    );
    return hostDiff(setup, difference, [...deltas, ...findings], trials);
  });
  const problems = { before: problemsOf(before?.plans ?? []), after: problemsOf(after?.plans ?? []) };
  const unseen = {
    ...unseenFiles(setup, differences, files, searched?.unread ?? []),
    ...(isAllClear(hosts) ? unseenCode(setup, differences, redefinitions) : { idle: [], unrun: [], unfollowed: [] }),
  };
  return { hosts, problems, notes: before ? otherSystemNotes(before.setup, setup, files) : [], unseen };
}

/** The same code on other hosts, or under another release of Ansible. The hosts of the two are paired in order. */
export function* diffMove(
  before: Setup,
  after: Setup,
  options: Analysis['context']['options'],
): Generator<void, Diff & { readonly leftOut: readonly Play[] }> {
  const isShared = before.semantics === after.semantics && !before.kinds && before.hosts[0]?.id !== after.hosts[0]?.id;
  const joint = {
    ...after,
    hosts: [...before.hosts, ...after.hosts],
    fleet: { ...after.fleet, members: [...before.fleet.members, ...after.fleet.members] },
  };
  // Under one release of Ansible the two sides share what they evaluate, and one check.
  const old = new Analysis(isShared ? joint : before, options);
  const current = isShared ? old : new Analysis(after, options);
  for (const side of [old, current]) yield* side.work(false);
  const oldFindings = yield* findingsOf(old, () => true);
  const newFindings = isShared ? oldFindings : yield* findingsOf(current, () => true);
  const hosts: HostDiff[] = [];
  const [oldPlans, newPlans] = [old.plans.slice(0, before.hosts.length), current.plans.slice(-after.hosts.length)];
  for (const [at, plan] of newPlans.entries()) {
    const oldPlan = oldPlans[at] ?? plan;
    const difference = comparePlans(oldPlan, plan);
    const findings = findingDeltas(
      { setup: before, findings: oldFindings, host: oldPlan.host.id },
      { setup: after, findings: newFindings, host: plan.host.id },
    );
    const missing = systemIdOf(oldPlan.host) === systemIdOf(plan.host) ? [] : missingFiles(oldPlan, plan);
    hosts.push(hostDiff(after, difference, [...deltasOf(difference), ...findings, ...missing]));
    yield;
  }
  return {
    hosts,
    notes: [],
    problems: { before: problemsOf(oldPlans), after: problemsOf(newPlans) },
    leftOut: playsLeftOut(after, newPlans),
  };
}
