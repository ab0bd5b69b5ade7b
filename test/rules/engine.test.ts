import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { analyse } from '../../server/src/plan/query/analysis';
import type { Scenario } from '../../server/src/plan/setup/scenario';
import { targetAt } from '../../server/src/plan/setup/setup';
import { checkAnalysis, checkFile } from '../../server/src/rules/engine/check';
import { RuleContext } from '../../server/src/rules/engine/context';
import { ignoreFixes } from '../../server/src/rules/engine/ignore-fix';
import { RULES } from '../../server/src/rules/registry';
import type { Rule } from '../../server/src/rules/engine/rule';
import type { HostReport } from '../../server/src/rules/engine/occurrences';
import { analyseFixture, openFixture, parseFixture, ROOT } from '../support/project';
import { applyFix, checkFiles, findingsOf } from './harness';

const hosts = ['debian-12', 'ubuntu-24.04', 'rocky-9', 'fedora-42'];

/** Runs a rule that objects to every `ping`. */
function pings(fixture: string, extra: Partial<HostReport> = {}, scenario: Scenario = { hosts }, path = '.') {
  const context = new RuleContext(analyseFixture(fixture, scenario, path));
  context.apply({
    id: 'ping',
    check() {
      for (const visit of context.visitsTo('ping')) {
        context.reportOn(visit, { location: visit.step.task.node, severity: 'error', message: (where) => `on ${where}`, ...extra });
      }
    },
  } as unknown as Rule);
  return context.findings.map(({ severity, message }) => `${severity} ${message}`);
}

test('names first, of many options, those that the task spells out', () => {
  const names = ['a', 'b', 'c', 'd', 'own'].map((name) => `with_${name}`);
  const role = `- { set_fact: { ready: true }, when: [${names.slice(0, 4)}] }
- { debug: , when: [${names}] }
- { apt: { name: curl }, when: [with_own, ready | d(true)] }
#- defaults/main.yml
${names.map((name) => `${name}: false`).join('\n')}`;
  expect(findingsOf(role, { hosts: ['rocky-9'] })[0]?.message).toMatch(/with `with_own: true`, `with_a: true`, .* and further options/);
});

test('a template that is a dotfile is checked like any other, and an editor’s swap file is not', () => {
  const files = ['.bashrc.j2', '.ssh/config.j2', '.a.j2.swp'].map((name) => `\n#- templates/${name}\n{{ 1 = 1 }}`).join('');
  const found = findingsOf(`#- tasks/main.yml\n- ping:${files}`, { hosts: ['debian-12'] }).filter(({ rule }) => rule === 'jinja-syntax');
  expect(found.map(({ location }) => location.file.path.replace(/.*templates\//, ''))).toEqual(['.bashrc.j2', '.ssh/config.j2']);
});

describe('a fault on a host', () => {
  test('is one finding that names its hosts', () => {
    expect(pings('- ping:')).toEqual(['error on every host']);
    expect(pings(`- { ping: , when: ansible_os_family == 'Debian' }`)).toEqual(['error on Debian, Ubuntu']);
  });

  test('behind an option is a warning that names only that option', () => {
    expect(
      pings(`
      - { debug: , when: other }
      - include_tasks: more.yml
        when: wanted
      #- tasks/more.yml
      - ping:
      #- defaults/main.yml
      other: false
      wanted: false`),
    ).toEqual(['warning on every host with `wanted: true`']);
  });

  test('behind the option of a call site names it', () => {
    expect(
      pings(
        `
      #- site.yml
      - hosts: all
        roles: [{ role: web, when: web_enabled }]
      #- roles/web/defaults/main.yml
      web_enabled: false
      #- roles/web/tasks/main.yml
      - ping:`,
        {},
        { hosts },
        'roles/web',
      ),
    ).toEqual(['warning on every host with `web_enabled: true`']);
  });

  test('names the hosts that need an option apart from those that do not', () => {
    expect(pings(`- { ping: , when: "ansible_os_family == 'Debian' or wanted" }\n#- defaults/main.yml\nwanted: false`)).toEqual([
      expect.stringMatching(/^error on Debian, Ubuntu, and on .* with `wanted: true`$/),
    ]);
  });

  test.each([
    ['may not be reached', '- { command: x, register: r }\n- { ping: , when: r.rc == 0 }'],
    ['is ignored', '- { ping: , ignore_errors: true }'],
    ['is judged by the role', '- { ping: , failed_when: false }'],
    ['is rescued', '- { block: [{ ping: }], rescue: [{ debug: }] }'],
    ["follows the role's refusal", "- assert: { that: ansible_os_family == 'Suse' }\n- ping:"],
  ])('is not reported for a task that %s', (_, role) => {
    expect(pings(role)).toEqual([]);
  });

  test('is a warning at most where it rests on a label or an accepted doubt', () => {
    expect(pings('- ping:', { modelLabelled: true })).toEqual(['warning on every host']);
    expect(pings('- { command: x, register: r }\n- { ping: , when: r.rc == 0 }', { despite: () => true })).toEqual([
      'warning on every host',
    ]);
  });

  test('on a host that Ansible cannot manage is reported only if the host was chosen', () => {
    const role = '- ping:\n#- meta/main.yml\ngalaxy_info: { platforms: [{ name: EL, versions: ["7"] }] }';
    expect(pings(role, {}, { ansible: '2.20' })).toEqual([]);
    expect(pings(role, {}, { ansible: '2.20', hosts: ['centos-7'] })).toHaveLength(1);
  });
});

describe('a comment', () => {
  const one = { hosts: ['debian-12'] };
  const count = (fixture: string) => findingsOf(fixture, one).filter(({ rule }) => rule === 'jinja-syntax').length;
  const OTHER = '\n- ping:\n  when: 2 = 2';

  test.each([
    '- ping:\n  when: 1 = 1  # rolecast: ignore[jinja-syntax]',
    '- ping:\n  # rolecast: ignore[duplicate-key, jinja-syntax]\n  # It is generated.\n  when: 1 = 1',
    '# rolecast: ignore[jinja-syntax]\n- ping:\n  when:\n    - 1 = 1',
    '- ping:  # rolecast: ignore\n  when: 1 = 1',
  ])('silences one place: %j', (task) => {
    expect(count(task + OTHER)).toBe(1);
  });

  test('silences a file, and only the rules that it names', () => {
    expect(count(`# rolecast: ignore-file[jinja-syntax]${OTHER}${OTHER}`)).toBe(0);
    expect(count(`# rolecast: ignore-file[duplicate-key]${OTHER}`)).toBe(1);
  });

  test.each([
    '- ping:\n  when: >-\n    true and\n    1 = 1',
    '- ping:\n  # rolecast: ignore[duplicate-key]\n  when: 1 = 1',
    '- ping:\n#- templates/a.j2\na\n  {{ 1 + }}\nb',
    '- ping:\n#- templates/a.j2\n# {{ 1 + }}\nb',
    '- ping:\n#- templates/a.j2\n{% if a\n  && b %}{% endif %}',
  ])('is written by the code action: %j', (fixture) => {
    const { files } = parseFixture(fixture);
    const serious = (some: typeof files) => checkFiles(some, one).findings.filter(({ severity }) => severity !== 'hint');
    expect(serious(applyFix(files, ignoreFixes(serious(files)[0]!)[0]!))).toEqual([]);
  });
});

describe('while a file is half typed', () => {
  const path = `${ROOT}/defaults/main.yml`;

  function typed(text: string) {
    const { workspace } = openFixture('#- defaults/main.yml\na: 1\na: 2\nb: 1\nc: 1\nc: 2');
    workspace.edit(path, text);
    const findings = checkAnalysis(analyse(targetAt(workspace, ROOT, ROOT), { hosts: ['debian-12'] }), { only: path });
    return findings.map(({ rule, location, fixes }) => [rule, location.file.text === text, location.file.slice(location), fixes.length]);
  }

  test('older findings move with the text, without their fixes', () => {
    expect(typed('a: 1\na: 2\nb: "{{ 1 + }}"\nc: 1\nc: 2\n')).toEqual([
      ['duplicate-key', true, 'a', 0],
      ['jinja-syntax', true, '}}', 0],
      ['duplicate-key', true, 'c', 0],
    ]);
  });

  test('one whose text has changed is dropped', () => {
    expect(typed('a: 1\na: 2\nb: 1\nc: 1\nd: [\n').map(([rule]) => rule)).toEqual(['duplicate-key', 'yaml-syntax']);
  });
});

test("YAML that is not Ansible's gets no finding", () => {
  const { workspace, files } = openFixture('#- compose.yml\na: [\n#- chart/templates/pod.yaml\n{{ .Values }}\n#- ci/tasks/build.yml\na: [');
  expect(Object.keys(files).flatMap((path) => checkFile(workspace, path))).toEqual([]);
});

test('a file that is checked without a plan has the Jinja extensions of ansible.cfg', () => {
  const fixture = '#- group_vars/all.yml\na: "{% do [].append(1) %}"\n#- site.yml\n- hosts: all\n#- ansible.cfg\n[defaults]\n';
  const rulesOf = (text: string) => checkFile(openFixture(text).workspace, `${ROOT}/group_vars/all.yml`).map(({ rule }) => rule);
  expect(rulesOf(fixture)).toEqual(['jinja-syntax']);
  expect(rulesOf(`${fixture}jinja2_extensions = jinja2.ext.do`)).toEqual([]);
});

test('a value that is secret on one host is masked there, though other hosts have it in the open', () => {
  const findings = findingsOf(
    `
    - set_fact: { other: x }
      no_log: true
    - set_fact: { word: hunter2hunter2 }
      no_log: "{{ ansible_facts.os_family == 'RedHat' }}"
    - include_tasks: "{{ word }}.yml"`,
    { hosts: ['debian-12', 'rocky-9'] },
  );
  expect(findings.map(({ rule }) => rule)).toContain('missing-file');
  expect(findings.map(({ message }) => message).join()).not.toContain('hunter2');
});

test('a rule that throws costs only itself', () => {
  const spy = vi.spyOn(RULES[0]!, 'checkFile').mockImplementation(() => {
    throw new Error('broken');
  });
  onTestFinished(() => spy.mockRestore());
  const onError = vi.fn();
  expect(checkAnalysis(analyseFixture('- { ping: , when: 1 = 1 }', { hosts }), { onError }).map(({ rule }) => rule)).toContain(
    'jinja-syntax',
  );
  expect(onError).toHaveBeenCalledWith(RULES[0]!.id, new Error('broken'));
});
