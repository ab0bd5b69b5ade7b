import { DocumentHighlightKind, MessageType, SymbolKind } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import type { SourceFile } from '../../base/source';
import { definitionsOf, needsPlans } from '../../ide/navigation/definition';
import { ansibleProjectOf } from '../../ide/ansible-files';
import { outlineOf, type OutlineSymbol } from '../../ide/navigation/outline';
import { highlightsOf, linksIn, referencesTo } from '../../ide/navigation/references';
import { prepareRename, rename, renameNote } from '../../ide/navigation/rename';
import { subjectAt, type Subject } from '../../ide/navigation/subject';
import { workspaceSymbols } from '../../ide/navigation/workspace-symbols';
import { projectFor, type Project } from '../../project/project';
import { rangeOf } from '../convert';
import type { Server } from '../server';
import { proveRename } from '../../ide/navigation/rename-proof';
import { cancelled } from '../cancellation';
import { proved } from '../proving';

export const capabilities: lsp.ServerCapabilities = {
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: { label: 'Rolecast' },
  workspaceSymbolProvider: true,
  documentLinkProvider: {},
};

const SYMBOL_KINDS: Record<OutlineSymbol['kind'], SymbolKind> = {
  play: SymbolKind.Class,
  role: SymbolKind.Module,
  section: SymbolKind.Namespace,
  block: SymbolKind.Struct,
  task: SymbolKind.Function,
  include: SymbolKind.File,
  handler: SymbolKind.Event,
  variable: SymbolKind.Variable,
  map: SymbolKind.Object,
  package: SymbolKind.Package,
};

function nested(file: SourceFile, { name, kind, detail, span, nameSpan, children }: OutlineSymbol): lsp.DocumentSymbol {
  return {
    name,
    detail,
    kind: SYMBOL_KINDS[kind],
    range: rangeOf(file, span),
    selectionRange: rangeOf(file, nameSpan),
    children: children.map((child) => nested(file, child)),
  };
}

function flat(uri: string, { name, kind, range, children = [] }: lsp.DocumentSymbol, containerName = ''): lsp.SymbolInformation[] {
  return [{ name, kind, location: { uri, range }, containerName }, ...children.flatMap((child) => flat(uri, child, name))];
}

export function register(server: Server): void {
  const { connection, convert, session, client } = server;
  /** Those of the files that were opened: a project may lie below a folder of the workspace, or outside all of them. */
  const projectRoots = new Set<string>();
  const subjectOf = (params: lsp.TextDocumentPositionParams): Subject | undefined => {
    const cursor = convert.cursor(params);
    return cursor && subjectAt(session, cursor.path, cursor.offset);
  };
  const opened = (document: lsp.TextDocumentIdentifier): { file: SourceFile; project: Project } | undefined => {
    const file = convert.file(document);
    const project = file && ansibleProjectOf(session, file.path);
    return file && project && { file, project };
  };
  server.on('analysed', (_path, { setup }) => projectRoots.add(setup.project.root));

  connection.onDefinition(
    server.guard('definition', async (params, token) => {
      const first = subjectOf(params);
      if (first && needsPlans(first)) await server.planned(first.cursor.file.path, token);
      const subject = first && subjectOf(params);
      if (!subject) return null;
      const locations = definitionsOf(session, subject).map((location) => convert.location(location));
      if (!client.textDocument?.definition?.linkSupport) return locations;
      const originSelectionRange = rangeOf(subject.cursor.file, subject.span);
      return locations.map(({ uri, range }): lsp.LocationLink => ({
        originSelectionRange,
        targetUri: uri,
        targetRange: range,
        targetSelectionRange: range,
      }));
    }),
  );

  connection.onReferences(
    server.guard('references', (params) => {
      const subject = subjectOf(params);
      return (
        subject &&
        referencesTo(subject)
          .filter(({ isDefinition }) => params.context?.includeDeclaration !== false || !isDefinition)
          .map((each) => convert.location(each))
      );
    }),
  );

  connection.onDocumentHighlight(
    server.guard('documentHighlight', (params) => {
      const subject = subjectOf(params);
      return (
        subject &&
        highlightsOf(subject).map((each) => ({
          range: rangeOf(each.file, each),
          kind: each.isDefinition ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
        }))
      );
    }),
  );

  connection.onPrepareRename(
    server.guard('prepareRename', (params) => {
      const subject = subjectOf(params);
      return subject && { range: rangeOf(subject.cursor.file, subject.span), placeholder: prepareRename(subject) };
    }),
  );

  connection.onRenameRequest(
    server.guard('rename', async (params, token) => {
      const subject = subjectOf(params);
      if (!subject) return null;
      const edits = rename(subject, params.newName);
      if (edits.length > 0 && !(await proved(server, proveRename(session, subject, edits), token))) throw cancelled();
      const note = edits.length > 0 ? renameNote(subject) : undefined;
      if (note) server.show(MessageType.Info, note);
      return convert.workspaceEdit(edits);
    }),
  );

  connection.onDocumentSymbol(
    server.guard('documentSymbol', ({ textDocument }) => {
      const found = opened(textDocument);
      const symbols = found && outlineOf(found.project, found.file.path).map((each) => nested(found.file, each));
      return client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport
        ? symbols
        : symbols?.flatMap((each) => flat(textDocument.uri, each));
    }),
  );

  connection.onWorkspaceSymbol(
    server.guard('workspaceSymbol', ({ query }) => {
      const projects = new Set([...server.workspace.folders, ...projectRoots].map((folder) => projectFor(server.workspace, folder)));
      const symbols = [...projects].flatMap((project) => workspaceSymbols(project, query));
      const byPlace = new Map(symbols.map((each) => [`${each.kind} ${each.location.start} ${each.location.file.path}`, each]));
      return [...byPlace.values()].map(({ name, kind, container, location }) => ({
        name,
        kind: SYMBOL_KINDS[kind],
        containerName: container,
        location: convert.location(location),
      }));
    }),
  );

  connection.onDocumentLinks(
    server.guard('documentLink', ({ textDocument }) => {
      const found = opened(textDocument);
      return (
        found &&
        linksIn(found.project, found.file).map(({ location, target }) => ({
          range: rangeOf(found.file, location),
          target: convert.uri(target),
        }))
      );
    }),
  );
}
