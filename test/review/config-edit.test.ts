import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { FileEdit } from '../../server/src/base/file-edits';
import { jsonOf } from '../../server/src/model/schema-check';
import { workspaceAfter } from '../../server/src/review/counterpart';
import { addCustomHosts, addExpectation, saveScenario } from '../../server/src/project/config-edit';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { projectFor, type Project } from '../../server/src/project/project';
import { Workspace } from '../../server/src/project/workspace';

const PATH = '/project/.rolecast.yml';

function edited(text: string | undefined, ...changes: ((project: Project) => FileEdit[])[]) {
  const start = new Workspace(new MemoryFileSystem({ '/project/ansible.cfg': '', ...(text !== undefined && { [PATH]: text }) }), [
    '/project',
  ]);
  const workspace = changes.reduce((each, change) => workspaceAfter(each, change(projectFor(each, '/project'))), start);
  return { text: workspace.source(PATH)!.text, ...projectFor(workspace, '/project').configResult };
}

const STARTS = [
  undefined,
  '',
  '# one',
  '---\n# one\n',
  '{}',
  '{ "hosts": ["arch"] } # one\n',
  'scenarios: # one\ntests: # two\n',
  'scenarios: {} # one\ntests: [] # two',
  '# one\nscenarios:\n    a: # two\n        groups: [x] # three\ntests:\n- path: p # four\n  runs: x # five\n# six\n',
].flatMap((text) => (text ? [text, `\ufeff${text.replaceAll('\n', '\r\n')}`] : [text]));

describe('edits to .rolecast.yml', () => {
  it('make the file if there is none', () => {
    expect(
      edited(undefined, (project) =>
        saveScenario(project, 'db', { groups: ['db'], skipTags: ['slow'], vars: { on: 'yes' }, ansible: '2.20' }),
      ).text,
    ).toBe('version: 1\nscenarios:\n  db:\n    groups: [db]\n    skip_tags: [slow]\n    vars:\n      "on": "yes"\n    ansible: "2.20"\n');
  });

  it('replace a scenario, and keep the comments of what stays', () => {
    const text = 'scenarios:\n  db: # ours\n    arch: aarch64\n    groups: [a] # why\n';
    expect(edited(text, (project) => saveScenario(project, 'db', { groups: ['b'] })).text).toBe(
      'scenarios:\n  db: # ours\n    groups: [b] # why\n',
    );
  });

  it('join an expectation to a test of the same hosts, once', () => {
    const add = (name: string, host: string) => (project: Project) =>
      addExpectation(project, { path: 'roles/a', hosts: [host], neverInstalls: [name] });
    expect(edited('tests:\n', add('a', 'arch'), add('b', 'arch'), add('a', 'arch'), add('a', 'rhel-9')).text).toBe(
      'tests:\n  - path: roles/a\n    hosts: [arch]\n    never_installs: [a, b]\n  - path: roles/a\n    hosts: [rhel-9]\n    never_installs: [a]\n',
    );
  });

  it("add a host of one's own to the listed hosts", () => {
    expect(
      edited('hosts:\n  - arch # ours\n', (project) => addCustomHosts(project, new Map([['web1', { file: 'hosts/web1.json' }]]))).text,
    ).toBe('hosts:\n  - arch # ours\n  - web1\ncustom_hosts:\n  web1:\n    file: hosts/web1.json\n');
  });

  it('refuse a file that is broken, and a change that would break it', () => {
    for (const text of ['a: [\n', '- a\n', 'version: 2\n'])
      expect(() => edited(text, (project) => saveScenario(project, 'a', {}))).toThrow(/\.rolecast\.yml:\d+: .*nothing was saved/);
    expect(() => edited('', (project) => addExpectation(project, { path: 'a', scenario: 'nope', runs: ['a'] }))).toThrow(
      'There is no scenario',
    );
  });

  it('read back to the same values, and keep comments and line ends', () => {
    const word = fc.oneof(
      fc.string({ unit: 'grapheme', maxLength: 6 }),
      fc.string({ maxLength: 6 }),
      fc.constantFrom('a', 'no', '010', '1.10', '~', '<<', '=', '__proto__', 'constructor', '{{ a }}', 'a: b', 'a\nb', '2024-01-01'),
    );
    const name = word.filter((text) => text.trim() !== '');
    const vars = fc
      .dictionary(word, fc.oneof(word, fc.jsonValue({ maxDepth: 2 })), { minKeys: 1, maxKeys: 3 })
      .map((value) => JSON.parse(JSON.stringify(value)));
    fc.assert(
      fc.property(fc.constantFrom(...STARTS), name, vars, vars, name, (start, key, first, second, item) => {
        const { text, config, problems } = edited(
          start,
          (project) => saveScenario(project, key, { vars: first, groups: [item] }),
          (project) => saveScenario(project, key, { vars: second, groups: [item] }),
          (project) => addExpectation(project, { path: 'p', runs: [item] }),
          (project) => addCustomHosts(project, new Map([[key, { like: 'arch', facts: first }]])),
        );
        expect(problems).toEqual([]);
        expect(config.scenarios.get(key)!.groups).toEqual([item]);
        expect(jsonOf(config.scenarios.get(key)!.vars!)).toEqual(second);
        expect(config.tests[0]!.runs).toContain(item);
        expect(config.customHosts.get(key)!.facts).toEqual(first);
        for (const comment of start?.match(/# \w+/g) ?? []) expect(text).toContain(comment);
        if (start?.includes('\r')) expect(text).not.toMatch(/[^\r]\n/);
      }),
      { seed: 1, numRuns: 300 },
    );
  }, 60_000);
});
