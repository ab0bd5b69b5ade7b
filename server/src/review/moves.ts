import { InputError } from '../base/errors';
import { isInside } from '../base/paths';
import { isOnController, setUp, systemIdOf, type Scenario, type Setup, type Target } from '../plan/query/setup';
import { mainPlaybooks } from '../project/call-graph';
import { calledEntryPointsOf } from '../project/entry-points';
import { isTestFile, type Project } from '../project/project';
import { isExcluded } from '../rules/engine/filter';
import { diffMove, type Diff } from './diff';
import { mergeDiffs } from './merge';
import { choosesPlays, diffOtherPlays } from './other-plays';

/** Where a move leads. It starts from the scenario's host and release of Ansible. */
export interface Move {
  readonly host?: string | undefined;
  readonly ansible?: string | undefined;
}

export interface MoveDiff extends Diff {
  /** What the two sides are called. */
  readonly before: string;
  readonly after: string;
}

function sidesOf(target: Target, scenario: Scenario, move: Move): [Setup, Setup] {
  const before = setUp(target, { ...scenario, eachMachine: true });
  const ansible = move.ansible ?? before.semantics.version;
  const after = setUp(target, { ...scenario, eachMachine: true, ansible, ...(move.host !== undefined && { hosts: [move.host] }) });
  if (move.host === undefined) return [before, { ...before, scenario: after.scenario, semantics: after.semantics, ansible: after.ansible }];
  if ([before, after].some(({ hosts }) => new Set(hosts.map(systemIdOf)).size !== 1) || before.hosts.length !== after.hosts.length)
    throw new InputError('A move leads from one host to one other, such as --host debian-12 --other-host debian-13.');
  return [before, { ...after, ...(move.ansible === undefined && { semantics: before.semantics, ansible: before.ansible }) }];
}

function labelOf({ hosts, semantics }: Setup, move: Move): string {
  const parts = [
    move.host !== undefined && hosts[0] && systemIdOf(hosts[0]),
    move.ansible !== undefined && `ansible-core ${semantics.version}`,
  ];
  return parts.filter(Boolean).join(', ');
}

function* moveAll(sides: readonly [Setup, Setup][], move: Move, ownOnly: boolean): Generator<void, MoveDiff> {
  const diffs: Diff[] = [];
  for (const [before, after] of sides) {
    const first = yield* diffMove(before, after, { ownOnly });
    // The controller stays what it is when the hosts move.
    const moved = first.leftOut.filter((play) => move.host === undefined || !isOnController(play));
    const plays = choosesPlays(before.project, before.scenario) ? [] : moved;
    diffs.push(first, ...(yield* diffOtherPlays(first, plays, (narrow) => diffMove(narrow(before), narrow(after), { ownOnly }))));
  }
  const [before = '', after = ''] = sides[0]?.map((setup) => labelOf(setup, move)) ?? [];
  return { ...mergeDiffs(diffs), before, after };
}

/** For a role or a playbook. Throws an `InputError` if the move names something that does not exist. */
export function targetMove(target: Target, scenario: Scenario, move: Move): Generator<void, MoveDiff> {
  return moveAll([sidesOf(target, scenario, move)], move, false);
}

/** For each role below a folder, as the project calls it, and for the playbooks' own tasks. */
export function projectMove(project: Project, folder: string, scenario: Scenario, move: Move): Generator<void, MoveDiff> {
  const isWanted = (path: string): boolean => isInside(folder, path) && !isExcluded(project, path);
  const ofRoles = project.roles
    .filter(({ path }) => isWanted(path) && !isTestFile(project, `${path}/tasks`))
    .flatMap((role) =>
      calledEntryPointsOf(role).map((tasksFrom) => sidesOf({ project, path: role.path, role }, { ...scenario, tasksFrom }, move)),
    );
  const ofPlaybooks = mainPlaybooks(project)
    .filter(isWanted)
    .map((path) => sidesOf({ project, path, role: undefined }, scenario, move));
  if (ofRoles.length + ofPlaybooks.length === 0) throw new InputError(`${folder} holds no role or playbook.`);
  return moveAll([...ofPlaybooks, ...ofRoles], move, true);
}
