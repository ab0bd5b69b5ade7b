import { describe, expect, it } from 'vitest';
import type { PlanJson } from '../../server/src/plan/query/plan-json';
import { startEditor } from './support/editor';

const TASKS = 'roles/web/tasks/main.yml';
const PROJECT = `
  #- ${TASKS}
  - name: Install
    package: { name: nginx }
    when: ansible_facts.os_family == 'Debian'
  #- compose.yml
  services: {}
`;
const settings = { hosts: ['debian-12', 'rocky-9'] };

type Editor = Awaited<ReturnType<typeof startEditor>>;
const plan = (editor: Editor, path: string) => editor.connection.sendRequest<PlanJson>('rolecast/plan', { uri: editor.uri(path) });
const verdicts = async (editor: Editor) => (await plan(editor, TASKS)).hosts.map(({ host, tasks }) => `${host} ${tasks[0]?.verdict}`);

describe('rolecast/plan', () => {
  it('gives paths from the workspace folder', async () => {
    const { hosts } = await plan(await startEditor(PROJECT, { settings }), TASKS);
    expect(hosts[0]!.packages).toMatchObject([{ name: 'nginx', manager: 'apt', file: TASKS, line: 1 }]);
  });

  it('follows unsaved edits, keeps the last good plan while the text is half typed, and forgets them on close', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.open(TASKS);
    await editor.replace(TASKS, 'Debian', 'RedHat');
    expect(await verdicts(editor)).toEqual(['debian-12 skipped', 'rocky-9 runs']);
    await editor.replace(TASKS, "'RedHat'", "'RedHat' and (");
    expect(await verdicts(editor)).toEqual(['debian-12 skipped', 'rocky-9 runs']);
    await editor.close(TASKS);
    expect(await verdicts(editor)).toEqual(['debian-12 runs', 'rocky-9 skipped']);
  });

  it('is null for YAML that is not Ansible', async () => {
    expect(await plan(await startEditor(PROJECT), 'compose.yml')).toBeNull();
  });

  it('fails with the nearest host when a setting names none', async () => {
    await expect(plan(await startEditor(PROJECT, { settings: { hosts: ['debain-12'] } }), TASKS)).rejects.toThrow(
      'Did you mean "debian-12"?',
    );
  });
});
