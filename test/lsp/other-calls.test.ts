import { expect, it } from 'vitest';
import type * as lsp from 'vscode-languageserver';
import { uncheckedView } from '../../server/src/ide/panel/unchecked';
import { Session } from '../../server/src/ide/session';
import { coverageOf } from '../support/coverage';
import { openFixture, rolecast, ROOT } from '../support/project';
import { startEditor } from './support/editor';

const TASKS = 'roles/db/tasks/main.yml';

async function withSecondCall() {
  const editor = await startEditor(
    `
    #- site.yml
    - { hosts: a, roles: [{ role: db, engine: mysql }] }
    - { hosts: b, roles: [{ role: db, engine: mariadb }] }
    #- ${TASKS}
    - { name: First, ping: }
    - include_vars: "{{ engine }}.yml"
    #- roles/db/vars/mysql.yml
    port: 3306`,
    { settings: { hosts: ['debian-12', 'rocky-9'] } },
  );
  await editor.open(TASKS);
  const brief = ({ code, range, relatedInformation }: lsp.Diagnostic) =>
    `${code} ${range.start.line} ${relatedInformation?.at(-1)?.location.range.start.line}`;
  const shown = async () => ((await editor.diagnostics(TASKS)) as lsp.Diagnostic[]).map(brief);
  return { editor, shown };
}

it('shows what breaks a role at another call, until that call is mended', async () => {
  const { editor, shown } = await withSecondCall();
  await expect.poll(shown).toEqual(['missing-file 1 1']);
  await editor.open('site.yml');
  await editor.replace('site.yml', 'mariadb', 'mysql');
  await expect.poll(shown).toEqual([]);
});

it('leaves the calls past the seventh to the command line, and says so', () => {
  const plays = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => `- { hosts: a, roles: [{ role: db, engine: e${at} }] }`).join('\n');
  const { workspace } = openFixture(`#- site.yml\n${plays}\n#- ${TASKS}\n- debug: { var: engine }`);
  const calls = [...new Session(workspace).furtherAnalyses(`${ROOT}/${TASKS}`)].map(({ setup }) => setup.callSite?.id);
  expect(calls).toEqual([2, 3, 4, 5, 6, 7].map((line) => `site.yml:${line}`));
  const analysis = new Session(workspace).analysisFor(`${ROOT}/${TASKS}`)!;
  expect(uncheckedView(analysis, coverageOf(analysis))).toMatchObject([
    { cause: expect.stringContaining('rolecast check'), place: { line: 8 } },
  ]);
});

it('keeps it on screen during an edit, and offers its fixes for the new text', async () => {
  const { editor, shown } = await withSecondCall();
  await expect.poll(shown).toHaveLength(1);
  await editor.replace(TASKS, '- { name', '# Why\n- { name');
  expect(await shown()).toEqual(['missing-file 2 1']);
  const range = { start: { line: 2, character: 0 }, end: { line: 3, character: 0 } };
  const request = { textDocument: { uri: editor.uri(TASKS) }, range, context: { diagnostics: [], only: ['quickfix'] } };
  const actions: lsp.CodeAction[] = await editor.connection.sendRequest('textDocument/codeAction', request);
  expect(actions[0]?.diagnostics).toMatchObject([{ code: 'missing-file', range: { start: { line: 2 } } }]);
});

it.each([
  ['roles/shared/handlers/main.yml', 'roles/a/tasks/main.yml', '{ hosts: all, roles: [shared, a] }'],
  ['roles/shared/handlers/main.yml', 'site.yml', '{ hosts: all, roles: [shared], tasks: [NOTIFY] }'],
  ['site.yml', 'roles/a/tasks/main.yml', '{ hosts: all, roles: [a], handlers: [HANDLER] }'],
])('shows a handler’s fault in %s as long as %s notifies it on that host', async (file, notifier, play) => {
  const fixture = `#- site.yml\n- ${play}\n#- roles/shared/handlers/main.yml\n- HANDLER\n#- roles/a/tasks/main.yml\n- NOTIFY`
    .replaceAll('HANDLER', '{ name: ssh, service: { name: ssh, state: restarted } }')
    .replaceAll('NOTIFY', '{ command: id, notify: ssh }');
  const editor = await startEditor(fixture, { settings: { hosts: ['debian-12', 'rocky-9'] } });
  await editor.open(file);
  const shown = async () => ((await editor.diagnostics(file)) as lsp.Diagnostic[]).map(({ code }) => code);
  await expect.poll(shown).toEqual(['no-such-service']);
  await editor.open(notifier);
  await editor.replace(notifier, 'notify: ssh', `notify: ssh, when: "ansible_os_family == 'Debian'"`);
  await expect.poll(shown).toEqual([]);
});

it.each([
  ['galaxy.yml', 'defaults', ['missing-file']],
  ['galaxy.yml', 'own', []],
  ['about.yml', 'defaults', []],
])('checks a role with its defaults where it is published: beside %s, with `engine: %s`', async (file, engine, rules) => {
  const fixture = `
    #- ansible.cfg
    #- ${file}
    namespace: acme
    name: tools
    #- playbooks/site.yml
    - { hosts: all, roles: [{ role: ../roles/db, engine: own }] }
    #- roles/db/meta/main.yml
    galaxy_info: { platforms: [{ name: Debian, versions: [bookworm] }, { name: EL, versions: ['9'] }] }
    #- roles/db/defaults/main.yml
    engine: ${engine}
    #- ${TASKS}
    - include_vars: "{{ engine }}-{{ ansible_facts.os_family }}.yml"
    #- roles/db/vars/own-Debian.yml
    #- roles/db/vars/own-RedHat.yml
    #- roles/db/vars/defaults-Debian.yml`;
  const { stdout } = await rolecast(fixture, ['check', '.', '--format', 'json']);
  const loud = JSON.parse(stdout).findings.filter(({ severity }) => severity === 'error');
  expect(loud.map(({ rule }) => rule)).toEqual(rules);
  const editor = await startEditor(fixture);
  await editor.open(TASKS);
  await expect.poll(async () => ((await editor.diagnostics(TASKS)) as lsp.Diagnostic[]).map(({ code }) => code)).toEqual(rules);
});

it.each([
  ['own', ['site.yml:2']],
  ["'{{ base_engine | lower }}'", ['site.yml:2']],
  ["'{{ probe.stdout }}'", []],
])('plans another call for what an earlier role sets only if that is constant: %s', (value, calls) => {
  const { workspace } = openFixture(`
    #- site.yml
    - { hosts: a, roles: [db] }
    - { hosts: b, roles: [base, db] }
    #- roles/base/tasks/main.yml
    - { command: probe, register: probe }
    - set_fact: { engine: ${value} }
    #- roles/base/defaults/main.yml
    base_engine: Own
    #- ${TASKS}
    - debug: { var: engine }`);
  expect([...new Session(workspace).furtherAnalyses(`${ROOT}/${TASKS}`)].map(({ setup }) => setup.callSite?.id)).toEqual(calls);
});
