import { groupBy } from '../base/cache';
import type { Host } from '../catalog/hosts';
import { isOnController, patternText, renamedMachine, withConfig, type Scenario, type Setup } from '../plan/query/setup';
import type { Play } from '../model/playbook';
import type { Project } from '../project/project';
import { identityOf } from './changes';
import { hasChanges, subjectOf, type Diff } from './diff';
import { NO_REACH } from './reach';

// A plan is of one host, and passes over the plays for others. These are compared by themselves.

/** The id of the host that stands for it. */
export const CONTROLLER = 'localhost';

/** Compares the two sides again, each with its setup narrowed. */
type Compare<D> = (narrow: (setup: Setup) => Setup) => Generator<void, D>;

/** The plays alone, as if they were for the hosts. Which machines they are for is not known. */
function* diffOfPlays<D extends Diff>(
  plays: readonly Play[],
  compare: Compare<D>,
  hostsOf: (hosts: readonly Host[]) => Host[],
): Generator<void, D> {
  const onlyPlays = new Set(plays.map(({ hosts }) => patternText(hosts)));
  const diff = yield* compare((setup) => ({ ...setup, onlyPlays, hosts: hostsOf(setup.hosts), kinds: undefined }));
  return { ...diff, hosts: diff.hosts.map((each) => ({ ...each, machines: [], reach: NO_REACH })) };
}

const onePerFamily = (hosts: readonly Host[]): Host[] =>
  [...groupBy(hosts, ({ facts }) => facts.os_family).values()].flatMap((family) => family.slice(0, 1));

/**
 * The controller may run any of the families. It is listed only if something changes there, and without the findings that any host has.
 * A change that the first family does not have says where it shows.
 */
function ofController<D extends Diff>(diff: D, first: Diff): D {
  const known = new Set(
    first.hosts.flatMap(({ deltas }) => deltas.flatMap((delta) => (delta.kind === 'finding' ? identityOf(delta) : []))),
  );
  const shown = new Set<string>();
  const deltas = diff.hosts.flatMap(({ host, deltas: all }, at) => {
    const fresh = all.filter((delta) => !shown.has(subjectOf(delta)) && (delta.kind !== 'finding' || !known.has(identityOf(delta))));
    for (const delta of fresh) shown.add(subjectOf(delta));
    return at === 0 ? fresh : fresh.map((delta) => ({ ...delta, under: [`${host.product} on the controller`, ...(delta.under ?? [])] }));
  });
  const handlers = [...new Set(diff.hosts.flatMap((each) => each.handlers))];
  const hosts = diff.hosts.slice(0, 1).map((each) => ({ ...each, machines: [CONTROLLER], deltas, handlers }));
  return { ...diff, hosts: hosts.filter(hasChanges) };
}

/** Whoever chooses the machines or the groups chooses the plays. */
export function choosesPlays(project: Project, scenario: Scenario): boolean {
  const { limit, groups, inventoryHost, alone } = withConfig(project, scenario);
  return (limit ?? groups ?? inventoryHost) !== undefined || alone === true;
}

/** Of the plays that `first` has left out: one diff for those on the controller, and one for the rest. */
export function* diffOtherPlays<D extends Diff>(first: Diff, plays: readonly Play[], compare: Compare<D>): Generator<void, D[]> {
  const [local, remote] = [plays.filter(isOnController), plays.filter((play) => !isOnController(play))];
  return [
    ...(remote.length > 0 ? [yield* diffOfPlays(remote, compare, (hosts) => [...hosts])] : []),
    ...(local.length > 0
      ? [
          ofController(
            yield* diffOfPlays(local, compare, (hosts) => onePerFamily(hosts).map((host) => renamedMachine(host, CONTROLLER))),
            first,
          ),
        ]
      : []),
  ];
}
