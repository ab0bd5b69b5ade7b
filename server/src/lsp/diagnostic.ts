import { DiagnosticSeverity } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import { joinPath, normalizePath } from '../base/paths';
import { ruleDocumentation } from '../rules/engine/check';
import type { Finding } from '../rules/engine/rule';
import { rangeOf, type Converter } from './convert';
import { uriOfPath } from './uris';

const SEVERITIES = { error: DiagnosticSeverity.Error, warning: DiagnosticSeverity.Warning, hint: DiagnosticSeverity.Hint };

/** The bundle is in dist/, and the rules' pages are shipped beside that. */
const PACKAGE_ROOT = joinPath(normalizePath(__dirname), '..');

export function diagnosticOf({ rule, severity, location, message, related }: Finding, convert: Converter): lsp.Diagnostic {
  return {
    range: rangeOf(location.file, location),
    severity: SEVERITIES[severity],
    source: 'rolecast',
    code: rule,
    codeDescription: { href: uriOfPath(joinPath(PACKAGE_ROOT, ruleDocumentation(rule))) },
    message,
    ...(related.length > 0
      ? { relatedInformation: related.map((each) => ({ location: convert.location(each.location), message: each.message })) }
      : {}),
  };
}
