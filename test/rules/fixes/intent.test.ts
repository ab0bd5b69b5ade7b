import { describe, expect, test } from 'vitest';
import { roleOnDisk } from '../../support/on-disk';
import { parseFixture, ROOT } from '../../support/project';
import { applyFix, findingsOf } from '../harness';

// A guess may miss what the writer meant, but it must not quietly give up what a task is for.

const TASKS = `${ROOT}/tasks/main.yml`;

/** The tasks after `--fix --unsafe-fixes`. */
async function inBulk(tasks, hosts) {
  const { check, read } = roleOnDisk(
    { 'tasks/main.yml': `${tasks}\n` },
    hosts.flatMap((id) => ['--host', id]),
  );
  expect((await check('--fix', '--unsafe-fixes')).stderr).toContain('Applied');
  return read('tasks/main.yml').trimEnd();
}

/** The tasks after each fix that the editor offers for a rule. */
function offered(fixture, rule, hosts, more = {}) {
  const findings = findingsOf(fixture, { hosts, ...more }).filter((each) => each.rule === rule);
  expect(findings).not.toHaveLength(0);
  return findings[0].fixes.map((fix) => applyFix(parseFixture(fixture).files, fix)[TASKS].trimEnd());
}

describe('skipping a task', () => {
  test.each([
    ['no-such-package', '- package:\n    name: htop', ['debian-12', 'rhel-9']],
    ['no-such-package', '- apt:\n    name: acme-agent', ['debian-12', 'ubuntu-24.04']],
    ['no-such-account', '- file:\n    path: /var/log/app\n    state: directory\n    owner: syslog', ['debian-12', 'ubuntu-24.04']],
    ['no-such-path', '- slurp:\n    src: /etc/timezone', ['debian-12', 'debian-13']],
    ['no-such-path', '- copy:\n    content: x\n    dest: /etc/pki/tls/misc/a/b', ['debian-12', 'rocky-9']],
    ['no-such-program', '- command: update-initramfs -u', ['debian-12', 'rocky-9']],
    ['dnf-feature-gone', '- command: dnf config-manager --add-repo https://example.org/a.repo', ['rocky-9', 'fedora-44']],
    ['read-only-path', '- copy:\n    content: x\n    dest: /usr/bin/tool', ['debian-12', 'flatcar']],
  ])('is left to the editor where it could be made to work: %s, %s', async (rule, tasks, hosts) => {
    expect(offered(tasks, rule, hosts)).toEqual([expect.stringContaining('\n  when: ')]);
    expect(await inBulk(tasks, hosts)).toBe(tasks);
  });

  test.each([
    ['- apt:\n    name: apport\n    state: absent', ['ubuntu-24.04', 'rocky-9'], "ansible_facts['os_family'] == 'Debian'"],
    ['- service:\n    name: firewalld\n    enabled: false', ['debian-12', 'rocky-9'], "ansible_facts['os_family'] != 'Debian'"],
    ['- package:\n    name: NetworkManager', ['amazon-2023', 'rocky-9'], "ansible_facts['distribution'] != 'Amazon'"],
  ])('is done in bulk where there is no other way: %s', async (tasks, hosts, condition) => {
    expect(await inBulk(tasks, hosts)).toBe(`${tasks}\n  when: ${condition}`);
  });
});

describe('a program that the host lacks', () => {
  const INSTALL = "- name: Install ufw\n  package:\n    name: ufw\n  when: ansible_facts['distribution'] == 'Debian'\n\n";

  test.each(['- command: ufw allow 22', '- ufw:\n    rule: allow\n    port: 22'])('is installed: %s', async (tasks) => {
    expect(await inBulk(tasks, ['debian-12', 'ubuntu-24.04'])).toBe(INSTALL + tasks);
    expect(findingsOf(INSTALL + tasks, { hosts: ['debian-12', 'ubuntu-24.04'] })).toEqual([]);
  });

  test('is installed as the task that needs it is run', () => {
    const keywords = '  become: true\n  tags:\n    - firewall';
    const [fixed] = offered(`- command: ufw allow 22\n  when: locked\n${keywords}\n#- defaults/main.yml\nlocked: true`, 'no-such-program', [
      'debian-12',
    ]);
    expect(fixed).toContain(`    name: ufw\n  when: locked\n${keywords}\n\n- command`);
  });

  test('is not installed under a condition that only the task can read', () => {
    const tasks = '- command: ufw allow {{ item }}\n  loop: [22]\n  when: item > 1';
    expect(offered(tasks, 'no-such-program', ['debian-12'])).toEqual([]);
  });

  test.each([
    ['grub-install /dev/sda', 'grub2-install /dev/sda'],
    ['update-ca-certificates', 'update-ca-trust'],
    ['update-ca-certificates --fresh', undefined],
    ['update-grub', undefined],
    ['apt-get install -y ./a.deb', undefined],
  ])('gives way only to one that takes the same arguments: %s', (command, other) => {
    expect(offered(`- command: ${command}`, 'no-such-program', ['rocky-9'])).toEqual(other ? [`- command: ${other}`] : []);
  });
});

describe('a condition', () => {
  test('gives a new name to the hosts that fail, and to no system that was not checked', () => {
    const [fixed] = offered('- service:\n    name: redis-server\n    state: started', 'no-such-service', [
      'debian-12',
      'rocky-9',
      'freebsd-14',
    ]);
    expect(fixed).toContain("'redis' if ansible_facts['os_family'] in ['RedHat', 'FreeBSD'] else 'redis-server'");
  });

  test('takes no release of Debian for one of Ubuntu', () => {
    const [fixed] = offered('- apt:\n    name: neofetch', 'no-such-package', ['debian-12', 'debian-13']);
    expect(fixed).toContain("'fastfetch' if ansible_facts['distribution'] == 'Debian' and ");
  });
});

describe('braces that print', () => {
  const DEFAULTS = '\n#- defaults/main.yml\nurl: none\nwhich: url\nword: plain\ncode: 1 > 2';
  const fixed = (condition, loop = '', ansible = '2.20') =>
    offered(`- debug: { msg: x }\n  when: "${condition}"${loop}${DEFAULTS}`, 'braces-in-condition', ['debian-12'], { ansible }).map(
      (text) => /when: "(.*)"/.exec(text)[1],
    );

  test('the name of a variable become a look-up', () => {
    expect(fixed("{{ item }} != 'none'", '\n  loop: [url]')).toEqual(["lookup('vars', item) != 'none'"]);
    expect(fixed("{{ which }} != 'none'")).toEqual(["lookup('vars', which) != 'none'"]);
    expect(fixed('{{ item }} is defined', '\n  loop: "{{ wanted }}"')).toEqual(["lookup('vars', item) is defined"]);
  });

  test('a value just go', () => {
    expect(fixed("{{ word }} == 'plain'")).toEqual(["word == 'plain'"]);
    expect(fixed('{{ word }} is defined')).toEqual(['word is defined']);
  });

  test('code, or a name that the look-up would fail on, have no fix', () => {
    expect(fixed('{{ code }} or url == 1')).toEqual([]);
    expect(fixed('{{ item }} is defined', '\n  loop: [url, other]', '2.17')).toEqual([]);
  });
});

describe('no fix', () => {
  test('puts names in the place of an option', () => {
    const tasks = '- pip:\n    name: "{{ libraries }}"\n#- defaults/main.yml\nlibraries: [PyYAML]';
    expect(offered(tasks, 'pip-externally-managed', ['debian-12'])).toEqual([]);
  });

  test('closes a statement that has nothing in it', () => {
    expect(offered('- debug:\n    msg:\n      - "{% if a %}"', 'jinja-syntax', ['debian-12'])).toEqual([]);
    expect(offered('- debug:\n    msg: "{% if a %}b"', 'jinja-syntax', ['debian-12'])).toEqual([expect.stringContaining('b{% endif %}')]);
  });

  test('makes several commands of one', () => {
    expect(offered('- command: |\n    grep -r\n    word /etc | sort', 'needs-shell', ['debian-12'])).toEqual([]);
    expect(offered('- command: |\n    grep -r word /etc |\n    sort', 'needs-shell', ['debian-12'])).toHaveLength(1);
  });

  test('in bulk drops the removal of a package that dnf would keep', async () => {
    const tasks = '- dnf:\n    name: java-11-openjdk\n    state: absent\n- dnf:\n    name: java-17-openjdk';
    expect(offered(tasks, 'remove-then-install', ['rocky-9'])).toHaveLength(1);
    expect(await inBulk(tasks, ['rocky-9'])).toBe(tasks);
  });
});

test('a missing file is copied from one for the same family, whichever hosts are checked', () => {
  const files = '#- vars/rocky.yml\nweb: httpd\n#- vars/ubuntu.yml\nweb: apache2';
  const [finding] = findingsOf(`- include_vars: "{{ ansible_distribution | lower }}.yml"\n${files}`, {
    hosts: ['almalinux-9', 'ubuntu-24.04'],
  });
  expect(finding.fixes.map(({ title }) => title)).toEqual(['Create almalinux.yml from rocky.yml']);
});

describe('a copy of what another host gets', () => {
  const LOAD = '- include_vars: "{{ ansible_distribution }}.yml"';
  const READ = '- debug: { msg: "{{ ports[ansible_distribution] }}" }';
  const fixesOf = (fixture, rule, hosts) =>
    findingsOf(fixture, { hosts }).flatMap((each) =>
      each.rule === rule ? each.fixes.map((fix) => (fix.editorOnly ? 'offered' : 'in bulk')) : [],
    );

  test.each([
    ['missing-file', `${LOAD}\n#- vars/%.yml\nport: 1`],
    ['undefined-on-host', `${READ}\n#- vars/main.yml\nports:\n  %: 1`],
    ['undefined-on-host', `${LOAD}\n- debug: { msg: "{{ port }}" }\n#- vars/Rocky.yml\nother: 1\n#- vars/%.yml\nport: 1`],
  ])('is made in bulk only within a family: %s, %s', (rule, fixture) => {
    expect(fixesOf(fixture.replace('%', 'RedHat'), rule, ['rhel-9', 'rocky-9'])).toEqual(['in bulk']);
    expect(fixesOf(fixture.replace('%', 'Debian'), rule, ['debian-12', 'rocky-9'])).toEqual(['offered']);
  });

  test('is not made of a file whose name differs only in case', () => {
    expect(findingsOf(`${LOAD}\n#- vars/rocky.yml\nport: 1`, { hosts: ['rocky-9'] }).flatMap(({ fixes }) => fixes)).toEqual([]);
  });
});

test('a name stays in the file of the system that has it, though another falls back on that file', () => {
  const role = `
    - include_vars: "{{ item }}"
      with_first_found: ["{{ ansible_os_family }}.yml", debian.yml]
    - file: { path: /srv, state: directory, owner: "{{ web_user }}" }
    #- vars/debian.yml
    web_user: www-data`;
  expect(findingsOf(role, { hosts: ['arch'] })).toMatchObject([{ rule: 'no-such-account', fixes: [] }]);
});

test('one firewall is not swapped for another', async () => {
  const tasks = '- service:\n    name: ufw\n    state: started';
  expect(await inBulk(tasks, ['arch'])).toBe(`- name: Install ufw\n  package:\n    name: ufw\n\n${tasks}`);
});

test('a repository that could be named for the host is not skipped in bulk', async () => {
  const tasks = '- apt_repository:\n    repo: deb https://example.org/ubuntu {{ ansible_distribution_release }} stable';
  expect(await inBulk(tasks, ['debian-12', 'ubuntu-24.04'])).toBe(tasks);
});

test('a variable is not defined in a new file for one minor release, where a wider name is tried too', () => {
  const names = ['major_version', 'version'].map(
    (fact) => `"{{ role_path }}/vars/{{ ansible_distribution }}_{{ ansible_distribution_${fact} }}.yml"`,
  );
  const role = `- { include_vars: "{{ item }}", when: item is file, loop: ["{{ role_path }}/vars/default.yml", ${names.join(', ')}] }\n- debug: { msg: "{{ port }}" }\n#- vars/RedHat_9.yml\nport: 1\n#- vars/default.yml\nother: 1`;
  const [finding] = findingsOf(role, { hosts: ['rhel-9', 'rocky-9'] }).filter(({ rule }) => rule === 'undefined-on-host');
  expect(finding.fixes[0].edits.map(({ path }) => path)).toEqual(['/project/vars/Rocky_9.yml']);
});
