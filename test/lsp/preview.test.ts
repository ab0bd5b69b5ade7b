import { expect, it } from 'vitest';
import type { Preview } from '../../server/src/ide/preview';
import { startEditor } from './support/editor';

const TEMPLATE = 'templates/app.conf.j2';
const ROLE = `
  - template: { src: app.conf.j2, dest: /etc/app.conf }
    when: ansible_facts.distribution != 'Fedora'
  #- defaults/main.yml
  db_password: hunter2hunter2
  #- ${TEMPLATE}
  {% if ansible_facts.os_family == 'Debian' %}
  user www-data
  {% elif ansible_facts.os_family == 'Suse' %}
  user wwwrun
  {% else %}
  user nginx
  {% endif %}
  login {{ db_password | b64encode }}`;

async function open() {
  const editor = await startEditor(ROLE, { settings: { hosts: ['debian-12', 'fedora-42', 'ubuntu-24.04', 'rocky-9'] } });
  await editor.open(TEMPLATE);
  const uri = editor.uri(TEMPLATE);
  return { editor, uri, on: (host: string) => editor.connection.sendRequest<Preview>('rolecast/preview', { uri, host }) };
}

it('offers the hosts, those that get the file first', async () => {
  const { editor, uri } = await open();
  expect(await editor.connection.sendRequest('rolecast/previewChoices', { uri })).toEqual([
    { host: 'debian-12', dest: '/etc/app.conf' },
    { host: 'ubuntu-24.04', dest: '/etc/app.conf', sameAs: 'debian-12' },
    { host: 'rocky-9', dest: '/etc/app.conf' },
    { host: 'fedora-42' },
  ]);
});

it('follows unsaved edits, and keeps secrets', async () => {
  const { editor, on } = await open();
  expect(await on('rocky-9')).toEqual({ host: 'rocky-9', dest: '/etc/app.conf', text: 'user nginx\nlogin ‹secret›\n' });
  await editor.replace(TEMPLATE, 'nginx', 'apache');
  await editor.until(() => editor.sent('rolecast/previewChanged').length || undefined);
  expect(await on('fedora-42')).toMatchObject({ text: 'user apache\nlogin ‹secret›\n', note: 'no task writes it here' });
  await expect(on('arch')).rejects.toThrow('app.conf.j2 is not planned on arch');
});

it('dims the branches that no host takes, or that the pinned one does not', async () => {
  const { editor } = await open();
  const dimmed = async (host: string | null) => {
    await editor.connection.sendNotification('rolecast/pinHost', { host });
    const { ranges } = await editor.until(() => editor.sent('rolecast/skipped').findLast((each) => each.host === host));
    return ranges.map((range: never) => editor.document(TEMPLATE).getText(range).trim());
  };
  expect(await dimmed(null)).toEqual(['user wwwrun']);
  expect(await dimmed('debian-12')).toEqual(['user wwwrun', 'user nginx']);
});
