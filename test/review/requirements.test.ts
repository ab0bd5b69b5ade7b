import { describe, expect, it } from 'vitest';
import { repository } from './support/repository';

const REQUIREMENTS = `
roles:
  - { name: swap, src: others.swapfile, version: 1.1 }
  - { src: others.spare, version: 2.0.0 }
  - git+https://example.com/ntp.git,v3
collections:
  - { name: community.general, version: 8.0.0 }
  - { name: acme.tools, version: 4.0.0 }
`;

async function diffAfter(body, old, text, { path = '.', more = '' } = {}) {
  const repo = repository(
    `#- ansible.cfg\n#- requirements.yml${REQUIREMENTS}#- site.yml\n- { hosts: all, ${body} }\n#- other.yml\n- { hosts: all, tasks: [ping: {}] }\n${more}`,
  );
  repo.replace('requirements.yml', old, text);
  const { status, stdout } = await repo.rolecast('diff', path, '--base', 'HEAD', '--host', 'debian-12', '--format', 'json');
  const { hosts, notes, compared } = JSON.parse(stdout);
  const possible = hosts.flatMap((host) => host.possible).map(({ kind, name, file, line }) => `${kind} ${name} ${file}:${line}`);
  return { status, notes, compared, possible };
}

describe('rolecast diff after a change of a requirements file', { timeout: 60_000 }, () => {
  it.each([
    ['roles: [swap]', '1.1', '1.2', 'swap requirements.yml:2'],
    ['roles: [swap]', 'others.swapfile', 'fork.swapfile', 'swap requirements.yml:2'],
    ['tasks: [import_role: { name: swap }]', '1.1', '1.2', 'swap requirements.yml:2'],
    ['tasks: [{ include_role: { name: ntp }, when: wanted | default(false) }]', 'v3', 'v4', 'ntp requirements.yml:4'],
    ['tasks: [community.general.ufw: { state: enabled }]', '8.0.0', '9.0.0', 'community.general requirements.yml:6'],
    ['tasks: [jenkins_job: { name: a }]', '8.0.0', '9.0.0', 'community.general requirements.yml:6'],
    ['roles: [acme.tools.agent]', '4.0.0', '5.0.0', 'acme.tools requirements.yml:7'],
    ["tasks: [debug: { msg: '{{ 1 | acme.tools.twice }}' }]", '4.0.0', '5.0.0', 'acme.tools requirements.yml:7'],
  ])('suspects what the play uses: %s, with %s as %s', async (body, old, text, suspect) => {
    for (const path of ['.', 'site.yml'])
      expect(await diffAfter(body, old, text, { path })).toMatchObject({ status: 1, possible: [`requirement ${suspect}`] });
  });

  it('suspects a collection whose filter only a template uses', async () => {
    const more = '#- a.j2\n{{ 1 | acme.tools.twice }}';
    const { possible } = await diffAfter('tasks: [template: { src: a.j2, dest: /a }]', '4.0.0', '5.0.0', { more });
    expect(possible).toEqual(['requirement acme.tools requirements.yml:7']);
  });

  it('suspects an installed role too, and compares only what names it', async () => {
    const more = '#- .gitignore\nroles/swap\n#- roles/swap/tasks/main.yml\n- ping:';
    const { possible, compared } = await diffAfter('roles: [swap]', '1.1', '1.2', { more });
    expect(possible).toEqual(['requirement swap requirements.yml:2']);
    expect(compared).not.toContain('other.yml');
  });

  it.each([
    ['roles: [swap]', '2.0.0', '3.0.0'],
    ['roles: [swap]', '1.1', "'1.1'"],
    ['roles: [swap]', 'roles:', 'roles:\n  - others.new'],
    ["tasks: [{ ufw: { state: enabled }, when: ansible_facts.os_family == 'Suse' }]", '8.0.0', '9.0.0'],
  ])('suspects nothing else, and names the file: %s, with %s as %j', async (body, old, text) => {
    const { status, possible, notes } = await diffAfter(body, old, text);
    expect({ status, possible }).toEqual({ status: 0, possible: [] });
    expect(notes[0]).toMatch(/^Changed, .*: requirements\.yml\.$/);
  });
});
