import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyEdits, meet, SourceFile, type TextEdit } from '../../../server/src/base/source';
import { fileTemplate } from '../../../server/src/model/values';
import { analyse } from '../../../server/src/plan/query/analysis';
import { Evaluation } from '../../../server/src/plan/query/scope';
import { targetAt } from '../../../server/src/plan/setup/setup';
import { MemoryFileSystem } from '../../../server/src/project/memory-file-system';
import { Workspace } from '../../../server/src/project/workspace';
import { effectOfEdits } from '../../../server/src/yaml/edit-effect';
import { parseYaml } from '../../../server/src/yaml/parse';
import { TemplateError } from '../../../server/src/jinja/errors';
import { repr } from '../../../server/src/jinja/python';
import { ROOT } from '../../support/project';
import { checkFiles, findingsOf } from '../harness';

/** Text as a user wrote it, and the documented equivalent of any form in it that Ansible refuses. */
type Pair = [written: string, meant: string];

const plain = (...texts: string[]) => texts.map((text): Pair => [text, text]);
const join = (pattern: string, ...parts: Pair[]) =>
  [0, 1].map((side) => parts.reduce((text, part) => text.replace('§', () => part[side]!), pattern)) as Pair;

/** Each has a fix that is a guess, which must not be applied. */
const MISTAKES = plain(
  "ansible_os_family == 'Redhat'",
  "ansible_distribution != 'Centos'",
  "ansible_distribution_major_version < '9'",
  "ansible_distribution_version >= '9.4'",
  'ansible_distribution_major_version == 9',
  "ansible_distribution_version == '12'",
  "ansible_distribution_version is version(8.10, '>=')",
  "ansible_distribution in 'Debian Ubuntu'",
  'ansible_os_family == Debian',
  "ansible_os_familly == 'Debian'",
  "ansible_selinux.mode == 'enforcing'",
  "inventory_hostname not in groups['master']",
  "lookup('sequence', 'end=2') | length > 2",
  'skipped.stdout_lines | length > 0',
  'not flag',
  "word = 'a'",
  "ansible_{{ word }} | default('x') == 'x'",
);
const EQUIVALENTS: Pair[] = [
  ['done | changed', '(done is changed)'],
  ["(word ~ '  x') | match('a  x')", "(word ~ '  x') is match('a  x')"],
  ["word === 'a'", "word == 'a'"],
  ['items', '(items is truthy)'],
  ['items | length', 'items | length > 0'],
  ['count', '(count is truthy)'],
];
const atom = fc.constantFrom(...MISTAKES, ...EQUIVALENTS, ...EQUIVALENTS, ...plain('flag', 'word', 'true', "ansible_pkg_mgr == 'apt'"));
const test = fc.constantFrom(...plain('true', "ansible_pkg_mgr == 'dnf'", "word == 'a'"));
const condition = fc.oneof(
  atom,
  fc.tuple(fc.constantFrom('§ and §', '(§) or §', '§ if § else false'), atom, test).map(([pattern, ...parts]) => join(pattern, ...parts)),
  fc.tuple(test, test).map(([a, b]): Pair => [`${a[0]} && ${b[0]}`, `${a[1]} and ${b[1]}`]),
);
const STYLES = ['when: "§"', 'when: "§" # why', 'when: ["§"]', 'when: >-\n    §\n  # why', 'when:\n    # why\n    - |-\n      §'];
const ACTIONS: Pair[] = [
  ...plain(
    'debug:\n    msg: |\n      text\n  tags: a\n  tags: a\n      # deep',
    'debug: { msg: "{{ value }}" }',
    'template: { src: a.j2, dest: /etc/a }',
    'seboolean: { name: a, state: true }',
    `package:\n    name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"`,
  ),
  ['package: { name: tar, state: installed }', 'package: { name: tar, state: present }'],
  ['debug:\n    msg: {{ word }}/x # why', 'debug:\n    msg: "{{ word }}/x" # why'],
];
const task = fc
  .tuple(fc.constantFrom(...ACTIONS), fc.constantFrom(...STYLES), condition)
  .map(([action, style, when]) => join(`  §\n  ${style}\n`, action, when));

const SCALARS = ['1', '1.0', '"1"', 'true', '12345678901234567890', '12345678901234567891', '"{{ word }}"', '!unsafe "{{ word }}"'];
const value = fc.constantFrom(...SCALARS, '{80: a}', '{"80": a}', '{a: 1, b: 2}', '{b: 2, a: 1}', '|\n  text', '|+\n  text\n');
const PACKAGES = ['curl: []', 'gzip: []', 'rsync: []', 'tar: []', 'unzip: ["false"]', "zip: [ansible_os_family == 'Debian']"];

const role = fc
  .record({
    tasks: fc.array(task, { minLength: 3, maxLength: 9 }),
    values: fc.oneof(
      fc.tuple(value, value),
      value.map((each) => [each, each]),
    ),
    packages: fc.constantFrom([0, 1, 2, 3], [0, 2, 1, 3], [0, 1, 4, 5]),
    inTemplate: test.chain((a) => test.map((b): Pair => [`${a[0]} AND ${b[0]}`, `${a[1]} and ${b[1]}`])),
    eol: fc.constantFrom('\n', '\r\n'),
  })
  .map(({ tasks, values, packages, inTemplate, eol }) =>
    [0, 1].map((side) => {
      const files = {
        'tasks/main.yml':
          '- { name: done, debug: {}, register: done }\n- { name: skipped, command: ls, register: skipped, when: false }\n' +
          tasks.map((each, index) => `- name: t${index}\n${each[side]}`).join(''),
        'defaults/main.yml':
          `flag: "1"\nword: a\nitems: [a]\ncount: 2\napp_version: 3.10\nvalue: ${values[0]}\nvalue: ${values[1]}\n    # deep\n\n` +
          `pkgs:\n${packages.map((index) => `  ${PACKAGES[index]}\n`).join('')}`,
        'templates/a.j2': `{% if ${inTemplate[side]} %}{{ app_version }}{% endif %} {{ pkgs | first }} {{ ansible_os_family == 'Redhat' }}\n`,
      };
      return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${ROOT}/${path}`, text.replaceAll('\n', eol)]));
    }),
  );

/** What an inventory may set. */
const OVERRIDES = ['{}', '{flag: "7", word: "", items: [], count: 0}', '{flag: "no", word: "false", items: [b, c], count: 1}'];

function fixed(start: Record<string, string>, ansible: string) {
  const files = { ...start };
  for (let isChanged = true; isChanged;) {
    const byPath = new Map<string, TextEdit[]>();
    for (const { fixes } of checkFiles(files, { ansible, hosts: ['debian-12', 'rocky-10'] }).findings) {
      for (const change of fixes.find(({ safe }) => safe)?.edits ?? []) {
        const [edits, chosen] = ['edits' in change ? change.edits : [], byPath.get(change.path) ?? []];
        if (!edits.some((edit) => chosen.some((other) => meet(edit, other)))) byPath.set(change.path, [...chosen, ...edits]);
      }
    }
    for (const [path, edits] of byPath) files[path] = applyEdits(files[path]!, edits);
    isChanged = byPath.size > 0;
  }
  return files;
}

/** By host and task: the verdict, the arguments and the rendered template. */
function behaviour(files: Record<string, string>, ansible: string, override: string) {
  const workspace = new Workspace(new MemoryFileSystem({ ...files, [`${ROOT}/vars/main.yml`]: override }), [ROOT]);
  const template = fileTemplate(workspace.source(`${ROOT}/templates/a.j2`)!);
  const outcomes = new Map<string, string>();
  for (const { host, steps } of analyse(targetAt(workspace, ROOT, ROOT), { ansible, hosts: ['all'] }).plans) {
    for (const { task, module, verdict, deciding } of steps) {
      const text =
        module === 'template' && verdict !== 'skipped' ? new Evaluation(deciding.scope).attempt((each) => each.render(template)) : '';
      const fails = verdict === 'fails' || text instanceof TemplateError;
      // Where a module takes `installed`, that is another name for `present`.
      const outcome = fails ? 'fails' : repr([verdict, deciding.args ?? null, text]).replace('installed', 'present');
      outcomes.set(`${host.id} ${task.name}`, outcome);
    }
  }
  return outcomes;
}

describe('safe fixes', () => {
  it('change nothing on any host, whatever the variables hold, but for a refused form to its equivalent', { timeout: 120_000 }, () => {
    let changed = 0;
    const property = fc.property(role, fc.constantFrom('2.16', '2.20'), ([written, meant], ansible) => {
      const after = fixed(written!, ansible);
      changed += Number(JSON.stringify(after) !== JSON.stringify(written));
      // A file that does not load has no behaviour, so its quotes are taken as given.
      const tasks = `${ROOT}/tasks/main.yml`;
      const before = { ...written, [tasks]: written![tasks]!.replaceAll('msg: {{ word }}/x', 'msg: "{{ word }}/x"') };
      for (const override of OVERRIDES) {
        const [was, is, wanted] = [before, after, meant!].map((files) => behaviour(files, ansible, override));
        const wrong = [...new Set([...was!.keys(), ...is!.keys()])].filter((key) => {
          const wasRefused = (was!.get(key) ?? 'fails') === 'fails';
          return is!.get(key) !== was!.get(key) && !(wasRefused && is!.get(key) === wanted!.get(key));
        });
        expect(
          wrong.slice(0, 1).map((key) => [key, was!.get(key), is!.get(key)]),
          Object.values(after).join('\n') + override,
        ).toEqual([]);
      }
    });
    fc.assert(property, { seed: 11, numRuns: Number(process.env.RUNS ?? 20), endOnFailure: true });
    expect(changed).toBeGreaterThan(10);
  });

  it('are not safe where an alias repeats the node', () => {
    const safety = (anchor: string, second: string) =>
      findingsOf(`- { ping: , register: r }\n- { ping: , when: ${anchor} r | failed }\n- { debug: { msg: ${second} } }`)
        .find(({ rule }) => rule === 'unknown-plugin')!
        .fixes.map(({ safe }) => safe);
    expect([safety('', 'a'), safety('&c', '*c')]).toEqual([[true], [false]]);
  });
});

describe('effectOfEdits', () => {
  const padding = (from: number) => [...Array(10).keys()].map((index) => `k${from + index}: ${index}\n`).join('');
  it.each([
    ['a changed value', 'a: «1»\nb: 2\n', '3', 'contained'],
    ['a removed entry', 'a: 1\n«b: 2\n»c: 3\n', '', 'contained'],
    ['a removed comment', 'a: 1\n«b: 2 # why\n»c: 3\n', '', 'drops-comment'],
    ['a comment that joins the block above', 'a: |\n  text\n«b: 2\n»   # why\nc: 3\n', '', 'spills'],
    ['a comment that joins the new block', 'a: «1\n»   # why\nc: 3\n', '|\n  text\n', 'spills'],
    ['a blank line that joins the block above', 'a: |+\n  text\n«b: 2\n»\nc: 3\n', '', 'spills'],
    ['a key that overrides another', 'a: 1\nb: 2\n«»', 'k0: 3\nb: 3\n', 'spills'],
    ['an entry that moves to another task', 'a:\n- b: 1\n«»  c: 2\n', '- d: 1\n', 'spills'],
    ['an alias that loses its anchor', 'a: 1\n«b: &x 2\n»c: *x\n', '', 'spills'],
    ['broken syntax', 'a: «1»\nb: 2\n', '[', 'spills'],
  ])('%s', (_, marked, text, effect) => {
    for (const whole of [marked, padding(0) + marked + padding(10)]) {
      const document = parseYaml(new SourceFile('/a.yml', whole.replace(/[«»]/g, '')));
      expect(effectOfEdits(document, [{ start: whole.indexOf('«'), end: whole.indexOf('»') - 1, text }]), whole).toBe(effect);
    }
  });
});
