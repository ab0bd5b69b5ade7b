import { expect, test } from 'vitest';
import { rolecast } from '../support/project';

const run = (fields: string, tasks = '') =>
  rolecast(
    `#- .rolecast.yml
tests:
  - { path: ., hosts: [debian-12, rocky-9], ${fields} }
#- templates/t.j2
family {{ ansible_facts.os_family }}
port 80
#- tasks/main.yml
- { name: Probe, command: probe, register: r }
- template: { src: t.j2, dest: /a }
- copy: { content: "name {{ r.stdout }}\\nport 80\\n", dest: /b }
- lineinfile: { path: /c, line: port 80 }
${tasks}`,
    ['test'],
  );

const UNFOLLOWED = '- include_tasks: "{{ r.stdout }}.yml"';

test.each([
  'files: { /a: { contains: [port 80, family], lacks: Suse } }',
  'files: { /b: { contains: port 80 }, /c: { contains: port 80 } }',
])('passes %s', async (fields) => expect(await run(fields)).toMatchObject({ status: 0, stderr: '' }));

test.each([
  ['files: { /a: { contains: Debian } }', '', /\/a contains "Debian", on rocky-9: it does not have that text/],
  ['files: { /a: { lacks: port } }', '', /on every host: it has that text\n.*because of templates\/t\.j2:2/],
  ['files: { /aa: { lacks: x } }', '', /no task leaves that file/],
  ['files: { /a: { contains: port } }', '- file: { path: /a, state: absent }', /no task leaves that file/],
  ['files: { /b: { lacks: Suse } }', '', /cannot tell: a part of the file/],
  ['files: { /b: { contains: r.stdout } }', '', /cannot tell/],
  ['files: { /c: { lacks: Suse } }', '', /cannot tell: the plan only edits/],
  ['files: { /a: { contains: port 80 } }', '- { replace: { path: /a, regexp: "80" }, when: r.rc == 0 }', /cannot tell/],
  [
    'nothing_fails: true',
    '- template: { src: bad.j2, dest: /d }\n#- templates/bad.j2\n{{ 1 / 0 }}',
    /"template" fails: .*\n.*because of templates\/bad\.j2:1/,
  ],
  ...['files: { /a: { contains: port } }', 'never_installs: telnet', 'nothing_fails: true'].map(
    (fields) => [fields, UNFOLLOWED, /cannot tell: .* is not followed/] as const,
  ),
  ['skips: Idle', `- { name: Idle, ping: , when: false }\n${UNFOLLOWED}`, /cannot tell/],
  ['never_installs: telnet', '- include_role: { name: absent }', /cannot tell/],
])('does not pass %s %s', async (fields, tasks, message) => {
  expect(await run(fields, tasks)).toMatchObject({ status: 1, stdout: expect.stringMatching(message) });
});
