import type * as lsp from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Workspace } from '../project/workspace';
import { pathOfUri, uriOfPath } from './uris';

/** The documents that the editor has open. Their text goes into the workspace. Each method returns the path that it touched. */
export class Documents {
  /** The one that was opened or edited last comes last. */
  private readonly byPath = new Map<string, TextDocument>();

  constructor(private readonly workspace: Workspace) {}

  open({ textDocument: { uri, languageId, version, text } }: lsp.DidOpenTextDocumentParams): string | undefined {
    const path = pathOfUri(uri);
    return path === undefined ? undefined : this.store(path, TextDocument.create(uri, languageId, version, text));
  }

  change({ textDocument: { uri, version }, contentChanges }: lsp.DidChangeTextDocumentParams): string | undefined {
    const path = pathOfUri(uri);
    const document = path === undefined ? undefined : this.byPath.get(path);
    return path === undefined || !document ? undefined : this.store(path, TextDocument.update(document, contentChanges, version));
  }

  close({ textDocument: { uri } }: lsp.DidCloseTextDocumentParams): string | undefined {
    const path = pathOfUri(uri);
    if (path === undefined || !this.byPath.delete(path)) return undefined;
    this.workspace.close(path);
    return path;
  }

  private store(path: string, document: TextDocument): string {
    this.byPath.delete(path);
    this.byPath.set(path, document);
    this.workspace.edit(path, document.getText());
    return path;
  }

  /** The one that was opened or edited last comes first. */
  get paths(): string[] {
    return [...this.byPath.keys()].reverse();
  }

  /** Undefined for a file that is not open. */
  versionOf(path: string): number | undefined {
    return this.byPath.get(path)?.version;
  }

  languageOf(path: string): string | undefined {
    return this.byPath.get(path)?.languageId;
  }

  /** Editors differ in what they percent-encode, so an open document keeps the spelling that it came with. */
  uriOf(path: string): string {
    return this.byPath.get(path)?.uri ?? uriOfPath(path);
  }
}
