import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { rolecast } from '../support/project';

const folder = mkdtempSync(join(tmpdir(), 'rolecast lsp '));
const program = join(folder, 'rolecast.js');

beforeAll(
  () => build({ entryPoints: ['server/src/cli/main.ts'], outfile: program, bundle: true, platform: 'node', logLevel: 'error' }),
  60_000,
);
afterAll(() => rmSync(folder, { recursive: true }));

async function start() {
  const child = spawn(process.execPath, [program, 'lsp', '--stdio', `--clientProcessId=${process.pid}`], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  const connection = lsp.createMessageConnection(new lsp.StreamMessageReader(child.stdout), new lsp.StreamMessageWriter(child.stdin));
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: pathToFileURL(folder).href, capabilities: {} });
  await connection.sendNotification('initialized', {});
  return { child, connection };
}

describe('rolecast lsp --stdio', { timeout: 60_000 }, () => {
  it('serves a folder with spaces, keeps the spelling of its URIs, and exits with 0 after a shutdown', async () => {
    const path = join(folder, 'my rôle (old)/tasks/main.yml');
    const text = '- debug:\r\n    msg: {{ x }}\r\n';
    mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, text);
    const { child, connection } = await start();
    const published = new Promise((resolve) => connection.onNotification('textDocument/publishDiagnostics', resolve));
    const uri = pathToFileURL(path).href;
    await connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: 'ansible', version: 7, text } });
    expect(await published).toMatchObject({
      uri,
      version: 7,
      diagnostics: [{ code: 'yaml-syntax', range: { start: { line: 1, character: 9 } } }],
    });
    await connection.sendRequest('shutdown');
    void connection.sendNotification('exit');
    expect((await once(child, 'exit'))[0]).toBe(0);
  });

  it('ends when the editor is gone', async () => {
    const { child } = await start();
    child.stdin.end();
    expect((await once(child, 'exit'))[0]).toBe(1);
  });

  it('says how it is started', async () => {
    expect(await rolecast('[]', ['lsp'])).toMatchObject({ status: 2, stderr: expect.stringContaining('rolecast lsp --stdio') });
  });
});
