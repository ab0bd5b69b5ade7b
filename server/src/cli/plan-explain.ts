import { groupBy } from '../base/cache';
import { InputError } from '../base/errors';
import { fileAndLine } from '../base/paths';
import { firstFew } from '../base/words';
import { taskTitle } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import type { Clause, Reading } from '../plan/query/clauses';
import { explainTask, type Explanation } from '../plan/query/explain';
import { explainPackage } from '../plan/query/explain-package';
import { packageRows, taskRows } from '../plan/query/matrix';
import { didYouMean, hostInfo, machineOf, systemIdOf } from '../plan/query/setup';
import type { HostPlan } from '../plan/query/steps';
import type { Terminal } from './command';
import { printable, styled, VERDICT_STYLES } from './terminal-text';

const MAX_DERIVATION_DEPTH = 3;
const MACHINES_NAMED = 4;

interface Subject {
  readonly title: string;
  readonly explain: (plan: HostPlan) => Explanation;
}

function subjectsNamed({ plans }: Analysis, name: string, cwd: string): Subject[] {
  const packages = packageRows(plans);
  const tasks = [...new Set(taskRows(plans).map(({ task }) => task))];
  const exact = tasks.filter((task) => taskTitle(task) === name || fileAndLine(cwd, task.node) === name);
  const named = packages.filter((row) => row.name === name);
  const chosen =
    exact.length + named.length > 0 ? exact : tasks.filter((task) => taskTitle(task).toLowerCase().includes(name.toLowerCase()));
  const subjects = [
    ...named.map((row): Subject => ({
      title: `${row.absent ? 'Removing' : 'Package'} ${row.name}`,
      explain: (plan) => explainPackage(plan, row, plans),
    })),
    ...chosen.map((task): Subject => ({
      title: `Task "${taskTitle(task)}" (${fileAndLine(cwd, task.node)})`,
      explain: (plan) => explainTask(plan, task, plans),
    })),
  ];
  if (subjects.length > 0) return subjects;
  throw new InputError(
    `The plan has no package or task "${name}".${didYouMean(name, [...packages.map((row) => row.name), ...tasks.map(taskTitle)])}`,
  );
}

function readingLines({ text, value, level, location, derivation }: Reading, cwd: string, depth: number): string[] {
  const origin = level === undefined ? '' : ` (${level}${location ? `, ${fileAndLine(cwd, location)}` : ''})`;
  const derived = depth < MAX_DERIVATION_DEPTH ? derivation() : undefined;
  const inner = derived ? [`from ${derived.text}`, ...leafReadings(derived).flatMap((each) => readingLines(each, cwd, depth + 1))] : [];
  return [`${text} = ${value}${origin}`, ...inner.map((line) => `  ${line}`)];
}

const leafReadings = (clause: Clause): Reading[] => [...clause.readings, ...clause.children.flatMap(leafReadings)];

function clauseLines(clause: Clause, cwd: string): string[] {
  const inner = [
    ...clause.children.flatMap((child) => clauseLines(child, cwd)),
    ...clause.readings.flatMap((each) => readingLines(each, cwd, 0)),
  ];
  const note = clause.note && clause.children.length === 0 ? `: ${clause.note}` : '';
  return [
    `[${clause.outcome === 'unused' ? 'not evaluated' : clause.outcome}] ${clause.text}${note}`,
    ...inner.map((line) => `    ${line}`),
  ];
}

/** Why a package or task applies where it does. Hosts with the same reasons are listed together. */
export function explainText(analysis: Analysis, name: string, terminal: Terminal): string {
  return subjectsNamed(analysis, name, terminal.cwd)
    .map(({ title, explain }) => {
      const answers = analysis.plans.map((plan) => {
        const why = explain(plan);
        const lines = [
          why.summary + (why.location ? `  (${fileAndLine(terminal.cwd, why.location)})` : ''),
          ...why.clauses.flatMap((clause) => clauseLines(clause, terminal.cwd)),
        ];
        return {
          id:
            machineOf(plan.host) === undefined
              ? plan.host.id
              : `${firstFew(hostInfo(analysis.setup, plan.host).machines, MACHINES_NAMED)} (${systemIdOf(plan.host)})`,
          verdict: why.verdict,
          text: lines.map((line) => `    ${/^ */.exec(line)?.[0] ?? ''}${printable(line.trimStart())}\n`).join(''),
        };
      });
      const groups = [...groupBy(answers, ({ verdict, text }) => verdict + text).values()].flatMap(([first, ...more]) =>
        first
          ? [
              `  ${styled(terminal, VERDICT_STYLES[first.verdict], first.verdict)} on ${printable([first, ...more].map(({ id }) => id).join(', '))}\n${first.text}`,
            ]
          : [],
      );
      return `${styled(terminal, 'bold', printable(title))}\n${groups.join('')}`;
    })
    .join('\n');
}
