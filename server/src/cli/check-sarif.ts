import { version } from '../../../package.json';
import { isInside, relativePath } from '../base/paths';
import type { Secrets } from '../base/secrets';
import type { Location, SourceFile, Span } from '../base/source';
import { clipped, oneLine } from '../base/words';
import type { Workspace } from '../project/workspace';
import { isFailure } from '../rules/engine/coverage';
import { SEVERITIES } from '../rules/engine/findings';
import { fileSecrets } from '../rules/engine/masking';
import type { Fix } from '../rules/engine/rule';
import { RULES } from '../rules/registry';
import { fingerprintsOf, rangeOf } from './check-formats';
import type { CheckResult } from './check-run';

// SARIF 2.1.0, with what GitHub's code scanning requires ("SARIF support for code scanning" in its docs).

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;
/** GitHub takes 1,024 characters, and escaping adds some. */
const MAX_DESCRIPTION = 900;

const SARIF_LEVELS = { error: 'error', warning: 'warning', hint: 'note' };

/** In SARIF's plain text, single braces are placeholders and `[a](b)` is a link. */
function sarifText(text: string): { text: string } {
  const escaped = text.replace(/[{}]/g, '$&$&');
  return { text: escaped.includes('](') ? escaped.replace(/[\\[\]]/g, '\\$&') : escaped };
}

export function sarifLog({ findings, coverage }: CheckResult, workspace: Workspace, cwd: string): string {
  // GitHub shows no result in a file that it reaches through a link.
  const top = workspace.realPath(cwd);
  const shown = (path: string): string =>
    isInside(top, workspace.realPath(path)) ? relativePath(top, workspace.realPath(path)) : relativePath(cwd, path);
  const artifactOf = (path: string): object => ({ uri: (shown(path) || '.').split('/').map(encodeURIComponent).join('/') });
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
    const fullDescription = sarifText(clipped(oneLine(`${manual.summary} ${why.split('\n\n')[0] ?? ''}`), MAX_DESCRIPTION));
    return {
      id,
      name: id,
      shortDescription: sarifText(manual.summary),
      fullDescription,
      help: { ...sarifText(why), markdown: why.replace(/[{}]/g, '$&$&') },
    };
  });
  const kept =
    findings.length <= MAX_RESULTS
      ? findings
      : findings.toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity)).slice(0, MAX_RESULTS);
  const fingerprints = fingerprintsOf(kept);
  const results = kept.map(({ rule, severity, location, hosts, message, related, fixes, secrets }, at) => ({
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: SARIF_LEVELS[severity],
    message: sarifText(message),
    locations: [locationOf(location)],
    partialFingerprints: { primaryLocationLineHash: fingerprints[at] },
    relatedLocations: related.map((each, index) => ({ id: index + 1, ...locationOf(each.location), message: sarifText(each.message) })),
    fixes: fixes.flatMap((fix) => fixOf(fix, secrets)),
    properties: { hosts },
  }));
  const notifications = coverage.unchecked.map((gap) => ({
    level: isFailure(gap) ? 'error' : 'note',
    message: sarifText(gap.cause),
    locations: [locationOf(gap.location)],
  }));
  const invocations = [{ executionSuccessful: !coverage.unchecked.some(isFailure), toolExecutionNotifications: notifications }];
  const run = {
    tool: { driver: { name: 'Rolecast', semanticVersion: version, rules } },
    invocations,
    columnKind: 'utf16CodeUnits',
    results,
  };
  return `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] })}\n`;
}
