import { expect, it } from 'vitest';
import type { Diagnostic } from 'vscode-languageserver';
import { startEditor } from './support/editor';

const TASKS = 'tasks/main.yml';

it('publishes what the default plans find first, and keeps what the variants found meanwhile', async () => {
  const editor = await startEditor(
    `
    - { debug: , when: "ansible_os_family == 'Debian'" }
    - { apt: { name: curl }, when: with_curl }
    #- defaults/main.yml
    with_curl: false`,
    {
      settings: {
        hosts: ['debian-12', 'ubuntu-24*', 'fedora-4*', 'rocky-9', 'rocky-10', 'alma*-9', 'alma*-10', 'oracle-9', 'rhel-9', 'rhel-10'],
      },
    },
  );
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
  const published = async () => {
    const request = { textDocument: { uri: editor.uri(TASKS) }, range, context: { diagnostics: [] } };
    await editor.connection.sendRequest('textDocument/codeAction', request);
    await editor.diagnostics(TASKS);
    const { version } = editor.document(TASKS);
    return editor
      .published(TASKS)
      .filter((params) => params.version === version)
      .map((params) => [...new Set(params.diagnostics.map(({ range }: Diagnostic) => range.start.line))]);
  };
  await editor.open(TASKS);
  expect(await published()).toEqual([[1]]);
  await editor.replace(TASKS, 'Debian', 'Debain');
  expect(await published()).toEqual([[0, 1]]);
  await editor.replace(TASKS, 'with_curl', "with_curl and ansible_pkg_mgr == 'apt'");
  await published();
  await expect.poll(published).toEqual([[0, 1], [0]]);
});
