import { relativePath } from '../../base/paths';
import { lineOf, type Location } from '../../base/source';
import { describeAssumption } from '../variants/assumptions';
import { reasonOf } from './explain';
import { packagesOf, type PackageCell } from './matrix';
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

/** Paths are given from the folder `base`. */
export function planJson(setup: Setup, plans: readonly HostPlan[], base: string): PlanJson {
  const places = new Map<Location, Place>();
  const placeOf = (location: Location): Place => {
    const place = places.get(location) ?? { file: relativePath(base, location.file.path), line: lineOf(location) };
    places.set(location, place);
    return place;
  };
  const packageJson = ({ name, state, manager, verdict, step, byCommand }: PackageCell): PackageJson => ({
    name,
    state,
    manager,
    verdict,
    ...placeOf(step.task.node),
    ...(byCommand ? { command: true } : {}),
  });
  const isListed = ({ manager, byCommand }: PackageCell): boolean => LISTED_MANAGERS.has(manager) && !byCommand;
  const hostJson = (plan: HostPlan): HostJson => {
    const packages = packagesOf(plan);
    return {
      host: plan.host.id,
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
    hosts: plans.map(hostJson),
  };
}
