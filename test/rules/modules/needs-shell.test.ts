import { test } from 'vitest';
import { needsShell } from '../../../server/src/rules/modules/needs-shell';
import { checker } from '../harness';
import { on } from '../shapes';

const check = checker(needsShell);
const debian = on('debian-12');

test.each([
  ['getent passwd | wc -l', '|'],
  ['make && make install', '&&'],
  ['echo 1 > /proc/sys/a', '>'],
  ['a 2>&1 >>/var/log/a', '>>/var/log/a'],
])('`command: %s` needs a shell', (text, operator) => {
  check(`- ansible.builtin.command: ${text}`, debian, [{ severity: 'warning', message: `\`${operator}\``, fixed: 'builtin.shell: ' }]);
  check(`- command: { cmd: "${text}" }`, debian, [{ severity: 'warning' }]);
});

test.each(['a > /dev/null', 'a >/dev/null 2>&1'])('`command: %s` may work all the same', (text) =>
  check(`- command: ${text}`, debian, [{ severity: 'hint' }]),
);

test.each([
  'sh -c "a | b"',
  "awk '$1 > 2' /a",
  'echo {{ ansible_hostname | lower }}',
  'echo {% if 2 > 1 %}a{% endif %}',
  'ssh gateway cat /a | wc -l',
  'expr 2 > 1',
  'find /a -exec rm {} ;',
  'pip install a>=1',
  'grep -E a|b /a',
])('`command: %s` needs none', (text) => check(`- command: ${text}`, debian, []));

test.each([
  ['. /etc/profile', '`.` is taken for', 'shell: '],
  ['source venv/bin/activate', '`source` is taken for', false],
  ['export A=1', '`export` is taken for', 'shell: '],
  ['LANG=C make', 'Use `environment`', 'shell: '],
])('`command: %s` starts with no program', (text, message, fixed) =>
  check(`- command: ${text}`, debian, [{ severity: 'warning', message, fixed }]),
);

test.each(['command -v cargo', 'type cargo', 'cd /opt', 'umask'])('`command: %s` needs a shell on only some systems', (text) => {
  const both = on('debian-12', 'rocky-9');
  const found = [{ severity: 'warning', hosts: ['debian-12'], fixed: 'shell: ', changesOtherHosts: true }];
  check(`- { command: ${text}, register: found, failed_when: false }`, both, found);
  check(`- shell: ${text}`, both, []);
  check(`- { command: ${text}, when: ansible_facts.os_family == 'RedHat' }`, both, []);
});

test.each(['./setup', 'setcap a=b c', 'typeset-all', 'make A=1', 'env A=1 make', 'chdir=/opt make'])('`command: %s` needs none', (text) =>
  check(`- command: ${text}`, debian, []),
);
