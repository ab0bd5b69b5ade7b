import { expect, it } from 'vitest';
import type * as lsp from 'vscode-languageserver';
import { openPanel } from '../panel/support';

const SECRETS = /s3cr3t/i;
const ROLE = `
  - name: Fetch
    get_url: { url: '{{ mirror }}/a', dest: '/{{ ansible_facts.os_family }}', headers: { Authorization: 'Bearer {{ api_token }}' } }
    when: api_token != '' and mirror is defined
  - { name: Users, user: { name: '{{ item.name }}', comment: '{{ item.password | upper }}' }, loop: '{{ users }}' }
  - { name: Install, pip: { name: '{{ mirror }}/a.whl' } }
  - { name: Write, template: { src: a.j2, dest: /a } }
  - { name: Log in, command: 'login {{ api_token }} {{ ansible_facts.os_family }}' }
  #- templates/a.j2
  {% set plain = api_token %}{{ plain }}
  {% for user in users %}{{ user.password }} {{ user }}{% endfor %}
  #- defaults/main.yml
  api_token: s3cr3t-token
  mirror: https://bot:s3cr3t-in-url@example.org
  users: [{ name: ann, password: s3cr3t-of-ann }]
  #- .rolecast.yml
  hosts: [debian-12, rocky-9]
  defaults: { vars: { vault_password: s3cr3t-extra } }`;

it('sends no secret in a hover, a completion, a preview or the panel', async () => {
  const { editor, ask, view } = await openPanel(ROLE);
  const answers: unknown[] = [];
  const { tasks, packages } = await view();
  for (const path of ['tasks/main.yml', 'templates/a.j2', 'defaults/main.yml']) {
    if (path !== 'tasks/main.yml') await editor.open(path);
    const document = editor.document(path);
    for (const { index } of document.getText().matchAll(/\b\w/g)) {
      const at = { textDocument: { uri: editor.uri(path) }, position: document.positionAt(index) };
      const list = await editor.connection.sendRequest<lsp.CompletionList | null>('textDocument/completion', at);
      answers.push(
        await editor.connection.sendRequest('textDocument/hover', at),
        list?.items.map(({ label, detail }) => [label, detail]),
      );
    }
  }
  for (const [matrix, { rows }] of [
    ['tasks', tasks],
    ['packages', packages],
  ] as const) {
    for (const { key } of rows) answers.push(await ask('why', { matrix, row: key, host: 'debian-12' }));
    answers.push(await ask('export', { format: 'markdown', matrix, merge: true, rows: rows.map(({ key }) => key) }));
  }
  answers.push(
    await view(),
    await ask('options', {}),
    await ask('steps', { host: 'debian-12' }),
    await ask('compare', { comparison: { of: 'hosts', before: 'debian-12', after: 'rocky-9' } }),
    await editor.connection.sendRequest('rolecast/preview', { uri: editor.uri('templates/a.j2'), host: 'debian-12' }),
  );
  const texts = answers.map((each) => JSON.stringify(each ?? null));
  expect(texts.filter((text) => SECRETS.test(text))).toEqual([]);
  expect(texts.filter((text) => text.includes('‹secret›')).length).toBeGreaterThan(10);
});
