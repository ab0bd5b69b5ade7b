import { expect, it } from 'vitest';
import type { CodeAction } from 'vscode-languageserver';
import { startEditor } from './support/editor';

const TASKS = 'tasks/main.yml';
const INSTALL = `
  - name: Install
    package:
      name: curl
    register: res
    until: res is succeeded
    retries: 3`;

async function twinFix(fixture: string) {
  const editor = await startEditor(fixture, { settings: { hosts: ['debian-12', 'fedora-coreos'] } });
  await editor.open(TASKS);
  const actions = await editor.connection.sendRequest<CodeAction[]>('textDocument/codeAction', {
    textDocument: { uri: editor.uri(TASKS) },
    range: editor.rangeOf(TASKS, 'package'),
    context: { diagnostics: [] },
  });
  expect(actions).not.toEqual([]);
  return { editor, fix: actions.find(({ title }) => title.includes('layers')) };
}

it('gives the task for ostree hosts all the keywords of its twin', async () => {
  const { editor, fix } = await twinFix(INSTALL);
  await editor.apply(fix!.edit!);
  const text = editor.document(TASKS).getText();
  expect(text.slice(text.indexOf('rpm_ostree_pkg'))).toMatch(/register: res\n +until: res is succeeded\n +retries: 3/);
});

it('offers no such task where a later one reads the result, which the skipped twin would overwrite', async () => {
  const { fix } = await twinFix(`${INSTALL}\n  - { debug: , when: res is changed }`);
  expect(fix).toBeUndefined();
});
