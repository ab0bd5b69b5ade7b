import { LSPErrorCodes, ResponseError, ShowMessageNotification } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { isInside } from '../base/paths';
import { Session } from '../ide/session';
import type { Analysis } from '../plan/query/analysis';
import type { Scenario } from '../plan/query/setup';
import type { FileSystem } from '../project/file-system';
import { Workspace } from '../project/workspace';
import type { Finding } from '../rules/engine/rule';
import { Actions } from './actions';
import { cancelled } from './cancellation';
import { Converter } from './convert';
import { DiskMemory } from './disk-memory';
import { Documents } from './documents';
import { readSettings, scenarioOf, type Settings } from './settings';
import { inSlices } from './slices';

/** What a file in features/ exports. */
export interface Feature {
  readonly capabilities: lsp.ServerCapabilities;
  register(server: Server): void;
}

export interface Events {
  /** The client may now be sent requests. */
  ready: [];
  /** Text, files, settings or choices have changed, so plans made before may be stale. `path` is the document that was opened or edited. */
  changed: [path: string | undefined];
  /** The settings or the panel's choices have changed. `changed` follows. */
  configured: [];
  closed: [path: string, uri: string];
  /** A document's findings before the variants are planned. */
  provisional: [path: string, findings: readonly Finding[]];
  /** The plans of an open document's target are made, and these are the document's findings. A playbook's analysis has `ownTasksOnly`. */
  analysed: [path: string, analysis: Analysis, findings: readonly Finding[]];
  /** An open document cannot be planned, because the settings or `.rolecast.yml` name something that does not exist. */
  unplanned: [path: string, error: InputError];
}

export interface PlanOptions {
  /** Also make `analysis.variants`. */
  readonly variants?: boolean;
  /** Give up after so many milliseconds. What was made by then is kept. */
  readonly within?: number;
  /** See `Session.tryAnalysis`. */
  readonly ownTasksOnly?: boolean;
}

/** All that a feature needs of the language server. */
export class Server {
  readonly disk: DiskMemory;
  readonly workspace: Workspace;
  readonly session: Session;
  readonly documents: Documents;
  readonly convert: Converter;
  readonly actions = new Actions(this);
  readonly client: lsp.ClientCapabilities;
  /** Those of the window. A file's are `settingsFor` it. */
  settings: Settings = readSettings();
  folderSettings: ReadonlyMap<string, Settings> = new Map();
  /** Grows with every `changed`. Work that began at another generation is stale. */
  generation = 0;
  private readonly listeners: { [Name in keyof Events]: ((...args: Events[Name]) => unknown)[] } = {
    ready: [],
    changed: [],
    configured: [],
    closed: [],
    provisional: [],
    analysed: [],
    unplanned: [],
  };

  constructor(
    readonly connection: lsp.Connection,
    fileSystem: FileSystem,
    readonly initializeParams: lsp.InitializeParams,
  ) {
    this.disk = new DiskMemory(fileSystem);
    const workspace = (this.workspace = new Workspace(this.disk));
    this.client = initializeParams.capabilities ?? {};
    this.session = new Session(workspace);
    this.documents = new Documents(workspace);
    this.convert = new Converter(workspace, this.documents, this.client);
  }

  on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): void {
    this.listeners[name].push(listener);
  }

  emit<Name extends keyof Events>(name: Name, ...args: Events[Name]): void {
    if (name === 'changed') this.generation++;
    for (const listener of this.listeners[name]) this.background(name, () => listener(...args));
  }

  /** Or one of its forks. */
  get isVsCode(): boolean {
    return /Visual Studio Code|code-server|Code - OSS|VSCodium|Cursor/.test(this.initializeParams.clientInfo?.name ?? '');
  }

  settingsFor(path: string): Settings {
    return this.folderSettings.get(this.folderOf(path) ?? '') ?? this.settings;
  }

  configure(settings: Settings, byFolder: ReadonlyMap<string, Settings>): void {
    const { workspace } = this;
    [this.settings, this.folderSettings] = [settings, byFolder];
    const ofWindow = scenarioOf(settings, workspace, workspace.folders);
    const ofFolders = new Map([...byFolder].map(([folder, own]) => [folder, scenarioOf(own, workspace, [folder, ...workspace.folders])]));
    this.session.configure((path) => ofFolders.get(this.folderOf(path) ?? '') ?? ofWindow);
    this.emit('configured');
    this.emit('changed', undefined);
  }

  /** `Session.choose`, after which diagnostics and hints are made anew. */
  choose(targetPath: string, scenario: Scenario | undefined): void {
    this.session.choose(targetPath, scenario);
    this.emit('configured');
    this.emit('changed', undefined);
  }

  /** The innermost workspace folder that holds a path. */
  folderOf(path: string): string | undefined {
    return this.workspace.folders.filter((folder) => isInside(folder, path)).sort((a, b) => b.length - a.length)[0];
  }

  /**
   * The analysis for a file, with its plans made while other requests go on. After an edit in between it starts again, so the
   * result is current: convert positions after this, not before. Undefined if the file is not Ansible's, the settings are wrong
   * or time ran out. A cancelled request ends here.
   */
  async planned(path: string, token?: lsp.CancellationToken, options: PlanOptions = {}): Promise<Analysis | undefined> {
    const { variants = false, within = Infinity, ownTasksOnly } = options;
    const deadline = performance.now() + within;
    for (;;) {
      const { generation } = this;
      const analysis = this.session.analysisFor(path, ownTasksOnly);
      if (!analysis) return undefined;
      const giveUp = (): boolean =>
        generation !== this.generation || token?.isCancellationRequested === true || performance.now() > deadline;
      if ((await inSlices(analysis.work(variants), giveUp)) && generation === this.generation) return analysis;
      if (token?.isCancellationRequested) throw cancelled();
      if (performance.now() > deadline) return undefined;
    }
  }

  /** Wraps a request's handler: see `attempt`. */
  guard<P, R>(
    name: string,
    handler: (params: P, token: lsp.CancellationToken) => R | Promise<R>,
  ): (params: P, token: lsp.CancellationToken) => Promise<NonNullable<R> | null> {
    return async (params, token) => (await this.attempt(name, () => handler(params, token))) ?? null;
  }

  /** A fault is logged and gives undefined, so that it costs only this request. An `InputError` or `ResponseError` goes to the client. */
  async attempt<R>(name: string, action: () => R | Promise<R>): Promise<R | undefined> {
    try {
      return await action();
    } catch (error) {
      if (error instanceof ResponseError) throw error;
      if (error instanceof InputError) throw new ResponseError(LSPErrorCodes.RequestFailed, error.message);
      this.logFault(name, error);
      return undefined;
    }
  }

  /** Starts work that no request waits for. A fault is logged. */
  background(name: string, action: () => unknown): void {
    (async () => action())().catch((error: unknown) => this.logFault(name, error));
  }

  show(type: lsp.MessageType, message: string): void {
    // VS Code makes a link, which may run a command, of `[text](target)`, and a message may quote the user's files.
    const params = { type, message: message.replaceAll('](', '] (') };
    this.background('showMessage', () => this.connection.sendNotification(ShowMessageNotification.type, params));
  }

  log(message: string): void {
    this.connection.console.info(message);
  }

  logFault(name: string, error: unknown): void {
    try {
      this.connection.console.error(`${name} failed: ${error instanceof Error ? error.stack : String(error)}`);
    } catch {
      // The connection is closed, so there is nobody to tell.
    }
  }
}
