import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const BASE_SIZE = { roles: 10, tasks: 30, packages: 50, hosts: 10 };

const FAMILIES = ['Debian', 'RedHat', 'Suse'];
const LIKE = ['debian-12', 'rocky-9', 'opensuse-leap-15.6', 'ubuntu-24.04', 'fedora-42'];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

function task(role, index) {
  const conditions = [
    `ansible_facts.os_family == '${FAMILIES[index % 3]}'`,
    `${role}_extras | bool`,
    "'web' in group_names",
    `${role}_port | int > 0`,
  ];
  return `- name: Write setting ${index}
  ansible.builtin.copy:
    dest: "{{ ${role}_folder }}/${index}.conf"
    content: "port = {{ ${role}_port + ${index} }}"
    mode: "0644"
  when: "${conditions[index % 4]}"
`;
}

function entry(role, index) {
  const conditions = [`ansible_os_family == '${FAMILIES[index % 3]}'`, `${role}_extras`, 'ansible_distribution_major_version | int >= 9'];
  return `  tool-${String(index).padStart(4, '0')}:\n${times(1 + (index % 3), (at) => `    - "{{ ${conditions[at]} }}"\n`)}`;
}

function roleFiles(role, size) {
  return {
    'defaults/main.yml': `---\n${role}_extras: false\n${role}_port: 8000\n${role}_folder: "/etc/${role}/{{ ansible_distribution | lower }}"\n`,
    'vars/main.yml': `---\n${role}_pkgs:\n${times(size.packages, (index) => entry(role, index))}`,
    'tasks/main.yml': `---
- name: Install packages
  ansible.builtin.package:
    name: "{{ ${role}_pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"
${times(size.tasks, (index) => task(role, index))}`,
  };
}

const KINDS = 10;

/** An inventory with equally many machines of each kind. All are in the group `NAME`, and the first N kinds in `NAME=N`. */
export function generateInventory(file, machines, groups) {
  const group = (kind) => `[kind${kind}]\n${times(machines / KINDS, (index) => `k${kind}n${index} ip=10.${kind}.0.${index + 1}\n`)}`;
  const parent = ([name, kinds = KINDS]) => `[${name}:children]\n${times(Number(kinds), (kind) => `kind${kind}\n`)}`;
  writeFileSync(file, times(KINDS, group) + groups.map((each) => parent(each.split('='))).join(''));
  return file;
}

/** Writes a project whose first role is `roles/app0`. */
export function generateProject(folder, size = BASE_SIZE) {
  const files = {
    'site.yml': `---\n- name: Everything\n  hosts: all\n  roles:\n${times(size.roles, (index) => `    - app${index}\n`)}`,
    '.rolecast.yml': `hosts: ["box-*"]\ncustom_hosts:\n${times(size.hosts, (index) => `  box-${index}: {like: ${LIKE[index % 5]}, version: "${10 + index}"}\n`)}`,
  };
  for (let index = 0; index < size.roles; index++) {
    for (const [path, text] of Object.entries(roleFiles(`app${index}`, size))) files[`roles/app${index}/${path}`] = text;
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}
