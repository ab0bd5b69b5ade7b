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
