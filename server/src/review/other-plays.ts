import type { Host } from '../catalog/hosts';
import type { Play } from '../model/playbook';
import { Analysis } from '../plan/query/analysis';
import { isOnController, patternText, renamedMachine, withConfig, type Scenario } from '../plan/query/setup';
import { playsIn } from '../project/call-sites';
import { identityOf } from './changes';
import { diffAtCall, isChange, type Diff, type VersionDiff } from './diff';
import { joinDiffs } from './merge';

// A plan is of one host, and passes over the plays for others: those on `localhost`, on `web*`, or on `db:!web`.

const patternOf = ({ hosts }: Play): string => patternText(hosts);

function playsLeftOut({ setup, plans }: Analysis): Play[] {
  const entered = new Set(plans.flatMap(({ steps, unfollowed }) => [...steps, ...unfollowed].map(({ scope }) => scope.frame.play)));
  return playsIn(setup.project, setup.path).filter((play) => !entered.has(play));
}

/** The plays with these patterns alone, as if they were for the `hosts`. Which machines they are for is not known. */
function* diffOfPlays(old: Analysis, current: Analysis, plays: readonly Play[], hosts: readonly Host[]): Generator<void, VersionDiff> {
  const onlyPlays = new Set(plays.map(patternOf));
  const [before, after] = [old, current].map(({ setup }) => new Analysis({ ...setup, onlyPlays, hosts, kinds: undefined }));
  const diff = yield* diffAtCall(before, after);
  return { ...diff, hosts: diff.hosts.map((each) => ({ ...each, machines: [], groups: [] })) };
}

/** The controller is listed only if something changes there, and without the findings that any host has. */
function ofController(diff: VersionDiff, first: VersionDiff): VersionDiff {
  const known = new Set(
    first.hosts.flatMap(({ deltas }) => deltas.flatMap((delta) => (delta.kind === 'finding' ? identityOf(delta) : []))),
  );
  const hosts = diff.hosts.map((each) => ({
    ...each,
    machines: [each.host.id],
    deltas: each.deltas.filter((delta) => delta.kind !== 'finding' || !known.has(identityOf(delta))),
  }));
  return { ...diff, hosts: hosts.filter(({ deltas }) => deltas.some(isChange)) };
}

/** Two versions of a playbook, with the plays that are for none of the planned hosts. `current` was made with `scenario`. */
export function* diffPlaybooks(old: Analysis, current: Analysis, scenario: Scenario): Generator<void, Diff> {
  const first = yield* diffAtCall(old, current);
  const { project, hosts } = current.setup;
  const { limit, groups, inventoryHost, alone } = withConfig(project, scenario);
  // Whoever chooses the machines or the groups chooses the plays.
  const left = (limit ?? groups ?? inventoryHost) !== undefined || alone ? [] : [old, current].flatMap(playsLeftOut);
  const [local, remote] = [left.filter(isOnController), left.filter((play) => !isOnController(play))];
  const controller = hosts.slice(0, 1).map((host) => renamedMachine(host, 'localhost'));
  return joinDiffs([
    first,
    ...(remote.length > 0 ? [yield* diffOfPlays(old, current, remote, hosts)] : []),
    ...(local.length > 0 ? [ofController(yield* diffOfPlays(old, current, local, controller), first)] : []),
  ]);
}
