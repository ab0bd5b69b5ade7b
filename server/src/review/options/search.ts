import { cached } from '../../base/cache';
import type { Task } from '../../model/tasks';
import { Analysis } from '../../plan/query/analysis';
import type { Setup } from '../../plan/query/setup';
import { planHost, type HostPlan, type Step } from '../../plan/query/steps';
import { describeAssumption, hostChanges, merge } from '../../plan/query/variants';
import { filesReadBy, type ChangedFile } from './changed-files';
import type { Pair } from '../align';
import { deltasOf, type Delta } from '../changes';
import type { Redefinitions } from './redefinitions';
import { changedSteps, comparePlans, type PlanDifference, type Plans } from '../compare';
import { NO_REACH, reachInGroups, type Reach } from '../reach';
import { type Options } from './candidates';
import { suspectsIn, taskKey, type Suspect } from './suspects';

/** The steps that may be planned under other options, on all hosts together. What is left untried is reported as possible. */
const STEP_BUDGET = 150_000;
const MAX_TRIALS = 40;

/** What the two versions do on one host under other options. */
export interface Trial {
  readonly options: Options;
  readonly deltas: readonly Delta[];
  /** None, unless the options are only groups. */
  readonly reach: Reach;
}

/** A suspect without its steps, which would keep their plans in memory. */
type Kept = Omit<Suspect, 'pair'>;

export interface HostSearch {
  readonly trials: readonly Trial[];
  /** What may differ, though no trial has shown it. */
  readonly open: readonly Kept[];
}

interface Candidate {
  readonly options: Options;
  readonly key: string;
  readonly isGuess: boolean;
}

const isRead = ({ path, oldPath }: ChangedFile, read: ReadonlySet<string>): boolean => read.has(path) || read.has(oldPath);

/** What the search knows of one host. */
class HostState {
  readonly trials: Trial[] = [];
  readonly suspects = new Map<string, Kept>();
  /** The keys of the suspects that a plan has shown. */
  readonly settled = new Set<string>();
  readonly read = new Set<string>();
  private readonly compared = new Set<Task>();
  private readonly waiting: Candidate[] = [];
  private readonly tried = new Set<string>(['']);
  private readonly renames = new Map<string, string>();

  constructor(
    readonly defaults: Plans,
    private readonly files: readonly ChangedFile[],
    private readonly redefinitions: Redefinitions,
    /** What all its trials start from. */
    start: Options = [],
  ) {
    this.waiting.push({ options: start, key: '', isGuess: false });
  }

  /** The options as each version names them. */
  namedFor(options: Options): [Options, Options] {
    const oldNames = new Map([...this.renames].map(([old, current]) => [current, old]));
    const named = (names: ReadonlyMap<string, string>): Options =>
      options.map((each) => (each.kind === 'variable' ? { ...each, name: names.get(each.name) ?? each.name } : each));
    return [named(oldNames), named(this.renames)];
  }

  learn(difference: PlanDifference, options: Options): void {
    for (const plan of this.files.length > 0 ? [difference.before, difference.after] : [])
      for (const path of filesReadBy(plan)) this.read.add(path);
    const changed = changedSteps(difference);
    const isChanged = ({ before, after }: Pair<Step>): boolean => changed.has(before) || changed.has(after);
    // A task that has run in an earlier plan has been compared for all options, and matters again only if it now shows a change.
    const isNews = (pair: Pair<Step>): boolean => !pair.after || !this.compared.has(pair.after.task) || isChanged(pair);
    const pairs = difference.pairs.filter(isNews);
    for (const { after } of pairs) if (after && after.verdict !== 'skipped') this.compared.add(after.task);
    const found = suspectsIn(
      { ...difference, pairs },
      this.files.filter((file) => !isRead(file, this.read)),
      this.redefinitions,
    );
    // A task that now runs may leave nothing to suspect.
    for (const pair of pairs.filter(isChanged)) this.settled.add(taskKey(pair));
    for (const [old, current] of difference.renames) this.renames.set(old, current);
    for (const { pair, ...suspect } of found) {
      const { key, kind, file, likely, guesses } = suspect;
      if (!file && isChanged(pair)) this.settled.add(key);
      cached(this.suspects, `${key} ${file?.path}`, () => suspect);
      const candidates = (all: readonly Options[], isGuess: boolean): Candidate[] =>
        all.flatMap((each) => ((merged) => (merged ? [{ options: merged, key, isGuess }] : []))(merge(options, this.namedFor(each)[1])));
      // A changed variable may be read behind any number of options, and once shown is enough.
      const isOneOfMany = kind === 'variable' && (pair.after?.verdict === 'skipped' || file !== undefined);
      this.waiting.push(...candidates(likely, isOneOfMany), ...candidates(guesses, true));
    }
  }

  next(): Options | undefined {
    this.waiting.sort((a, b) => Number(a.isGuess) - Number(b.isGuess));
    for (let candidate = this.waiting.shift(); candidate; candidate = this.waiting.shift()) {
      const key = candidate.options.map(describeAssumption).sort().join();
      if (this.tried.has(key) || (candidate.isGuess && this.settled.has(candidate.key))) continue;
      this.tried.add(key);
      return candidate.options;
    }
    return undefined;
  }
}

/**
 * Plans both versions under the options that could show further changes. `differences` are those with the defaults.
 * A version that lacks the role or playbook runs nothing.
 */
export function* searchOptions(
  [before, after]: readonly [Setup | undefined, Setup | undefined],
  differences: readonly PlanDifference[],
  files: readonly ChangedFile[],
  redefinitions: Redefinitions,
): Generator<void, { hosts: HostSearch[]; unread: ChangedFile[] }> {
  const analyses = new Map<Setup, Analysis>();
  const planUnder = (setup: Setup | undefined, plan: HostPlan, options: Options): HostPlan =>
    setup ? planHost(cached(analyses, setup, () => new Analysis(setup, { ownOnly: false })).context, plan.host, options) : plan;
  const plannable = files.filter(({ kind }) => kind === 'other' || kind === 'reader');
  const sources = plannable.flatMap(({ path, oldPath }) =>
    [before?.project.read(oldPath), after?.project.read(path)].flatMap((each) => each ?? []),
  );
  const byHost: HostState[][] = [];
  for (const difference of differences) {
    const own = new HostState(difference, plannable, redefinitions);
    own.learn(difference, []);
    // What has been compared on a host must be compared again once its facts are others.
    const changes = after ? hostChanges(after, sources, difference.after.host) : [];
    const changed = changes.map((change) => new HostState(difference, plannable, redefinitions, [change]));
    byHost.push([own, ...changed]);
    yield;
  }
  const states = byHost.flat();
  let budget = STEP_BUDGET;
  const finished = new Set<HostState>();
  for (let round = 0; round < MAX_TRIALS && budget > 0 && finished.size < states.length; round++) {
    for (const state of states) {
      const options = budget > 0 ? state.next() : undefined;
      if (!options) {
        if (budget > 0) finished.add(state);
        continue;
      }
      const [old, current] = state.namedFor(options);
      const difference = comparePlans(planUnder(before, state.defaults.before, old), planUnder(after, state.defaults.after, current));
      budget -= difference.before.steps.length + difference.after.steps.length;
      const groups = options.flatMap(({ kind, name }) => (kind === 'group' ? name : []));
      const reach = after && groups.length === options.length ? reachInGroups(after, difference, groups) : NO_REACH;
      state.trials.push({ options, deltas: deltasOf(difference), reach });
      state.learn(difference, options);
      yield;
    }
  }
  // A change that shows on some hosts is explained, once all that could show it on the others has been tried.
  const [shown, read] = [new Set(states.flatMap(({ settled }) => [...settled])), new Set(states.flatMap((state) => [...state.read]))];
  const openIn = (state: HostState): Kept[] => {
    const known = finished.has(state) ? { shown, read } : { shown: state.settled, read: state.read };
    return [...state.suspects.values()].filter(({ key, file }) => !known.shown.has(key) && !(file && isRead(file, known.read)));
  };
  const hosts = byHost.map((some) => ({
    trials: some.flatMap(({ trials }) => trials),
    open: [...new Map(some.flatMap(openIn).map((each) => [each.key, each])).values()],
  }));
  return { hosts, unread: files.filter((file) => file.kind === 'other' && !isRead(file, read)) };
}
