import { resolvePath } from '../base/paths';
import { firstFew } from '../base/words';
import { valuesTable } from '../model/variables';
import type { Analysis } from '../plan/query/analysis';
import { amend, machineOf, type Scenario } from '../plan/query/setup';
import { describeAssumption } from '../plan/query/variants';
import { changedMachines } from './changed-machines';
import { identityOf } from './changes';
import { analyseForReview, analyseVersion, isOutsideLimit } from './counterpart';
import { hasChanges, type HostDiff, type VersionDiff } from './diff';
import { changedEnvironments, environmentsWith, type Environment } from './environments';
import { choosesPlays } from './other-plays';
import { NO_REACH } from './reach';
import { unreadFiles } from './unseen';

// Changed variables that the scenario's plans do not have: those of single machines, and those of other environments.

/** Each costs a whole diff. */
const MAX_FURTHER_SCENARIOS = 12;

interface Further {
  readonly choices: Scenario;
  readonly environment?: Environment;
}

type Compare = (old: Analysis | undefined, current: Analysis, scenario: Scenario) => Generator<void, VersionDiff[]>;

function furtherScenarios({ setup: old }: Analysis, { setup }: Analysis, known: readonly VersionDiff[]): Further[] {
  const { project, scenario } = setup;
  const unread = unreadFiles(known.map(({ unseen }) => unseen)).map((name) => resolvePath(project.root, name));
  const limits = choosesPlays(project, scenario) ? [] : changedMachines(old, setup, unread);
  return [
    ...limits.map(({ choices }): Further => ({ choices })),
    ...changedEnvironments(old, setup).map((environment) => ({ choices: {}, environment })),
    ...limits.flatMap(({ choices, groups }) => environmentsWith(setup, groups).map((environment) => ({ choices, environment }))),
  ].filter(({ environment }) => !environment || !scenario.vars?.has(environment.name));
}

/** Without the machines that have no news. A machine stays on all its systems, so that it can be named as a whole. */
function withNews(hosts: readonly HostDiff[]): HostDiff[] {
  const nameOf = ({ host }: HostDiff): string => machineOf(host) ?? host.id;
  const changed = new Set(hosts.filter(hasChanges).map(nameOf));
  return hosts.filter((host) => changed.has(nameOf(host)));
}

function inEnvironment(host: HostDiff, environment: Environment): HostDiff {
  const words = describeAssumption({ kind: 'variable', ...environment });
  return { ...host, reach: NO_REACH, deltas: host.deltas.map((delta) => ({ ...delta, under: [words, ...(delta.under ?? [])] })) };
}

const changesIn = (diffs: readonly VersionDiff[]): string[] =>
  diffs.flatMap(({ hosts }) => hosts.flatMap(({ deltas }) => deltas.map((delta) => identityOf(delta, false))));

/** What they show that `known` do not. `current` was made with `scenario`. */
export function* diffFurtherScenarios(
  old: Analysis,
  current: Analysis,
  scenario: Scenario,
  known: readonly VersionDiff[],
  compare: Compare,
): Generator<void, VersionDiff[]> {
  const all = furtherScenarios(old, current, known);
  const shown = new Set(all.length > 0 ? changesIn(known) : []);
  const diffs: VersionDiff[] = [];
  for (const { choices, environment } of all.slice(0, MAX_FURTHER_SCENARIOS)) {
    const further = amend(scenario, { ...choices, vars: environment && valuesTable([[environment.name, environment.value]]) });
    const after = analyseForReview(current.setup, further);
    if (isOutsideLimit(after)) continue;
    const found = yield* compare(analyseVersion(old.setup.project.workspace, after.setup), after, further);
    for (const diff of found) {
      const hosts = withNews(
        diff.hosts.map((host) => ({ ...host, deltas: host.deltas.filter((delta) => !shown.has(identityOf(delta, false))) })),
      );
      diffs.push({ ...diff, hosts: environment ? hosts.map((host) => inEnvironment(host, environment)) : hosts, notes: [] });
    }
    if (!environment) for (const identity of changesIn(found)) shown.add(identity);
  }
  const left = all
    .slice(MAX_FURTHER_SCENARIOS)
    .flatMap(({ environment }) => (environment ? describeAssumption({ kind: 'variable', ...environment }) : []));
  return diffs.map((diff, at) => (at === 0 && left.length > 0 ? { ...diff, notes: [`Not compared with ${firstFew(left, 3)}.`] } : diff));
}
