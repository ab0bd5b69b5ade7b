import { describe, expect, it } from 'vitest';
import { repository } from './support/repository';

async function diffAfter(fixture, path, old, text) {
  const repo = repository(`#- ansible.cfg\n${fixture}`);
  repo.replace(path, old, text);
  const { status, stdout } = await repo.rolecast('diff', 'site.yml', '--base', 'HEAD', '--host', 'debian-12', '--format', 'json');
  const { hosts, notes } = JSON.parse(stdout);
  return { status, notes, possible: hosts[0].possible.map(({ kind, name }) => `${kind} ${name}`) };
}

const play = (body) => `#- site.yml\n- { hosts: all, gather_facts: false, ${body} }\n`;
const DOCKER = play('roles: [others.docker]');

describe('rolecast diff with a role that is not in the project', { timeout: 60_000 }, () => {
  it.each([
    play('roles: [{ role: others.docker, edition: ce }]'),
    play('become_user: ce, roles: [others.docker]'),
    play("roles: [{ role: others.docker, when: edition == 'ce' }]"),
    play('tasks: [{ import_role: { name: others.docker }, vars: { edition: ce } }]'),
    play("tasks: [{ block: [{ import_role: { name: others.docker } }], when: edition == 'ce' }]"),
    play('tasks: [{ include_role: { name: others.docker }, vars: { edition: ce } }]'),
    play('tasks: [{ include_role: { name: others.docker }, vars: { edition: ce }, when: wanted | default(false) }]'),
    play(`vars: { own: ce }, roles: [{ role: others.docker, edition: '{{ own }}' }]`),
  ])('suspects a changed call: %s', async (site) =>
    expect(await diffAfter(site, 'site.yml', /\bce\b/, 'ee')).toMatchObject({ status: 1, possible: ['call others.docker'] }),
  );

  it('suspects a call that comes, and one that goes', async () => {
    const { possible } = await diffAfter(DOCKER, 'site.yml', 'docker', 'nginx');
    expect(possible).toEqual(['call others.nginx', 'call others.docker']);
  });

  it.each(['docker_edition: ce', "own: ce\ndocker_edition: '{{ own }}'"])(
    'suspects a variable that nothing else reads: %s',
    async (vars) => {
      const found = await diffAfter(`${DOCKER}#- group_vars/all.yml\n${vars}`, 'group_vars/all.yml', 'ce', 'ee');
      expect(found).toMatchObject({ status: 1, possible: ['input docker_edition'] });
    },
  );

  it('still suspects a variable where another play has changed too', async () => {
    const site = `${play('vars: &all { edition: ce }, roles: [others.docker]')}- { hosts: localhost, vars: *all, tasks: [{ command: echo ce }] }`;
    expect((await diffAfter(site, 'site.yml', /\bce\b/g, 'ee')).possible).toEqual(['input edition']);
  });

  it('suspects neither a new layout, nor a variable that the project reads and renames', async () => {
    const site = play("vars: { port: 1 }, roles: [others.docker], tasks: [{ command: 'echo {{ port }}' }]");
    expect(await diffAfter(site, 'site.yml', /port/g, 'web_port')).toMatchObject({ status: 0, possible: [] });
    expect(await diffAfter(DOCKER, 'site.yml', 'others.docker', '{ role: others.docker }')).toMatchObject({ status: 0, possible: [] });
  });

  it('names an include that it has not followed, where it finds no change', async () => {
    const site = play('tasks: [{ include_role: { name: others.docker } }]');
    expect(await diffAfter(site, 'site.yml', 'hosts: ', 'hosts:  ')).toEqual({
      status: 0,
      possible: [],
      notes: ['Not followed: others.docker.'],
    });
  });
});

it('suspects the variables of an include whose file only a real run knows', async () => {
  const site = play("tasks: [{ name: Choose, include_tasks: '{{ chosen }}', vars: { edition: ce } }]");
  expect(await diffAfter(site, 'site.yml', /\bce\b/, 'ee')).toMatchObject({ status: 1, possible: ['call Choose'] });
});

it('suspects a result that gets another name, if only a handler reads it', async () => {
  const site = play(
    "vars: { all: [] }, tasks: [{ command: '{{ item }}', loop: '{{ all }}', register: out, notify: h }], " +
      "handlers: [{ name: h, command: '{{ item.cmd }}', loop: '{{ out.results }}' }]",
  );
  expect((await diffAfter(site, 'site.yml', 'register: out', 'register: other')).status).toBe(1);
});
