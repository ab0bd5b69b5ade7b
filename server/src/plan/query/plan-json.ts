import { groupBy } from '../../base/cache';
import { relativePath } from '../../base/paths';
import { lineOf, type Location } from '../../base/source';
import { hostInfo, type Basis } from '../../project/fleet/fleet';
import { describeAssumption } from '../variants/assumptions';
import { reasonOf } from './explain';
import { packagesOf, type PackageCell } from './matrix';
import { secretsOfStep } from './secrets';
import { stopOf } from './stops';
import { decidingUnknowns, type DecidingUnknown } from './unknowns';
import { machineOf, systemIdOf } from '../setup/machine-hosts';
import type { Setup } from '../setup/setup';
import type { HostPlan, Problem, Verdict } from '../walk/steps';

// The public form of a plan. Fields may be added here, and never changed or removed.

interface Place {
  readonly file: string;
  readonly line: number;
}

export interface TaskJson extends Place {
  readonly name: string;
  readonly module: string;
  readonly verdict: Verdict;
  readonly reason: string;
  readonly handler?: true;
}

export interface PackageJson extends Place {
  readonly name: string;
  readonly state: string;
  readonly manager: string;
  readonly verdict: Verdict;
  readonly command?: true;
}

export interface HostJson {
  readonly host: string;
  /** With a limit: the machines that have this plan. */
  readonly machines?: readonly string[];
  readonly basis: Basis;
  /** The failure that ends a real run. The plan goes on past it. */
  readonly stopsAt?: Place;
  readonly tasks: readonly TaskJson[];
  readonly packages: readonly PackageJson[];
  /** Those of plain commands, of other managers, and of tasks that find no manager. */
  readonly otherPackages: readonly PackageJson[];
  readonly assumptions: readonly string[];
}

export interface PlanJson {
  readonly version: 1;
  readonly ansible: string;
  readonly callSite: string | null;
  readonly groups: readonly string[];
  readonly problems: readonly (Place & Pick<Problem, 'kind' | 'message'>)[];
  readonly hosts: readonly HostJson[];
  /** Those that decide the most tasks. */
  readonly unknowns: readonly DecidingUnknown[];
}

const LISTED_MANAGERS = new Set(['apt', 'yum', 'dnf', 'dnf5', 'zypper', 'pacman', 'apk', 'swupd', 'pip', 'rpm_ostree_pkg']);

/** Each problem once, whichever hosts meet it. */
export function problemsOf(plans: readonly HostPlan[]): Problem[] {
  return [
    ...new Map(
      plans.flatMap((plan) => plan.problems).map((each) => [`${each.location.file.path} ${each.location.start} ${each.message}`, each]),
    ).values(),
  ];
}

const UNKNOWNS_LISTED = 10;

/** Machines of different kinds often come to the same plan. A reason is that of the first of them. */
function withEqualsMerged(hosts: readonly HostJson[]): HostJson[] {
  const keyOf = (host: HostJson): string =>
    JSON.stringify(host, (key, value: unknown) => (key === 'machines' || key === 'reason' ? undefined : value));
  return [...groupBy(hosts, keyOf).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, machines: same.flatMap(({ machines = [] }) => machines) })),
  );
}

/** Paths are given from the folder `base`. */
export function planJson(setup: Setup, plans: readonly HostPlan[], base: string): PlanJson {
  const places = new Map<Location, Place>();
  const placeOf = (location: Location): Place => {
    const place = places.get(location) ?? { file: relativePath(base, location.file.path), line: lineOf(location) };
    places.set(location, place);
    return place;
  };
  const packageJson = ({ name, state, manager, verdict, step, byCommand }: PackageCell): PackageJson => ({
    name: secretsOfStep(step).mask(name),
    state,
    manager,
    verdict,
    ...placeOf(step.task.node),
    ...(byCommand ? { command: true } : {}),
  });
  const isListed = ({ manager, byCommand }: PackageCell): boolean => LISTED_MANAGERS.has(manager) && !byCommand;
  const hostJson = (plan: HostPlan): HostJson => {
    const packages = packagesOf(plan);
    const { basis, machines } = hostInfo(setup, plan.host);
    const stop = stopOf(plan);
    return {
      host: systemIdOf(plan.host),
      ...(machineOf(plan.host) === undefined ? {} : { machines }),
      basis,
      ...(stop ? { stopsAt: placeOf(stop.location) } : {}),
      tasks: plan.steps.map((step) => ({
        ...placeOf(step.task.node),
        name: step.task.name,
        module: step.task.module,
        verdict: step.verdict,
        reason: reasonOf(step),
        ...(step.frame.inHandlers ? { handler: true } : {}),
      })),
      packages: packages.filter(isListed).map(packageJson),
      otherPackages: packages.filter((each) => !isListed(each)).map(packageJson),
      assumptions: plan.assumptions.map(describeAssumption),
    };
  };
  return {
    version: 1,
    ansible: setup.semantics.version,
    callSite: setup.callSite?.id ?? null,
    groups: setup.groups,
    problems: problemsOf(plans).map(({ location, kind, message }) => ({ ...placeOf(location), kind, message })),
    hosts: setup.kinds ? withEqualsMerged(plans.map(hostJson)) : plans.map(hostJson),
    unknowns: decidingUnknowns(plans, UNKNOWNS_LISTED),
  };
}
