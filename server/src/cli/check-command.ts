import { InputError, messageOf } from '../base/errors';
import { dirName, joinPath, relativePath, resolvePath } from '../base/paths';
import { SourceFile } from '../base/source';
import { decodeText } from '../base/text';
import { counted } from '../base/words';
import { didYouMean } from '../plan/query/setup';
import { projectFor, type Project } from '../project/project';
import { Workspace } from '../project/workspace';
import { replaceFile } from '../project/write-file';
import { baselineText, configuredBaseline, notInBaseline, readBaseline } from '../rules/engine/baseline';
import { isAtLeast } from '../rules/engine/findings';
import { rulePage } from '../rules/engine/manual';
import { RULES } from '../rules/registry';
import type { MaskedFinding } from '../rules/engine/masking';
import { isFailure, type CoverageReport } from '../rules/engine/coverage';
import type { Finding } from '../rules/engine/rule';
import { withFewHints, withoutLinkedCopies } from '../rules/engine/selection';
import { asRun } from '../rules/engine/as-run';
import { fixUntilStable, writableFiles, writeTexts, type Fixing } from './check-fix';
import { codeQualityReport, githubAnnotations, resultJson } from './check-formats';
import { coverageReport, distinctFindings, runCall, runJobs, type Call, type CheckResult, type Outcome } from './check-run';
import { sarifLog } from './check-sarif';
import { gapText, summaryText } from './check-summary';
import { appliedText, findingText } from './check-text';
import { oneOf, parseFlags, type Command, type Terminal } from './command';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';
import { printable } from './terminal-text';

const FLAGS = {
  ...SCENARIO_FLAGS,
  format: { type: 'string', default: 'text' },
  'fail-on': { type: 'string', default: 'error' },
  fix: { type: 'boolean' },
  'unsafe-fixes': { type: 'boolean' },
  baseline: { type: 'string' },
  'write-baseline': { type: 'boolean' },
  'all-hints': { type: 'boolean' },
  coverage: { type: 'boolean' },
  explain: { type: 'string' },
} as const;

const DEFAULT_BASELINE = '.rolecast-baseline.json';

function explain(id: string, terminal: Terminal): number {
  const rule = RULES.find((each) => each.id === id);
  if (!rule)
    throw new InputError(
      `There is no rule "${id}".${didYouMean(
        id,
        RULES.map((each) => each.id),
      )}`,
    );
  terminal.out(`${rulePage(rule)}\n`);
  return 0;
}

function loadBaseline(path: string, { fileSystem }: Terminal): SourceFile | undefined {
  const bytes = fileSystem.read(path);
  const file = bytes && new SourceFile(path, decodeText(bytes).text);
  if (file) readBaseline(file);
  return file;
}

/** What the baseline says of files that were not checked stays in it, for as long as they exist. */
function writeBaseline(
  path: string,
  findings: readonly MaskedFinding[],
  { files }: CoverageReport,
  workspace: Workspace,
  terminal: Terminal,
): void {
  const old = loadBaseline(path, terminal);
  const checked = new Set(files);
  const isKept = (file: string): boolean => !checked.has(file) && workspace.isFile(file);
  const kept = (old ? readBaseline(old) : []).filter(({ file }) => isKept(resolvePath(dirName(path), file)));
  try {
    replaceFile(workspace.realPath(path), baselineText(path, findings, kept));
  } catch (error) {
    throw new InputError(`${path}: it cannot be written (${messageOf(error)}).`);
  }
  terminal.err(`Wrote ${counted(findings.length, 'finding')} to ${printable(relativePath(terminal.cwd, path))}.\n`);
}

/** Returns the state of things afterwards, and whether each file could be written. */
function fix(
  workspace: Workspace,
  first: readonly Outcome[],
  call: Call,
  choices: Pick<Fixing, 'unsafe' | 'shown'>,
  terminal: Terminal,
): { workspace: Workspace; outcomes: readonly Outcome[]; isWritten: boolean } {
  const fixed = fixUntilStable(workspace, first, {
    ...choices,
    check: (on, jobs) => runJobs(on, jobs, call),
    complete: (on, outcomes) => runCall(on, call, outcomes),
  });
  const failures = writeTexts(workspace, fixed.texts);
  const applied = fixed.applied.filter((each) => !each.fix.edits.some(({ path }) => failures.has(path)));
  terminal.err(appliedText(applied, call.cwd));
  for (const [path, why] of failures) terminal.err(`rolecast: ${printable(`${relativePath(call.cwd, path)} was not fixed: ${why}`)}.\n`);
  if (failures.size === 0) return { ...fixed, isWritten: true };
  const onDisk = new Workspace(terminal.fileSystem, workspace.folders);
  return { workspace: onDisk, outcomes: runCall(onDisk, call), isWritten: false };
}

function baselinePathOf(project: Project, named: string | undefined, isWriting: boolean, cwd: string): string | undefined {
  if (named !== undefined) return resolvePath(cwd, named);
  const path = configuredBaseline(project) ?? (isWriting ? joinPath(project.configFolder, DEFAULT_BASELINE) : undefined);
  if (path !== undefined && !project.mayRead(path)) throw new InputError(`${path}: the baseline lies outside the project.`);
  return path;
}

/** Each rule's crash is printed once. */
function crashPrinter(terminal: Terminal): Call['onCrash'] {
  const crashed = new Set<string>();
  return (rule, error) => {
    if (!crashed.has(rule))
      terminal.err(
        `rolecast: the rule ${rule} failed, which is worth reporting:\n${error instanceof Error ? error.stack : String(error)}\n`,
      );
    crashed.add(rule);
  };
}

export const check: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS);
  if (values.explain !== undefined) return explain(values.explain, terminal);
  const format = oneOf('format', values.format, ['text', 'json', 'sarif', 'github', 'gitlab']);
  const failOn = oneOf('fail-on', values['fail-on'], ['error', 'warning', 'hint']);
  if (values['unsafe-fixes'] && !values.fix) throw new InputError('--unsafe-fixes goes with --fix.');
  const { cwd } = terminal;
  const paths = (positionals.length > 0 ? positionals : ['.']).map((path) => resolvePath(cwd, path));
  const { workspace: start, scenario } = openWorkspace(values, paths, terminal);
  const call: Call = { paths, cwd, scenario, isWritable: writableFiles(start, paths), onCrash: crashPrinter(terminal) };

  const project = projectFor(start, paths[0] ?? cwd);
  const isWriting = values['write-baseline'] === true;
  const baselinePath = baselinePathOf(project, values.baseline, isWriting, cwd);
  const baseline = baselinePath === undefined || isWriting ? undefined : loadBaseline(baselinePath, terminal);
  if (baselinePath !== undefined && !baseline && !isWriting)
    throw new InputError(`${baselinePath}: there is no such baseline. --write-baseline makes it.`);
  const shown = (some: readonly Outcome[]): MaskedFinding[] =>
    baseline ? notInBaseline(distinctFindings(some), baseline) : distinctFindings(some);

  const first = runCall(start, call);
  const { workspace, outcomes, isWritten } = values.fix
    ? fix(start, first, call, { unsafe: values['unsafe-fixes'] === true, shown }, terminal)
    : { workspace: start, outcomes: first, isWritten: true };

  const all = distinctFindings(outcomes);
  const coverage = coverageReport(workspace, call, outcomes);
  const failures = coverage.unchecked.filter(isFailure);
  for (const gap of failures) terminal.err(`rolecast: ${gapText(gap, cwd)}\n`);
  // A rule that failed would lose its entries.
  if (isWriting && failures.length > 0) throw new InputError('The baseline was not written, since the check is incomplete.');
  if (isWriting && baselinePath !== undefined) writeBaseline(baselinePath, all, coverage, workspace, terminal);
  if (isWriting && baselinePath !== configuredBaseline(project))
    terminal.err('To use it, pass --baseline, or name it under `baseline` in .rolecast.yml.\n');

  const unaccepted = isWriting ? [] : shown(outcomes);
  const open = asRun(workspace, paths, withoutLinkedCopies(workspace, unaccepted));
  const kept = new Set<Finding>(values['all-hints'] ? open : withFewHints(open).shown);
  const findings = open.filter((finding) => kept.has(finding));
  const result: CheckResult = {
    findings,
    outcomes,
    coverage,
    inBaseline: all.length - unaccepted.length,
    hiddenHints: open.filter((finding) => !kept.has(finding)),
  };
  if (format === 'text') terminal.out(findings.map((finding) => findingText(finding, terminal)).join(''));
  if (format === 'github') terminal.annotate(githubAnnotations(findings, cwd));
  if (format === 'json') terminal.out(resultJson(result, cwd));
  else if (format === 'sarif') terminal.out(sarifLog(result, workspace, cwd));
  else if (format === 'gitlab') terminal.out(codeQualityReport(findings, cwd));
  // The job's log should say what a report for GitHub or GitLab cannot.
  const summary = summaryText(result, values.coverage === true, terminal);
  if (format === 'text' || format === 'github') terminal.out(summary);
  else if (format !== 'json') terminal.err(summary);
  return failures.length > 0 || !isWritten ? 2 : findings.some(({ severity }) => isAtLeast(severity, failOn)) ? 1 : 0;
};
