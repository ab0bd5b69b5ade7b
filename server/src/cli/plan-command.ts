import { InputError } from '../base/errors';
import { fileAndLine } from '../base/paths';
import { Analysis } from '../plan/query/analysis';
import { planJson, problemsOf } from '../plan/query/plan-json';
import type { Problem } from '../plan/query/steps';
import type { Project } from '../project/project';
import { setUp, targetAt } from '../plan/query/setup';
import { unusedIn } from '../plan/query/unknowns';
import { oneOf, onePath, parseFlags, type Command, type Terminal } from './command';
import { explainText } from './plan-explain';
import { planMarkdown, planText } from './plan-text';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';
import { printable } from './terminal-text';

export const plan: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, {
    ...SCENARIO_FLAGS,
    format: { type: 'string', default: 'text' },
    explain: { type: 'string' },
    differences: { type: 'boolean' },
  });
  const format = oneOf('format', values.format, ['text', 'json', 'markdown']);
  if (values.differences && format === 'json')
    throw new InputError('--differences is for the text and Markdown formats. JSON always has the whole plan.');
  const path = onePath(positionals, terminal);
  const { workspace, scenario } = openWorkspace(values, [path], terminal);
  const target = targetAt(workspace, path, terminal.cwd);
  const analysis = new Analysis(setUp(target, scenario));
  if (values.explain !== undefined) terminal.out(explainText(analysis, values.explain, terminal));
  else if (format === 'json') terminal.out(`${JSON.stringify(planJson(analysis.setup, analysis.plans, terminal.cwd))}\n`);
  else
    terminal.out(
      format === 'text' ? planText(analysis, terminal, values.differences) : planMarkdown(analysis, terminal.cwd, values.differences),
    );
  for (const { kind, text, meant } of unusedIn(analysis.plans, scenario)) {
    const what = kind === 'assume' ? 'no condition of this plan is written so' : 'no task of this plan has that name or `register`';
    terminal.err(`${printable(`--${kind} ${text}: ${what}.${meant === undefined ? '' : ` Did you mean "${meant}"?`}`)}\n`);
  }
  return reportProblems(analysis, terminal);
};

type Complaint = Pick<Problem, 'location' | 'message'>;

export const configProblems = ({ configResult }: Project): Complaint[] =>
  configResult.problems.map((each) => ({ location: each, message: each.message }));

/** Each once. */
export function printProblems(problems: readonly Complaint[], terminal: Terminal): void {
  for (const line of new Set(problems.map(({ location, message }) => `${fileAndLine(terminal.cwd, location)}: ${message}`)))
    terminal.err(`${printable(line)}\n`);
}

/** Names what kept parts of the plans from being made, and returns the exit status for that. `hasListedGaps`: the result names what is only unresolved. */
export function reportProblems(analysis: Analysis, terminal: Terminal, hasListedGaps = false): number {
  const problems = problemsOf(analysis.plans).filter(({ kind }) => !hasListedGaps || kind !== 'unresolved');
  const ofConfig = configProblems(analysis.setup.project);
  printProblems([...ofConfig, ...problems], terminal);
  return ofConfig.length > 0 || problems.some(({ kind }) => kind !== 'unresolved') ? 2 : 0;
}
