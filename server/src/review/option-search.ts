import { cached } from '../base/cache';
import type { Host } from '../catalog/hosts';
import { Analysis } from '../plan/query/analysis';
import type { Setup } from '../plan/query/setup';
import { planHost, type HostPlan, type Step } from '../plan/query/steps';
import { describeAssumption, merge } from '../plan/query/variants';
import { filesReadBy, type ChangedFile } from './changed-files';
import { comparePlans, type PlanDifference } from './compare';
import { suspectsIn, type Options, type Suspect } from './suspects';

/** The steps that may be planned under other options, on all hosts together. What is left untried is reported as possible. */
const STEP_BUDGET = 300_000;
const MAX_TRIALS = 40;

/** What the two versions do on one host under other options. */
export interface Trial {
  readonly options: Options;
  readonly difference: PlanDifference;
}

export interface HostSearch {
  readonly trials: readonly Trial[];
  /** What may differ, though no trial has shown it. */
  readonly open: readonly Suspect[];
}

interface Candidate {
  readonly options: Options;
  readonly suspect: Suspect;
  readonly isGuess: boolean;
}

function changedSteps({ packages, tasks, files }: PlanDifference): Set<Step | undefined> {
  const ofFiles = files.flatMap(({ before, after }) => [before, after]);
  const ofPackages = packages.flatMap(({ before, after }) => [before, after]);
  const steps = new Set([
    ...tasks.flatMap(({ before, after }) => [before, after]),
    ...[...ofFiles, ...ofPackages].map((each) => each?.step),
  ]);
  steps.delete(undefined);
  return steps;
}

class HostState {
  readonly trials: Trial[] = [];
  readonly suspects = new Map<string, Suspect>();
  /** The keys of the suspects that a plan has shown, or has looked into. */
  readonly settled = new Set<string>();
  readonly waiting: Candidate[] = [];
  readonly tried = new Set<string>(['']);

  constructor(readonly host: Host) {}

  learn(difference: PlanDifference, options: Options, unread: readonly ChangedFile[]): void {
    const changed = changedSteps(difference);
    const found = suspectsIn(difference, unread);
    for (const { key, pair, file } of found) if (!file && (changed.has(pair.before) || changed.has(pair.after))) this.settled.add(key);
    for (const suspect of found) {
      if (!this.suspects.has(suspect.key) || (this.suspects.get(suspect.key)?.file && !suspect.file))
        this.suspects.set(suspect.key, suspect);
      const candidates = (all: readonly Options[], isGuess: boolean): Candidate[] =>
        all.flatMap((each) => ((merged) => (merged ? [{ options: merged, suspect, isGuess }] : []))(merge(options, each)));
      // A changed variable may be read behind any number of options, and once shown is enough.
      this.waiting.push(
        ...candidates(suspect.likely, suspect.kind === 'variable' && suspect.pair.after?.verdict === 'skipped'),
        ...candidates(suspect.guesses, true),
      );
    }
  }

  next(): Options | undefined {
    this.waiting.sort((a, b) => Number(a.isGuess) - Number(b.isGuess));
    for (let candidate = this.waiting.shift(); candidate; candidate = this.waiting.shift()) {
      const key = candidate.options.map(describeAssumption).sort().join();
      if (this.tried.has(key) || (candidate.isGuess && this.settled.has(candidate.suspect.key))) continue;
      this.tried.add(key);
      return candidate.options;
    }
    return undefined;
  }
}

/**
 * Plans both versions under the options that could show further changes. `differences` are those with the defaults, and `read` collects
 * the files that any plan has read.
 */
export function* searchOptions(
  setups: readonly [Setup, Setup],
  differences: readonly PlanDifference[],
  files: readonly ChangedFile[],
  read: Set<string>,
): Generator<void, HostSearch[]> {
  const analyses = new Map<Setup, Analysis>();
  const planUnder = (setup: Setup, host: Host, options: Options): HostPlan =>
    planHost(cached(analyses, setup, () => new Analysis(setup, { ownOnly: false })).context, host, options);
  const noteReads = ({ before, after }: PlanDifference): void => {
    for (const plan of files.length > 0 ? [before, after] : []) for (const path of filesReadBy(plan)) read.add(path);
  };
  const isRead = ({ path, oldPath }: ChangedFile): boolean => read.has(path) || read.has(oldPath);
  const unread = (): ChangedFile[] => files.filter((file) => file.kind === 'other' && !isRead(file));
  differences.forEach(noteReads);
  const states: HostState[] = [];
  for (const difference of differences) {
    const state = new HostState(difference.after.host);
    state.learn(difference, [], unread());
    states.push(state);
    yield;
  }
  let budget = STEP_BUDGET;
  const finished = new Set<HostState>();
  for (let round = 0; round < MAX_TRIALS && finished.size < states.length; round++) {
    for (const state of states) {
      const options = budget > 0 ? state.next() : undefined;
      if (!options) {
        if (budget > 0) finished.add(state);
        continue;
      }
      const difference = comparePlans(planUnder(setups[0], state.host, options), planUnder(setups[1], state.host, options));
      budget -= difference.before.steps.length + difference.after.steps.length;
      noteReads(difference);
      state.trials.push({ options, difference });
      state.learn(difference, options, unread());
      yield;
    }
  }
  // A change that shows on some hosts is explained, once all that could show it on the others has been tried.
  const shown = new Set(states.flatMap(({ settled }) => [...settled]));
  return states.map((state) => ({
    trials: state.trials,
    open: [...state.suspects.values()].filter(({ key, file }) =>
      file ? !isRead(file) : !(finished.has(state) ? shown : state.settled).has(key),
    ),
  }));
}
