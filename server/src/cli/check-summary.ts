import { groupBy } from '../base/cache';
import { fileAndLine, relativePath } from '../base/paths';
import { counted, wordList } from '../base/words';
import { describeEdition } from '../package-index/host-index';
import { basisOf, isChecked } from '../plan/query/setup';
import { countedGaps, GAP_KINDS, isFailure, type CoverageReport, type Gap } from '../rules/engine/coverage';
import { hostsOf } from './check-hosts';
import type { CheckResult, Outcome } from './check-run';
import { SEVERITY_STYLES } from './check-text';
import type { Terminal } from './command';
import { printable, styled } from './terminal-text';

const MAX_HOST_LINES = 3;

/** What was checked, on which hosts, and why on those. */
function scopeLines(outcomes: readonly Outcome[]): string[] {
  const things = (some: readonly Outcome[], kinds: readonly string[]): string =>
    wordList(
      kinds.flatMap((kind) => {
        const count = new Set(some.filter(({ job }) => job.kind === kind).map(({ job }) => job.path)).size;
        return count === 0 ? [] : [counted(count, kind)];
      }),
    );
  const describe = ({ setup }: Outcome): string => {
    if (!setup) return '';
    const ids = setup.hosts.filter((host) => isChecked(setup, host)).map(({ id }) => id);
    const { hostSource, semantics, ansible } = setup;
    return `${counted(ids.length, 'host')} (${hostSource}) with ansible-core ${semantics.version} (${ansible.source}): ${ids.join(', ') || 'none'}`;
  };
  const groups = [
    ...groupBy(
      outcomes.filter(({ setup }) => setup),
      describe,
    ),
  ].sort(([, a], [, b]) => b.length - a.length);
  const lines = groups.slice(0, MAX_HOST_LINES).map(([hosts, some]) => `Checked ${things(some, ['role', 'playbook'])} on ${hosts}.`);
  const rest = groups.slice(MAX_HOST_LINES).flatMap(([, some]) => some);
  if (rest.length > 0) lines.push(`Checked ${things(rest, ['role', 'playbook'])} more, each on the hosts that it claims.`);
  return lines.length > 0 ? lines : [`Checked ${things(outcomes, ['file']) || 'nothing: all is excluded'}.`];
}

const TO_SETTLE = 'To name them, run `rolecast init`; or `ansible all -m setup --tree facts` and then `rolecast init --facts facts`.';

function notes(outcomes: readonly Outcome[]): string[] {
  const guessed = outcomes.filter(({ setup }) => setup && basisOf(setup) === 'guessed');
  const planned = outcomes.filter(({ setup }) => setup);
  const which = guessed.length === planned.length ? 'The' : 'Some';
  const ofAnsible = new Set(planned.flatMap(({ setup }) => setup?.ansible.note ?? []));
  const ofGuess =
    guessed.length === 0 ? [] : [`${which} systems are guessed, so a fault on only a few of them may go unreported. ${TO_SETTLE}`];
  return [...ofAnsible, ...ofGuess].map(printable);
}

export function gapText({ kind, location, cause }: Gap, cwd: string): string {
  const isWhole = location.end === 0;
  const place = isWhole ? relativePath(cwd, location.file.path) || '.' : fileAndLine(cwd, location);
  return printable(kind === 'crash' ? cause : `${place}: ${cause}`);
}

function gapLines({ unchecked }: CoverageReport, terminal: Terminal): string[] {
  return [...groupBy(unchecked, ({ kind }) => kind)].flatMap(([kind, gaps]) => [
    `${styled(terminal, 'bold', `Not checked: ${countedGaps(gaps)}.`)} ${GAP_KINDS[kind].remedy}`,
    ...gaps.map((gap) => `  ${gapText(gap, terminal.cwd)}`),
    '',
  ]);
}

function indexLines(outcomes: readonly Outcome[]): string[] {
  const editions = hostsOf(outcomes).map(({ id, index }) => ({ id, words: index ? describeEdition(index) : 'a short table alone' }));
  const lines = [...groupBy(editions, ({ words }) => words)].map(([words, hosts]) => `  ${words}: ${hosts.map(({ id }) => id).join(', ')}`);
  return lines.length > 0
    ? ['Package names were checked against (`rolecast index update` fetches more):', ...lines.map(printable), '']
    : [];
}

function extent({ files, tasks, reachedTasks, unchecked }: CoverageReport, isListed: boolean): string {
  const inFiles = counted(files.length, 'file');
  const checked = tasks === 0 ? inFiles : `${reachedTasks < tasks ? `${reachedTasks} of ` : ''}${counted(tasks, 'task')} and ${inFiles}`;
  // The count of tasks says this already.
  const others = [...groupBy(unchecked, ({ kind }) => kind)].flatMap(([kind, gaps]) => (kind === 'unreached' ? [] : countedGaps(gaps)));
  const left = others.length > 0 ? `; not checked: ${others.join(', ')}` : '';
  return `Checked ${checked}${left}${unchecked.length > 0 && !isListed ? ' (see --coverage)' : ''}.`;
}

/** Its last line has the totals, and says how much was checked. `isListed` adds each gap. */
export function summaryText(
  { outcomes, findings, inBaseline, hiddenHints, coverage }: CheckResult,
  isListed: boolean,
  terminal: Terminal,
): string {
  const totals = (['error', 'warning', 'hint'] as const).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0 ? [] : [styled(terminal, SEVERITY_STYLES[severity], counted(count, severity))];
  });
  const fixable = [...findings, ...hiddenHints].filter(({ fixes }) => fixes.length > 0);
  const safe = fixable.filter(({ fixes }) => fixes.some((fix) => fix.safe)).length;
  const unsafe = fixable.length - safe;
  const hasFailed = coverage.unchecked.some(isFailure);
  const sentences = [
    hasFailed && styled(terminal, 'red', 'The check is incomplete.'),
    totals.length > 0 ? `${totals.join(', ')}.` : !hasFailed && styled(terminal, 'green', 'No findings.'),
    hiddenHints.length > 0 && `--all-hints shows ${hiddenHints.length} more.`,
    inBaseline > 0 && `${inBaseline} in the baseline.`,
    safe > 0 && `--fix mends ${safe}.`,
    unsafe > 0 && `--fix --unsafe-fixes mends ${unsafe}${safe > 0 ? ' more' : ''}.`,
    extent(coverage, isListed),
  ];
  return [
    ...(isListed ? [...gapLines(coverage, terminal), ...indexLines(outcomes)] : []),
    ...scopeLines(outcomes).map((line) => styled(terminal, 'dim', printable(line))),
    ...notes(outcomes),
    sentences.filter(Boolean).join(' '),
    '',
  ].join('\n');
}
