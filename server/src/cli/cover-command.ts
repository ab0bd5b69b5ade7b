import { groupBy } from '../base/cache';
import { fileAndLine, relativePath } from '../base/paths';
import { lineOf } from '../base/source';
import { counted, firstFew } from '../base/words';
import { taskTitle } from '../model/tasks';
import { analyse } from '../plan/query/analysis';
import { coverOf, type Branch, type Cover, type CoveringHost } from '../review/cover';
import { targetAt, type Setup } from '../plan/query/setup';
import { targetTitle } from '../plan/query/summary';
import { oneOf, onePath, parseFlags, type Command, type Terminal } from './command';
import { reportProblems } from './plan-command';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';
import { printable, styled } from './terminal-text';
import { hostsLabel } from '../review/hosts-label';

const MAX_NAMES = 6;
const VERBS = new Map<Branch['kind'], string>([
  ['task-file', 'includes'],
  ['vars-file', 'loads'],
  ['task', 'runs'],
  ['skip', 'skips'],
  ['package', 'installs'],
  ['removal', 'uninstalls'],
]);

function branchLines(branches: readonly Branch[], limit: number): string[] {
  const byKind = groupBy(branches, ({ kind }) => kind);
  return [...VERBS].flatMap(([kind, verb]) => {
    const names = (byKind.get(kind) ?? []).map(({ name }) => (kind === 'task' || kind === 'skip' ? `"${name}"` : name));
    return names.length > 0 ? [`${verb} ${firstFew(names, limit)}`] : [];
  });
}

function coverText({ hosts, covered, uncovered }: Cover, setup: Setup, terminal: Terminal): string {
  const indented = (lines: readonly string[]): string => lines.map((line) => `  ${printable(line)}\n`).join('');
  const hostText = ({ host, adds, alternatives, failsAt }: CoveringHost, index: number): string =>
    `\n${styled(terminal, 'bold', printable(host.id))} ${index === 0 ? 'covers' : 'adds'} ${adds.length}\n${indented([
      ...branchLines(adds, MAX_NAMES),
      ...(failsAt ? [`but fails at "${taskTitle(failsAt.task)}" (${fileAndLine(terminal.cwd, failsAt.task.node)})`] : []),
      ...(alternatives.length > 0
        ? [
            `or, in its place: ${hostsLabel(
              alternatives.map(({ id }) => id),
              setup.hosts,
            )}`,
          ]
        : []),
    ])}`;
  const left = uncovered.flatMap((branch) =>
    branch.kind === 'task' && branch.location ? [`runs "${branch.name}" (${fileAndLine(terminal.cwd, branch.location)})`] : [],
  );
  const summary =
    hosts.length === 0
      ? 'no host runs anything'
      : `${hosts.length} of ${counted(setup.hosts.length, 'host')} cover${hosts.length === 1 ? 's' : ''} all that they do: ${hosts.map(({ host }) => host.id).join(', ')}`;
  return (
    `${styled(terminal, 'bold', printable(targetTitle(setup)))}: ${printable(summary)}\n  ${covered} of ${covered + uncovered.length} branches are taken in this scenario.\n` +
    hosts.map(hostText).join('') +
    (uncovered.length > 0
      ? `\n${styled(terminal, 'bold', 'No host')}\n${indented([
          ...left,
          ...branchLines(
            uncovered.filter(({ kind }) => kind !== 'task'),
            Infinity,
          ),
        ])}`
      : '')
  );
}

/** Fields may be added here, and never changed or removed. */
function coverJson({ hosts, covered, uncovered }: Cover, { project }: Setup, cwd: string): string {
  const branchJson = ({ kind, name, location }: Branch): object => ({
    kind,
    name: kind.endsWith('-file') ? relativePath(cwd, `${project.root}/${name}`) : name,
    ...(location && { file: relativePath(cwd, location.file.path), line: lineOf(location) }),
  });
  const hostsJson = hosts.map(({ host, adds, alternatives, failsAt }) => ({
    host: host.id,
    adds: adds.map(branchJson),
    alternatives: alternatives.map(({ id }) => id),
    fails: failsAt !== undefined,
  }));
  return `${JSON.stringify({ version: 1, covered, hosts: hostsJson, uncovered: uncovered.map(branchJson) })}\n`;
}

export const cover: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, { ...SCENARIO_FLAGS, format: { type: 'string', default: 'text' } });
  const format = oneOf('format', values.format, ['text', 'json']);
  const path = onePath(positionals, terminal);
  const { workspace, scenario } = openWorkspace(values, [path], terminal);
  const analysis = analyse(targetAt(workspace, path, terminal.cwd), scenario);
  const found = coverOf(analysis);
  terminal.out(format === 'json' ? coverJson(found, analysis.setup, terminal.cwd) : coverText(found, analysis.setup, terminal));
  return reportProblems(analysis, terminal);
};
