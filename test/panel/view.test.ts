import { describe, expect, it } from 'vitest';
import { Marks } from '../../server/src/ide/panel/marks';
import type { Severity } from '../../server/src/ide/panel/messages';
import { optionsView } from '../../server/src/ide/panel/options';
import { planView } from '../../server/src/ide/panel/view';
import type { Finding } from '../../server/src/rules/engine/rule';
import { heads, panelOf, picture } from './support';

const MAP = `
  - name: Install
    package: { name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}" }
  - { name: Purge, package: { name: telnet, state: absent } }
  #- vars/main.yml
  pkgs:
    apparmor:
      - "{{ ansible_facts.os_family == 'Debian' }}"
    audit:
      - "{{ ansible_facts.os_family == 'Redhat' }}"
    curl: []
    gdb:
      - "{{ lookup('env', 'GDB') != '' }}"`;

describe('the matrix of packages', () => {
  it('has a row for every entry, whether or not a host gets it, and removals last', () => {
    const { rows } = panelOf(MAP).view.packages;
    expect(picture(rows)).toEqual(['rrs apparmor', 'sss audit', 'rrr curl', 'ddd gdb', 'rrr telnet']);
    expect(rows[0]!.place).toEqual({ path: '/project/vars/main.yml', line: 2, column: 3, endLine: 3 });
    expect(rows[4]).toMatchObject({ detail: 'removed', place: { path: '/project/tasks/main.yml', line: 3 } });
  });

  it('does not deny a package to a host whose list only a real run knows', () => {
    const { view } = panelOf(`
      - { command: probe, register: probe }
      - package: { name: "{{ ['curl'] if ansible_os_family == 'Debian' else probe.stdout_lines }}" }`);
    expect(picture(view.packages.rows)).toEqual(['rrd curl']);
  });

  it('says what a package that no host gets would need, and offers to try that', () => {
    const fixture = `${MAP}\n    nfs:\n      - "{{ 'storage' in group_names and nfs_on }}"\n  #- defaults/main.yml\n  nfs_on: false`;
    const { view, why } = panelOf(fixture);
    expect(view.packages.rows.flatMap(({ label, needs }) => (needs ? `${label}: ${needs}` : []))).toEqual([
      'nfs: in group storage, with nfs_on: true',
    ]);
    const [offer] = why('nfs').offers;
    expect(offer?.kind === 'switch' && panelOf(fixture, { groups: offer.groups, vars: offer.vars }).why('nfs').verdict).toBe('runs');
  });

  it('marks the rows that findings are about, and no others', () => {
    const { analysis } = panelOf(MAP);
    const file = analysis.setup.project.read('/project/vars/main.yml')!;
    const finding = (text: string, severity: Severity, hosts: string[]): Finding => ({
      rule: 'rule',
      severity,
      hosts,
      message: '',
      related: [],
      fixes: [],
      location: { file, start: file.text.indexOf(text), end: file.text.indexOf(text) + text.length },
    });
    const marks = new Marks([
      finding('Redhat', 'warning', []),
      finding('curl', 'hint', ['debian-12', 'rocky-9']),
      finding('curl', 'error', ['debian-12']),
    ]);
    const { rows, merged } = planView(analysis, marks, file.path).packages;
    expect(rows.flatMap(({ label, mark, marks }) => ((mark ?? marks) ? `${label} ${mark ?? marks}` : []))).toEqual([
      'audit warning',
      'curl e-h',
    ]);
    expect(heads(merged)).toEqual(['Debian 12', 'Ubuntu 24.04', 'Rocky 9']);
  });
});

describe('the tree of tasks', () => {
  const role = `
    - { name: Detect, import_tasks: detect.yml }
    - { name: Prepare, include_tasks: "{{ ansible_os_family }}.yml" }
    - name: Guarded
      block:
        - { name: Try, command: "true", notify: Restart }
      always:
        - { name: Tidy, debug: {} }
    #- tasks/detect.yml
    - { name: Look, debug: {}, when: ansible_distribution == 'Ubuntu' }
    #- tasks/Debian.yml
    - { name: Same, debug: {} }
    #- tasks/RedHat.yml
    - { name: Same, debug: {} }
    #- handlers/main.yml
    - { name: Restart, debug: {} }`;

  it('nests files, includes, blocks and handlers, and sums each heading up', () => {
    expect(picture(panelOf(role).view.tasks.rows)).toEqual([
      'srs Detect',
      'srs   Look',
      'rrr Prepare',
      'rr-   Debian.yml',
      'rr-     Same',
      '--r   RedHat.yml',
      '--r     Same',
      'rrr Guarded',
      'rrr   Try',
      'rrr always',
      'rrr   Tidy',
      'ddd Handlers',
      'ddd   Restart',
    ]);
  });

  it('gives each row a key of its own, which an edit elsewhere keeps', () => {
    const keys = (fixture: string) => panelOf(fixture).view.tasks.rows.map(({ key }) => key);
    expect(new Set(keys(role)).size).toBe(13);
    expect(keys(`\n    - { name: New, debug: {} }${role}`).slice(1)).toEqual(keys(role));
  });

  it('shows a playbook as plays and roles', () => {
    const { view } = panelOf(
      `
      #- site.yml
      - { name: Web, hosts: web, gather_facts: false, roles: [app], tasks: [{ name: Late, include_role: { name: app } }] }
      #- roles/app/tasks/main.yml
      - { name: Work, debug: {} }`,
      {},
      'site.yml',
    );
    expect(picture(view.tasks.rows)).toEqual(['rrr Web', 'rrr   app', 'rrr     Work', 'rrr   Late', 'rrr     app', 'rrr       Work']);
    expect(view.circumstances[1]).toMatchObject({ text: 'in web', source: 'all that the plays name' });
  });

  it('marks a finding in the cells of its hosts', () => {
    const { view } = panelOf('- { name: Refresh, apt: { update_cache: true } }');
    expect(view.tasks.rows[0]).toMatchObject({ cells: 'rrf', marks: '--e' });
  });
});

describe('columns', () => {
  const hosts = [
    'opensuse-leap-16.0',
    'rocky-9',
    'rocky-10',
    'rhel-9',
    'fedora-42',
    'debian-11',
    'debian-12',
    'debian-13',
    'ubuntu-24.04',
    'alpine-3.21',
  ];
  const merged = (condition: string) => heads(panelOf(`- { debug: {}, when: "${condition}" }`, { hosts }).view.tasks.merged);

  it('merge within a family, and never across families', () => {
    expect(merged('true')).toEqual(['Debian + Ubuntu', 'EL + Fedora', 'Leap 16.0', 'Alpine 3.21']);
  });

  it('name the releases that tell them apart', () => {
    expect(merged("ansible_distribution_major_version in ['9', '24']").slice(0, 4)).toEqual([
      'Debian 11–13',
      'Ubuntu 24.04',
      'EL 9',
      'Rocky 10 + Fedora',
    ]);
  });

  it('say EL only where every rebuild of the release is there', () => {
    expect(merged("ansible_distribution == 'RedHat'")).toContain('RHEL 9');
    expect(merged("ansible_distribution == 'RedHat'")).toContain('Rocky + Fedora');
  });
});

describe('what can be chosen', () => {
  const role = `
    - { debug: {}, when: "debug_on and mode in ['fast', 'safe']", tags: [look] }
    - { debug: {}, when: "'db' in group_names and derived" }
    - { debug: {}, when: unset_switch | default(false) }
    - { command: probe, register: probe }
    - { debug: {}, when: probe.rc == 0 and ansible_os_family == 'Debian' }
    #- tasks/upgrade.yml
    - debug: {}
    #- defaults/main.yml
    debug_on: false
    mode: "no"
    derived: "{{ size > 3 }}"
    size: 2
    unread: 1`;

  it('is the options that conditions read, through derived variables too', () => {
    const options = optionsView(panelOf(role).analysis);
    expect(options.variables.map(({ name, value, control, suggestions }) => [name, value, control, suggestions])).toEqual([
      ['debug_on', 'false', 'switch', []],
      ['mode', '"no"', 'value', ['fast', 'safe']],
      ['size', '2', 'value', ['3']],
      ['unset_switch', undefined, 'switch', []],
    ]);
    expect(options).toMatchObject({ groups: [{ name: 'db', member: false }], tags: ['look'], entryPoints: ['main', 'upgrade'] });
  });

  it('keeps a variable, with its default, after it was chosen', () => {
    const { analysis, view } = panelOf(role, {
      vars: [
        ['debug_on', 'true'],
        ['mode', 'safe'],
      ],
    });
    expect(view.tasks.rows[0]!.cells).toBe('rrr');
    expect(optionsView(analysis).variables[0]).toMatchObject({ name: 'debug_on', value: 'false', place: { line: 1 } });
  });
});
