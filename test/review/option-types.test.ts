import { describe, expect, it } from 'vitest';
import { reported } from '../rules/reported';
import { repository } from './support/repository';

const TASKS = 'tasks/main.yml';
const WRITES = '- template: { src: a.j2, dest: /etc/a }\n';

describe('an option that is used as a list or a mapping', { timeout: 60_000 }, () => {
  it.each([
    ['templates/a.j2', 'a\n{% for x in extra | default([]) %}\n{{ x }}\n{% endfor %}\n'],
    ['templates/a.j2', 'a\n{% if extra | default(false) %}{{ extra.port }}{% endif %}\n'],
    [TASKS, `${WRITES}- { command: "echo {{ extra | d([]) | join(',') }}", when: extra | d(false) }`],
    [TASKS, `${WRITES}- { command: "echo {{ item }}", loop: "{{ extra }}", when: extra | default(false) }`],
  ])('is not set to `true` by a diff of %s: %s', async (path, text) => {
    const repo = repository(`${WRITES}#- templates/a.j2\na`);
    repo.put(path, text);
    const { status, stdout } = await repo.rolecast('diff', '.', '--base', 'HEAD', '--host', 'debian-12');
    expect([status, stdout.includes('with extra set'), stdout.includes('fail')], stdout).toEqual([1, true, false]);
  });

  it('is not set to `true` by a check, though its default is `false`', async () => {
    const role = '- { command: "echo {{ tls.key }}", when: tls }\n#- defaults/main.yml\ntls: false';
    expect(await reported(role, '--ansible', '2.18', '--host', 'debian-12')).toEqual([]);
  });
});
