import { CodeActionKind } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import { meet, type TextEdit } from '../../base/source';
import { ignoreFixes } from '../../rules/engine/ignore-fix';
import type { Finding, Fix } from '../../rules/engine/rule';
import type { ActionRequest } from '../actions';
import { checkerOf } from '../checker';
import { diagnosticOf } from '../diagnostic';
import { otherCallsOf } from '../other-calls';
import type { Server } from '../server';
import { projectFor } from '../../project/project';
import { isThirdParty } from '../../project/third-party';
import { firstFew } from '../../base/words';
import { doubtedGroups, systemEdits } from '../../ide/systems';

export const capabilities: lsp.ServerCapabilities = {};

const FIX_ALL = `${CodeActionKind.SourceFixAll}.rolecast`;

export function register(server: Server): void {
  server.actions.addProvider({ kinds: [CodeActionKind.QuickFix], provide: (request) => quickFixes(server, request) });
  server.actions.addProvider({ kinds: [FIX_ALL], provide: (request) => fixAll(server, request) });
}

async function findingsIn(server: Server, { path, file }: ActionRequest): Promise<readonly Finding[]> {
  while (server.settingsFor(path).diagnostics && server.workspace.source(path) === file) {
    const others = otherCallsOf(server);
    const findings = others.hadFindings(path) ? await others.check(path) : (await checkerOf(server).check(path))?.findings;
    if (findings) return findings;
  }
  return [];
}

async function quickFixes(server: Server, request: ActionRequest): Promise<lsp.CodeAction[]> {
  const { convert } = server;
  const { start, end } = request.span;
  const findings = (await findingsIn(server, request)).filter(({ location }) => location.start <= end && start <= location.end);
  const actionsOf = (finding: Finding, fixes: readonly Fix[]): lsp.CodeAction[] =>
    fixes
      .filter(({ edits }) => convert.canApply(edits))
      .map((fix, index) => ({
        title: fix.title.replaceAll('`', ''),
        kind: CodeActionKind.QuickFix,
        diagnostics: [diagnosticOf(finding, convert)],
        isPreferred: fix.safe && index === 0,
        edit: convert.workspaceEdit(fix.edits),
      }));
  // A comment does not help a file that Ansible cannot read.
  const ignorable = findings.filter(
    ({ rule }, index) => rule !== 'yaml-syntax' && findings.findIndex((other) => other.rule === rule) === index,
  );
  return [
    ...findings.flatMap((finding) => actionsOf(finding, finding.fixes)),
    ...systemActions(server, request.path, findings),
    ...ignorable.flatMap((finding) => actionsOf(finding, ignoreFixes(finding))),
  ];
}

/** Where the evidence leaves a group no other system, VS Code asks for one. */
function systemActions(server: Server, path: string, findings: readonly Finding[]): lsp.CodeAction[] {
  const { convert, session } = server;
  const setup = findings.length > 0 ? session.analysisFor(path, true)?.setup : undefined;
  if (!setup || setup.project.configResult.problems.length > 0) return [];
  const actions = findings.flatMap((finding) =>
    doubtedGroups(setup, finding).flatMap(({ names, systems, rest }): lsp.CodeAction[] => {
      const title = `This group does not run that (${firstFew(names, 3)}: ${systems})`;
      const action = { title, kind: CodeActionKind.QuickFix, diagnostics: [diagnosticOf(finding, convert)] };
      if (rest.length === 0)
        return server.isVsCode
          ? [{ ...action, command: { title, command: 'rolecast.setSystem', arguments: [convert.uri(path), names] } }]
          : [];
      const edits = systemEdits(setup, names, rest);
      return convert.canApply(edits) ? [{ ...action, edit: convert.workspaceEdit(edits) }] : [];
    }),
  );
  return actions.filter(({ title }, index) => actions.findIndex((other) => other.title === title) === index);
}

/** The safe fixes that touch only this file and not each other. It is worked out only when asked for by its kind. */
async function fixAll(server: Server, request: ActionRequest): Promise<lsp.CodeAction[]> {
  const { path } = request;
  const role = request.context.only && projectFor(server.workspace, path).roleOf(path);
  // The next `ansible-galaxy install` would undo the fixes.
  if (!request.context.only || (role && isThirdParty(role))) return [];
  const chosen: TextEdit[] = [];
  for (const finding of await findingsIn(server, request)) {
    const fix = finding.fixes.find(({ safe }) => safe);
    if (!fix?.edits.every((each) => each.path === path)) continue;
    const edits = fix.edits.flatMap((each) => ('edits' in each ? each.edits : []));
    if (!edits.some((edit) => chosen.some((other) => meet(edit, other)))) chosen.push(...edits);
  }
  return chosen.length === 0
    ? []
    : [{ title: 'Apply all safe Rolecast fixes', kind: FIX_ALL, edit: server.convert.workspaceEdit([{ path, edits: chosen }]) }];
}
