import type * as lsp from 'vscode-languageserver';
import type { FileEdit } from '../base/file-edits';
import { SourceFile, type Location, type Span, type TextEdit } from '../base/source';
import type { Workspace } from '../project/workspace';
import type { Documents } from './documents';
import { pathOfUri } from './uris';

export interface Cursor {
  readonly path: string;
  readonly file: SourceFile;
  readonly offset: number;
}

export function rangeOf(file: SourceFile, { start, end }: Span): lsp.Range {
  return { start: file.positionAt(start), end: file.positionAt(end) };
}

export function spanOf(file: SourceFile, { start, end }: lsp.Range): Span {
  return { start: file.offsetAt(start), end: file.offsetAt(end) };
}

export function textEditOf(file: SourceFile, edit: TextEdit): lsp.TextEdit {
  return { range: rangeOf(file, edit), newText: edit.text };
}

/** Between the protocol's URIs and positions, and our paths and offsets. */
export class Converter {
  constructor(
    private readonly workspace: Workspace,
    private readonly documents: Documents,
    private readonly client: lsp.ClientCapabilities,
  ) {}

  path(uri: string): string | undefined {
    return pathOfUri(uri);
  }

  uri(path: string): string {
    return this.documents.uriOf(path);
  }

  /** The current text of a document. */
  file({ uri }: lsp.TextDocumentIdentifier): SourceFile | undefined {
    const path = pathOfUri(uri);
    return path === undefined ? undefined : this.workspace.source(path);
  }

  cursor({ textDocument, position }: lsp.TextDocumentPositionParams): Cursor | undefined {
    const file = this.file(textDocument);
    return file && { path: file.path, file, offset: file.offsetAt(position) };
  }

  location(location: Location): lsp.Location {
    return { uri: this.uri(location.file.path), range: rangeOf(location.file, location) };
  }

  /** Whether the client can apply the edits: not every one can make a file. */
  canApply(edits: readonly FileEdit[]): boolean {
    const { documentChanges, resourceOperations } = this.client.workspace?.workspaceEdit ?? {};
    return edits.every((edit) => 'edits' in edit) || (documentChanges === true && resourceOperations?.includes('create') === true);
  }

  /** With the documents' versions where the client takes them, so that it refuses an edit to text that has changed since. */
  workspaceEdit(edits: readonly FileEdit[]): lsp.WorkspaceEdit {
    // VS Code undoes an edit in one step only if its files are made before any text changes.
    const changes = edits.flatMap((edit) => this.changesFor(edit)).sort((a, b) => Number('edits' in a) - Number('edits' in b));
    if (this.client.workspace?.workspaceEdit?.documentChanges) return { documentChanges: changes };
    const byUri = new Map<string, lsp.TextEdit[]>();
    for (const change of changes) {
      if ('edits' in change) byUri.set(change.textDocument.uri, [...(byUri.get(change.textDocument.uri) ?? []), ...change.edits]);
    }
    return { changes: Object.fromEntries(byUri) };
  }

  private changesFor(
    edit: FileEdit,
  ): (lsp.CreateFile | { textDocument: lsp.OptionalVersionedTextDocumentIdentifier; edits: lsp.TextEdit[] })[] {
    const uri = this.uri(edit.path);
    const textDocument = { uri, version: this.documents.versionOf(edit.path) ?? null };
    const file = this.workspace.source(edit.path) ?? new SourceFile(edit.path, '');
    if ('edits' in edit) return [{ textDocument, edits: edit.edits.map((each) => textEditOf(file, each)) }];
    return [
      { kind: 'create', uri },
      { textDocument, edits: [textEditOf(file, { start: 0, end: 0, text: edit.create })] },
    ];
  }
}
