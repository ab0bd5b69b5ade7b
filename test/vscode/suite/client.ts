import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import * as vscode from 'vscode';
import { eventually, exampleUri, openExample, rolecast } from '../editor';

/** Runs `action`, and waits until the client has sent the server a `method` notification that holds `text`. */
async function expectNotification(method: string, text: string, action: () => PromiseLike<unknown>) {
  const { middleware } = (await rolecast()).client;
  const original = middleware.sendNotification;
  const sent: string[] = [];
  middleware.sendNotification = (type, next, params) => {
    if ((typeof type === 'string' ? type : type.method) === method) sent.push(JSON.stringify(params));
    return next(type, params);
  };
  try {
    await action();
    await eventually(`${method} with ${text}`, () => sent.some((params) => params.includes(text)));
  } finally {
    middleware.sendNotification = original;
  }
}

async function isServed(document: vscode.TextDocument) {
  const { client } = await rolecast();
  return vscode.languages.match(client.protocol2CodeConverter.asDocumentSelector(client.clientOptions.documentSelector!), document) > 0;
}

describe('the language client', () => {
  it('wakes up in an Ansible project and starts the server', async () => {
    const { client } = await rolecast();
    assert.ok(client.isRunning());
    assert.ok(client.initializeResult?.capabilities);
  });

  it('serves YAML, templates and the configuration, and nothing else', async () => {
    for (const path of ['site.yml', '.rolecast.yml', 'roles/baseline/templates/chrony.conf.j2']) {
      assert.ok(await isServed((await openExample(path)).document), path);
    }
    assert.ok(!(await isServed((await openExample('README.md')).document)));
  });

  it('serves the language id ansible', async () => {
    const { document } = await openExample('upgrade.yml');
    assert.ok(await isServed(await vscode.languages.setTextDocumentLanguage(document, 'ansible')));
  });

  it('passes the settings on when they change, and again at a restart', async () => {
    const { client } = await rolecast();
    const setHosts = (hosts?: string[]) => vscode.workspace.getConfiguration('rolecast').update('hosts', hosts, true);
    try {
      await expectNotification('workspace/didChangeConfiguration', '"hosts":["debian-13"]', () => setHosts(['debian-13']));
      assert.deepEqual(client.clientOptions.initializationOptions().hosts, ['debian-13']);
    } finally {
      await setHosts(undefined);
    }
  });

  it('reports a file that changes on disk', async () => {
    const uri = exampleUri('inventory/group_vars/builders');
    await expectNotification('workspace/didChangeWatchedFiles', 'builders', () => vscode.workspace.fs.writeFile(uri, Buffer.from('---\n')));
    await vscode.workspace.fs.delete(uri);
  });

  it('comes back from a crash of the server, with the unsaved text', async () => {
    const { client } = await rolecast();
    const editor = await openExample('roles/web/tasks/main.yml');
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), '- { name: Unsaved, ping: }\n'));
    const before = client.initializeResult;
    // The library keeps its child to itself.
    (client as unknown as { _serverProcess: ChildProcess })._serverProcess.kill('SIGKILL');
    await eventually('a new server', () => client.isRunning() && client.initializeResult !== before);
    const plan = () => client.sendRequest('rolecast/plan', { uri: editor.document.uri.toString() });
    await eventually('the unsaved task', async () => JSON.stringify(await plan()).includes('Unsaved'));
  });

  it('changes no default for YAML', () => {
    const { contributes } = vscode.extensions.getExtension('rolecast.rolecast')!.packageJSON;
    assert.deepEqual(Object.keys(contributes.configurationDefaults), ['[ansible]']);
  });

  it('restarts the server on command', async () => {
    const { client } = await rolecast();
    const before = client.initializeResult;
    await vscode.commands.executeCommand('rolecast.restartServer');
    assert.ok(client.isRunning());
    assert.notEqual(client.initializeResult, before);
  });
});
