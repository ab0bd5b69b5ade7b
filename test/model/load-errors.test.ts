import { expect, test } from 'vitest';
import { SourceFile } from '../../server/src/base/source';
import { semanticsFor } from '../../server/src/catalog/semantics';
import type { FileKind } from '../../server/src/model/keyword-loader';
import { loadErrorsIn } from '../../server/src/model/load-errors';
import { parseYaml } from '../../server/src/yaml/parse';

function refused(text: string, kind: FileKind, version = '2.20') {
  const file = new SourceFile('/a.yml', text);
  return loadErrorsIn(parseYaml(file).root!, kind, semanticsFor(version)).map(({ location }) => file.slice(location));
}

test.each<[string, FileKind, string]>([
  ['- {include_tasks: a.yml, become: true}', 'role-tasks', 'become'],
  ['- {import_tasks: a.yml, with_items: [1]}', 'role-tasks', 'with_items'],
  ['- import_tasks: {file: a.yml, apply: {tags: a}}', 'role-tasks', 'apply'],
  ['- include_tasks: {file: a.yml, apply: {loop: []}}', 'role-tasks', 'loop'],
  ['- include_tasks: a.yml port=80', 'role-tasks', 'port'],
  ['- include_role: {name: a, task_from: b}', 'role-tasks', 'task_from'],
  ['- include_role: {public: true}', 'role-tasks', 'include_role'],
  ['- {ping: , listen: a}', 'role-tasks', 'listen'],
  ['- {ping: , sudo: true}', 'role-tasks', 'sudo'],
  ['- {ping: , become: maybe}', 'role-tasks', 'maybe'],
  ['- {ping: , retries: many}', 'role-tasks', 'many'],
  ['- {ping: , with_item: [1]}', 'role-tasks', 'with_item'],
  ['- {ping: , loop: [1], loop_control: {var: a}}', 'role-tasks', 'var'],
  ['- {ping: , vars: {a-b: 1}}', 'role-tasks', 'a-b'],
  ['- debug: msg=hello world', 'role-tasks', 'msg=hello world'],
  ['- command: [ls]', 'role-tasks', '[ls]'],
  ['- rescue: [{ping: }]', 'role-tasks', 'rescue'],
  ['- meta: end_role', 'play-tasks', 'end_role'],
  ['- import_playbook: a.yml', 'play-tasks', 'import_playbook'],
  ['- block: [{block: [{ping: }]}]', 'handlers', 'block'],
  ['- {hosts: all, when: true}', 'playbook', 'when'],
  ['- include: a.yml', 'playbook', 'include'],
  ['- {host: all}', 'playbook', 'host'],
  ['- {hosts: []}', 'playbook', 'hosts'],
  ['- {hosts: all, roles: [{tags: a}]}', 'playbook', '{tags: a}'],
  ['- {import_playbook: a.yml, hosts: all}', 'playbook', 'hosts'],
  ['dependencies: base', 'meta', 'dependencies'],
])('refuses %s in %s', (text, kind, at) => {
  expect(refused(text, kind)).toEqual([at]);
});

test.each<[string, string, string]>([
  ['- {ping: , vars: [{a: 1}]}', '2.17', '2.18'],
  ['- {ping: , loop: [1], loop_control: {break_when: true}}', '2.18', '2.17'],
  ['- {ping: , register: {a: _task.result}}', '2.21', '2.20'],
  ['- include_role: {name: a, rescuable: false}', '2.21', '2.20'],
  ['- {ping: , vars: {class: a}}', '2.19', '2.18'],
])('%s loads in %s, and not in %s', (text, loading, refusing) => {
  expect([loading, refusing].map((version) => refused(text, 'role-tasks', version).length)).toEqual([0, 1]);
});

test('accepts templates for keywords, an import with any keyword, and a block of handlers', () => {
  expect(refused('- {import_role: {name: a}, become: "{{ b }}", notify: c, retries: "3", tags: "a, b"}', 'role-tasks')).toEqual([]);
  expect(refused('- block: [{include_tasks: a.yml, listen: b}, {meta: flush_handlers}]', 'handlers')).toEqual([]);
});
