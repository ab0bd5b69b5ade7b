import { describe, test } from 'vitest';
import { invalidRenderedFile } from '../../../server/src/rules/files/invalid-rendered-file';
import { checker } from '../harness';
import { defaults, on } from '../shapes';

const check = checker(invalidRenderedFile);
const debian = on('debian-12');
const writes = (dest: string, template: string) =>
  `- template: { src: a.j2, dest: ${dest} }\n${defaults('tls: false')}#- templates/a.j2\n${template}\n`;

describe('a service’s command', () => {
  const unit = (...lines: string[]) => writes('/etc/systemd/system/a.service', ['[Service]', 'ExecStart=/bin/a \\', ...lines].join('\n'));

  test('loses the lines after one without `\\`', () => check(unit('  --x=1', '  --y=2'), debian, ['--y=2']));

  test('loses them behind an option that is off too', () =>
    check(unit('{% if tls %}', '  --tls', '{% endif %}', '  --y=2'), debian, ['--y=2']));

  test.each([
    ["{% filter replace('\\n', ' ') %}", '{% endfilter %}'],
    ['{% set command %}', "{% endset %}\n{{ command | replace('\\n', ' ') }}"],
  ])('needs no `\\` inside %s', (start, end) => {
    const lines = ['[Service]', start, 'ExecStart=/bin/a', '{% if tls %}', '  --tls', '{% endif %}', end];
    check(writes('/etc/systemd/system/a.service', lines.join('\n')), debian, []);
  });

  test('swallows a setting after a `\\` too many', () =>
    check(unit('  --x=1 \\', '{% if tls %}', '  --tls', '{% endif %}', 'Restart=always'), debian, [
      { at: '--x=1 \\', message: 'a part of the command' },
    ]));

  test.each([
    [['{% if tls %}', '  --tls', '{% else %}', '  --plain', '{% endif %}', 'Restart=always']],
    [['{% for port in [1, 2] %}', '  -p {{ port }}{% if not loop.last %} \\{% endif %}', '{% endfor %}']],
    [['  --x=1 \\', '# --z=3 \\', '  --y=2']],
    [['  --x=1 \\', '', 'Restart=always']],
    [['  -e \\', 'TZ=UTC']],
  ])('is whole with %j', (lines) => check(unit(...lines), debian, []));
});

describe('a YAML key', () => {
  test('may stand once', () => check(writes('/etc/a.yml', 'a:\n  b: 1\n  b: 2'), debian, [{ at: 'b: 2', message: 'this key already' }]));

  test.each(['a: 1\na: 1', 'a: 1\n---\na: 2', 'uwsgi:\n  env: A=1\n  env: B=2', '"{{ ansible_hostname }}": 1\n"{{ ansible_fqdn }}": 2'])(
    'is not lost in %j',
    (text) => check(writes('/etc/a.yml', text), debian, []),
  );
});
