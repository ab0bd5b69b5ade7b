import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, exampleUri, openExample, rolecast } from '../editor';

const ROLE = 'roles/baseline';
const run = vscode.commands.executeCommand;
const nameOf = (uri: vscode.Uri) => uri.path.replace(/.*\/roles\/baseline\//, '');

async function at(path: string, text: string) {
  await rolecast();
  const { document } = await openExample(`${ROLE}/${path}`);
  const start = document.getText().indexOf(text);
  assert.ok(start >= 0, text);
  return {
    document,
    uri: document.uri,
    position: document.positionAt(start + 1),
    range: new vscode.Range(document.positionAt(start), document.positionAt(start + text.length)),
  };
}

async function definitions(path: string, text: string) {
  const { uri, position } = await at(path, text);
  return (await run<vscode.LocationLink[]>('vscode.executeDefinitionProvider', uri, position))
    .map(({ targetUri }) => nameOf(targetUri))
    .sort();
}

describe('navigation', () => {
  it('goes to a variable, a handler, and the file that each host includes', async () => {
    assert.deepEqual(await definitions('tasks/main.yml', 'baseline_packages'), ['vars/main.yml']);
    assert.deepEqual(await definitions('tasks/time.yml', 'Restart chrony'), ['handlers/main.yml']);
    assert.deepEqual(await definitions('tasks/main.yml', 'prepare-'), [
      'tasks/prepare-Debian.yml',
      'tasks/prepare-RedHat.yml',
      'tasks/prepare-Suse.yml',
    ]);
  });

  it('finds references, highlights, links and symbols', async () => {
    const { uri, position } = await at('tasks/main.yml', 'baseline_ostree');
    assert.ok(
      (await run<vscode.Location[]>('vscode.executeReferenceProvider', uri, position)).some(
        (each) => nameOf(each.uri) === 'tasks/detect.yml',
      ),
    );
    assert.equal((await run<unknown[]>('vscode.executeDocumentHighlights', uri, position)).length, 2);
    assert.deepEqual(
      (await run<vscode.DocumentLink[]>('vscode.executeLinkProvider', uri)).map(({ target }) => nameOf(target!)),
      ['tasks/detect.yml', 'tasks/time.yml'],
    );
    assert.ok(
      (await run<vscode.DocumentSymbol[]>('vscode.executeDocumentSymbolProvider', uri)).some(({ name }) => name === 'Keep the clock right'),
    );
    assert.ok((await run<vscode.SymbolInformation[]>('vscode.executeWorkspaceSymbolProvider', 'tcpdump')).length > 0);
  });

  it('renames across files, and says why it will not', async () => {
    const { uri, position } = await at('defaults/main.yml', 'baseline_time_servers');
    const edit = await run<vscode.WorkspaceEdit>('vscode.executeDocumentRenameProvider', uri, position, 'baseline_ntp');
    assert.ok(edit.entries().some(([each]) => nameOf(each) === 'templates/chrony.conf.j2'));
    await assert.rejects(async () => run('vscode.executeDocumentRenameProvider', uri, position, 'baseline_debug_tools'), /already/);
  });
});

describe('refactorings', () => {
  async function offered(uri: vscode.Uri, range: vscode.Range, title: string) {
    const actions = await run<vscode.CodeAction[]>('vscode.executeCodeActionProvider', uri, range, 'refactor', 10);
    return actions.find((each) => each.title.startsWith(title))!;
  }

  /** Runs the action's command, and presses the keys that answer its question until it is done. */
  async function answering({ command }: vscode.CodeAction, keys: string[]) {
    let done = false;
    const running = Promise.resolve(run(command!.command, ...command!.arguments!)).finally(() => (done = true));
    await eventually('the refactoring', async () => {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      for (const key of keys) await run(`workbench.action.${key}`);
      return done;
    });
    await running;
  }

  it('resolves an edit', async () => {
    const { document, uri } = await at('tasks/time.yml', 'chrony');
    const typed = new vscode.WorkspaceEdit();
    typed.insert(uri, new vscode.Position(document.lineCount, 0), "  when: ansible_system == 'Linux' and true\n");
    await vscode.workspace.applyEdit(typed);
    const { range } = await at('tasks/time.yml', 'ansible_system');
    assert.ok((await offered(uri, range, 'Use')).edit);
    await vscode.workspace.applyEdit((await offered(uri, range, 'Split')).edit!);
    assert.ok(document.getText().endsWith('  when:\n    - ansible_system == \'Linux\'\n    - "true"\n'));
  });

  it('asks for hosts in a quick pick', async () => {
    const { document, uri, range } = await at('vars/main.yml', 'rsync');
    await answering(await offered(uri, range, 'Only on'), ['quickOpenSelectNext', 'quickPickManyToggle', 'acceptSelectedQuickOpenItem']);
    assert.match(document.getText(), /rsync:\n {4}- "\{\{ ansible_facts\.os_family == '\w+' \}\}"/);
  });

  it('adds a package that is named in its arguments', async () => {
    const { document, uri, range } = await at('vars/main.yml', 'rsync');
    const { command } = await offered(uri, range, 'Add a package');
    await run(command!.command, { ...command!.arguments![0], name: 'httpd', hosts: [] });
    assert.match(document.getText(), /apache2:\n.*\n {2}apparmor:[^]*httpd:\n.*\n {2}iproute:/);
  });

  it('asks for the name of a new file in an input box', async () => {
    const { document, uri } = await at('tasks/time.yml', 'chrony');
    await answering(await offered(uri, new vscode.Range(1, 0, 5, 0), 'Extract'), ['acceptSelectedQuickOpenItem']);
    assert.match(document.getText(), /import_tasks: install-chrony\.yml/);
    const made = await vscode.workspace.openTextDocument(exampleUri(`${ROLE}/tasks/install-chrony.yml`));
    assert.match(made.getText(), /name: chrony/);
    await made.save();
    await vscode.workspace.fs.delete(made.uri);
  });
});
