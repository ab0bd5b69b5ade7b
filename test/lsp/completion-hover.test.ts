import { describe, expect, test } from 'vitest';
import type * as lsp from 'vscode-languageserver';
import { cursorAt } from '../../server/src/ide/cursor';
import { hover } from '../../server/src/ide/hover/hover';
import { PlanMemory } from '../../server/src/ide/ready-plans';
import { Session } from '../../server/src/ide/session';
import { openFixture } from '../support/project';
import { startEditor } from './support/editor';

const ROLE = `
  #- defaults/main.yml
  wanted: true
  #- vars/main.yml
  pkgs:
    curl:
      - "{{ ansible_os_family == 'Debian' }}"
      - "{{ wanted }}"
  #- tasks/main.yml
  - package:
      name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"`;
const settings = { hosts: ['debian-12', 'rocky-9'] };
const VARS = 'vars/main.yml';

describe('over the protocol', () => {
  test.each([
    [undefined, '"{{ wanted$0 }}"', 2],
    [{}, '"{{ wanted }}"', undefined],
  ])('completion suits the client, and resolves docs', async (capabilities, newText, format) => {
    const editor = await startEditor(ROLE, { settings, capabilities });
    await editor.open(VARS);
    await editor.replace(VARS, '"{{ wanted }}"', 'wan');
    const { items }: lsp.CompletionList = await editor.connection.sendRequest('textDocument/completion', editor.at(VARS, 'wan'));
    const item = items.find(({ label }) => label === 'wanted')!;
    expect([item.textEdit, item.insertTextFormat, item.documentation]).toEqual([
      { range: editor.rangeOf(VARS, 'wan'), newText },
      format,
      undefined,
    ]);
    const resolved: lsp.CompletionItem = await editor.connection.sendRequest('completionItem/resolve', item);
    expect(resolved.documentation).toMatchObject({ value: expect.stringContaining('`wanted` is `true`') });
  });

  test('completion works in a configuration that is not valid yet', async () => {
    const editor = await startEditor(`${ROLE}\n  #- .rolecast.yml\n  version: 1`);
    await editor.open('.rolecast.yml');
    await editor.replace('.rolecast.yml', 'version: 1\n', 'custom_hosts:\n  next:\n    li');
    const { items }: lsp.CompletionList = await editor.connection.sendRequest('textDocument/completion', {
      ...editor.at('.rolecast.yml', 'li'),
      position: { line: 2, character: 6 },
    });
    expect(items.map(({ label }) => label)).toContain('like');
  });

  test('a hover follows edits here and in other files', async () => {
    const editor = await startEditor(ROLE, { settings });
    const ask = async () =>
      ((await editor.connection.sendRequest<lsp.Hover>('textDocument/hover', editor.at(VARS, 'curl'))).contents as lsp.MarkupContent).value;
    await editor.open(VARS);
    expect(await ask()).toContain('installed on **Debian**');
    await editor.replace(VARS, 'Debian', 'RedHat');
    expect(await ask()).toContain('installed on **Rocky**');
    await editor.open('defaults/main.yml');
    await editor.replace('defaults/main.yml', 'true', 'false');
    expect(await ask()).toContain('installed on **no host**');
  });
});

describe('plans from before an edit', () => {
  function afterEdit(file: string, before: string, after: string) {
    const { workspace, files } = openFixture(ROLE);
    const session = new Session(workspace, settings);
    const memory = new PlanMemory(session);
    const [path, edited] = [`/project/${VARS}`, `/project/${file}`];
    expect(session.analysisFor(path)!.plans).toHaveLength(2);
    memory.remember(path, session.analysisFor(path)!);
    workspace.edit(edited, files[edited]!.replace(before, after));
    const cursor = cursorAt(session, path, workspace.source(path)!.text.indexOf('curl'))!;
    const ready = memory.at(cursor, 'hover')!;
    return {
      state: ready.state,
      planned: session.analysisFor(path)!.ready.length,
      text: hover(workspace, cursor, ready, { uriOf: String })?.markdown,
    };
  }

  test('serve an edited package map, with no planning', () => {
    expect(afterEdit(VARS, 'Debian', 'RedHat')).toEqual({
      state: 'valid',
      planned: 0,
      text: expect.stringContaining('installed on **Rocky**'),
    });
  });

  test('are marked where a variable may have changed', () => {
    for (const edit of [afterEdit(VARS, 'pkgs:', 'wanted: false\npkgs:'), afterEdit('defaults/main.yml', 'true', 'false')]) {
      expect(edit).toMatchObject({ state: 'outdated', text: expect.stringContaining('before the last change') });
    }
  });
});
