// The language server as a client sees it, over stdio.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { CLI, percentile } from './measure.mjs';

const CONDITION = /^( +- "\{\{ )(ansible_\w+) == '\w+'( \}\}")$/m;

class Client {
  version = 1;
  #waiting;

  constructor(project, file) {
    this.server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { cwd: project, stdio: ['pipe', 'pipe', 'inherit'] });
    this.connection = createMessageConnection(new StreamMessageReader(this.server.stdout), new StreamMessageWriter(this.server.stdin));
    this.rootUri = pathToFileURL(project).href;
    this.uri = pathToFileURL(file).href;
    this.text = readFileSync(file, 'utf8');
    this.connection.onNotification('textDocument/publishDiagnostics', ({ uri, version, diagnostics }) => {
      if (uri === this.uri && version === this.version) this.#waiting?.(diagnostics);
    });
    this.connection.listen();
    const match = CONDITION.exec(this.text);
    if (!match) throw new Error(`${file} has no condition on a fact to edit.`);
    this.position = { line: this.text.slice(0, match.index).split('\n').length - 1, character: match[1].length + match[2].length - 2 };
  }

  #diagnostics() {
    return new Promise((resolve) => (this.#waiting = resolve));
  }

  async open(initializationOptions) {
    await this.connection.sendRequest('initialize', { processId: null, rootUri: this.rootUri, capabilities: {}, initializationOptions });
    this.connection.sendNotification('initialized', {});
    this.connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri: this.uri, languageId: 'yaml', version: 1, text: this.text },
    });
    await this.#diagnostics();
  }

  /**
   * Gives one condition a text that it has never had, so that no cache has seen it. Every other text fails on some hosts, by comparing a
   * version with a number. Resolves once that finding has come or gone.
   */
  async edit() {
    const isFaulty = ++this.version % 2 === 0;
    const test = `${isFaulty ? 'ansible_distribution_major_version' : 0} < ${this.version}`;
    const text = this.text.replace(CONDITION, (whole, _start, _fact, end) => `${whole.slice(0, -end.length)} and ${test}${end}`);
    this.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri: this.uri, version: this.version },
      contentChanges: [{ text }],
    });
    const isCaused = ({ range, severity }) => range.start.line === this.position.line && severity <= 2;
    if ((await this.#diagnostics()).some(isCaused) !== isFaulty) throw new Error('The first diagnostics do not follow the edit.');
  }

  /** Quick fixes wait for the whole check, variants included. */
  checked() {
    const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
    const context = { diagnostics: [], only: ['quickfix'] };
    return this.connection.sendRequest('textDocument/codeAction', { textDocument: { uri: this.uri }, range, context });
  }

  ask(method) {
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: this.uri }, position: this.position });
  }

  get megabytes() {
    return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(this.server.pid)], { encoding: 'utf8' })) / 1024;
  }

  close() {
    this.connection.dispose();
    this.server.kill();
  }
}

async function elapsed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time from starting the process to the first diagnostics, with no settings. */
export async function startUp(project, file) {
  const times = [];
  for (let run = 0; run < 5; run++) {
    let client;
    times.push(await elapsed(() => (client = new Client(project, file)).open({})));
    client.close();
  }
  return percentile(times, 0.5);
}

/** The 95th percentiles on every host. Completion and hover are asked for straight after an edit, before its diagnostics. */
export async function latencies(project, file) {
  const client = new Client(project, file);
  await client.open({ hosts: ['all'] });
  const times = { diagnostics: [], complete: [], completion: [], hover: [] };
  for (let run = 0; run < 200; run++) {
    const first = await elapsed(() => client.edit());
    times.diagnostics.push(first);
    times.complete.push(first + (await elapsed(() => client.checked())));
  }
  for (let run = 0; run < 200; run++) {
    const method = run % 2 ? 'hover' : 'completion';
    const published = client.edit();
    times[method].push(await elapsed(() => client.ask(method)));
    await published;
    await client.checked();
  }
  client.close();
  return Object.fromEntries(
    Object.entries(times).map(([name, values]) => [name, { median: percentile(values, 0.5), p95: percentile(values, 0.95) }]),
  );
}

/** Resident memory after each fifth of the edits. */
export async function memoryOverEdits(project, file, edits) {
  const client = new Client(project, file);
  await client.open({ hosts: ['all'] });
  const samples = [];
  for (let done = 1; done <= edits; done++) {
    await client.edit();
    await client.checked();
    if (done % Math.ceil(edits / 5) === 0) samples.push(client.megabytes);
  }
  client.close();
  return samples;
}
