import { expect } from 'vitest';
import { applyEdits } from '../../server/src/base/source';
import { analyse, type Analysis } from '../../server/src/plan/query/analysis';
import type { Scenario } from '../../server/src/plan/setup/scenario';
import { targetAt } from '../../server/src/plan/setup/setup';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { Workspace } from '../../server/src/project/workspace';
import { checkAnalysis, checkFile } from '../../server/src/rules/engine/check';
import type { Finding, Fix, Rule, Severity } from '../../server/src/rules/engine/rule';
import { ownFiles } from '../../server/src/semantic/own-files';
import { parseFixture, ROOT } from '../support/project';

type Files = Record<string, string>;

/** `path` is the role or playbook to check, if that is not the whole fixture. */
export type TestScenario = Scenario & { path?: string };

/** A string stands for `{ at }`. What is left out is not compared. */
export interface Expected {
  rule?: string;
  /** The text that is underlined. */
  at?: string;
  severity?: Severity;
  hosts?: string[];
  /** A part of it. */
  message?: string | RegExp;
  /** Text that the first fix leaves in a file; `false` if there must be no fix. */
  fixed?: string | false;
  /** Whether the first fix is safe. */
  safe?: boolean;
  /** Lets a fix that is not safe change the plan of other hosts too. */
  changesOtherHosts?: boolean;
}

export function checkFiles(files: Files, { path, ...scenario }: TestScenario = {}) {
  const workspace = new Workspace(new MemoryFileSystem(files), [ROOT]);
  const analysis = analyse(targetAt(workspace, path ? `${ROOT}/${path}` : ROOT, ROOT), scenario);
  const options = {
    onError: (_: string, error: unknown) => {
      throw error;
    },
  };
  const findings = [...checkFile(workspace, `${ROOT}/.rolecast.yml`, options), ...checkAnalysis(analysis, options)];
  return { analysis, findings, workspace };
}

/** Every rule's findings. */
export function findingsOf(fixture: string, scenario: TestScenario = {}) {
  return checkFiles(parseFixture(fixture).files, scenario).findings;
}

export function applyFix(files: Files, fix: Fix): Files {
  const changed = { ...files };
  for (const edit of fix.edits) changed[edit.path] = 'create' in edit ? edit.create : applyEdits(changed[edit.path]!, edit.edits);
  return changed;
}

export const show = ({ rule, severity, location, message }: Finding) =>
  `${severity} ${rule} at \`${location.file.slice(location)}\`: ${message}`;

const commentsIn = (text: string) => [...text.matchAll(/(?:^|\s)(# .*?)\r?$/gm)].map((match) => match[1]);

/** What happens on a host, without the tasks that are skipped. */
function effectsOn({ plans }: Analysis, host: string) {
  const steps = plans.find((plan) => plan.host.id === host)?.steps.filter((step) => step.verdict !== 'skipped') ?? [];
  return steps.map(({ task, verdict, runs }) =>
    [
      task.name,
      verdict,
      ...runs
        .flatMap((run) => run.packages ?? [])
        .map(({ name, state }) => `${name} ${state}`)
        .sort(),
    ].join(' | '),
  );
}

function proveFix(
  files: Files,
  scenario: TestScenario,
  before: ReturnType<typeof checkFiles>,
  finding: Finding,
  fix: Fix,
  expected: Expected,
) {
  const changed = applyFix(files, fix);
  const after = checkFiles(changed, scenario);
  const about = `after "${fix.title}":\n${fix.edits.map(({ path }) => changed[path]).join('\n')}\n${after.findings.map(show).join('\n')}\n`;
  // A warning may be mended to a hint.
  const counts = ({ severity }: Finding) => severity !== 'hint' || finding.severity === 'hint';
  const count = (findings: Finding[], rule: string) => findings.filter((each) => each.rule === rule && counts(each)).length;
  expect(count(after.findings, finding.rule), `the finding is gone ${about}`).toBeLessThan(count(before.findings, finding.rule));
  for (const { rule, severity } of after.findings) {
    if (severity !== 'hint')
      expect(count(after.findings, rule), `no new ${rule} ${about}`).toBeLessThanOrEqual(count(before.findings, rule));
  }
  for (const { path } of fix.edits) {
    const problems = (workspace: Workspace) => workspace.document(path)?.problems.length ?? 0;
    if (/\.ya?ml$/.test(path))
      expect(problems(after.workspace), `the YAML parses ${about}`).toBeLessThanOrEqual(Math.max(problems(before.workspace) - 1, 0));
    expect(commentsIn(changed[path]!), `comments are kept ${about}`).toEqual(expect.arrayContaining(commentsIn(files[path] ?? '')));
    if (files[path]?.includes('\r\n')) expect(changed[path], `line ends are kept ${about}`).not.toMatch(/(?<!\r)\n/);
  }
  // A fault that is the same everywhere leaves no host fine, unless it is only a hint.
  const isFine = (host: string) => (finding.hosts.length > 0 ? !finding.hosts.includes(host) : finding.severity === 'hint' && fix.safe);
  if (expected.changesOtherHosts && !fix.safe) return;
  for (const { id } of before.analysis.setup.hosts) {
    if (isFine(id) && after.analysis.setup.hosts.some((host) => host.id === id)) {
      expect(effectsOn(after.analysis, id), `${id} is unchanged ${about}`).toEqual(effectsOn(before.analysis, id));
    }
  }
}

function compare(files: Files, finding: Finding, { rule, at, severity, hosts, message, fixed, safe, ...rest }: Expected) {
  // Tests are not type-checked, and a misspelt key would assert nothing.
  expect(Object.keys(rest).filter((key) => key !== 'changesOtherHosts')).toEqual([]);
  const {
    location,
    fixes: [fix],
  } = finding;
  const lf = (text: string) => text.replaceAll('\r\n', '\n');
  if (rule) expect(finding.rule, show(finding)).toBe(rule);
  if (at !== undefined) expect(lf(location.file.slice(location)), show(finding)).toBe(at);
  if (severity) expect(finding.severity, show(finding)).toBe(severity);
  if (hosts) expect(finding.hosts.toSorted(), show(finding)).toEqual(hosts.toSorted());
  if (message) expect(finding.message).toMatch(message);
  if (fixed !== undefined) expect(fix !== undefined, `whether there is a fix for ${show(finding)}`).toBe(fixed !== false);
  if (fixed) expect(lf(fix!.edits.map(({ path }) => applyFix(files, fix!)[path]).join('\n'))).toContain(fixed);
  if (safe !== undefined) expect(fix?.safe, `whether the fix is safe for ${show(finding)}`).toBe(safe);
}

/** The editor checks one file at a time. */
function expectSameByFile({ analysis, findings }: ReturnType<typeof checkFiles>, files: Files) {
  const { yaml, templates } = ownFiles(analysis);
  for (const only of Object.keys(files).filter((path) => yaml.includes(path) || templates.includes(path))) {
    const ofWhole = findings.filter(({ location }) => location.file.path === only);
    expect(checkAnalysis(analysis, { only }).map(show), `${only} by itself`).toEqual(ofWhole.map(show));
  }
}

/**
 * Makes the `check` function of a rule's tests. It compares these rules' findings, in file order, with what is expected. For every fix it
 * proves that the finding is gone, the YAML parses, comments stay, nothing new appears, and the hosts that were fine keep their plan.
 * It does all that with CRLF line ends too. Each file, checked by itself, must have the findings that it has in the whole.
 */
export function checker(...rules: Rule[]) {
  return (fixture: string, scenario: TestScenario, expected: (Expected | string)[] | 'some'): Finding[] => {
    const plain = parseFixture(fixture).files;
    const crlf = Object.fromEntries(Object.entries(plain).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')]));
    return [plain, crlf].map((files) => {
      const before = checkFiles(files, scenario);
      const findings = before.findings.filter(({ rule }) => rules.some(({ id }) => id === rule));
      if (files === plain) expectSameByFile(before, files);
      if (expected === 'some') expect(findings).not.toHaveLength(0);
      else expect(findings.map(show), before.findings.map(show).join('\n')).toHaveLength(expected.length);
      findings.forEach((finding, index) => {
        const item = expected === 'some' ? { changesOtherHosts: true } : expected[index]!;
        const wanted = typeof item === 'string' ? { at: item } : item;
        compare(files, finding, wanted);
        for (const fix of finding.fixes) proveFix(files, scenario, before, finding, fix, wanted);
      });
      return findings;
    })[0]!;
  };
}
