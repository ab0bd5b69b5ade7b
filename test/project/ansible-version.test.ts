import { expect, test } from 'vitest';
import { NEWEST_ANSIBLE } from '../../server/src/catalog/semantics';
import { requiredAnsible } from '../../server/src/project/ansible-version';
import { projectFor } from '../../server/src/project/project';
import { openFixture, ROOT } from '../support/project';

const required = (file: string, text: string) => requiredAnsible(projectFor(openFixture(`- debug:\n#- ${file}\n${text}`).workspace, ROOT));

test.each([
  ['poetry.lock', '[[package]]\nname = "ansible"\nversion = "7.3.0"\n[[package]]\nname = "ansible-core"\nversion = "2.14.3"', '2.14'],
  [
    'uv.lock',
    'name = "ansible-core"\nversion = "2.17.9"\nname = "ansible-core"\nversion = "2.19.1"\nname = "ansible-lint"\nversion = "6.0"',
    '2.19',
  ],
  ['Pipfile.lock', '{"default": {"ansible": {"hashes": ["a"], "version": "==9.1.0"}}}', '2.16'],
  ['pyproject.toml', 'dependencies = ["ansible-lint>=6", "ansible-core>=2.15,<2.19"]', '2.18'],
  ['requirements.txt', 'ansible-core~=2.21.0', '2.21'],
  ['README.md', 'python3 -m pip install --user ansible-lint==6.0 ansible==9.13.0 passlib', '2.16'],
])('%s decides the version', (file, text, version) => {
  expect(required(file, text)).toEqual({ version, source: file });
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
