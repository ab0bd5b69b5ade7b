import type * as lsp from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Workspace } from '../project/workspace';
import { pathOfUri, uriOfPath } from './uris';
import { LIMITS } from '../base/limits';
import { decodeText } from '../base/text';

/** An editor drops the byte order mark, and evens out line ends. */
const comparable = (text: string): string => text.replace(/^\ufeff|\r/g, '');

/** The documents that the editor has open. Their text goes into the workspace. Each method returns the path that it touched. */
export class Documents {
  /** The one that was opened or edited last comes last. */
  private readonly byPath = new Map<string, TextDocument>();

  /** The texts with which a document has nothing unsaved: the disk's, and the one before while the editor has not yet reloaded. */
  private readonly savedTexts = new Map<string, readonly string[]>();
  /** Unmodified documents whose files were deleted. They are no part of the project until they are edited or saved again. */
  private readonly orphans = new Set<string>();

  constructor(private readonly workspace: Workspace) {}

  open({ textDocument: { uri, languageId, version, text } }: lsp.DidOpenTextDocumentParams): string | undefined {
    const path = pathOfUri(uri);
    if (path === undefined) return undefined;
    this.savedTexts.set(path, [this.textOnDisk(path) ?? []].flat());
    return this.store(path, TextDocument.create(uri, languageId, version, text));
  }

  change({ textDocument: { uri, version }, contentChanges }: lsp.DidChangeTextDocumentParams): string | undefined {
    const path = pathOfUri(uri);
    const document = path === undefined ? undefined : this.byPath.get(path);
    return path === undefined || !document ? undefined : this.store(path, TextDocument.update(document, contentChanges, version));
  }

  close({ textDocument: { uri } }: lsp.DidCloseTextDocumentParams): string | undefined {
    const path = pathOfUri(uri);
    if (path === undefined || !this.byPath.delete(path)) return undefined;
    this.savedTexts.delete(path);
    this.orphans.delete(path);
    this.workspace.close(path);
    return path;
  }

  private textOnDisk(path: string): string | undefined {
    const { fileSystem } = this.workspace;
    const bytes = (fileSystem.stat(path)?.size ?? Infinity) <= LIMITS.fileBytes ? fileSystem.read(path) : undefined;
    return bytes && comparable(decodeText(bytes).text);
  }

  /** To be called when files have changed on disk. */
  followDisk(): void {
    for (const [path, document] of this.byPath) {
      const [onDisk, text] = [this.textOnDisk(path), comparable(document.getText())];
      const isSaved = this.savedTexts.get(path)?.includes(text) === true;
      if (onDisk !== undefined) this.savedTexts.set(path, isSaved ? [onDisk, text] : [onDisk]);
      const isOrphan = isSaved && !this.workspace.fileSystem.stat(path);
      if (isOrphan === this.orphans.has(path)) continue;
      if (isOrphan) {
        this.orphans.add(path);
        this.workspace.close(path);
        this.workspace.changedOnDisk([path]);
      } else {
        this.orphans.delete(path);
        this.workspace.edit(path, document.getText());
      }
    }
  }

  private store(path: string, document: TextDocument): string {
    this.orphans.delete(path);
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
