import { describe, test } from 'vitest';
import { missingFile } from '../../../server/src/rules/hosts/missing-file';
import { nothingInstalled } from '../../../server/src/rules/hosts/nothing-installed';
import { refusedHost } from '../../../server/src/rules/hosts/refused-host';
import { undefinedOnHost } from '../../../server/src/rules/hosts/undefined-on-host';
import { unusedOsFile } from '../../../server/src/rules/hosts/unused-os-file';
import { relativeLeftOut } from '../../../server/src/rules/os-names/relative-left-out';
import { unknownOsName } from '../../../server/src/rules/os-names/unknown-os-name';
import { checker } from '../harness';

describe('nothing-installed', () => {
  const check = checker(nothingInstalled);
  const debian = { hosts: ['debian-12', 'debian-13'] };
  const branch = (name: string, release = 'bookworm') => `- apt: { name: ${name} }\n  when: ansible_distribution_release == '${release}'\n`;
  const found = [{ hosts: ['debian-13'], severity: 'warning' as const }];

  test.each([
    ['openjdk-17-jre', '- command: java -version'],
    ['haproxy', '- shell: haproxy -c -f /etc/a'],
    ['nginx', '- copy: { dest: /etc/nginx/nginx.conf, content: a }'],
    ['redis-server', '- service: { name: redis, enabled: true }'],
  ])('finds that nothing installs %s', (name, task) => {
    check(`- apt: { name: git }\n${branch(name)}${task}`, debian, found);
    check(branch(name) + task, { hosts: ['debian-13'] }, found);
  });

  test.each([
    ['another name in its own branch', branch('haproxy') + branch('balancer', 'trixie')],
    ['a download', `${branch('haproxy')}- get_url: { url: 'https://example.org/a', dest: /usr/local/bin/haproxy }\n`],
    ['an installer', `${branch('haproxy')}- shell: curl https://example.org/a | sh\n`],
    ['a refusal', `- assert: { that: ansible_distribution_release == 'bookworm' }\n${branch('haproxy')}`],
    ['an unrelated branch', branch('git')],
  ])('is quiet after %s', (_, tasks) => void check(`${tasks}- command: haproxy -v`, debian, []));

  test('is quiet about what systems come with', () => void check(`${branch('curl')}- command: curl -V`, debian, []));
});

describe('refused-host', () => {
  const check = checker(refusedHost);
  const claiming = (versions: string) => `\n#- meta/main.yml\ngalaxy_info:\n  platforms: [{ name: Debian, versions: [${versions}] }]`;
  const guard = '- fail:\n  when: ansible_distribution_major_version | int < 13\n';

  test('is said once, for all the hosts', () => {
    check(guard + guard + claiming('bullseye, bookworm, trixie'), {}, [{ severity: 'warning', hosts: ['debian-11', 'debian-12'] }]);
    check(guard + claiming('bookworm'), { hosts: ['debian-12'] }, [{ severity: 'warning' }]);
  });

  test('is a hint where the claim is wider, or the host only chosen', () => {
    check(guard + claiming('all'), {}, [{ severity: 'hint' }]);
    check(guard + claiming('trixie'), { hosts: ['debian-12'] }, [{ severity: 'hint' }]);
  });

  test('leaves alone guessed hosts, and a guard that asks for an option', () => {
    check(guard, {}, []);
    check(`- fail:\n  when: ansible_os_family == 'Debian' and token == ''${claiming('trixie')}\n#- defaults/main.yml\ntoken: ''`, {}, []);
  });
});

describe('relative-left-out', () => {
  const check = checker(relativeLeftOut);
  const el = { hosts: ['rhel-9', 'rocky-9', 'almalinux-9'] };
  const when = (condition: string, action = 'ping:') => `- ${action}\n  when: ansible_${condition}\n`;
  const list = when("distribution in ['RedHat', 'CentOS', 'AlmaLinux']");

  test('finds a sibling that other conditions do name', () => {
    check(list + when("os_family == 'RedHat'") + when("distribution in ['RedHat', 'Rocky', 'AlmaLinux']"), el, [{ hosts: ['rocky-9'] }]);
    check(when("distribution in ['CentOS', 'Rocky']"), el, [{ hosts: ['almalinux-9'], changesOtherHosts: true }]);
  });

  test('leaves alone a sibling with its own branch, and a vendor’s repository', () => {
    check(list + when("distribution == 'Rocky'"), el, []);
    check(when("distribution in ['RedHat', 'CentOS']", 'command: dnf config-manager --set-enabled extra'), el, []);
  });
});

describe('unknown-os-name', () => {
  const check = checker(unknownOsName);

  test.each([
    ["ansible_os_family == 'Suze'", 'opensuse-leap-15.6', "'Suse'"],
    ["ansible_distribution == 'Rocy'", 'rocky-9', "'Rocky'"],
  ])('finds %s', (condition, host, fixed) => {
    check(`- ping:\n  when: ${condition}`, { hosts: [host] }, [{ severity: 'error', fixed }]);
    const task = `- package:\n    name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"`;
    check(`${task}\n#- vars/main.yml\npkgs:\n  tar:\n    - "{{ ${condition} }}"`, { hosts: [host] }, [{ fixed }]);
  });

  test.each(['SLED', 'Kali', 'Void', 'AIX'])('leaves %s alone', (name) => {
    check(`- ping:\n  when: ansible_distribution == '${name}'`, { hosts: ['sles-15'] }, []);
  });
});

describe('unused-os-file', () => {
  const check = checker(unusedOsFile);
  const role = (fact: string, ...names: string[]) =>
    `- include_vars: "{{ item }}"\n  with_first_found: [{ files: ["{{ ansible_${fact} }}.yml"], skip: true }]\n` +
    names.map((name) => `#- vars/${name}.yml\nname: ${name}\n`).join('');

  test('finds a file whose system is not checked', () => {
    check(role('os_family', 'Debian', 'Rocky'), { hosts: ['debian-12'] }, [{ message: /Rocky.yml.*RedHat.yml/, severity: 'warning' }]);
    check(role('distribution', 'Debian', 'Rocky'), { hosts: ['debian-12'] }, []);
  });

  test('leaves alone a file that an option leads to', () => {
    const files = ['debian', 'suse'].map((name) => `#- tasks/setup-${name}.yml\n- debug: { msg: ${name} }\n`).join('');
    const chooser = '#- tasks/agent.yml\n- include_tasks: "setup-{{ ansible_os_family | lower }}.yml"\n';
    check(
      `- { include_tasks: agent.yml, when: agent }\n${chooser}${files}#- defaults/main.yml\nagent: false`,
      { hosts: ['debian-12'] },
      [],
    );
  });

  test('leaves alone the files among which an option chooses, and not the system', () => {
    const choosing = (name) =>
      `- include_vars: "{{ item }}"\n  with_first_found: ["{{ ${name} }}.yml", other.yml]\n` +
      '#- defaults/main.yml\ncourse: none\n#- vars/other.yml\na: 1\n#- vars/rhel.yml\na: 2';
    check(choosing('course'), { hosts: ['rhel-9'] }, []);
    check(choosing('ansible_distribution'), { hosts: ['rhel-9'] }, [{ hosts: ['rhel-9'] }]);
  });

  test('finds a file whose siblings are not checked', () => {
    check(role('os_family', 'Debian', 'Rocky'), { hosts: ['rocky-9'] }, [{ hosts: ['rocky-9'] }]);
  });
});

test('undefined-on-host finds a variable that a run with --tags lacks', () => {
  const role = (tags: string) => `
    - include_vars: "{{ item }}"
      with_first_found: ["Debian_{{ ansible_distribution_major_version }}.yml", Debian.yml]
      tags: always
    - { include_vars: Debian.yml, tags: ${tags} }
    - { service: { name: "{{ unit }}" }, tags: configure }
    #- vars/Debian.yml
    unit: app
    #- vars/Debian_13.yml
    port: 1`;
  const debian = { hosts: ['debian-12', 'debian-13'] };
  checker(undefinedOnHost)(role('extras'), debian, [{ at: 'unit', hosts: ['debian-13'], message: '--tags configure' }]);
  checker(undefinedOnHost)(role('configure'), debian, []);
});

describe('what is offered for a new release', () => {
  const trixie = { hosts: ['debian-13'] };
  const files = (...names: string[]) => names.map((name) => `#- vars/${name}.yml\nfrom: ${name}\n`).join('');

  test('is a copy of the closest file', () => {
    const byNumber = '- include_vars: "Debian-{{ ansible_distribution_major_version }}.yml"\n';
    checker(missingFile)(byNumber + files('Debian-10', 'Debian-12', 'Debian-9', 'Ubuntu-14'), trixie, [{ fixed: 'from: Debian-12' }]);
    const byName = '- include_vars: "{{ ansible_distribution_release }}.yml"\n';
    checker(missingFile)(byName + files('bookworm', 'bullseye', 'trusty'), trixie, [{ fixed: 'from: bookworm' }]);
  });

  test('is no copy of another file where the name has nothing of a system', () => {
    checker(missingFile)('- template: { src: site.j2, dest: /a }\n#- templates/motd.j2\na', trixie, [{ fixed: false }]);
  });

  test('is no copy of another entry where the key is written out', () => {
    const role =
      '- include_vars: "{{ ansible_os_family }}.yml"\n- debug: { msg: "{{ parts.server }}" }\n' +
      '#- vars/Debian.yml\nparts: { client: a }\n#- vars/RedHat.yml\nparts: { client: b, server: c }';
    checker(undefinedOnHost)(role, { hosts: ['debian-12', 'rocky-9'] }, [{ hosts: ['debian-12'], fixed: false }]);
  });

  test('is a copy of the closest entry', () => {
    const role =
      '- debug: { msg: "{{ m[ansible_distribution_release] }}" }\n#- vars/main.yml\nm: { jessie: 8, bookworm: 12, bullseye: 11 }';
    checker(undefinedOnHost)(role, trixie, [{ fixed: 'trixie: 12' }]);
  });
});
