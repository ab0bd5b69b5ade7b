import { expect, test } from 'vitest';
import { analyse } from '../../server/src/plan/query/analysis';
import { effectsIn } from '../../server/src/plan/query/effects';
import { targetAt } from '../../server/src/plan/setup/setup';
import { openFixture, ROOT } from '../support/project';

// The way to a role's call site is walked again only if an edit changes what it read.

const PROJECT = `
  #- site.yml
  - { hosts: all, roles: [base, app] }
  #- roles/base/tasks/main.yml
  - set_fact: { port: "{{ app_port }}", late: "{{ extra_port | default(0) }}" }
  - package: { name: "{{ app_package }}" }
  #- roles/app/defaults/main.yml
  app_port: 80
  app_package: nginx
  app_title: Home
  #- roles/app/tasks/main.yml
  - debug: { msg: "{{ port }} {{ late }} {{ app_title }}" }
  - import_tasks: more.yml
  #- roles/app/tasks/more.yml
  - ping:
  #- roles/extra/defaults/main.yml
  extra_port: 7`;
const [DEFAULTS, TASKS] = ['defaults', 'tasks'].map((part) => `${ROOT}/roles/app/${part}/main.yml`) as [string, string];

function opened(fixture = PROJECT) {
  const { files, workspace } = openFixture(fixture);
  const plan = () => {
    const analysis = analyse(targetAt(workspace, `${ROOT}/roles/app`, ROOT), { hosts: ['debian-12'] });
    const [first] = analysis.plans;
    const shown = first!.steps.find(({ module }) => module === 'debug')!.deciding.args!.get('msg');
    return { analysis, log: first!.log, shown, walked: analysis.context.approachReads.files.size > 0 };
  };
  for (const path of [DEFAULTS, TASKS]) workspace.edit(path, files[path]!);
  plan();
  const edit = (path: string, from: string, to: string) => {
    workspace.edit(path, (files[path] = files[path]!.replace(from, to)));
    return plan();
  };
  return { plan, edit };
}

test.each([
  ['a variable that only the role reads', DEFAULTS, 'Home', 'Start', '80 0 Start', false],
  ['a comment above one that was read', DEFAULTS, 'app_port', '# Of the site.\napp_port', '80 0 Home', false],
  ['a task beside an import', TASKS, '{{ port }}', '{{ port }}!', '80! 0 Home', false],
  ['a variable that was read', DEFAULTS, '80', '81', '81 0 Home', true],
  ['a variable that was looked for', DEFAULTS, 'app_title', 'extra_port: 5\napp_title', '80 5 Home', true],
  ['an import that lends variables', TASKS, 'import_tasks: more.yml', 'import_role: { name: extra }', '80 7 Home', true],
])('%s', (_, path, from, to, shown, walked) => {
  expect(opened().edit(path, from, to)).toMatchObject({ shown, walked });
});

test('a new name counts once the names have been listed', () => {
  const { edit } = opened(PROJECT.replace('extra_port | default(0)', "q('varnames', '^app_') | length"));
  expect(edit(DEFAULTS, 'Home', 'Start')).toMatchObject({ shown: '80 3 Start', walked: false });
  expect(edit(DEFAULTS, 'app_title', 'app_more: 1\napp_title')).toMatchObject({ shown: '80 4 Start', walked: true });
});

test('plans are not current once a rule has read an edited variable on the way', () => {
  const { edit, plan } = opened();
  const { analysis, log } = edit(DEFAULTS, 'nginx', 'caddy');
  expect(analysis.isCurrent).toBe(true);
  effectsIn(log, 'package');
  expect(analysis.isCurrent).toBe(false);
  expect(effectsIn(plan().log, 'package').map(({ name }) => name)).toEqual(['caddy']);
});
