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

describe('a setting whose line ends in a tag', () => {
  const conf = (template: string) => writes('/etc/app.conf', template);

  test.each([
    ['ssl = {% if tls %}on{% else %}off{% endif %}\nport = 5', '{% endif +%}\nport'],
    ['{% if tls %}cert /a{% endif %}\n{% if more %}\nport 5\n{% endif %}', '{% endif +%}\n'],
    ['{% for each in names %}\nserver {{ each }}{% if tls %} nts{% endif %}\n{% endfor %}', '{% endif +%}\n{% endfor %}'],
    ['enabled=0{% if tls %}\nuser=a\n{% endif %}\nport=5', 'enabled=0\n{% if tls %}\nuser=a'],
    ['[Service]\nExecStart=/bin/a {% if tls %}--tls {% endif %}\nRestart=always', '{% endif +%}\nRestart'],
  ])('runs into the next: %j', (template, fixed) => check(conf(template), debian, [{ severity: 'warning', message: 'line break', fixed }]));

  test.each([
    'ssl = {% if tls %}on{% endif +%}\nport = 5',
    'ssl = {% if tls %}on{% endif -%}\nport = 5',
    'ssl = {% if tls %}on{% endif %}\n\nport = 5',
    "ssl = {% if tls %}on{% endif %}{{ '' }}\nport = 5",
    '#jinja2: trim_blocks: False\nssl = {% if tls %}on{% endif %}\nport = 5',
    'options={% if tls %}\ntls=1{% endif %}',
    'listen 80{% if tls %} ssl;{% endif %}\nroot /a;',
    'quiet=1 {% if tls %}tls=1 {% endif %}\nsplash=0',
    '{% if tls %}\nnodes={% for n in a %}{{ n }}{% endfor %}\n{% else %}\nnodes=b\n{% endif %}',
    '{% for n in a %}\nname={{ n }}{% if not loop.last %}&{% endif %}\n{% endfor %}',
    '{% set both %}\na={% if tls %}1{% endif %}\nb=2\n{% endset %}',
  ])('is as it was meant: %j', (template) => check(conf(template), debian, []));

  test('keeps its break where the task says so', () =>
    check('- template: { src: a.j2, dest: /a, trim_blocks: false }\n#- templates/a.j2\na={% if true %}1{% endif %}\nb=2', debian, []));
});

describe('a file that is copied as it is', () => {
  const copies = (text: string) => `- copy: { src: daemon.json, dest: /etc/docker/ }\n#- files/daemon.json\n${text}`;

  test('must parse too', () => check(copies('{\n  "debug": true,\n}'), debian, [{ at: '"debug": true,' }]));
  test('is left alone if it is long', () => check(copies(`{\n${'  "debug": true,\n'.repeat(2000)}}`), debian, []));
});

describe('a unit’s setting under another section', () => {
  const unit = (text: string) => writes('/etc/systemd/system/a.service', `[Unit]\nDescription=a\n${text}`);

  test.each([
    ['[Service]\nExecStart=/bin/a\nAfter=network.target', 'After=network.target', '`[Unit]`'],
    ['WantedBy=multi-user.target\n[Service]\nExecStart=/bin/a', 'WantedBy=multi-user.target', '`[Install]`'],
    ['[Service]\n{% if tls %}\nStartLimitIntervalSec=0\n{% endif %}', 'StartLimitIntervalSec=0', '`[Unit]`'],
  ])('is ignored: %j', (text, at, message) => check(unit(text), debian, [{ at, message }]));

  test.each([
    '[Service]\nStartLimitInterval=0\nStartLimitBurst=3',
    '[Service]\nExecStart=/bin/a \\\n  Type=b \\\n  --c',
    '[Service]\nUser=a\n[X-Notes]\nDescription=b',
    'After=a{% if tls %} b{% endif +%}\n[Service]\nType=exec\nUser=a',
    '{{ service_section }}\nUser=a\n[Service]',
    "{% include 'head.j2' %}\nUser=a\n[Service]\n#- templates/head.j2\n[Service]",
  ])('is none in %j', (text) => check(unit(text), debian, []));
});
