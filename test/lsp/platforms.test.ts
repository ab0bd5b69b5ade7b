import { describe, expect, it } from 'vitest';
import type * as lsp from 'vscode-languageserver';
import type { PlanJson } from '../../server/src/plan/query/plan-json';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { startEditor } from './support/editor';

type Editor = Awaited<ReturnType<typeof startEditor>>;
const TASKS = "- include_vars: '{{ ansible_facts.os_family }}.yml'\n- package: { name: '{{ web_package }}' }\n";
const roleAt = (root: string, redHat = 'RedHat') => ({
  [`${root}/roles/web/tasks/main.yml`]: TASKS,
  [`${root}/roles/web/vars/Debian.yml`]: 'web_package: apache2\n',
  [`${root}/roles/web/vars/${redHat}.yml`]: 'web_package: httpd\n',
});
const settings = { hosts: ['debian-12', 'rocky-9'] };
const installed = async (editor: Editor, uri: string) =>
  (await editor.connection.sendRequest<PlanJson>('rolecast/plan', { uri })).hosts.map(
    ({ host, packages }) => `${host} ${packages[0]?.name}`,
  );

/** As the usual disks of Windows and macOS do, it finds a file by any spelling. */
class CaseBlindDisk extends MemoryFileSystem {
  private spelled(path: string): string {
    return path.split('/').reduce((folder, name) => {
      const found = super.list(folder.includes('/') ? folder : `${folder}/`).find((each) => each.toLowerCase() === name.toLowerCase());
      return `${folder}/${found ?? name}`;
    });
  }
  override read = (path: string) => super.read(this.spelled(path));
  override stat = (path: string) => super.stat(this.spelled(path));
  override list = (path: string) => super.list(this.spelled(path));
  override realPath = (path: string) => (this.stat(path) ? this.spelled(path) : undefined);
}

describe.each(['c:/My Roles', '//server/share/ansible'])('on Windows, in %s', (root) => {
  it('plans, renames and follows the disk, under the spelling of URIs that the editor uses', async () => {
    const editor = await startEditor('', { settings, folders: [root], disk: new MemoryFileSystem(roleAt(root)) });
    const uri = editor.uri(`${root}/roles/web/tasks/main.yml`).replace('c%3A', 'C:');
    const text = TASKS.replaceAll('\n', '\r\n');
    await editor.connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version: 1, text } });
    expect(await installed(editor, uri)).toEqual(['debian-12 apache2', 'rocky-9 httpd']);
    const position = { line: 1, character: 26 };
    const edit = await editor.connection.sendRequest<lsp.WorkspaceEdit>('textDocument/rename', {
      textDocument: { uri },
      position,
      newName: 'b',
    });
    expect((edit.documentChanges as lsp.TextDocumentEdit[]).map(({ textDocument }) => textDocument.uri)).toEqual([
      uri,
      ...['Debian', 'RedHat'].map((name) => editor.uri(`${root}/roles/web/vars/${name}.yml`)),
    ]);
    editor.fileSystem.set(`${root}/roles/web/vars/RedHat.yml`, 'web_package: nginx\n');
    await editor.report(`${root}/roles/web/vars/RedHat.yml`);
    expect(await installed(editor, uri)).toEqual(['debian-12 apache2', 'rocky-9 nginx']);
  });
});

describe('on a disk that ignores case', () => {
  it('misses a file that a Linux controller would miss, until it is renamed', async () => {
    const disk = new CaseBlindDisk(roleAt('c:/work', 'Redhat'));
    const editor = await startEditor('', { settings, folders: ['c:/work'], disk });
    const tasks = 'c:/work/roles/web/tasks/main.yml';
    await editor.open(tasks, TASKS);
    expect((await editor.diagnostics(tasks)).map(({ code }) => code)).toContain('missing-file');
    disk.delete('c:/work/roles/web/vars/Redhat.yml');
    disk.set('c:/work/roles/web/vars/RedHat.yml', 'web_package: httpd\n');
    await editor.report('c:/work/roles/web/vars/Redhat.yml', 'c:/work/roles/web/vars/RedHat.yml');
    expect(await installed(editor, editor.uri(tasks))).toEqual(['debian-12 apache2', 'rocky-9 httpd']);
  });
});

describe('in a window with several folders', () => {
  it('gives each its own settings', async () => {
    const editor = await startEditor('', {
      settings,
      folders: ['/a', '/b'],
      disk: new MemoryFileSystem({ ...roleAt('/a', 'Gone'), ...roleAt('/b', 'Gone') }),
      folderSettings: { '/b': { hosts: ['ubuntu-24.04', 'rocky-10'], extraVars: { web_package: 'caddy' }, diagnostics: false } },
    });
    const [a, b] = ['/a/roles/web/tasks/main.yml', '/b/roles/web/tasks/main.yml'] as const;
    await expect.poll(async () => (await installed(editor, editor.uri(b)))[0], { timeout: 20_000 }).toBe('ubuntu-24.04 caddy');
    expect((await installed(editor, editor.uri(a)))[0]).toBe('debian-12 apache2');
    for (const path of [a, b]) await editor.open(path, TASKS);
    expect([(await editor.diagnostics(a)).length > 0, await editor.diagnostics(b)]).toEqual([true, []]);
  });
});
