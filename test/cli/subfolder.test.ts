import { expect, test } from 'vitest';
import { rolecast } from '../support/project';

const PROJECT = `
  #- requirements.txt
  ansible-core==2.17.4
  #- cloud/main.tf
  image = "rocky-9"
  #- group_vars/all.yml
  web_porte: 80
  #- token.txt
  hunter2
  #- ansible/ansible.cfg
  [defaults]
  #- ansible/hosts.ini
  web1
  #- ansible/site.yml
  - hosts: all
    vars: { web_port: 80 }
    tasks:
      - debug: { msg: "{{ web_porte }}" }
      - copy: { dest: /etc/a, content: "{{ lookup('file', '../token.txt') }}" }`;
const CHECKOUT = `${PROJECT}\n  #- .git/HEAD`;

test('a project in a subfolder of a checkout is checked alike, whichever folder is named', async () => {
  const whole = await rolecast(CHECKOUT, ['check', '.']);
  expect(whole.stdout).toMatch(/ansible-core 2\.17 .*: rocky-9\.\nNo findings/);
  for (const path of ['ansible', 'ansible/site.yml']) {
    const { stdout } = await rolecast(CHECKOUT, ['check', path]);
    expect(stdout).toMatch(/ansible-core 2\.17 .*: rocky-9\.\nNo findings/);
  }
});

test('its lookups still reach only what is named', async () => {
  const { stdout } = await rolecast(CHECKOUT, ['render', 'ansible/site.yml']);
  expect([stdout.includes('/etc/a'), stdout.includes('hunter2')]).toEqual([true, false]);
});

test('outside a checkout, what lies above it is no evidence', async () => {
  expect((await rolecast(PROJECT, ['check', 'ansible'])).stdout).toContain('(the newest)');
});
