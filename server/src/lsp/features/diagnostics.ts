import { setTimeout as sleep } from 'node:timers/promises';
import { MessageType } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import { baseName } from '../../base/paths';
import { projectFor } from '../../project/project';
import { CONFIG_FILE } from '../../project/project-root';
import { RULES } from '../../rules/registry';
import type { Finding } from '../../rules/engine/rule';
import { filterFindings } from '../../rules/engine/filter';
import { checkerOf } from '../checker';
import { diagnosticOf } from '../diagnostic';
import { otherCallsOf } from '../other-calls';
import { withProgress } from '../progress';
import type { Server } from '../server';
import { breathe } from '../slices';

export const capabilities: lsp.ServerCapabilities = {};

/** A check that takes longer does not keep syntax errors waiting. */
const LONG_MILLISECONDS = 150;
/** Other roles, playbooks and calls are planned only in a pause of typing. */
const PAUSE_MILLISECONDS = 200;

const isSyntax = ({ rule }: Finding): boolean => RULES.some(({ id, readsBrokenText }) => id === rule && readsBrokenText);

interface Shown {
  /** What was published last, as text to compare with. */
  params?: string;
  syntax: string;
  /** Of the last check, or of its first pass. */
  findings: readonly Finding[];
  wasLong: boolean;
}

class Diagnostics {
  private readonly shown = new Map<string, Shown>();
  /** The faults in the settings that the user has been told of, and that are still there. */
  private told = new Set<string>();

  constructor(private readonly server: Server) {}

  /** Checks the open documents, the edited one first. It gives up at the next change, for which it is called again. */
  async refresh(edited: string | undefined): Promise<void> {
    const { server } = this;
    const { generation } = server;
    // Edits that have already arrived are taken in first.
    await breathe();
    if (generation !== server.generation) return;
    const faults = new Set<string>();
    const tell = (message: string): void => {
      // A name that is being typed into the configuration is wrong until it is complete.
      if (edited !== undefined && baseName(edited) === CONFIG_FILE && server.documents.versionOf(edited) !== 1) return;
      faults.add(message);
      this.tell(message);
    };
    for (const { problems } of [server.settings, ...server.folderSettings.values()]) problems.forEach(tell);
    let turn = 0;
    const inTurn = async (check: (path: string) => Promise<void>): Promise<void> => {
      for (const path of server.documents.paths) {
        if (turn++ > 0) await (turn === 2 && edited !== undefined ? sleep(PAUSE_MILLISECONDS, undefined, { ref: false }) : breathe());
        if (generation !== server.generation) return;
        await server.attempt(`Checking ${path}`, () => check(path));
      }
    };
    await inTurn((path) => this.check(path, tell));
    if (generation === server.generation) this.told = faults;
    await inTurn((path) => this.checkOtherCalls(path));
  }

  private async checkOtherCalls(path: string): Promise<void> {
    const shown = this.shown.get(path);
    if (shown && (await otherCallsOf(this.server).check(path))) this.publish(path, shown, shown.findings);
  }

  private async check(path: string, tell: (message: string) => void): Promise<void> {
    const { server } = this;
    const { generation } = server;
    const shown = this.shown.get(path) ?? { syntax: '', findings: [], wasLong: false };
    this.shown.set(path, shown);
    const showSyntax = (): void =>
      server.background('diagnostics', () => generation === server.generation && this.publishSyntax(path, shown));
    if (shown.wasLong) showSyntax();
    const timer = shown.wasLong ? undefined : setTimeout(showSyntax, LONG_MILLISECONDS);
    const started = performance.now();
    const checked = await withProgress(server, `planning ${baseName(path)}`, checkerOf(server).check(path)).finally(() =>
      clearTimeout(timer),
    );
    if (!checked || generation !== server.generation) return;
    const { analysis, findings } = checked;
    const took = performance.now() - started;
    // The first check also pays for reading the project.
    Object.assign(shown, { findings, wasLong: took > LONG_MILLISECONDS && shown.params !== undefined });
    if (took > 1000) server.log(`Checked ${path} in ${Math.round(took)} ms.`);
    this.publish(path, shown, findings);
    if (analysis instanceof InputError) {
      tell(`Nothing is planned, because of the settings or ${CONFIG_FILE}: ${analysis.message}`);
      server.emit('unplanned', path, analysis);
    } else if (analysis) server.emit('analysed', path, analysis, findings);
  }

  publishProvisional(path: string, findings: readonly Finding[]): void {
    const shown = this.shown.get(path);
    if (!shown) return;
    shown.findings = findings;
    this.publish(path, shown, findings);
  }

  /** Only if a syntax error has come or gone, so that most versions are published once. The older findings stay meanwhile. */
  private publishSyntax(path: string, shown: Shown): void {
    const syntax = checkerOf(this.server).withoutPlan(path).filter(isSyntax);
    if (messagesOf(syntax) === shown.syntax) return;
    const older = filterFindings(
      projectFor(this.server.workspace, path),
      shown.findings.filter((finding) => !isSyntax(finding)),
    );
    this.publish(path, shown, [...syntax, ...older]);
  }

  private publish(path: string, shown: Shown, findings: readonly Finding[]): void {
    const { connection, convert, documents } = this.server;
    const all = otherCallsOf(this.server).addedTo(path, findings);
    const diagnostics = this.server.settingsFor(path).diagnostics ? all.map((finding) => diagnosticOf(finding, convert)) : [];
    const params = { uri: convert.uri(path), version: documents.versionOf(path), diagnostics };
    const text = JSON.stringify(params);
    if (text === shown.params) return;
    Object.assign(shown, { params: text, syntax: messagesOf(findings.filter(isSyntax)) });
    this.server.background('diagnostics', () => connection.sendDiagnostics(params));
  }

  private tell(message: string): void {
    if (this.told.has(message)) return;
    this.told.add(message);
    this.server.log(message);
    this.server.show(MessageType.Warning, `Rolecast: ${message}`);
  }

  clear(path: string, uri: string): Promise<void> {
    this.shown.delete(path);
    return this.server.connection.sendDiagnostics({ uri, diagnostics: [] });
  }
}

function messagesOf(findings: readonly Finding[]): string {
  return findings.map(({ message }) => message).join('\n');
}

export function register(server: Server): void {
  const diagnostics = new Diagnostics(server);
  server.on('changed', (path) => diagnostics.refresh(path));
  server.on('provisional', (path, findings) => diagnostics.publishProvisional(path, findings));
  server.on('closed', (path, uri) => diagnostics.clear(path, uri));
  server.on('ready', () => server.documents.paths.length === 0 && diagnostics.refresh(undefined));
}
