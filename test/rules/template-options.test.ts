import { describe, expect, it } from 'vitest';
import { analyseFixture } from '../support/project';
import { findingsOf } from './harness';

const hosts = ['debian-12', 'rocky-9'];
const role = (template: string, when = 'true') =>
  [
    '- include_vars: "{{ ansible_facts.os_family }}.yml"',
    `- { template: { src: a.j2, dest: /etc/a.conf }, when: ${when} }`,
    '#- vars/Debian.yml\nssl_dir: /etc/ssl',
    '#- vars/RedHat.yml\nother: 1',
    '#- defaults/main.yml\nssl: false\nplain: true\nwanted: false\ndebug: false\nmode: a\nsites: []',
    `#- templates/a.j2\n${template}`,
  ].join('\n');
const failures = (...args: Parameters<typeof role>) =>
  findingsOf(role(...args), { hosts }).map(({ severity, message }) => `${severity} ${/Fails on (.*?): `ssl_dir`/.exec(message)?.[1]}`);

describe('an option that only a template reads', () => {
  it.each([
    ['{% if ssl %}{{ ssl_dir }}{% endif %}', '`ssl: true`'],
    ['{% if plain %}x{% else %}{{ ssl_dir }}{% endif %}', '`plain: false`'],
    ["{% if mode == 'a' %}x{% elif mode == 'b' %}y{% elif mode == 'c' %}{{ ssl_dir }}{% endif %}", '`mode: c`'],
    ['{% if port is defined %}{{ ssl_dir }}{% endif %}', '`port` set'],
    ['{% if sites | length > 0 %}{{ ssl_dir }}{% endif %}', '`sites` set'],
    ["{% include 'b.j2' %}\n#- templates/b.j2\n{% if ssl %}{{ ssl_dir }}{% endif %}", '`ssl: true`'],
    [
      "{% if ssl %}{% include 'b.j2' %}{% endif %}\n#- templates/b.j2\n{% if not plain %}{{ ssl_dir }}{% include 'a.j2' %}{% endif %}",
      '`ssl: true` and `plain: false`',
    ],
    ['{% if ssl %}{% for key in ssl %}{{ key }}{{ ssl_dir }}{% endfor %}{% endif %}', '`ssl` set'],
    ['{% if not ssl %}x{% else %}{{ ssl.key }}{{ ssl_dir }}{% endif %}', '`ssl` set'],
    ['{% for site in sites %}{{ site.name }}{{ ssl_dir }}{% endfor %}', '`sites` set'],
    ['{% for k, v in (mounts | default({})).items() %}{{ ssl_dir }}{% endfor %}', '`mounts` set'],
    ['{% if ssl %}{% for site in sites | sort %}{{ ssl_dir }}{% endfor %}{% endif %}', '`ssl: true` and `sites` set'],
    ['{% for n in [1] %}{% if n %}{% if ssl %}{{ ssl_dir }}{% endif %}{% endif %}{% endfor %}', '`ssl: true`'],
    ['{% if ssl %}{% if not plain %}{{ ssl_dir }}{% endif %}{% endif %}', '`ssl: true` and `plain: false`'],
  ])('is tried, and the finding names only what leads there: %s', (template, options) => {
    expect(failures(`{% if debug %}x{% endif %}\n${template}`)).toEqual([`warning Rocky with ${options}`]);
  });

  it('is tried beside the option that the task needs', () => {
    expect(failures('{% if ssl %}{{ ssl_dir }}{% endif %}', 'wanted')).toEqual(['warning Rocky with `ssl: true` and `wanted: true`']);
  });

  it.each([
    ["{% if ssl and ansible_facts.os_family == 'Debian' %}{{ ssl_dir }}{% endif %}", 'true'],
    ['{% if ssl %}{{ ssl_dir }}{% endif %}', 'not ssl'],
    ['{% if ssl %}{% if not ssl %}{{ ssl_dir }}{% endif %}{% endif %}', 'true'],
  ])('finds nothing where no host can get there: %s, when %s', (template, when) => expect(failures(template, when)).toEqual([]));

  it.each([
    '{% set on = false %}{% if on %}x{% endif %}',
    '{% if plain %}x{% endif %}',
    '{% for n in [other] %}x{% endfor %}',
    '{% if ssl %}{{ ssl }}{% endif %}',
  ])('costs no plan where none would open a branch: %s', (template) =>
    expect(analyseFixture(role(template), { hosts }).variants).toEqual([]),
  );
});

it.each([
  ["''", []],
  ['', []],
  ['false', ['invalid-rendered-file']],
])('a file that an option breaks by printing `%s` gives %j, since blanks are the user’s to fill', (value, rules) => {
  const fixture = `- template: { src: a.j2, dest: /etc/a.json }
#- defaults/main.yml
auth: false
users: ${value}
#- templates/a.j2
{% if auth %}
{ "users": {{ users }} }
{% else %}
{}
{% endif %}`;
  expect(findingsOf(fixture, { hosts }).map(({ rule }) => rule)).toEqual(rules);
});
