import { isUtf8 } from 'node:buffer';
import { cached } from '../base/cache';
import { LIMITS } from '../base/limits';
import { baseName, dirName, isInside } from '../base/paths';
import { SourceFile } from '../base/source';
import { decodeText } from '../base/text';
import { sitesOf } from '../model/expressions';
import type { YamlDocument, YamlProblem } from '../yaml/nodes';
import { parseYaml } from '../yaml/parse';
import type { Environment, FileSystem } from './file-system';

interface Content {
  readonly file: SourceFile;
  /** Why the text cannot be used as YAML. */
  readonly refusal: Pick<YamlProblem, 'kind' | 'message'> | undefined;
  document?: YamlDocument;
}

function tooLarge(path: string, text = ''): Content {
  const message = `The file is larger than Rolecast's limit of ${LIMITS.fileBytes / 1024 / 1024} MB, and is not read.`;
  return { file: new SourceFile(path, text), refusal: { kind: 'limit', message } };
}

function faultsIn(document: YamlDocument): number {
  if (document.problems.length > 0) return Infinity;
  return document.root ? sitesOf(document.root).filter((site) => site.errors.length > 0).length : 0;
}

/** Files as the editor sees them: unsaved edits over a file system, each read and parsed once. */
export class Workspace {
  /** Grows with every change. */
  revision = 0;
  /** Grows when a file or folder may have come or gone. */
  layoutRevision = 0;
  /** The files and folders that were found to be there, and closed to this user. */
  readonly unreadable = new Set<string>();
  private readonly changedAt = new Map<string, number>();
  private readonly contents = new Map<string, Content | undefined>();
  private readonly overlays = new Map<string, Content>();
  private readonly lastGood = new Map<string, YamlDocument>();
  private readonly settled = new WeakSet<YamlDocument>();
  private readonly kinds = new Map<string, 'file' | 'directory' | undefined>();
  private readonly listings = new Map<string, readonly string[]>();
  private readonly diskListings = new Map<string, ReadonlySet<string>>();
  private readonly realPaths = new Map<string, string | undefined>();

  /** `folders` are those that the user opened: a project may read what is in them. */
  constructor(
    readonly fileSystem: FileSystem,
    public folders: readonly string[] = [],
  ) {}

  get env(): Environment {
    return this.fileSystem.env ?? {};
  }

  get openPaths(): string[] {
    return [...this.overlays.keys()];
  }

  /** Sets the unsaved text of a file. */
  edit(path: string, text: string): void {
    const before = this.content(path);
    if (before?.file.text === text) {
      this.overlays.set(path, before);
      return;
    }
    if (before && !this.lastGood.has(path) && !path.endsWith('.j2')) this.lastGood.set(path, parsed(before));
    this.overlays.set(
      path,
      text.length > LIMITS.fileBytes ? tooLarge(path, text) : { file: new SourceFile(path, text), refusal: undefined },
    );
    this.changedAt.set(path, ++this.revision);
    if (!before) this.forgetLayout();
  }

  /** Drops a file's unsaved text. */
  close(path: string): void {
    const overlay = this.overlays.get(path);
    this.overlays.delete(path);
    const hadOlder = this.lastGood.delete(path);
    if (overlay && (hadOlder || overlay !== this.contents.get(path))) this.changedOnDisk([path]);
  }

  /** For files or folders that were written, made or removed. */
  changedOnDisk(paths: readonly string[]): void {
    let layoutChanged = false;
    for (const path of paths) {
      const wasFile = this.kinds.get(path) === 'file' && this.contents.has(path);
      this.contents.delete(path);
      this.changedAt.set(path, this.revision + 1);
      if (wasFile && this.fileSystem.stat(path)?.kind === 'file') continue;
      layoutChanged = true;
      for (const known of this.contents.keys()) if (isInside(path, known)) this.contents.delete(known);
    }
    this.revision++;
    if (layoutChanged) this.forgetLayout();
  }

  /** The files edited after a revision. It says nothing across a change of layout. */
  changedSince(revision: number): string[] {
    return [...this.changedAt].flatMap(([path, at]) => (at > revision ? [path] : []));
  }

  private forgetLayout(): void {
    for (const store of [this.kinds, this.listings, this.diskListings, this.realPaths, this.changedAt]) store.clear();
    for (const [path, content] of this.contents) if (!content) this.contents.delete(path);
    this.layoutRevision++;
  }

  /** A workspace in which some files have other text, for trying an edit. It shares what this one has parsed. */
  withEdits(texts: ReadonlyMap<string, string>): Workspace {
    const trial = new Workspace(this.fileSystem, this.folders);
    for (const [path, content] of this.contents) if (content) trial.contents.set(path, content);
    for (const [path, content] of this.overlays) trial.overlays.set(path, content);
    for (const path of this.unreadable) trial.unreadable.add(path);
    for (const [path, text] of texts) trial.edit(path, text);
    trial.lastGood.clear();
    return trial;
  }

  kind(path: string): 'file' | 'directory' | undefined {
    return cached(this.kinds, path, () => {
      if (this.overlays.has(path)) return 'file';
      const onDisk = this.fileSystem.stat(path)?.kind;
      if (onDisk && !this.differsInCase(path)) return onDisk;
      return [...this.overlays.keys()].some((each) => isInside(path, each)) ? 'directory' : undefined;
    });
  }

  /** Ansible mostly runs on Linux, where `Redhat.yml` is not `RedHat.yml`, though this disk may ignore case. What the user opened is exempt. */
  private differsInCase(path: string): boolean {
    const [parent, name] = [dirName(path), baseName(path)];
    if (parent === path || [...this.folders, this.fileSystem.cwd ?? ''].some((folder) => isInside(path, folder))) return false;
    const names = this.namesOnDisk(parent);
    return names.has(name) ? !this.kind(parent) : [...names].some((each) => each.toLowerCase() === name.toLowerCase());
  }

  private namesOnDisk(folder: string): ReadonlySet<string> {
    return cached(this.diskListings, folder, () => {
      const names = this.fileSystem.list(folder);
      if (names.length === 0 && this.fileSystem.isClosed?.(folder)) this.unreadable.add(folder);
      return new Set(names);
    });
  }

  isFile(path: string): boolean {
    return this.kind(path) === 'file';
  }

  isDirectory(path: string): boolean {
    return this.kind(path) === 'directory';
  }

  /** The names in a folder, sorted. */
  list(path: string): readonly string[] {
    return cached(this.listings, path, () => {
      if (!this.isDirectory(path)) return [];
      const unsaved = [...this.overlays.keys()]
        .filter((each) => each.startsWith(`${path}/`))
        .map((each) => each.slice(path.length + 1).replace(/\/.*/, ''));
      return [...new Set([...this.namesOnDisk(path), ...unsaved])].sort();
    });
  }

  /** With links followed. What does not exist on disk is placed in its nearest real folder. */
  realPath(path: string): string {
    const real = cached(this.realPaths, path, () => (this.kind(path) ? this.fileSystem.realPath(path) : undefined));
    if (real !== undefined) return real;
    const parent = dirName(path);
    return parent === path ? path : this.realPath(parent).replace(/\/$/, '') + path.slice(parent.replace(/\/$/, '').length);
  }

  private content(path: string): Content | undefined {
    return this.overlays.get(path) ?? cached(this.contents, path, () => this.load(path));
  }

  private load(path: string): Content | undefined {
    this.unreadable.delete(path);
    if (this.kind(path) !== 'file') return undefined;
    if ((this.fileSystem.stat(path)?.size ?? 0) > LIMITS.fileBytes) return tooLarge(path);
    const bytes = this.fileSystem.read(path);
    if (!bytes && !this.fileSystem.stat(path)) return undefined;
    if (!bytes) {
      this.unreadable.add(path);
      // As with a file past the limit, whatever rests on it is unknown.
      return { file: new SourceFile(path, ''), refusal: { kind: 'limit', message: 'The file cannot be read.' } };
    }
    const file = new SourceFile(path, decodeText(bytes).text);
    if (file.text.startsWith('\0GITCRYPT')) return { file, refusal: { kind: 'vault', message: 'The file is encrypted with git-crypt.' } };
    const message = 'Ansible reads only UTF-8, and this file is in UTF-16 or another encoding. Save it as UTF-8.';
    return { file, refusal: isUtf8(bytes) ? undefined : { kind: 'syntax', message } };
  }

  source(path: string): SourceFile | undefined {
    return this.content(path)?.file;
  }

  /** Also true of a file that is `unreadable`: either way, its text is not there. */
  isTooLarge(path: string): boolean {
    return this.content(path)?.refusal?.kind === 'limit';
  }

  /** The file as it is now, however broken. */
  document(path: string): YamlDocument | undefined {
    const content = this.content(path);
    return content && parsed(content);
  }

  /** What plans are made from: while an edit has left the YAML or Jinja half typed, the last version before it. */
  goodDocument(path: string): YamlDocument | undefined {
    const current = this.document(path);
    const good = this.lastGood.get(path);
    if (!current || !good || good === current) return current;
    if (this.settled.has(current)) return good;
    this.settled.add(current);
    if (faultsIn(current) > faultsIn(good)) return good;
    this.lastGood.set(path, current);
    return current;
  }
}

/** YAML reads such a file as one long text. */
const LATE_VAULT_HEADER = /^(?!\$)(?:(?:---)?[ \t]*(?:#.*)?\r?\n)*[ \t]*\$ANSIBLE_VAULT;/;
const NOT_DECRYPTED: Content['refusal'] = {
  kind: 'syntax',
  message: 'Ansible decrypts a file only if it starts with `$ANSIBLE_VAULT`. Remove what stands before that.',
};

function parsed(content: Content): YamlDocument {
  if (content.document) return content.document;
  const { file } = content;
  const refusal = content.refusal ?? (LATE_VAULT_HEADER.test(file.text) ? NOT_DECRYPTED : undefined);
  content.document = refusal ? { file, root: undefined, problems: [{ ...refusal, start: 0, end: 0 }] } : parseYaml(file);
  return content.document;
}
