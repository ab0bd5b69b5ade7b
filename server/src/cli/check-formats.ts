import type * as Crypto from 'node:crypto';
import { relativePath } from '../base/paths';
import { lineOf, type Location, type SourceFile, type Span } from '../base/source';
import { lineHashOf } from '../rules/engine/baseline';
import { GAP_KINDS } from '../rules/engine/coverage';
import type { Finding } from '../rules/engine/rule';
import { hostsOf } from './check-hosts';
import type { CheckResult } from './check-run';
import { printable } from './terminal-text';

// What `check` prints for programs. Lines and columns start at 1, and an end is the column after the last character.

export function rangeOf(file: SourceFile, { start, end }: Span): { line: number; column: number; endLine: number; endColumn: number } {
  const [from, to] = [file.positionAt(start), file.positionAt(end)];
  return { line: from.line + 1, column: from.character + 1, endLine: to.line + 1, endColumn: to.character + 1 };
}

function placeOf(location: Location, cwd: string): { file: string } & ReturnType<typeof rangeOf> {
  return { file: relativePath(cwd, location.file.path), ...rangeOf(location.file, location) };
}

const lineIn = (location: Location, cwd: string): { file: string; line: number } => ({
  file: relativePath(cwd, location.file.path) || '.',
  line: lineOf(location),
});

export function resultJson({ findings, hiddenHints, outcomes, coverage }: CheckResult, cwd: string): string {
  const items = findings.map(({ rule, severity, location, hosts, message, related, fixes }) => ({
    rule,
    severity,
    ...placeOf(location, cwd),
    hosts,
    message,
    fixable: fixes.some(({ safe }) => safe),
    fixes: fixes.map(({ title, safe }) => ({ title, safe })),
    related: related.map((each) => ({ ...placeOf(each.location, cwd), message: each.message })),
  }));
  const { files, tasks, reachedTasks } = coverage;
  const unchecked = coverage.unchecked.map(({ kind, location, cause }) => ({
    ...lineIn(location, cwd),
    kind,
    cause,
    remedy: GAP_KINDS[kind].remedy,
  }));
  const hosts = hostsOf(outcomes).map((host) => ({
    ...host,
    evidence: host.evidence.map(({ location, text }) => ({ ...lineIn(location, cwd), text })),
  }));
  const checked = { files: files.map((path) => relativePath(cwd, path)), tasks, reachedTasks };
  return `${JSON.stringify({ version: 1, findings: items, hiddenHints: hiddenHints.length, coverage: { hosts: hosts, ...checked, unchecked } })}\n`;
}

const GITHUB_LEVELS = { error: 'error', warning: 'warning', hint: 'notice' };

export function githubAnnotations(findings: readonly Finding[], cwd: string): string {
  const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);
  return findings
    .map(({ rule, severity, location, message, related }) => {
      const { file, line, column, endLine, endColumn } = placeOf(location, cwd);
      // GitHub takes columns only within one line.
      const columns = line === endLine ? `,col=${column},endColumn=${Math.max(column, endColumn - 1)}` : '';
      const notes = related.map((each) => `${placeOf(each.location, cwd).file}:${placeOf(each.location, cwd).line}: ${each.message}`);
      const text = data([message, ...notes].map(printable).join('\n'));
      return `::${GITHUB_LEVELS[severity]} file=${property(file)},line=${line},endLine=${endLine}${columns},title=${property(`Rolecast: ${rule}`)}::${text}\n`;
    })
    .join('');
}

/** For each finding, a text that stays the same while lines move and messages change. Equal findings are numbered. */
export function fingerprintsOf(findings: readonly Finding[]): string[] {
  const counts = new Map<string, number>();
  return findings.map((finding) => {
    const hash = lineHashOf(finding);
    const key = `${finding.location.file.path}\0${finding.rule}\0${hash}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return `${hash}:${counts.get(key)}`;
  });
}

const GITLAB_LEVELS = { error: 'critical', warning: 'major', hint: 'info' };

/** GitLab shows one entry for each fingerprint, so that must tell files and rules apart too. */
export function codeQualityReport(findings: readonly Finding[], cwd: string): string {
  const { createHash } = require('node:crypto') as typeof Crypto;
  const fingerprints = fingerprintsOf(findings);
  const entries = findings.map(({ rule, severity, location, message }, index) => {
    const { file, line, endLine } = placeOf(location, cwd);
    return {
      description: message,
      check_name: rule,
      fingerprint: createHash('sha256').update(`${file}\0${rule}\0${fingerprints[index]}`).digest('hex'),
      severity: GITLAB_LEVELS[severity],
      location: { path: file, lines: { begin: line, end: endLine } },
    };
  });
  return `${JSON.stringify(entries)}\n`;
}
