import { expect, test } from 'vitest';
import { NEWEST_ANSIBLE } from '../../server/src/catalog/semantics';
import { requiredAnsible } from '../../server/src/project/ansible-version';
import { projectFor } from '../../server/src/project/project';
import { findingsOf } from '../rules/harness';
import { openFixture, ROOT } from '../support/project';

const required = (file: string, text: string) => requiredAnsible(projectFor(openFixture(`- debug:\n#- ${file}\n${text}`).workspace, ROOT));

test.each([
  ['poetry.lock', '[[package]]\nname = "ansible"\nversion = "7.3.0"\n[[package]]\nname = "ansible-core"\nversion = "2.14.3"', '2.14', 3],
  [
    'uv.lock',
    'name = "ansible-core"\nversion = "2.17.9"\nname = "ansible-core"\nversion = "2.19.1"\nname = "ansible-lint"\nversion = "6.0"',
    '2.19',
    1,
  ],
  ['Pipfile.lock', '{"default": {"ansible": {"hashes": ["a"], "version": "==9.1.0"}}}', '2.16'],
  ['pyproject.toml', 'dependencies = ["ansible-lint>=6", "ansible-core>=2.15,<2.19"]', '2.18'],
  ['requirements.txt', 'ansible-core~=2.21.0', '2.21'],
  ['README.md', 'python3 -m pip install --user ansible-lint==6.0 ansible==9.13.0 passlib', '2.16'],
  ['requirements-python.txt', 'ansible>=9,<10', '2.16'],
  ['requirements/python.yml', 'ansible==10.3.0', '2.17'],
  ['pyproject.toml', '[tool.poetry.dependencies]\nansible = "^11.0.0"', '2.18'],
  ['Pipfile', '[packages]\nansible-core = "~=2.17.0"', '2.17'],
  ['.tool-versions', 'python 3.12.1\nansible-core 2.19.2', '2.19', 2],
  ['execution-environment.yml', 'dependencies:\n  ansible_core:\n    package_pip: ansible-core==2.16.8', '2.16', 8],
])('%s decides the version', (file, text, version, patch = undefined) => {
  expect(required(file, text)).toEqual({ version, patch, source: file });
});

test('the README counts only where no other file says', () => {
  expect(required('README.md', 'pip install ansible==7.0.0\n#- requirements.txt\nansible-core==2.18.1').version).toBe('2.18');
});

test.each([
  ['meta/runtime.yml', 'requires_ansible: ">=2.31"'],
  ['requirements.txt', 'ansible==24.0.0'],
])('a version in %s that is not known yet gets the newest, and a note', (file, text) => {
  expect(required(file, text)).toMatchObject({ version: NEWEST_ANSIBLE, note: expect.stringContaining('requires ansible-core 2.31') });
});

const ofDeployment = (files: string) =>
  requiredAnsible(
    projectFor(openFixture(`#- ansible.cfg\n[defaults]\n#- site.yml\n- { hosts: all, roles: [a] }\n${files}`).workspace, ROOT),
  );

test('a script’s pin counts for playbooks, and not for a published role', () => {
  const script = 'run: pip install ansible-core==2.16.3';
  expect(ofDeployment(`#- .github/workflows/deploy.yml\n${script}`).version).toBe('2.16');
  expect(ofDeployment(`#- Makefile\n${script}\n#- README.md\npip install ansible==11.1.0`).version).toBe('2.18');
  expect(required('.github/workflows/test.yml', script).version).toBe(NEWEST_ANSIBLE);
});

test('playbooks that rest on `include` are run with an Ansible that has it', () => {
  const role = (name: string) => `#- roles/${name}/tasks/main.yml\n- include: more.yml\n`;
  expect(ofDeployment((role('a') + role('b')).replaceAll('include:', 'ansible.builtin.include:')).version).toBe('2.15');
  expect(ofDeployment(role('a') + role('b'))).toMatchObject({ version: '2.15', note: expect.stringContaining('2 files use `include`') });
  expect(ofDeployment(role('a')).version).toBe(NEWEST_ANSIBLE);
  expect(required('tasks/a.yml', '- include: b.yml\n#- tasks/b.yml\n- include: c.yml').version).toBe(NEWEST_ANSIBLE);
});

test('so are those that rest on `warn`, unless it is a leftover', () => {
  const roles = (names: string) =>
    [...names].map((name) => `#- roles/${name}/tasks/main.yml\n- command: ls\n  args:\n    warn: no\n`).join('');
  expect([ofDeployment(roles('abcd')).older, ofDeployment(roles('abc')).older]).toEqual(['2.13', undefined]);
});

test('a pin may lie far above the playbooks, beside them, or in a script’s variable', () => {
  const deep = openFixture('#- src/app/ansible/ansible.cfg\n[defaults]\n#- pyproject.toml\ndependencies = ["ansible~=9.3"]').workspace;
  expect(requiredAnsible(projectFor(deep, `${ROOT}/src/app/ansible`)).version).toBe('2.16');
  expect(ofDeployment('#- admin/requirements.txt\nansible==8.7.0')).toEqual({ version: '2.15', source: 'admin/requirements.txt' });
  expect(ofDeployment('#- scripts/setup.sh\nANSIBLE_VERSION="${ANSIBLE_VERSION:-10.7.0}"').version).toBe('2.17');
});

test('what a pinned old Ansible still has is not reported as removed', () => {
  const tasks = '- command: { cmd: ls, warn: false }\n- postgresql_user: { name: a, priv: ALL }\n#- requirements.txt\n';
  const removed = (pin: string) => findingsOf(tasks + pin).filter(({ rule }) => rule === 'removed-from-ansible').length;
  expect([removed('ansible~=2.10.7'), removed('ansible-core==2.20.1')]).toEqual([0, 2]);
});
