import { useCallback, useEffect, useState } from 'preact/hooks';
import type { Choices, Comparison, MatrixName, PlanView } from '../../../server/src/ide/panel/messages';
import { vscode } from './bridge';

export type PaneName = 'why' | 'whatIf';
export type Tab = MatrixName | 'host' | 'compare' | 'systems';

/** A cell, or without `host` the head of a row. */
export interface Selection {
  readonly matrix: MatrixName;
  readonly row: string;
  readonly host?: string;
  /** In a host's own plan. */
  readonly step?: number;
}

/** All that outlives a reload. */
export interface State {
  readonly version: 1;
  readonly uri?: string;
  readonly pinned: boolean;
  /** Until the user picks one, it is whichever matrix has something to show. */
  readonly tab?: Tab;
  readonly search: string;
  readonly onlyDifferences: boolean;
  readonly onlyProblems: boolean;
  readonly merge: boolean;
  readonly hideSkipped: boolean;
  /** The keys of the rows that are not folded as they would be by default. */
  readonly toggled: readonly string[];
  readonly selection?: Selection;
  readonly pane?: PaneName;
  /** The share of the panel that each pane takes. */
  readonly shares: Readonly<Record<PaneName, number>>;
  /** Where the user has resized the column of labels. */
  readonly labelWidths: Readonly<Partial<Record<MatrixName, number>>>;
  readonly host?: string;
  readonly comparison?: Comparison;
  readonly choices: readonly (readonly [target: string, choices: Choices])[];
}

export type Update = (change: Partial<State> | ((state: State) => Partial<State>)) => void;

const INITIAL: State = {
  version: 1,
  pinned: false,
  search: '',
  onlyDifferences: false,
  onlyProblems: false,
  merge: true,
  hideSkipped: false,
  toggled: [],
  choices: [],
  labelWidths: {},
  shares: { why: 0.34, whatIf: 0.46 },
};

function restored(): State {
  const stored = vscode.getState() as Partial<State> | undefined;
  return stored?.version === INITIAL.version ? { ...INITIAL, ...stored } : INITIAL;
}

export function useStoredState(): [State, Update] {
  const [state, setState] = useState(restored);
  useEffect(() => vscode.setState(state), [state]);
  return [
    state,
    useCallback<Update>((change) => setState((before) => ({ ...before, ...(typeof change === 'function' ? change(before) : change) })), []),
  ];
}

export function choicesFor(state: State, target: string | undefined): Choices {
  return state.choices.find(([each]) => each === target)?.[1] ?? {};
}

export function withChoices(state: State, target: string, choices: Choices): Partial<State> {
  return { choices: [...state.choices.filter(([each]) => each !== target), [target, choices]] };
}

/** What most parts of the panel are given. */
export interface Context {
  readonly view: PlanView;
  readonly state: State;
  readonly update: Update;
  readonly choices: Choices;
  /** Amends the choices. A field set to undefined is dropped. */
  readonly choose: (change: Choices) => void;
}
