import { groupBy } from '../../base/cache';
import { codeSpan, messageMarkdown } from '../../base/markdown';
import type { Host } from '../../catalog/hosts';
import { taskTitle } from '../../model/tasks';
import { assumedIn, describeAssumption, type Assumption } from '../../plan/query/variants';
import { decidingClauses, type Clause } from '../../plan/query/clauses';
import type { Explanation } from '../../plan/query/explain';
import type { Verdict } from '../../plan/query/steps';
import type { Surroundings } from '../surroundings';
import { hostsMarkdown, hostTable, MARKS, shorten, type Blocks, type HostRow } from './layout';

/** What becomes of a package or task on one host. */
export interface Outcome extends Pick<Explanation, 'verdict' | 'summary' | 'clauses'> {
  readonly host: Host;
  /** What would switch it on, if it is skipped and the host's facts allow it. */
  readonly remedy?: readonly Assumption[] | undefined;
}

const ORDER: readonly Verdict[] = ['fails', 'depends', 'skipped'];

/** The condition that is false, without the values, which would part hosts that are skipped for the same reason. */
function falseClause({ verdict, clauses }: Outcome): Clause | undefined {
  const clause = verdict === 'skipped' ? clauses.find(({ outcome }) => outcome === 'false') : undefined;
  const leaves = clause?.operator === 'and' ? decidingClauses(clause) : [];
  return leaves.length === 1 ? leaves[0] : clause;
}

/** The values behind a false clause, where they are the same on all its hosts and not plain from the hosts' names. */
function sharedReadings(clauses: readonly Clause[]): string {
  const byHost = clauses.map((clause) =>
    decidingClauses(clause).flatMap(({ readings, text }) => readings.filter((reading) => reading.text !== text)),
  );
  const shared = [...groupBy(byHost.flat(), ({ text }) => text).values()].flatMap(([first, ...rest]) => {
    // Another part of the clause may decide on the other hosts.
    if (!byHost.every((readings) => readings.some(({ text }) => text === first?.text))) return [];
    const isTelling =
      first && first.variable !== 'group_names' && (first.level !== 'fact' || !/os_family|distribution['"\]]*$/.test(first.text));
    return isTelling && first.value !== 'undefined' && rest.every(({ value }) => value === first.value)
      ? `${codeSpan(first.text, true)} is ${codeSpan(shorten(first.value, 40), true)}`
      : [];
  });
  return shared.length > 0 && shared.length < 3 ? ` (${shared.join(', ')})` : '';
}

/** The exceptions come first, since they are what surprises. */
function reasonRows({ task }: Surroundings, outcomes: readonly Outcome[]): HostRow[] {
  const others = outcomes.filter(({ verdict }) => verdict !== 'runs');
  const isMixed = others.some(({ verdict }) => verdict !== 'skipped');
  // A summary may begin with the task or include that the clause belongs to.
  const lead = ({ summary }: Outcome): string =>
    task && summary.startsWith(`"${taskTitle(task)}"`) ? '' : (/^(not reached: )?"[^`]*" is skipped: /.exec(summary)?.[0] ?? '');
  const rank = (same: readonly Outcome[]): number => ORDER.indexOf(same[0]?.verdict ?? 'skipped') * outcomes.length + same.length;
  const keyOf = (outcome: Outcome): string => `${outcome.verdict} ${lead(outcome)} ${falseClause(outcome)?.text ?? outcome.summary}`;
  return [...groupBy(others, keyOf).values()]
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((same) => {
      const [first] = same;
      if (!first) return [];
      const clauses = same.flatMap((outcome) => falseClause(outcome) ?? []);
      const why = clauses[0]
        ? `${messageMarkdown(lead(first), true)}${codeSpan(shorten(clauses[0].text, 100), true)} is false${sharedReadings(clauses)}`
        : messageMarkdown(
            first.verdict === 'fails' && !first.summary.includes('fails: ') ? `fails: ${first.summary}` : first.summary,
            true,
          );
      return same.map(({ host }) => ({ host, text: isMixed ? `${MARKS[first.verdict]} ${why}` : why }));
    });
}

/** `verb` is `is installed` or `runs`; `infinitive` reads after "would". */
export function verdictBlocks(
  around: Surroundings,
  subject: string,
  [verb, infinitive]: readonly [string, string],
  outcomes: readonly Outcome[],
): Blocks {
  const on = (verdict: Verdict): Host[] => outcomes.filter((outcome) => outcome.verdict === verdict).map(({ host }) => host);
  const parts = [
    (on('runs').length > 0 || on('depends').length === 0) && `${verb} on **${hostsMarkdown(around, on('runs'))}**`,
    on('depends').length > 0 && `may ${infinitive} on **${hostsMarkdown(around, on('depends'))}**`,
    on('fails').length > 0 && `fails on **${hostsMarkdown(around, on('fails'))}**`,
  ];
  const remedies = groupBy(
    outcomes.filter(({ remedy }) => remedy?.length),
    ({ remedy = [] }) => remedy.map(describeAssumption).join(' and '),
  );
  const assumed = assumedIn(around.ready.plans);
  return [
    `${subject} ${parts.filter(Boolean).join('; ')}`,
    ...[...remedies].slice(0, 3).map(
      ([change, same]) =>
        `With ${messageMarkdown(change)}, it would ${infinitive} on ${hostsMarkdown(
          around,
          same.map(({ host }) => host),
        )}.`,
    ),
    hostTable(around, on('skipped').length + on('runs').length === outcomes.length ? 'Why not' : 'Why', reasonRows(around, outcomes)),
    assumed.length > 0 && `*Planned with ${messageMarkdown(assumed.join(' and '))}, which the call of the role needs.*`,
  ];
}
