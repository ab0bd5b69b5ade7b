import { expect, test } from 'vitest';
import { MAX_HINTS, withFewHints } from '../../server/src/rules/engine/selection';
import { findingsOf } from '../rules/harness';
import { reported } from '../rules/reported';

const deployment = (tasks: string, more = '') =>
  `#- hosts.ini\n[web]\nweb1\n#- site.yml\n- { hosts: web, roles: [app] }\n#- roles/app/tasks/main.yml\n${tasks}\n${more}`;
const said = (fixture: string, path = 'roles/app') => findingsOf(fixture, { path }).map(({ severity, rule }) => `${severity} ${rule}`);
const APT_KEY = '- apt_key: { id: A, state: absent }';
const serious = (findings: string[]) => findings.filter((each) => !each.startsWith('hint'));

test.each([
  ['declared', '#- .rolecast.yml\nfleet: { web: [debian-12, debian-13] }', 'error'],
  ['inferred for all that the evidence allows', '#- README.md\nOn Debian 13.', 'warning'],
  ['inferred for some', '', 'hint'],
  ['inferred for others', '#- README.md\nOn Debian 12.', undefined],
  ['not simulated', '#- group_vars/web.yml\nimage: debian-9', undefined],
])('a fault on a system that is %s', (_, more, severity) => {
  expect(findingsOf(deployment(APT_KEY, more), { path: 'roles/app' }).find(({ hosts }) => hosts.includes('debian-13'))?.severity).toBe(
    severity,
  );
});

test('a release that the code names may still be in use', () => {
  const removed = '- apt: { name: httpd }';
  expect(serious(said(deployment(removed)))).toEqual(['warning no-such-package']);
  expect(serious(said(deployment(`${removed}\n- { ping: , when: "ansible_distribution_release == 'buster'" }`)))).toEqual([]);
});

test('a deployment’s role that nothing calls is judged only by the platforms that it claims', () => {
  const unused = (more: string) => said(deployment('- ping:', `#- roles/old/tasks/main.yml\n- apt: { name: httpd }\n${more}`), 'roles/old');
  const claim = '#- roles/old/meta/main.yml\ngalaxy_info: { platforms: [{ name: Debian, versions: [trixie] }] }';
  expect([unused(''), unused(claim)]).toEqual([['hint no-such-package'], ['warning no-such-package']]);
});

test('playbooks that claim nothing are a deployment whose inventory is elsewhere', () => {
  const role = '#- roles/app/tasks/main.yml\n- include_vars: "{{ ansible_distribution }}-{{ ansible_distribution_major_version }}.yml"\n';
  const project = `#- site.yml\n- { hosts: web, roles: [app] }\n${role}#- roles/app/vars/Ubuntu-16.yml\na: 1\n`;
  expect(serious(said(project))).toEqual([]);
  expect(serious(said(`${project}#- galaxy.yml\nnamespace: a`))).toEqual(['warning missing-file']);
});

test('on guessed systems, only what breaks on all that reach the task', () => {
  expect(said(deployment('- package: { name: apache2 }'))).toEqual([]);
  expect(said(deployment('- { package: { name: apache2 }, when: "ansible_pkg_mgr == \'dnf5\'" }'))).toEqual(['warning no-such-package']);
});

test('a role that branches on the OS claims the families that it names, and not each of their members', () => {
  const branch = '- { ping: , when: "ansible_os_family == \'RedHat\'" }\n';
  expect(said(deployment(`${branch}- apt: { name: git }`))).toEqual(['warning wrong-module']);
  expect(serious(said(deployment(`${branch}- { package: { name: epel-release }, when: "ansible_os_family == 'RedHat'" }`)))).toEqual([]);
});

test('a project for others is judged on each system that it supports, whatever modules it uses', () => {
  const branch = (name: string) => `#- roles/${name}/tasks/main.yml\n- { ping: , when: "ansible_os_family in ['Debian', 'RedHat']" }\n`;
  const product = `#- README.md\n## Supported systems\n- Debian 12\n- Fedora CoreOS\n#- site.yml\n- { hosts: nodes, roles: [a, b, c, app] }\n`;
  const app = '#- roles/app/tasks/main.yml\n- package: { name: git }';
  expect(said(product + ['a', 'b', 'c'].map(branch).join('') + app)).toEqual(['warning immutable-os']);
});

test.each(['', '#- group_vars/web.yml\nimage: debian-9'])('a fault that does not depend on the OS stays an error with %j', (more) => {
  expect(said(deployment('- include_tasks: gone.yml', more))).toEqual(['error missing-file']);
});

test('SELinux is disabled only for a reusable role, and with an option too that is a hint', () => {
  const task = '- package: { name: python3-libsemanage }\n- { seboolean: { name: a, state: true }, when: wanted }\n';
  const role = (wanted: boolean) =>
    `${task}#- defaults/main.yml\nwanted: ${wanted}\n#- meta/main.yml\ngalaxy_info: { platforms: [{ name: Rocky, versions: [9] }] }`;
  expect([said(role(true), ''), said(role(false), '')]).toEqual([['warning selinux-disabled'], ['hint selinux-disabled']]);
  expect(said(deployment(task, '#- group_vars/all.yml\nwanted: true\n#- .rolecast.yml\nfleet: { all: rocky-9 }'))).toEqual([]);
});

test('a value that a vault may replace gives a hint', () => {
  const role = (more: string) => deployment('- debug: { msg: "{{ keys.b }}" }', `#- roles/app/defaults/main.yml\nkeys: { a: 1 }\n${more}`);
  expect(serious(said(role('')))).toEqual(['warning task-fails']);
  expect(serious(said(role('#- group_vars/web.yml\n$ANSIBLE_VAULT;1.1;AES256\n3030')))).toEqual([]);
});

test('a third-party role is reported only for how the project calls it', () => {
  const role = (on: boolean, installed: string) =>
    deployment(
      '- { apt: { name: git }, when: extra }',
      `#- roles/app/defaults/main.yml\nextra: ${on}\n#- .rolecast.yml\nfleet: { all: rocky-9 }\n${installed}`,
    );
  const installed = '#- roles/app/meta/.galaxy_install_info\nversion: 1.0.0';
  expect([said(role(false, '')), said(role(false, installed)), said(role(true, installed))]).toEqual([
    ['warning wrong-module'],
    [],
    ['error wrong-module'],
  ]);
});

test('a third-party role’s own test playbook is not the project’s', () => {
  const playbook = '#- roles/app/test.yml\n- { hosts: all, tasks: [include_tasks: gone.yml] }\n';
  const ofPlaybook = (more: string) => said(deployment('- ping:', playbook + more), 'roles/app/test.yml');
  expect([ofPlaybook(''), ofPlaybook('#- requirements.yml\n- src: app')]).toEqual([['error missing-file'], []]);
});

test('of many hints, each rule keeps some', () => {
  const [hint] = findingsOf(deployment(APT_KEY), { path: 'roles/app' });
  const many = (rule: string, count: number) => Array.from({ length: count }, () => ({ ...hint!, rule }));
  const { shown, hidden } = withFewHints([...many('a', 40), ...many('b', 2), { ...hint!, rule: 'c', severity: 'error' }]);
  expect([shown.length, hidden, shown.filter(({ rule }) => rule !== 'a').length]).toEqual([MAX_HINTS + 1, 42 - MAX_HINTS, 3]);
});

test('a command that is given a variable may be the guard for what that variable lacks', () => {
  const guarded = (command: string) =>
    said(
      deployment(
        `- { command: "${command}", register: probe }\n- { debug: { msg: "{{ driver.version }}" }, when: "'build' in probe.stdout" }`,
        '#- group_vars/all.yml\ndriver: { least: 3 }',
      ),
    );
  expect([guarded('check {{ driver | to_json }}'), guarded('check')]).toEqual([['hint task-fails'], ['warning task-fails']]);
});

test('machines of which only several families are known are not judged on each', () => {
  const branches = "#- roles/other/tasks/main.yml\n- { ping: , when: \"ansible_os_family in ['Debian', 'RedHat']\" }\n";
  const onImages = (images: string) => said(deployment('- user: { name: x, groups: sudo }', `${branches}#- Vagrantfile\n${images}`));
  expect(onImages('')).toEqual([]);
  expect(onImages('box = "debian/bookworm64"\nbox = "rockylinux/9"')).toEqual(['hint no-such-account']);
  expect(onImages('box = "rockylinux/9"')).toEqual(['warning no-such-account']);
});

test('on an inferred system, a package module that a real run chooses is the user’s choice', () => {
  const chosen = (more: string) => said(deployment('- { dnf: { name: git }, when: "build_type == \'dnf\'" }', more));
  expect(serious(chosen('#- group_vars/web.yml\nimage: debian-12'))).toEqual([]);
});

test('a variable after `&` or `!` leaves a play the systems of its known groups', () => {
  for (const hosts of ['web:&{{ env }}', 'web:!{{ spared }}']) {
    const project = deployment(APT_KEY, '#- .rolecast.yml\nfleet: { web: debian-13, all: debian-12 }').replace(
      'hosts: web',
      `hosts: "${hosts}"`,
    );
    expect(said(project)).toEqual(['error apt-key-removed']);
  }
});

test('`args` may stand beside `module` under `local_action`', () => {
  expect(said(deployment('- local_action: { module: file, args: { path: /a, state: absent } }'))).toEqual([]);
  expect(said(deployment('- local_action: { module: file, args: { path: /a, stat: absent } }'))).toEqual(['error rejected-option']);
});

test('a role’s variable that is given its own name asks for an extra var, unless it hides a value', () => {
  const project =
    '#- site.yml\n- { hosts: all, roles: [{ role: app, vars: { login: "{{ login }}" } }] }\n#- roles/app/tasks/main.yml\n- user: { name: "{{ login }}" }\n';
  expect([said(project), said(`${project}#- group_vars/all.yml\nlogin: ann`)]).toEqual([['hint task-fails'], ['warning task-fails']]);
});

test('a role that was copied in claims no systems, and its test playbook is not the project’s', () => {
  const project = `#- README.md\n#- site.yml\n- { hosts: all, roles: [own, app] }\n#- roles/own/tasks/main.yml\n- apt: { name: git }
#- roles/app/tasks/main.yml\n- package: { name: apache2 }\n#- roles/app/test.yml\n- { hosts: all, tasks: [include_tasks: gone.yml] }
#- roles/app/meta/main.yml\ngalaxy_info: { platforms: [{ name: EL, versions: ["9"] }] }\n`;
  const all = (more: string) => serious([...said(project + more), ...said(project + more, 'roles/app/test.yml')]);
  expect([all(''), all('#- roles/app/CHANGELOG.md\n1.0')]).toEqual([['warning no-such-package', 'error missing-file'], []]);
});

test('a collection’s systems are not those of a role that only helps its tests', () => {
  const collection = (path: string) =>
    serious(
      said(
        `#- galaxy.yml\nnamespace: a\n#- README.md\n## Supported systems\n- Debian 12\n#- ${path}/tasks/main.yml\n- package: { name: httpd }`,
        path,
      ),
    );
  expect([collection('roles/web'), collection('helpers/web')]).toEqual([['warning no-such-package'], []]);
});

test('a file for each release tells nothing where a deployment’s release is not known', () => {
  const tasks = '- include_vars: "{{ ansible_distribution }}-{{ ansible_distribution_major_version }}.yml"';
  const on = (image: string) =>
    serious(said(deployment(tasks, `#- roles/app/vars/other.yml\na: 1\n#- group_vars/web.yml\nimage: ${image}`)));
  expect([on('debian'), on('debian-12')]).toEqual([[], ['warning missing-file']]);
});

const forOthers = (systems: string, tasks: string) =>
  said(
    `#- README.md\n## Supported systems\n${systems}\n#- site.yml\n- { hosts: all, roles: [app] }\n#- roles/app/tasks/main.yml\n${tasks}`,
  );

test('RHEL in a README may stand for the rebuilds beside it', () => {
  const epel = '- dnf: { name: epel-release }';
  expect([forOthers('- RHEL 9', epel), forOthers('- RHEL 9\n- Rocky Linux 9', epel)]).toEqual([
    ['warning no-such-package'],
    ['hint no-such-package'],
  ]);
});

test('SELinux that is disabled on an inferred system of a playbook is two assumptions', () => {
  expect(serious(forOthers('- Rocky Linux 9', '- seboolean: { name: httpd_can_network_connect, state: true }'))).toEqual([]);
});

test('a folder of playbooks with shared tasks is no published role', () => {
  const plays = [...'abc'].map(
    (name) => `#- ${name}.yml\n- { hosts: web, tasks: [dnf: { name: jenkins }, seboolean: { name: httpd_unified, state: true }] }\n`,
  );
  expect(said(`- ping:\n${plays.join('')}`, 'a.yml')).not.toContain('warning selinux-disabled');
  expect(said(`- ping:\n${plays.join('')}#- meta/main.yml\ngalaxy_info: {}`, 'a.yml')).toContain('warning selinux-disabled');
});

test('a role that names no system may be for a release that has its packages', () => {
  const role = '- apt: { name: php7.2 }\n';
  expect(serious(said(role, ''))).toEqual([]);
  expect(serious(said(`${role}#- README.md\nSupported: Debian 12`, ''))).toEqual(['warning no-such-package']);
});

test('a collection’s role that has files for some families is not judged on the others', () => {
  const collection =
    '#- galaxy.yml\nnamespace: a\n#- README.md\n## Supported\n- Debian 12\n- Rocky Linux 9\n#- roles/app/tasks/main.yml\n- package: { name: httpd }\n';
  expect([said(collection), serious(said(`${collection}#- roles/app/vars/RedHat.yml\na: 1`)).includes('warning no-such-package')]).toEqual([
    ['warning no-such-package'],
    false,
  ]);
});

test('on an inferred system, two options are two assumptions', () => {
  const behind = (when: string) =>
    forOthers('- Debian 12', `- { apt: { name: httpd }, when: "${when}" }\n#- roles/app/defaults/main.yml\n{ a: false, b: false }`);
  expect([behind('a'), behind('a and b')]).toEqual([['warning no-such-package'], ['hint no-such-package']]);
});

test('a deployment’s condition that leaves out an inferred relative is a hint', () => {
  const tasks = "- { ping: , when: \"ansible_distribution in ['RedHat', 'CentOS']\" }";
  const on = (more: string) => said(deployment(tasks, more).replace('web1', 'web1\nweb2'));
  expect(on('#- host_vars/web1.yml\nimage: centos-stream-9\n#- host_vars/web2.yml\nimage: rocky-9')).toEqual(['hint relative-left-out']);
  expect(on('#- .rolecast.yml\nfleet: { web: rocky-9 }')).toEqual(['warning relative-left-out']);
});

test('a README’s table gives releases, and best effort is no support', () => {
  const hosts = (list: string) =>
    findingsOf(`- package: { name: no_such }\n#- README.md\n## Supported\n${list}`).flatMap((each) => each.hosts);
  expect(hosts('| Debian   | 12, 13 | yes |\n- Debian 11 is best effort only')).toEqual(['debian-12', 'debian-13']);
});

test('a role that claims EL is not held to what only RHEL lacks, unless that is chosen', () => {
  const role = '- dnf: { name: epel-release }\n#- meta/main.yml\ngalaxy_info: { platforms: [{ name: EL, versions: ["9"] }] }';
  expect(said(role, '')).toEqual(['hint no-such-package']);
  expect(serious(findingsOf(role, { hosts: ['rhel-9', 'rocky-9'] }).map(({ severity }) => severity))).toHaveLength(1);
});

test('a collection’s role may leave a maker’s repository to the roles around it', () => {
  const role = (at: string) =>
    `#- ${at}tasks/main.yml\n- apt: { name: docker-ce }\n#- ${at}meta/main.yml\ngalaxy_info: { platforms: [{ name: Debian, versions: [bookworm] }] }\n`;
  expect([said(role(''), ''), said(`${role('roles/app/')}#- galaxy.yml\nnamespace: a`)]).toEqual([
    ['error no-such-package'],
    ['hint no-such-package'],
  ]);
});

test.each(['portage', 'community.general.openbsd_pkg', 'xbps'])('`%s` tells a system that is not simulated', (module) => {
  const tasks = `- ${module}: { name: git }\n- service: { name: crond, state: started }\n- include_vars: absent.yml`;
  expect(serious(said(deployment(tasks)))).toEqual(['error missing-file']);
  expect(serious(said(tasks, ''))).toEqual(['error missing-file']);
});

test('a module of a system that is not simulated is a slip beside those of another', () => {
  expect(serious(said(deployment('- apt: { name: git }\n- apt: { name: curl }\n- portage: { name: git }')))).toEqual([
    'warning wrong-module',
  ]);
});

test('another architecture on a guessed system is two assumptions', () => {
  const roles =
    '#- runner/tasks/main.yml\n- include_vars: "{{ ansible_architecture }}.yml"\n#- runner/vars/x86_64.yml\na: 1\n#- other/tasks/main.yml\n- ping:';
  expect(said(roles, 'runner')).toEqual(['hint missing-file']);
});

test('a guess says nothing of a name that a family beyond it has', () => {
  expect(said(deployment('- command: pkg info'))).toEqual([]);
  expect(said(deployment('- command: pkg info', '#- README.md\nOn Debian 13.'))).toEqual(['warning no-such-program']);
});

test('a role whose platforms its Ansible cannot manage still gets the faults that do not depend on the OS', () => {
  const claims =
    '#- meta/main.yml\ngalaxy_info: { platforms: [{ name: EL, versions: [7] }] }\n#- meta/runtime.yml\nrequires_ansible: ">=2.19"';
  expect(serious(said(`#- tasks/main.yml\n- { debug: , loop: text }\n- apt: { name: git }\n${claims}`, ''))).toEqual(['error task-fails']);
  expect(findingsOf(`- ping:\n${claims}`, { ansible: '2.20' }).map(({ rule }) => rule)).toEqual(['unmanageable-host']);
});

test('a plan for another architecture does not make a fault louder that has nothing to do with it', () => {
  const tasks = [
    `${APT_KEY}\n  when: ansible_os_family == 'Debian'`,
    "- { debug: { msg: '{{ ansible_architecture }}' }, when: \"ansible_os_family in ['Debian', 'RedHat']\" }",
  ].join('\n');
  const [plain, withVariant] = [tasks.replace('ansible_architecture', '1'), tasks].map((each) =>
    findingsOf(each).map(({ severity, message }) => `${severity} ${message}`),
  );
  expect(withVariant).toEqual(plain);
  expect(plain).toHaveLength(1);
});

test.each([
  ['', undefined, 'every host'],
  [', { name: Debian, versions: [jessie] }', undefined, 'every checked host'],
  [', { name: EL, versions: [7] }', '2.20', 'every checked host'],
])('a fault is on "every host" only if no claimed system is left out: %s', (more, ansible, wording) => {
  const meta = `galaxy_info: { platforms: [{ name: EL, versions: [9, 10] }${more}] }`;
  const found = findingsOf(`- apt: { name: curl }\n#- meta/main.yml\n${meta}`, { ansible });
  expect(found.find(({ rule }) => rule === 'wrong-module')?.message).toContain(`Fails on ${wording}:`);
});

test('code whose forms only an old Ansible takes is not held to the newest releases of the families that it names', async () => {
  const install = (manager) => `- { package: { name: curl }, when: "ansible_pkg_mgr == '${manager}'" }\n`;
  const role = (name, include) =>
    `#- ${name}/tasks/main.yml\n- ${include}: install.yml\n  when: ansible_os_family == 'RedHat'\n#- ${name}/tasks/install.yml\n${install('yum')}${install('apt')}`;
  const loudest = async (include) => {
    const store = `#- .git/HEAD\n${['a', 'b', 'c'].map((name) => role(name, include)).join('')}`;
    return [...new Set((await reported(store)).flatMap(({ rule, severity }) => (rule === 'package-manager-left-out' ? severity : [])))];
  };
  expect([await loudest('import_tasks'), await loudest('include')]).toEqual([['warning'], ['hint']]);
});

test('the command line offers no guess at a fault of a system that the user may not have', async () => {
  const role = '- apt: { name: ntp }\n#- README.md\n# Time\n\nRuns on Debian.';
  expect(await reported(role)).toMatchObject([{ severity: 'hint', fixes: [] }]);
  expect(await reported(role, '--host', 'debian-13')).toMatchObject([{ severity: 'error', fixes: [{ title: 'Use `ntpsec`' }] }]);
});
