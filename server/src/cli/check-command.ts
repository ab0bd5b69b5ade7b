import { InputError, messageOf } from '../base/errors';
import { dirName, joinPath, relativePath, resolvePath } from '../base/paths';
import { SourceFile } from '../base/source';
import { decodeText } from '../base/text';
import { counted } from '../base/words';
import { didYouMean } from '../plan/query/setup';
import { projectFor } from '../project/project';
import { Workspace } from '../project/workspace';
import { baselineText, configuredBaseline, notInBaseline, readBaseline } from '../rules/engine/baseline';
import { isAtLeast } from '../rules/engine/findings';
import { rulePage } from '../rules/engine/manual';
import { RULES } from '../rules/registry';
import type { MaskedFinding } from '../rules/engine/masking';
import { fixUntilStable, writableFiles, writeTexts } from './check-fix';
import { findingsJson, githubAnnotations, sarifLog } from './check-formats';
import { distinctFindings, runJobs, type Outcome } from './check-run';
import { jobsFor, type Job } from './check-targets';
import { appliedText, findingText, summaryText } from './check-text';
import { oneOf, parseFlags, type Command, type Terminal } from './command';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';
import { printable } from './terminal-text';
import { replaceFile } from './write-file';

const FLAGS = {
  ...SCENARIO_FLAGS,
  format: { type: 'string', default: 'text' },
  'fail-on': { type: 'string', default: 'error' },
  fix: { type: 'boolean' },
  'unsafe-fixes': { type: 'boolean' },
  baseline: { type: 'string' },
  'write-baseline': { type: 'boolean' },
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
function writeBaseline(path: string, outcomes: readonly Outcome[], workspace: Workspace, terminal: Terminal): void {
  const old = loadBaseline(path, terminal);
  const findings = distinctFindings(outcomes);
  const checked = new Set(outcomes.flatMap((outcome) => outcome.checked));
  const isKept = (file: string): boolean => !checked.has(file) && workspace.isFile(file);
  const kept = (old ? readBaseline(old) : []).filter(({ file }) => isKept(resolvePath(dirName(path), file)));
  try {
    replaceFile(workspace.realPath(path), baselineText(path, findings, kept));
  } catch (error) {
    throw new InputError(`${path}: it cannot be written (${messageOf(error)}).`);
  }
  terminal.err(`Wrote ${counted(findings.length, 'finding')} to ${printable(relativePath(terminal.cwd, path))}.\n`);
}

export const check: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS);
  if (values.explain !== undefined) return explain(values.explain, terminal);
  const format = oneOf('format', values.format, ['text', 'json', 'sarif', 'github']);
  const failOn = oneOf('fail-on', values['fail-on'], ['error', 'warning', 'hint']);
  if (values['unsafe-fixes'] && !values.fix) throw new InputError('--unsafe-fixes goes with --fix.');
  const { cwd } = terminal;
  const paths = (positionals.length > 0 ? positionals : ['.']).map((path) => resolvePath(cwd, path));
  const opened = openWorkspace(values, paths, terminal);
  const { scenario } = opened;
  let { workspace } = opened;
  const jobs = jobsFor(workspace, paths, scenario, cwd);

  const project = projectFor(workspace, paths[0] ?? cwd);
  const isWriting = values['write-baseline'] === true;
  const named = values.baseline === undefined ? undefined : resolvePath(cwd, values.baseline);
  const ofProject = configuredBaseline(project) ?? (isWriting ? joinPath(project.configFolder, DEFAULT_BASELINE) : undefined);
  if (named === undefined && ofProject !== undefined && !project.mayRead(ofProject))
    throw new InputError(`${ofProject}: the baseline lies outside the project.`);
  const baselinePath = named ?? ofProject;
  const baseline = baselinePath === undefined || isWriting ? undefined : loadBaseline(baselinePath, terminal);
  if (baselinePath !== undefined && !baseline && !isWriting)
    throw new InputError(`${baselinePath}: there is no such baseline. --write-baseline makes it.`);

  const crashed = new Set<string>();
  const onError = (rule: string, error: unknown): void => {
    if (!crashed.has(rule))
      terminal.err(
        `rolecast: the rule ${rule} failed, which is worth reporting:\n${error instanceof Error ? error.stack : String(error)}\n`,
      );
    crashed.add(rule);
  };
  const isWritable = writableFiles(workspace, paths);
  const run = (on: Workspace, some: readonly Job[]): Outcome[] => runJobs(on, some, scenario, { onError, isWritable });
  const shown = (some: readonly Outcome[]): MaskedFinding[] =>
    baseline ? notInBaseline(distinctFindings(some), baseline) : distinctFindings(some);
  let outcomes: readonly Outcome[] = run(workspace, jobs);

  let failures = new Map<string, string>();
  if (values.fix) {
    const jobsIn = (on: Workspace): Job[] => jobsFor(on, paths, scenario, cwd);
    const fixed = fixUntilStable(workspace, outcomes, { unsafe: values['unsafe-fixes'] === true, jobs: jobsIn, check: run, shown });
    failures = writeTexts(workspace, fixed.texts);
    terminal.err(
      appliedText(
        fixed.applied.filter(({ fix }) => !fix.edits.some(({ path }) => failures.has(path))),
        cwd,
      ),
    );
    for (const [path, why] of failures) terminal.err(`rolecast: ${printable(`${relativePath(cwd, path)} was not fixed: ${why}`)}.\n`);
    workspace = failures.size > 0 ? new Workspace(terminal.fileSystem, workspace.folders) : fixed.workspace;
    outcomes = failures.size > 0 ? run(workspace, jobsIn(workspace)) : fixed.outcomes;
  }

  const all = distinctFindings(outcomes);
  if (isWriting && baselinePath !== undefined) writeBaseline(baselinePath, outcomes, workspace, terminal);
  if (isWriting && baselinePath !== configuredBaseline(project))
    terminal.err('To use it, pass --baseline, or name it under `baseline` in .rolecast.yml.\n');
  const findings = isWriting ? [] : shown(outcomes);
  const summary = (): string => summaryText(outcomes, findings, all.length - findings.length, terminal);
  if (format === 'text') terminal.out(findings.map((finding) => findingText(finding, terminal)).join('') + summary());
  else if (format === 'github') {
    terminal.annotate(githubAnnotations(findings, cwd));
    terminal.out(summary());
  } else terminal.out(format === 'json' ? findingsJson(findings, cwd) : sarifLog(findings, workspace, cwd));
  return failures.size > 0 ? 2 : findings.some(({ severity }) => isAtLeast(severity, failOn)) ? 1 : 0;
};
