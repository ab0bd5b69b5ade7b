import { groupBy } from '../base/cache';
import { isInside, resolvePath } from '../base/paths';
import { firstFew } from '../base/words';
import { Analysis } from '../plan/query/analysis';
import { withConfig, type Scenario, type Setup } from '../plan/query/setup';
import { realCallSitesOf } from '../project/call-sites';
import { entryPointsOf, filesReachedFrom } from '../project/entry-points';
import { choicesFor, furtherCalls, isOfUsers } from '../rules/engine/further-calls';
import type { Delta } from './changes';
import { analyseForReview, analyseVersion, isOutsideLimit, twinRoute } from './counterpart';
import { diffAtCall, isAllClear, isChange, subjectOf, type Diff, type VersionDiff } from './diff';
import { joinDiffs } from './merge';

// A change that does nothing as one play calls a role may show with the values that another gives it.

/** Each costs a whole diff, and a role of shared variables may have dozens. */
const MAX_COMPARED_CALLS = 7;
const MAX_LISTED_CALLS = 3;

const isSure = (delta: Delta): boolean => isChange(delta) && !delta.under && delta.kind !== 'possible';
const sureSubjects = ({ hosts }: Diff): string[] => hosts.flatMap(({ deltas }) => deltas.filter(isSure).map(subjectOf));

/** The calls may rule a change out by values that are no options, such as what an earlier task sets. */
function* differsAlone({ setup: old }: Analysis, { setup }: Analysis): Generator<void, boolean> {
  const alone = { ...setup, scenario: { ...setup.scenario, alone: true }, callSite: undefined, otherCallSites: undefined };
  const { hosts } = yield* diffAtCall(analyseVersion(old.project.workspace, alone), new Analysis(alone));
  return hosts.some(({ deltas }) => deltas.some((delta) => isChange(delta) && delta.kind !== 'finding' && delta.kind !== 'possible'));
}

/** The other entry points that an edit may touch. Of those that the project does not call, only an edit of their own tasks counts. */
function furtherEntries({ role, project, tasksFrom }: Setup, scenario: Scenario, edited: readonly string[]): string[] {
  const chosen = withConfig(project, scenario);
  if (!role || (chosen.tasksFrom ?? chosen.callSite) !== undefined || edited.length === 0) return [];
  const called = new Set(realCallSitesOf(role).map((site) => site.tasksFrom));
  const isAnyTouched = edited.some((path) => !role.files('tasks').includes(path));
  const own = filesReachedFrom(role, tasksFrom);
  const isTouched = (name: string): boolean =>
    (isAnyTouched && called.has(name)) ||
    filesReachedFrom(role, name).some((path) => edited.includes(path) && (called.has(name) || !own.includes(path)));
  return [...new Set([...called, ...entryPointsOf(role)])].flatMap((name) =>
    name !== undefined && name !== tasksFrom && role.entryFiles('tasks', name).length > 0 && isTouched(name) ? name : [],
  );
}

/** Another way to run the role. */
interface Call {
  readonly kind: keyof typeof WORDS;
  readonly name: string;
  readonly choices: Scenario;
}

const WORDS = {
  alone: { name: 'the defaults of', only: 'Some changes show only with the defaults of', left: 'Not compared with the defaults of' },
  entry: { name: 'the entry point', only: 'Some changes show only at the entry point', left: 'Not compared at the entry point' },
  route: {
    name: 'the call at',
    only: 'Some changes show only as the role is called at',
    left: 'Not compared with the values that it gets at',
  },
};

function notesOn(calls: readonly Call[], words: 'only' | 'left'): string[] {
  return [...groupBy(calls, ({ kind }) => kind)].map(
    ([kind, some]) => `${WORDS[kind][words]} ${firstFew([...new Set(some.map(({ name }) => name))], MAX_LISTED_CALLS)}.`,
  );
}

/** So that neither kind uses up the limit. */
function inTurns(entries: readonly Call[], routes: readonly Call[]): Call[] {
  return Array.from({ length: Math.max(entries.length, routes.length) }, (_, at) => [entries[at] ?? [], routes[at] ?? []].flat()).flat();
}

/** Two versions of a role, at each entry point and each call that gives it other values. `current` was made with `scenario`. */
export function* diffAtAllCalls(old: Analysis, current: Analysis, scenario: Scenario): Generator<void, VersionDiff[]> {
  const first = yield* diffAtCall(old, current);
  const { project, role, tasksFrom, callSite } = current.setup;
  const oldRole = old.setup.role;
  if (!role || !oldRole) return [first];
  const edited = first.unseen.changed.map((name) => resolvePath(project.root, name));
  const calls = inTurns(
    furtherEntries(current.setup, scenario, edited).map((name): Call => ({ kind: 'entry', name, choices: { tasksFrom: name } })),
    furtherCalls(role, { ...scenario, tasksFrom }).map((site): Call => ({
      ...(isOfUsers(site) ? { kind: 'alone', name: role.name } : { kind: 'route', name: site.id }),
      choices: choicesFor(site),
    })),
  );
  const further: VersionDiff[] = [];
  const shown = new Set(sureSubjects(first));
  const [telling, left]: [Call[], Call[]] = [[], []];
  for (const call of calls) {
    const { route } = call.choices;
    const isPaired = 1 + further.length < MAX_COMPARED_CALLS && (!route || twinRoute(oldRole, route));
    const after = isPaired ? analyseForReview(current.setup, { ...scenario, ...call.choices }) : undefined;
    if (!after) left.push(call);
    if (!after || isOutsideLimit(after)) continue;
    const diff = yield* diffAtCall(analyseVersion(oldRole.project.workspace, after.setup), after);
    further.push({ ...diff, call: `${WORDS[call.kind].name} ${call.name}` });
    if (sureSubjects(diff).some((subject) => !shown.has(subject))) telling.push(call);
  }
  const isClear = isAllClear(joinDiffs([first, ...further]).hosts);
  const hidesChange = callSite && edited.some((path) => isInside(role.path, path)) && isClear && (yield* differsAlone(old, current));
  const notes = [
    ...first.notes,
    ...notesOn(telling, 'only'),
    ...(hidesChange ? ['The role does differ when it is planned alone, without the values that it is called with.'] : []),
    ...notesOn(left, 'left'),
  ];
  return [{ ...first, notes }, ...further];
}
