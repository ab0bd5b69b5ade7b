import { describe, expect, test } from 'vitest';
import { packageConditionAlwaysTrue } from '../../server/src/rules/package-maps/package-condition-always-true';
import { packageConditionUnguarded } from '../../server/src/rules/package-maps/package-condition-unguarded';
import { packageConditionsNotAList } from '../../server/src/rules/package-maps/package-conditions-not-a-list';
import { packageInstalledAndRemoved } from '../../server/src/rules/package-maps/package-installed-and-removed';
import { packageMapSchema } from '../../server/src/rules/package-maps/package-map-schema';
import { packageNeverChosen } from '../../server/src/rules/package-maps/package-never-chosen';
import { unsortedPackages } from '../../server/src/rules/package-maps/unsorted-packages';
import { duplicateKey } from '../../server/src/rules/syntax/duplicate-key';
import { applyFix, checker, checkFiles, findingsOf } from './harness';

const two = { hosts: ['debian-12', 'rocky-9'] };
const INSTALL = `- package:\n    name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"`;
const DEBIAN = "ansible_os_family == 'Debian'";

const role = (entries: string, defaults = '') => `${INSTALL}\n#- defaults/main.yml\n${defaults}\n#- vars/main.yml\npkgs:\n${entries}`;
const withItems = (items: string[], defaults = '') => role(`  rsync:\n${items.map((item) => `    - ${item}`).join('\n')}`, defaults);
const braced = (...expressions: string[]) => expressions.map((each) => `"{{ ${each} }}"`);

describe('package-condition-always-true', () => {
  const check = checker(packageConditionAlwaysTrue);

  test.each([
    [DEBIAN, DEBIAN],
    [`"{{ ${DEBIAN} }} "`, DEBIAN],
    [`" {{ ${DEBIAN} }}"`, DEBIAN],
    [`"{ ${DEBIAN} }"`, DEBIAN],
    [`{ ${DEBIAN} }`, DEBIAN],
    [`"{{ ansible_os_family }} == 'Debian'"`, DEBIAN],
    [`"'{{ ansible_os_family }}' == 'Debian'"`, DEBIAN],
    [`"not {{ ${DEBIAN} }}"`, `not (${DEBIAN})`],
    [`"{{ ${DEBIAN} }} and {{ is_wanted }}"`, `(${DEBIAN}) and is_wanted`],
    [`"{{ ${DEBIAN} or 'Suse' }}"`, "ansible_os_family in ['Debian', 'Suse']"],
    ['is_wanted', 'is_wanted'],
  ])('mends %s', (item, fixed) => {
    check(withItems([`${item}  # why`], 'is_wanted: true'), two, [
      { at: item, severity: 'error', fixed: `- "{{ ${fixed} }}"  # why`, safe: false },
    ]);
  });

  test('unquotes false', () => {
    check(withItems(['"false"']), two, [{ fixed: '- false' }]);
  });

  test('judges two templates with nothing between them by what they give', () => {
    check(withItems(['"{{ a }}{{ b }}"'], 'a: true\nb: false'), two, [{ message: 'TrueFalse' }]);
    check(withItems(['"{{ a }}{{ b }}"'], 'a: ""\nb: ""'), two, []);
  });

  test('finds a fact that is compared with nothing', () => {
    check(withItems(braced("ansible_facts['os_family']")), two, [{ message: 'Compare it' }]);
  });

  test('finds a list inside the list', () => {
    check(withItems([`[${braced(DEBIAN)}]`]), two, [{ message: 'a list', fixed: false }]);
  });

  test('finds a variable that holds text', () => {
    check(withItems(braced('wanted'), 'wanted: "false"'), two, [{ at: 'wanted', hosts: two.hosts, fixed: '{{ wanted | bool }}' }]);
    check(withItems(braced(`not legacy and ${DEBIAN}`), 'legacy: "no"'), two, [{ at: 'legacy', fixed: 'not legacy | bool and' }]);
    check(withItems(braced('is_debian'), `is_debian: ${DEBIAN}`), two, [{ message: 'where it is defined' }]);
    check(withItems([`"{% if ${DEBIAN} %}yes{% else %}no{% endif %}"`]), two, [{ hosts: ['rocky-9'] }]);
  });

  test('finds a number only where it becomes text', () => {
    const counted = withItems(braced('servers | length'), 'servers: []');
    check(counted, { ...two, ansible: '2.18' }, [{ fixed: 'servers | length > 0' }]);
    check(counted, two, []);
  });

  test('is quiet for what works', () => {
    check(
      withItems(
        [...braced(DEBIAN, 'wanted', 'proxy', 'text | bool'), 'false', `>\n      {{ ${DEBIAN} }}`],
        'wanted: false\nproxy: http://proxy\ntext: "no"',
      ),
      two,
      [],
    );
    check('- ping:\n#- vars/main.yml\npackages:\n  RedHat: ["openssl >= 3", curl]', two, []);
  });

  test('checks `enabled` of the structured form, and the vars of a play', () => {
    check('- ping:\n#- vars/main.yml\npkgs:\n  a: { enabled: wanted_here, os: { families: [Debian] } }', two, [
      { severity: 'warning', fixed: '"{{ wanted_here }}"' },
    ]);
    check(
      `#- site.yml\n- hosts: all\n  vars:\n    pkgs:\n      rsync: ["${DEBIAN}"]\n  tasks:\n  ${INSTALL.replace('\n', '\n  ')}`,
      { ...two, path: 'site.yml' },
      [{ severity: 'error' }],
    );
  });
});

describe('package-conditions-not-a-list', () => {
  const check = checker(packageConditionsNotAList);

  test.each([
    [`"{{ ${DEBIAN} }}"  # why`, `rsync: # why\n    - "{{ ${DEBIAN} }}"`],
    [DEBIAN, `rsync:\n    - "{{ ${DEBIAN} }}"`],
    ['"{{ wanted }}"', 'rsync:\n    - "{{ wanted }}"'],
    ['', 'rsync: []'],
    ['true', 'rsync: []'],
  ])('mends %j, and is the only finding', (value, fixed) => {
    const fixture = role(`  rsync: ${value}\n  tar: []`, 'wanted: true');
    check(fixture, two, [{ severity: 'error', fixed }]);
    expect(findingsOf(fixture, two).filter(({ severity }) => severity !== 'hint')).toHaveLength(1);
  });

  test('knows a map by its use in a loop, whatever its name', () => {
    const task = '- package: { name: "{{ item.key }}" }\n  loop: "{{ tools | dict2items }}"\n  when: item.value is all';
    check(`${task}\n#- vars/main.yml\ntools:\n  rsync: ${braced(DEBIAN)}`, two, [{ fixed: 'rsync:\n    - ' }]);
  });

  test('accepts a template that gives a list', () => {
    check(role('  rsync: "{{ shared }}"', `shared: [${braced(DEBIAN)}]`), two, []);
  });
});

describe('package-condition-unguarded', () => {
  const check = checker(packageConditionUnguarded);
  const hosts = ['debian-12', 'kylin-10'];
  const conditions = [DEBIAN, "ansible_distribution_version is version('12', '>=')"];

  test('joins a guard and what it guards, where all is evaluated', () => {
    const fixture = withItems(braced(...conditions));
    check(fixture, { hosts, ansible: '2.16' }, [
      { hosts: ['kylin-10'], severity: 'error', fixed: `- "{{ ${conditions.join(' and ')} }}"` },
    ]);
    expect(findingsOf(fixture, { hosts, ansible: '2.16' }).filter(({ severity }) => severity !== 'hint')).toHaveLength(1);
    check(fixture, { hosts }, []);
  });

  test('finds a guard that comes too late in every version', () => {
    check(withItems(braced(...conditions.toReversed())), { hosts }, [{ fixed: conditions.join(' and ') }]);
  });

  test('finds a variable that the entry expects to be missing, and no other input', () => {
    check(withItems(braced('size is defined', 'size > 1')), { ...two, ansible: '2.18' }, [{ fixed: 'size is defined and size > 1' }]);
    check(withItems(braced(DEBIAN, 'size > 1')), { ...two, ansible: '2.18' }, []);
  });
});

describe('package-never-chosen', () => {
  const check = checker(packageNeverChosen);

  test.each([
    [DEBIAN, "ansible_facts['os_family'] == 'Suse'"],
    ["ansible_distribution == 'Ubuntu'", "ansible_os_family == 'RedHat'"],
    ["ansible_distribution == 'Ubuntu'", "ansible_os_family != 'Debian'"],
    ["ansible_distribution == 'Ubuntu'", "ansible_distribution_release == 'bookworm'"],
    ['ansible_distribution_major_version | int >= 9', 'ansible_distribution_major_version | int < 8'],
    ["mode == 'a' and mode in ['b', 'c']"],
    ['wanted', 'not wanted'],
    [DEBIAN, "ansible_pkg_mgr == 'dnf'"],
    ["'web' in group_names", "'web' not in group_names"],
  ])('finds %s', (...conditions) => {
    check(withItems(braced(...conditions)), two, [{ severity: 'warning', message: 'No host gets `rsync`' }]);
  });

  test.each([
    [DEBIAN, "ansible_distribution_major_version == '7'"],
    [DEBIAN, "ansible_distribution not in ['Debian', 'Ubuntu']"],
    [DEBIAN, "ansible_distribution in ['Devuan', 'Fedora']"],
    ['ansible_distribution_major_version | int >= 5', 'ansible_distribution_major_version | int < 6'],
    ["ansible_distribution == 'Fedora'", "ansible_pkg_mgr == 'yum'"],
    ["'web' in group_names", "'db' in group_names"],
  ])('accepts %s with %s', (...conditions) => {
    check(withItems(braced(...conditions)), two, []);
  });

  test("finds versions and code names of the structured form that are not its distribution's", () => {
    const ubuntu = '{ major_versions: ["22.04", "14"], versions: ["24", "14.04"], releases: [bookworm, trusty] }';
    check(`- ping:\n#- vars/main.yml\npkgs:\n  tar: { os: { distributions: { Ubuntu: ${ubuntu} } } }`, two, [
      '"22.04"',
      '"24"',
      'bookworm',
    ]);
  });
});

test('package-installed-and-removed names the hosts on which both hold', () => {
  const { bad, scenario = {} } = packageInstalledAndRemoved.manual;
  const [finding] = checker(packageInstalledAndRemoved)(bad, scenario, [
    { hosts: ['ubuntu-24.04'], message: 'removed and then installed' },
  ]);
  expect(finding!.location.start).toBeLessThan(finding!.related[0]!.location.start);
});

describe('duplicate-key in a package map', () => {
  const check = checker(duplicateKey);
  const entry = (...conditions: string[]) =>
    `  rsync:\n${braced(...conditions)
      .map((item) => `    - ${item}  # ${item.length}\n`)
      .join('')}`;

  test('merges with `or`, and keeps what both ask for apart', () => {
    const fixed = `- "{{ ${DEBIAN} or ansible_os_family == 'RedHat' }}"\n    - "{{ wanted }}"`;
    check(role(entry(DEBIAN, 'wanted') + entry("ansible_os_family == 'RedHat'", 'wanted'), 'wanted: true'), two, [{ fixed, safe: false }]);
  });

  test('lets an entry without conditions win', () => {
    check(role(`  rsync: []\n${entry(DEBIAN)}`), two, [{ fixed: 'pkgs:\n  rsync: []' }]);
  });
});

describe('unsorted-packages', () => {
  const check = checker(unsortedPackages);
  const list = (names: string) =>
    names
      .split(' ')
      .map((name) => `  ${name}: []`)
      .join('\n');

  test('moves an entry with its comments', () => {
    check(role(`${list('curl rsync tar')}\n  # for archives\n  gzip:\n    - true  # always\n${list('unzip')}`), two, [
      { at: 'gzip', severity: 'hint', safe: false, fixed: 'curl: []\n  # for archives\n  gzip:\n    - true  # always\n  rsync' },
    ]);
    check(role(list('unzip curl rsync tar')), two, [{ at: 'unzip', fixed: 'tar: []\n  unzip: []\n' }]);
  });

  test('moves the last line of a file that has no line end', () => {
    const files = { '/project/tasks/main.yml': INSTALL, '/project/vars/main.yml': `pkgs:\n${list('rsync tar unzip curl')}` };
    const fix = checkFiles(files, two).findings.find(({ rule }) => rule === unsortedPackages.id)!.fixes[0]!;
    expect(applyFix(files, fix)['/project/vars/main.yml']).toBe(`pkgs:\n${list('curl rsync tar unzip')}`);
  });

  test('does not move an alias above its anchor', () => {
    check(role(`  rsync: &all []\n${list('tar unzip')}\n  curl: *all`), two, [{ at: 'curl', fixed: false }]);
  });

  test('is quiet where no order is kept', () => {
    check(role(list('tar curl unzip gzip rsync bash')), two, []);
  });
});

describe('package-map-schema', () => {
  const check = checker(packageMapSchema);
  const structured = (entry: string, more = '- ping:') =>
    `${more}\n#- vars/main.yml\npkgs:\n  tar: { os: { families: [Debian] } }\n  zip: ${entry}`;

  test.each([
    ['{ os: { distributions: { Ubuntu: { versions: [24.10] } } } }', '["24.10"]'],
    ['{ os: { families: Debian } }', 'zip: { os: { families: [Debian] } }'],
    ['{ os: { familes: [Suse] } }', 'families: [Suse]'],
    ['{ group: [web] }', 'groups: [web]'],
    ['\n    os:\n      distributions:\n        Debian:', 'Debian: {}'],
  ])('mends %j', (entry, fixed) => {
    check(structured(entry), two, [{ severity: 'warning', fixed }]);
  });

  test('accepts templates, and keys that the role reads', () => {
    check(structured('{ enabled: "{{ a }}", groups: "{{ b }}", pinned: 1 }', '- debug: { var: pkgs.zip.pinned }'), two, []);
  });

  test("uses the role's own schema", () => {
    check(
      structured(
        '{ groups: [a-b] }',
        `- ansible.utils.validate: { criteria: "{{ lookup('file', 'rules.json') }}", data: "{{ pkgs }}" }
#- files/rules.json
{ "additionalProperties": { "properties": { "groups": { "items": { "pattern": "^[a-z]*$" } } } } }`,
      ),
      two,
      [{ at: 'a-b', severity: 'error' }],
    );
  });
});
