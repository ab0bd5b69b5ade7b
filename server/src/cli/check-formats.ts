import { version } from '../../../package.json';
import { relativePath } from '../base/paths';
import type { Secrets } from '../base/secrets';
import type { Location, SourceFile, Span } from '../base/source';
import type { Workspace } from '../project/workspace';
import { RULES } from '../rules/registry';
import { fileSecrets, type MaskedFinding } from '../rules/engine/masking';
import type { Finding, Fix } from '../rules/engine/rule';
import { printable } from './terminal-text';

// What `check` prints for programs. Lines and columns start at 1, and an end is the column after the last character.

function rangeOf(file: SourceFile, { start, end }: Span): { line: number; column: number; endLine: number; endColumn: number } {
  const [from, to] = [file.positionAt(start), file.positionAt(end)];
  return { line: from.line + 1, column: from.character + 1, endLine: to.line + 1, endColumn: to.character + 1 };
}

function placeOf(location: Location, cwd: string): { file: string } & ReturnType<typeof rangeOf> {
  return { file: relativePath(cwd, location.file.path), ...rangeOf(location.file, location) };
}

export function findingsJson(findings: readonly Finding[], cwd: string): string {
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
  return `${JSON.stringify({ version: 1, findings: items })}\n`;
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

const SARIF_LEVELS = { error: 'error', warning: 'warning', hint: 'note' };

/** In SARIF's plain text, single braces are placeholders and `[a](b)` is a link. */
function sarifText(text: string): { text: string } {
  const escaped = text.replace(/[{}]/g, '$&$&');
  return { text: escaped.includes('](') ? escaped.replace(/[\\[\]]/g, '\\$&') : escaped };
}

export function sarifLog(findings: readonly MaskedFinding[], workspace: Workspace, cwd: string): string {
  const artifactOf = (path: string): object => ({ uri: relativePath(cwd, path).split('/').map(encodeURIComponent).join('/') });
  const regionOf = (file: SourceFile, span: Span): object => {
    const { line, column, endLine, endColumn } = rangeOf(file, span);
    return { startLine: line, startColumn: column, endLine, endColumn };
  };
  const locationOf = (location: Location): object => ({
    physicalLocation: { artifactLocation: artifactOf(location.file.path), region: regionOf(location.file, location) },
  });
  const fixOf = ({ title, safe, edits }: Fix, secrets: Secrets): object[] => {
    const artifactChanges = edits.flatMap((edit) => {
      const file = workspace.source(edit.path);
      if (!file || !('edits' in edit) || edit.edits.length === 0) return [];
      // A masked fix would write the mark into the file.
      if (edit.edits.some(({ text }) => [secrets, fileSecrets(workspace, file)].some((each) => each.spansIn(text).length > 0))) return [];
      const replacements = edit.edits.map((each) => ({ deletedRegion: regionOf(file, each), insertedContent: { text: each.text } }));
      return [{ artifactLocation: artifactOf(edit.path), replacements }];
    });
    // SARIF has no way to make a file.
    return artifactChanges.length === edits.length ? [{ description: sarifText(title), artifactChanges, properties: { safe } }] : [];
  };
  const rules = RULES.map(({ id, manual }) => {
    const why = manual.why.trim().replace(/\n +/g, '\n');
    return { id, shortDescription: sarifText(manual.summary), help: { ...sarifText(why), markdown: why.replace(/[{}]/g, '$&$&') } };
  });
  const results = findings.map(({ rule, severity, location, hosts, message, related, fixes, secrets }) => ({
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: SARIF_LEVELS[severity],
    message: sarifText(message),
    locations: [locationOf(location)],
    relatedLocations: related.map((each, index) => ({ id: index + 1, ...locationOf(each.location), message: sarifText(each.message) })),
    fixes: fixes.flatMap((fix) => fixOf(fix, secrets)),
    properties: { hosts },
  }));
  const run = { tool: { driver: { name: 'Rolecast', semanticVersion: version, rules } }, columnKind: 'utf16CodeUnits', results };
  return `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] })}\n`;
}
