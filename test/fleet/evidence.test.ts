import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lineOf } from '../../server/src/base/source';
import { systemInName, systemsInProse } from '../../server/src/catalog/host-mentions';
import { hostInfo, setUp, targetAt } from '../../server/src/plan/query/setup';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { Workspace } from '../../server/src/project/workspace';
import { findingsOf } from '../rules/harness';
import { analyseFixture, openFixture, ROOT } from '../support/project';
import { factsOf } from './support';

const WEB = `
#- hosts.ini
[web]
web1
#- site.yml
- hosts: web
  roles: [app]
#- roles/app/tasks/main.yml
- ping:
`;
const setupOf = (fixture: string, path = 'roles/app') => analyseFixture(fixture, {}, path).setup;
const idsOf = (fixture: string, path?: string) => setupOf(fixture, path).hosts.map(({ id }) => id);
const UBUNTU = ['ubuntu-22.04', 'ubuntu-24.04', 'ubuntu-26.04'];

test.each([
  ['build-ubuntu2204-x64-1', ['ubuntu-22.04']],
  ['debian/bookworm64', ['debian-12']],
  ['rockylinux/9', ['rocky-9']],
  ['jammy-db', ['ubuntu-22.04']],
  ['ubuntu1804', 'Ubuntu 18.04'],
  ['debian-02', 'any'],
  ['ubuntu1', 'any'],
  ['archive', undefined],
  ['model9', undefined],
])('the name %s', (name, expected) => {
  const mention = systemInName(name);
  expect(mention && (mention.missing ?? (mention.exact ? mention.hosts.map(({ id }) => id) : 'any'))).toEqual(expected);
});

test('prose may list releases after a name', () => {
  const ids = systemsInProse('**Debian** Bookworm, 13 and Ubuntu 22.04 LTS or 24.04').flatMap(({ hosts }) => hosts.map(({ id }) => id));
  expect(ids).toEqual(['debian-12', 'debian-13', 'ubuntu-22.04', 'ubuntu-24.04']);
});

describe('a deployment’s systems are inferred from', () => {
  test.each([
    ['a variable', '#- group_vars/web.yml\ntemplate: local:vztmpl/debian-12-standard_12.7.tar.zst', ['debian-12']],
    ['the login', '#- host_vars/web1.yml\nansible_user: ubuntu', UBUNTU],
    ['Vagrant', '#- Vagrantfile\n# config.vm.box = "centos/7"\nconfig.vm.box = "bento/ubuntu-24.04"', ['ubuntu-24.04']],
    ['Terraform', '#- cloud/main.tf\n  image = "rocky-9"', ['rocky-9']],
    ['Molecule', '#- molecule/default/molecule.yml\nplatforms:\n  - image: debian:bookworm', ['debian-12']],
    ['CI', '#- .github/workflows/a.yml\nruns-on: ubuntu-22.04\nmatrix:\n  distro: [debian13]\nrun: molecule test', ['debian-13']],
    ['the README', '#- README.md\nOur servers run Debian 12. Edit on macOS 15.', ['debian-12']],
    ['modules', '- pacman: { name: git }', ['arch']],
    ['a PPA', '- apt_repository: { repo: "ppa:a/b" }', UBUNTU],
    ['a code name', '- apt_repository: { repo: "deb https://example.org/apt jammy main" }', ['ubuntu-22.04']],
  ])('%s', (_, more, ids) => {
    const setup = setupOf(WEB + more);
    expect(setup.hosts.map(({ id }) => id)).toEqual(ids);
    expect(hostInfo(setup, setup.hosts[0]!)).toMatchObject({ basis: 'inferred', groups: ['web'], machines: ['web1'] });
  });

  test.each([
    ['arch', true],
    ['arch_hosts', true],
    ['arch_arm64', false],
    ['archive', false],
  ])('the group %s as Arch Linux: %s', (group, isArch) => {
    expect(idsOf(`#- hosts.ini\n[${group}]\nweb1\n#- site.yml\n- { hosts: all, tasks: [ping: ] }`, 'site.yml').join() === 'arch').toBe(
      isArch,
    );
  });

  test('the name of a machine, before anything that the whole project says', () => {
    const setup = setupOf(`${WEB.replace('web1', 'web-rocky9-1')}#- README.md\nDebian 12`);
    const [{ location } = expect.fail()] = hostInfo(setup, setup.hosts[0]!).evidence;
    expect([setup.hosts.map(({ id }) => id), location.file.path, lineOf(location)]).toEqual([['rocky-9'], `${ROOT}/hosts.ini`, 2]);
  });
});

test.each([
  ['a container’s image', '#- group_vars/web.yml\nimage: library/debian:12'],
  ['a domain', '#- hosts.ini\n[web]\nmail.archlinux.org'],
  ['the machine that runs CI', '#- .github/workflows/a.yml\nruns-on: ubuntu-22.04\nrun: ansible-playbook --syntax-check site.yml'],
  ['the name of a file in the README', '#- README.md\n## Other distros\n- Copy `vars/Debian.yml` to `vars/RedHat.yml`.'],
  [
    'a table under a heading that is a sentence',
    '#- README.md\n## How to build UEFI and Secure Boot supported images\nSee:\n| Arch Linux | edk2 |',
  ],
  ['a wish', '#- README.md\n## Roadmap\n- Support Debian 13'],
  ['an open box', '#- README.md\n## Supported platforms\n- [ ] Debian 13'],
  ['advice on porting', '#- README.md\nTo add support for Rocky Linux 9, copy the vars file.'],
  ['a release that is no longer supported', '#- README.md\nDebian 11 is no longer supported.'],
  [
    'a third-party role',
    '#- requirements.yml\n- src: a.b\n#- roles/a.b/tasks/main.yml\n- { ping: , when: "ansible_os_family == \'Suse\'" }\n#- roles/a.b/Vagrantfile\nbox = "centos/7"',
  ],
])('%s is no evidence', (_, more) => {
  const setup = setupOf(WEB + more);
  expect(setup.fleet.members.map(({ basis }) => basis)).toEqual(['guessed']);
});

const MIXED = `
#- README.md
We run Debian 12 and Rocky Linux 9.
#- hosts.ini
[web]
web1
[db]
db1
#- site.yml
- { hosts: all, roles: [base] }
- { hosts: web, roles: [app, agent] }
- { hosts: db, roles: [agent], tasks: [dnf: { name: git }] }
#- roles/base/tasks/main.yml
- ping:
#- roles/agent/tasks/main.yml
- ping:
#- roles/unused/tasks/main.yml
- pacman: { name: git }
#- roles/app/tasks/main.yml
- apt: { name: git }
`;

test('a role is checked on the systems of the plays that call it, and one that nothing calls on its own', () => {
  expect(['app', 'base', 'agent', 'unused'].map((role) => idsOf(MIXED, `roles/${role}`))).toEqual([
    ['debian-12'],
    ['debian-12', 'rocky-9'],
    ['debian-12', 'rocky-9'],
    ['arch'],
  ]);
});

test('each host gets a role from its own play, with that group’s variables', () => {
  const vars = '#- group_vars/web.yml\ntool: a\n#- group_vars/db.yml\ntool: b';
  const { plans } = analyseFixture(MIXED + vars, {}, 'roles/agent');
  expect(plans.map(({ host, steps }) => [host.id, steps[0]!.scope.find('tool')])).toEqual([
    ['debian-12', 'a'],
    ['rocky-9', 'b'],
  ]);
});

test('in a play for all, a system has the variables that all of its machines share', () => {
  const vars = '#- group_vars/all.yml\ntool: a\n#- group_vars/db.yml\ntool: b\n#- host_vars/web1.yml\ntool: c';
  const toolsOf = (fixture: string) =>
    analyseFixture(fixture + vars, {}, 'roles/base').plans.map(({ steps }) => steps[0]!.scope.find('tool'));
  expect([toolsOf(MIXED), toolsOf(MIXED.replace('web1', 'web[1:2]'))]).toEqual([
    ['c', 'b'],
    ['a', 'b'],
  ]);
});

test('a repository tells the distribution, unless the code has a branch for another', () => {
  const elsewhere = '- apt: { name: git }\n#- roles/b/defaults/main.yml\nrepo: ppa:a/b\n';
  expect(idsOf(WEB + elsewhere)).toEqual(UBUNTU);
  expect(idsOf(`${WEB + elsewhere}#- roles/b/tasks/main.yml\n- { ping: , when: "ansible_distribution == 'Debian'" }`)).toContain(
    'debian-13',
  );
});

test('images do not speak for every machine where a play needs another family', () => {
  const fixture = MIXED.replace('We run Debian 12 and Rocky Linux 9.', 'We run Debian 12.').replace('[db]', '[spare]\nspare1\n[db]');
  const more = '#- roles/tool/tasks/main.yml\n- ping:';
  expect(idsOf(fixture.replace('#- site.yml', '#- site.yml\n- { hosts: spare, roles: [tool] }') + more, 'roles/tool')).toEqual(
    expect.arrayContaining(['debian-12', 'rocky-9']),
  );
});

test('the most specific entry of fleet wins', () => {
  const fixture = `
#- .rolecast.yml
fleet: { all: debian-12, servers: rocky-9, web: [ubuntu-22.04, ubuntu-24.04], web2: arch, "db*": fedora-44 }
#- hosts.ini
other
[web]
web[1:2]
[servers]
mail
db1
[servers:children]
web
#- site.yml
- { hosts: all, tasks: [ping: ] }`;
  expect(
    setupOf(fixture, 'site.yml')
      .fleet.members.map(({ machines, hosts }) => `${machines}: ${hosts.map(({ id }) => id)}`)
      .sort(),
  ).toEqual(['db1: fedora-44', 'mail: rocky-9', 'other: debian-12', 'web1: ubuntu-22.04,ubuntu-24.04', 'web2: arch']);
});

test('fleet needs no inventory', () => {
  const fixture =
    '#- .rolecast.yml\nfleet: { web: arch, db: rocky-9 }\n#- site.yml\n- { hosts: web, roles: [app] }\n- { hosts: all, roles: [base] }';
  const roles = '\n#- roles/app/tasks/main.yml\n- ping:\n#- roles/base/tasks/main.yml\n- ping:';
  expect([idsOf(fixture + roles), idsOf(fixture + roles, 'roles/base')]).toEqual([['arch'], ['arch', 'rocky-9']]);
});

test.each([
  ['the fact cache', '#- ansible.cfg\n[defaults]\nfact_caching = jsonfile\nfact_caching_connection = facts', 's1_web1'],
  ['a folder from --tree', '#- .rolecast.yml\nfacts: facts', 'web1'],
])('%s declares each machine’s system, and an unreachable one costs only itself', (_, settings, file) => {
  const setup = setupOf(`${WEB}${settings}\n#- facts/${file}\n${factsOf('rocky-9')}\n#- facts/down\n{"unreachable": true}`);
  expect(setup.hosts.map((host) => [host.id, hostInfo(setup, host).basis])).toEqual([['rocky-9', 'declared']]);
});

test('a system with no simulated host is listed', () => {
  const role = '- ping:\n#- meta/main.yml\ngalaxy_info: { platforms: [{ name: Debian, versions: [bookworm, jessie] }, { name: Solaris }] }';
  const { hosts, fleet } = setupOf(role, '.');
  expect([hosts.map(({ id }) => id), fleet.unsimulated.map(({ name }) => name)]).toEqual([['debian-12'], ['Debian jessie', 'Solaris']]);
});

test('an old release with no host is listed beside a newer one of its system', () => {
  const { hosts, fleet } = setupOf('- ping:\n#- README.md\nSupported platforms:\n- Ubuntu 16.04\n- Ubuntu 24.04', '.');
  expect([hosts.map(({ id }) => id), fleet.unsimulated.map(({ name }) => name)]).toEqual([['ubuntu-24.04'], ['Ubuntu 16.04']]);
});

test.each([
  ['It supports RHEL 9/10, Debian, and Ubuntu.', ['Debian', 'RedHat', 'Ubuntu']],
  ['It supports RHEL 9, and was inspired by a role for Debian.', ['RedHat']],
])('a README’s enumeration counts as a whole: %s', (text, distributions) => {
  const { hosts } = setupOf(`- ping:\n#- README.md\n${text}`, '.');
  expect([...new Set(hosts.map(({ facts }) => facts.distribution))].sort()).toEqual(distributions);
});

test.each([
  ['- command: dnf clean all', ['RedHat']],
  ['- ansible.builtin.shell:\n    cmd: sudo apt-get update', ['Debian']],
  ['- command: echo dnf clean all', ['Debian', 'RedHat', 'Suse']],
])('a package manager’s command tells the family as its module does: %s', (task, families) => {
  const { hosts } = setupOf(WEB.replace('- ping:', task));
  expect([...new Set(hosts.map(({ facts }) => facts.os_family))].sort()).toEqual(families);
});

test('the systems follow edits', () => {
  const { workspace } = openFixture(WEB);
  const path = `${ROOT}/roles/app/tasks/main.yml`;
  const after = (text: string) => {
    workspace.edit(path, text);
    return setUp(targetAt(workspace, `${ROOT}/roles/app`, ROOT), {});
  };
  const first = after('- pacman: { name: git }\n');
  expect(first.hosts.map(({ id }) => id)).toEqual(['arch']);
  expect(after('- pacman: { name: tar }\n').fleet.members[0]).toBe(first.fleet.members[0]);
  expect(after('- zypper: { name: tar }\n').hosts.map(({ id }) => id)).toEqual(['opensuse-leap-16.0']);
});

test('after any edits, the systems are those of a fresh start', () => {
  const lines = [
    '- ping:',
    '- apt: { name: git }',
    '- dnf: { name: git }',
    '- { pacman: { name: git }, when: wanted }',
    '- { ping: , when: "ansible_os_family == \'Suse\'" }',
    '- apt_repository: { repo: "deb https://example.org/apt jammy main" }',
    '- import_role: { name: unused }',
  ];
  const roles = ['base', 'app', 'agent', 'unused'];
  const edit = fc.tuple(fc.constantFrom(...roles.slice(0, 3)), fc.array(fc.constantFrom(...lines), { minLength: 1, maxLength: 3 }));
  const answers = (workspace: Workspace) =>
    roles.map((role) =>
      setUp(targetAt(workspace, `${ROOT}/roles/${role}`, ROOT), {}).fleet.members.map(({ hosts, basis, evidence }) => [
        basis,
        hosts.map(({ id }) => id),
        evidence.map(({ location }) => `${location.file.path}:${lineOf(location)}`),
      ]),
    );
  const holds = fc.property(fc.array(edit, { minLength: 6, maxLength: 12 }), (edits) => {
    const { workspace, files } = openFixture(MIXED);
    for (const [role, tasks] of edits) {
      const path = `${ROOT}/roles/${role}/tasks/main.yml`;
      workspace.edit(path, (files[path] = `${tasks.join('\n')}\n`));
      expect(answers(workspace)).toEqual(answers(new Workspace(new MemoryFileSystem(files), [ROOT])));
    }
  });
  fc.assert(holds, { seed: 13, numRuns: 15 });
});

test('a play that uses another family’s modules is not held to a README that names one family', () => {
  const branches = ['a', 'b', 'c'].map(
    (name) => `#- ${name}.yml\n- { hosts: all, tasks: [{ ping: , when: "ansible_os_family in ['Debian', 'RedHat']" }] }\n`,
  );
  const project = `${branches.join('')}#- site.yml\n- hosts: dav\n  tasks:\n    - yum: { name: httpd }\n#- README.md\n`;
  expect(idsOf(`${project}Ubuntu 22.04 is supported.`, 'site.yml')).not.toContain('ubuntu-22.04');
  expect(idsOf(`${project}Ubuntu 22.04 and Rocky Linux 9 are supported.`, 'site.yml')).toEqual(['ubuntu-22.04', 'rocky-9']);
});

test('where a play and its files never test the OS, an option is no guard for a family’s module', () => {
  const project =
    '#- site.yml\n- { hosts: all, tasks: [{ import_tasks: rc.yml, when: wanted }] }\n#- rc.yml\n- sysrc: { name: a, value: b }\n';
  const linux = '#- other.yml\n- hosts: all\n  tasks:\n    - apt: { name: git }';
  expect(idsOf(project + linux, 'site.yml')).toEqual(['freebsd-14', 'freebsd-15']);
});

describe('a checkout that is a folder of roles', () => {
  const STORE = `#- .git/HEAD
#- web/tasks/main.yml
- { command: reload, notify: restart syslog }
#- common/tasks/main.yml
- dnf: { name: git }
#- common/handlers/main.yml
- { name: restart syslog, ping: }
#- common/molecule/default/molecule.yml
platforms:
  - image: rockylinux:9
#- hosts/defaults/main.yml
hosts_state: present
#- hosts/VERSION
1.0
`;

  test('is one project, whose roles may use each other’s handlers', () => {
    expect(findingsOf(STORE, { path: 'web' })).toEqual([]);
    expect(findingsOf(STORE.replace('#- .git/HEAD\n', ''), { path: 'web' })).toEqual([]);
    expect(findingsOf(STORE.replace('name: restart syslog', 'name: other'), { path: 'web' }).map(({ rule }) => rule)).toEqual([
      'missing-handler',
    ]);
  });

  test('lends its README to each role, and one role’s images and modules to no other', () => {
    expect(idsOf(STORE, 'common')).toEqual(['rocky-9']);
    expect(setupOf(STORE, 'web').hostSource).toBe('mainstream releases');
    expect(idsOf(`${STORE}#- README.md\nDebian 13 is supported.`, 'web')).toEqual(['debian-13']);
  });

  test('has no machines for a role that is called `hosts`', () => expect(setupOf(STORE, 'web').fleet.isDeployment).toBe(false));

  test('is not one role for having a `meta`', () => {
    const old = `${STORE}#- meta/main.yml\ngalaxy_info: {}\n#- a/tasks/main.yml\n- include: b.yml\n#- b/tasks/main.yml\n- include: c.yml`;
    expect(setupOf(old, 'a').semantics.version).toBe('2.15');
  });
});

test('a collection’s README gives a called role its releases, within the families of the role’s platforms', () => {
  const collection =
    '#- galaxy.yml\nnamespace: a\n#- README.md\nDebian 13 and Rocky Linux 9 are supported.\n#- site.yml\n- { hosts: all, roles: [app] }\n';
  const role = '#- roles/app/tasks/main.yml\n- ping:\n';
  const claim = '#- roles/app/meta/main.yml\ngalaxy_info: { platforms: [{ name: Debian, versions: [bookworm] }] }';
  expect([idsOf(collection + role), idsOf(collection + role + claim)]).toEqual([['debian-13', 'rocky-9'], ['debian-13']]);
});
