import { describe, expect, test } from 'vitest';
import { VERSION_RULES } from '../../server/src/rules/versions/rules';
import { checker, findingsOf } from './harness';
import { defaults, installs, on, renders, shows, when } from './shapes';

const check = checker(...VERSION_RULES);
const MAJOR = 'ansible_distribution_major_version';
const FULL = 'ansible_distribution_version';
const el = on('rocky-8', 'rocky-9', 'rocky-10');
const old = { ansible: '2.16' };

describe('text against number', () => {
  test.each([
    [`${MAJOR} == 9`, ['rocky-9'], `${MAJOR} | int == 9`],
    [`${MAJOR} not in [8, 9]`, ['rocky-8', 'rocky-9'], `${MAJOR} | int not in [8, 9]`],
    [`${MAJOR} >= 9`, el.hosts, `${MAJOR} | int >= 9`],
    [`9 < ansible_facts['distribution_major_version']`, el.hosts, "ansible_facts['distribution_major_version'] | int > 9"],
    [`${MAJOR} | int == '9'`, ['rocky-9'], `${MAJOR} | int == 9`],
    [`${FULL} >= 9.2`, el.hosts, `${FULL} is version('9.2', '>=')`],
    [`${FULL} == 8.10`, ['rocky-8'], `${FULL} == '8.10'`],
    [`${FULL}.split('.')[0] == 9`, ['rocky-9'], '[0] | int == 9'],
  ])('mends %s', (condition, hosts, fixed) => {
    check(when(condition), el, [{ severity: 'error', hosts, fixed, safe: false }]);
  });

  test('is a warning where no host has that release', () => {
    check(when(`${MAJOR} == 7`), el, [{ severity: 'warning', hosts: [] }]);
  });

  test('follows lists and maps into their files', () => {
    check(when(`${MAJOR} in supported`, defaults('supported: [8, 9]')), el, [
      { hosts: ['rocky-8', 'rocky-9'], fixed: `${MAJOR} | int in supported` },
    ]);
    check(shows(`{{ names[${MAJOR}] | default('x') }}`, defaults('names: { 9: a }')), el, [
      { hosts: ['rocky-9'], fixed: `names[${MAJOR} | int]` },
    ]);
    check(when(`${FULL} in supported`, defaults('supported: [22.04, 24.04]')), on('ubuntu-24.04'), [{ fixed: '["22.04", "24.04"]' }]);
  });

  test('knows that a variable is text again up to 2.18', () => {
    const role = when('major >= 9', defaults(`major: "{{ ${MAJOR} | int }}"`));
    check(role, { ...el, ...old }, [{ severity: 'error', message: '2.16', fixed: 'major | int >= 9' }]);
    check(role, el, []);
  });

  test('looks into templates', () => {
    check(renders(`{% if ${MAJOR} > 8 %}a{% endif %}`), el, [{ severity: 'error', hosts: el.hosts }]);
  });

  test.each([
    `${MAJOR} | int >= 9`,
    `${MAJOR} in [9, '9']`,
    `${MAJOR} is version(9, '>=')`,
    `${MAJOR} == '9'`,
    `${FULL} is version('9', '>=')`,
  ])('is quiet on %s', (condition) => {
    check(when(condition), el, []);
  });
});

describe('text order', () => {
  test('is an error on the hosts where it shows', () => {
    check(when(`${MAJOR} < '8'`), el, [{ severity: 'error', hosts: ['rocky-10'], message: 'It is true on', fixed: `${MAJOR} | int < 8` }]);
    check(when(`${FULL} >= '8.4'`), on('rocky-8', 'rocky-9'), [{ hosts: ['rocky-8'], fixed: "is version('8.4', '>=')" }]);
    check(when("ansible_version.full >= '2.9'"), on('rocky-9'), [{ severity: 'error' }]);
    check(when("app_version < '1.9'", defaults("app_version: '1.10'")), on('rocky-9'), [
      { severity: 'error', fixed: "app_version is version('1.9', '<')" },
    ]);
  });

  test('is a hint where another condition keeps those hosts out', () => {
    check(when(`${MAJOR} < '9' and ansible_distribution == 'AlmaLinux'`), on('almalinux-8', 'rocky-10'), [{ severity: 'hint' }]);
  });

  test('counts a variable only on the hosts that use it', () => {
    const role = when("ansible_distribution == 'AlmaLinux' and is_old", defaults(`is_old: "{{ ${MAJOR} < '9' }}"`));
    check(role, on('almalinux-8', 'rocky-10'), [{ severity: 'hint' }]);
    check(role, on('almalinux-8', 'almalinux-10'), [{ severity: 'error', hosts: ['almalinux-10'] }]);
  });
});

describe('parts of the text', () => {
  test.each([`${FULL}[0]`, `${FULL} | first`, `${MAJOR}[:1]`])('finds the first digit in %s', (cut) => {
    check(shows(`el{{ ${cut} }}`), el, [{ severity: 'error', hosts: ['rocky-10'], fixed: `el{{ ${MAJOR} }}` }]);
  });

  test('finds a number in the minor version', () => {
    check(when(`('10' in ${FULL})`), el, [{ severity: 'warning', hosts: ['rocky-8'] }]);
    check(when(`${FULL}.startswith('10') or ${FULL}.split('.')[0] == '9'`), el, []);
  });
});

describe('versions as numbers', () => {
  test.each([
    [`${FULL} | float >= 8.4`, 'rocky-8', "is version('8.4', '>=')"],
    [`${FULL} | int >= 22.04`, 'ubuntu-22.04', "is version('22.04', '>=')"],
    [`${FULL} is version(20.10, '>=')`, 'ubuntu-20.04', "version('20.10', '>=')"],
  ])('mends %s', (condition, host, fixed) => {
    check(when(condition), on(host), [{ severity: 'error', hosts: [host], fixed }]);
  });

  test('finds the 0 that a word becomes', () => {
    check(when(`${MAJOR} | int < 11`), on('debian-12', 'debian-sid'), [{ severity: 'warning', hosts: ['debian-sid'], message: 'makes 0' }]);
    check(when(`${MAJOR} | int >= 8`), on('rocky-9', 'kylin-10'), [{ hosts: ['kylin-10'] }]);
  });

  test('finds an unquoted version that loses its zero', () => {
    check(shows('python{{ python_version }}', defaults('python_version: 3.10\nphp_version: 8.0')), el, [
      { at: '3.10', severity: 'warning', fixed: '"3.10"' },
    ]);
  });

  test('is quiet where the number holds the version', () => {
    check(when(`${FULL} | float >= 22.04`), on('ubuntu-20.04', 'ubuntu-24.04'), []);
  });
});

describe('precision', () => {
  test.each([
    [`${FULL} == '12'`, 'debian-12', `${MAJOR} | int == 12`],
    [`${FULL} in ['11', '12']`, 'debian-12', `${MAJOR} | int in [11, 12]`],
    [`${FULL} is version('9', '<=')`, 'rocky-9', `${MAJOR} | int <= 9`],
    [`${MAJOR} == '22.04'`, 'ubuntu-22.04', `${FULL} == '22.04'`],
    [`${MAJOR} is version('22.04', '>=')`, 'ubuntu-22.04', `${FULL} is version('22.04', '>=')`],
  ])('mends %s', (condition, host, fixed) => {
    check(when(condition), on(host), [{ hosts: [host], fixed }]);
  });

  test('is quiet where the version has one part', () => {
    check(when(`ansible_distribution == 'Amazon' and ${FULL} == '2023'`), on('amazon-2023', 'rocky-9'), []);
  });
});

describe('the version test on a word', () => {
  test('fails in a condition and in a template', () => {
    check(when(`${FULL} is version('12', '>=')`), on('debian-12', 'debian-sid'), [
      { severity: 'error', hosts: ['debian-sid'], message: 'n/a' },
    ]);
    check(renders(`{{ ${MAJOR} is version('8', '>=') }}`), on('rocky-9', 'kylin-10'), [{ hosts: ['kylin-10'], message: 'V10' }]);
    check(when("app_version is version('1.2', '>=')", defaults('app_version: v1.3')), on('rocky-9'), [
      { severity: 'error', message: 'v1.3' },
    ]);
  });

  test('is guarded by the list of a package only from 2.19 on', () => {
    const role = installs(`  tar:\n    - "{{ ansible_os_family == 'Suse' }}"\n    - "{{ ${FULL} is version('15.4', '>=') }}"`);
    expect(findingsOf(role, { ...on('opensuse-leap-15.6', 'kylin-10'), ...old })).toMatchObject([
      { severity: 'error', hosts: ['kylin-10'] },
    ]);
    check(role, on('opensuse-leap-15.6', 'kylin-10'), []);
  });
});

describe('the numbers of another distribution', () => {
  const redHat = (test: string) => when(`ansible_os_family == 'RedHat' and ${MAJOR} | int ${test}`);

  test.each([
    ['< 7', 'amazon-2'],
    ['== 7', 'amazon-2'],
    ['>= 10', 'amazon-2023'],
    ['>= 9', 'openeuler-22.03'],
  ])('misjudges with %s', (test, host) => {
    check(redHat(test), { ...on('rocky-9', host), ...old }, [{ severity: 'warning', hosts: [host] }]);
  });

  test('is quiet where the relative is as new as the test asks', () => {
    check(redHat('>= 8'), on('rocky-9', 'amazon-2023', 'fedora-42'), []);
    check(when(`ansible_distribution == 'Fedora' and ${MAJOR} | int >= 41`), on('rocky-9', 'fedora-42'), []);
    check(when(`ansible_distribution == 'Amazon' and ${MAJOR} | int < 7`), on('rocky-9', 'amazon-2'), []);
  });

  test('finds a task for what only EL has', () => {
    const role = `- command: dnf config-manager --set-enabled crb\n  when: ansible_os_family == 'RedHat' and ${MAJOR} | int >= 9`;
    check(role, on('rocky-9', 'fedora-42'), [{ severity: 'warning', hosts: ['fedora-42'], fixed: "ansible_distribution != 'Fedora'" }]);
  });

  test('tells Debian from Ubuntu', () => {
    check(when(`ansible_distribution in ['Debian', 'Ubuntu'] and ${MAJOR} | int >= 13`), on('debian-12', 'ubuntu-20.04'), [
      { hosts: ['ubuntu-20.04'] },
    ]);
    check(when(`ansible_os_family == 'Debian' and ${MAJOR} | int >= 12`), on('debian-12', 'ubuntu-20.04', 'ubuntu-24.04'), [
      { hosts: ['ubuntu-20.04'] },
    ]);
    check(when(`${FULL} is version('20.04', '<')`), on('debian-12', 'ubuntu-24.04'), [{ hosts: ['debian-12'] }]);
  });

  test('finds a number without a system', () => {
    check(when(`${MAJOR} | int < 8`), on('rocky-9', 'alpine-3.21'), [{ severity: 'warning', hosts: ['alpine-3.21'] }]);
    check(when(`${MAJOR} == '10'`), on('debian-10', 'rocky-10'), [{ severity: 'warning' }]);
    check(when(`${MAJOR} == '9'`), on('debian-12', 'rocky-9'), []);
  });

  test('finds the number in an address', () => {
    const role = `- get_url:\n    url: https://example.com/el/{{ ${MAJOR} }}/a.rpm\n    dest: /tmp/a`;
    check(role, on('rocky-9', 'amazon-2023'), [{ hosts: ['amazon-2023'], message: 'el/2023' }]);
  });
});

test('a version that the user is to fill in is a hint', () => {
  const task = when("old_version | string is version('13', '>=')");
  check(task + defaults("old_version: ''"), on('debian-12'), [{ severity: 'hint' }]);
  check(task + defaults('old_version: latest'), on('debian-12'), [{ severity: 'error' }]);
});

test('a version that a template inside the condition gives is not compared as written', () => {
  const templated = when(`"'1.0' is version('{{ least }}', '>=')"`);
  check(`${templated}${when("('1.0') is version('x', '>=')")}${defaults('least: 1')}`, { ...on('debian-12'), ...old }, [
    { message: "`'x'`" },
  ]);
});
