import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loud } from '../rules/reported';
import { putFile, rolecastIn, temporaryFolder } from '../support/on-disk';
import { rolecast } from '../support/project';

// The places are those that ansible-core 2.20 wrote to.

const SOURCES = '\n#- files/a.txt\nA\n#- files/d/x\nX\n#- files/d/sub/z\nZ\n#- templates/t.j2\nT';
const ON_DEBIAN = ['--host', 'debian-12', '--format', 'json'];

const kept = (stdout) => JSON.parse(stdout).hosts[0].files.filter(({ fate }) => fate === 'stays');
const filesAfter = async (...tasks) =>
  kept((await rolecast(tasks.map((task) => `- ${task}`).join('\n') + SOURCES, ['render', '.', ...ON_DEBIAN])).stdout);
const placesAfter = async (...tasks) => (await filesAfter(...tasks)).map(({ dest }) => dest);

test.each([
  ['d', ['/srv/app/d/sub/z', '/srv/app/d/x']],
  ['d/', ['/srv/app/sub/z', '/srv/app/x']],
  ['d/.', ['/srv/app/sub/z', '/srv/app/x']],
])('a copy of the folder %s', async (src, places) => expect(await placesAfter(`copy: { src: ${src}, dest: /srv/app }`)).toEqual(places));

test.each(['/tmp', '/usr/local/bin', '/etc/profile.d', '/etc/systemd/system'])('a file keeps its name in %s', async (dest) =>
  expect(await placesAfter(`copy: { src: a.txt, dest: ${dest} }`, `template: { src: t.j2, dest: ${dest} }`)).toEqual([
    `${dest}/a.txt`,
    `${dest}/t.j2`,
  ]),
);

test.each([
  ['file: { path: /srv/app/deep, state: directory }', ['/srv/app/a.txt']],
  ['copy: { src: d/sub/, dest: /srv/app }', ['/srv/app/z', '/srv/app/a.txt']],
  ['copy: { src: /usr/share/app/, remote_src: true, dest: /srv/app }', ['/srv/app/a.txt']],
])('a file keeps its name in a folder that comes from %s', async (task, places) =>
  expect(await placesAfter(task, 'copy: { src: a.txt, dest: /srv/app }')).toEqual(places),
);

test('a file takes the place of a folder that was removed', async () => {
  const tasks = ['directory', 'absent'].map((state) => `file: { path: /srv/app, state: ${state} }`);
  expect(await placesAfter(...tasks, 'copy: { src: a.txt, dest: /srv/app }')).toEqual(['/srv/app']);
});

test('a file is gone once it is moved, or a link takes its place', async () => {
  const write = 'copy: { src: a.txt, dest: /srv/f }';
  expect(await placesAfter(write, 'file: { src: /srv/g, dest: /srv/f, state: link, force: true }')).toEqual([]);
  const [file] = await filesAfter(write, 'command: mv /srv/f /srv/g', 'lineinfile: { path: /srv/f, line: L, create: true }');
  expect(file).toMatchObject({ dest: '/srv/f', content: 'L\n' });
});

test('a unit that is copied into its folder makes a service', async () => {
  const role = (name) => `
    - copy: { src: ${name}.service, dest: /etc/systemd/system }
    - service: { name: httpd, state: started }
    #- files/${name}.service
    [Service]
    ExecStart=/bin/true`;
  expect([await loud(role('httpd'), '--host', 'debian-12'), await loud(role('other'), '--host', 'debian-12')]).toEqual([
    [],
    ['no-such-service'],
  ]);
});

describe.skipIf(process.platform === 'win32')('a folder with links to others', () => {
  function linkedRole(tasks) {
    const top = temporaryFolder();
    putFile(join(top, 'tasks/main.yml'), tasks);
    putFile(join(top, 'vars/d/own/a.yml'), 'a: 1');
    putFile(join(top, 'shared/b.yml'), 'b: 1');
    for (const [name, target] of Object.entries({ away: '../../shared', twin: 'own', 'own/up': '..' }))
      symlinkSync(target, join(top, 'vars/d', name));
    return async (...flags) => kept((await rolecastIn(top, ['render', '.', ...ON_DEBIAN, ...flags])).stdout);
  }

  test('is copied through each, but for one that leads back up', async () => {
    const files = await linkedRole('- copy: { src: vars/d/, dest: /srv }')();
    expect(files.map(({ dest }) => dest)).toEqual(['/srv/away/b.yml', '/srv/own/a.yml', '/srv/twin/a.yml']);
  });

  test('gives include_vars their files from ansible-core 2.16 on', async () => {
    const render = linkedRole(`- include_vars: { dir: d }\n- copy: { content: "{{ a }}-{{ b | default(0) }}", dest: /srv/f }`);
    const [[old], [current]] = [await render('--ansible', '2.15'), await render('--ansible', '2.16')];
    expect([old.content, current.content]).toEqual(['1-0', '1-1']);
  });
});
