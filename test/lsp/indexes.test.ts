import { expect, it, vi } from 'vitest';
import type { Host } from '../../server/src/catalog/hosts';
import { startEditor } from './support/editor';

const asked = vi.hoisted(() => [] as string[]);

vi.mock('../../server/src/package-index/update', () => ({
  async *updateHosts(hosts: Host[]) {
    for (const host of hosts) {
      asked.push(host.id);
      yield { hosts: [host], outcome: host.id === 'rocky-9' ? { kind: 'updated' } : { kind: 'failed', message: 'the mirror is down' } };
    }
  },
}));

async function missingFor(text: string, hosts?: string[]) {
  const editor = await startEditor(text, { settings: { hosts } });
  await editor.open('tasks/main.yml');
  await editor.diagnostics('tasks/main.yml');
  const uri = editor.uri('tasks/main.yml');
  return { editor, uri, missing: await editor.connection.sendRequest<string[]>('rolecast/missingIndexes', { uri }) };
}

it('has nothing to offer for guessed hosts, or where nothing is installed', async () => {
  expect((await missingFor('- package: { name: vim }')).missing).toEqual([]);
  expect((await missingFor('- ping:', ['rocky-9'])).missing).toEqual([]);
});

it('downloads only on the command, and says how it went', async () => {
  const { editor, uri, missing } = await missingFor('- package: { name: vim }', ['debian-12', 'rocky-9', 'ubuntu-24.04']);
  expect([missing, asked]).toEqual([[expect.stringContaining('Rocky'), expect.stringContaining('Ubuntu')], []]);
  await editor.connection.sendRequest('workspace/executeCommand', { command: 'rolecast.downloadIndexes', arguments: [uri, true] });
  expect(asked).toEqual(['rocky-9', 'ubuntu-24.04']);
  await editor.until(() => editor.sent('window/showMessage')[1]);
  expect(editor.sent('window/showMessage').map(({ message }) => message)).toEqual([
    'Rolecast got no index for ubuntu-24.04: the mirror is down',
    'Rolecast has the package indexes of rocky-9.',
  ]);
});
