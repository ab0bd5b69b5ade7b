import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyEdits, lineOf } from '../../server/src/base/source';
import { projectFor } from '../../server/src/project/project';
import { systemInName } from '../../server/src/rules/hosts/file-names';
import { RULES } from '../../server/src/rules/registry';
import { occurrencesIn } from '../../server/src/semantic/occurrences';
import { parseFixture, ROOT } from '../support/project';
import { checkFiles, type TestScenario } from './harness';
import { defaults, shows, when } from './shapes';

// What a user calls a variable or a file decides no finding: renaming them all changes none.

type Files = Record<string, string>;

const NAMINGS = {
  neutral: (index) => `n${'abcdefghijklmnopqrstuvwxyz'[index % 26].repeat(3)}${index}`,
  suggestive: (index) =>
    ['upgrade_snap_epel_version', 'pkgs_to_remove_default', 'install_python_selinux_release'][index % 3] + 's'.repeat(index / 3),
};

/** These look for known names, or near misses of them. */
const BY_SPELLING = /^(misspelt-|missing-braces)/;

function renamed(files: Files, scenario: TestScenario, nameFor) {
  const { workspace } = checkFiles(files, scenario);
  const project = projectFor(workspace, ROOT);
  const occurrences = Object.keys(files).flatMap((path) => occurrencesIn(project, workspace.source(path)!));
  const variables = [
    ...new Set(occurrences.filter(({ name, access }) => access !== 'read' && !name.startsWith('ansible_')).map(({ name }) => name)),
  ];
  const stems = Object.keys(files).flatMap((path) => {
    const stem = /\/(?:tasks|vars|templates|files)\/([\w-]+)\.[\w.]+$/.exec(path)?.[1];
    return stem && stem !== 'main' && !systemInName(stem) ? [stem] : [];
  });
  const suffixes = (stem) => Object.keys(files).flatMap((path) => path.split(`/${stem}.`).slice(1));
  const renameFiles = (text) =>
    stems.reduce(
      (sofar, stem, index) =>
        suffixes(stem).reduce(
          (each, suffix) => each.replaceAll(new RegExp(`(?<![\\w-])${stem}\\.${suffix}`, 'g'), `${nameFor(index)}.${suffix}`),
          sofar,
        ),
      text,
    );
  const entries = Object.entries(files).map(([path, text]) => {
    const own = occurrences.filter(({ file, name }) => file.path === path && variables.includes(name));
    const edits = own.map(({ start, end, name }) => ({ start, end, text: nameFor(variables.indexOf(name)) }));
    return [renameFiles(path), renameFiles(applyEdits(text, edits))];
  });
  const tasksFrom = scenario.tasksFrom && nameFor(stems.indexOf(scenario.tasksFrom));
  return { files: Object.fromEntries(entries), scenario: { ...scenario, tasksFrom } };
}

function summary(files: Files, scenario: TestScenario) {
  const placeOf = (location) => `file ${Object.keys(files).indexOf(location.file.path)}, line ${lineOf(location)}`;
  return checkFiles(files, scenario)
    .findings.filter(({ rule }) => !BY_SPELLING.test(rule))
    .map(({ rule, severity, hosts, location }) => `${severity} ${rule} on ${hosts} at ${placeOf(location)}`)
    .sort();
}

function expectSameFindings(files: Files, scenario: TestScenario) {
  const expected = summary(files, scenario);
  for (const nameFor of Object.values(NAMINGS)) {
    const other = renamed(files, scenario, nameFor);
    expect(summary(other.files, other.scenario), Object.values(other.files).join('\n')).toEqual(expected);
  }
  return expected;
}

test.each(RULES.map((rule) => [rule.id, rule.manual]))('the examples of %s', (_, { bad, good, scenario = {} }) => {
  for (const example of [bad, good]) expectSameFindings(parseFixture(example).files, scenario);
});

describe('the reported bugs', () => {
  const CASES = 'test/rules/cases';

  test.each(readdirSync(CASES).filter((name) => name !== 'README.md'))('%s', (name) => {
    const { hosts, args } = JSON.parse(readFileSync(join(CASES, name, 'case.json'), 'utf8'));
    const given = (flag) => args.filter((_, at) => args[at - 1] === flag);
    const scenario = { hosts, groups: given('--group'), ansible: given('--ansible')[0], tasksFrom: given('--tasks-from')[0] };
    const folder = join(CASES, name, 'broken');
    const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => statSync(join(folder, path)).isFile());
    const files = paths.map((path) => [`${ROOT}/${path.replaceAll('\\', '/')}`, readFileSync(join(folder, path), 'utf8')]);
    expectSameFindings(Object.fromEntries(files), scenario);
  });
});

test.each([
  ['version-ordered-as-text', when("app_version < '1.9'", defaults("app_version: '1.10'"))],
  ['version-as-number', shows('python{{ python_version }}', defaults('python_version: 3.10'))],
  ['version-as-number', when('app_version | float >= 1.9', `${when("app_version is version('1')")}${defaults("app_version: '1.10'")}`)],
  [undefined, shows('load = {{ most }}', `${when('most | float > 0.25')}${defaults('most: 0.50')}`)],
  [undefined, '- import_tasks: first.yml\n#- tasks/first.yml\n- dnf: { name: openvswitch3.1 }'],
  ['no-such-path', '- copy: { src: agent.env, dest: /etc/apt/agent }\n#- files/agent.env\nA=1'],
  [
    'version-of-other-distribution',
    `- get_url: { url: "https://example.org/el{{ major_version }}/a.rpm", dest: /tmp/a }\n${defaults('major_version: "{{ ansible_distribution_major_version }}"')}`,
  ],
  [
    'package-condition-always-true',
    '- package: { name: "{{ pkgs | select_wanted }}" }\n#- vars/main.yml\npkgs:\n  tar:\n    - ansible_os_family == "Debian"\n#- filter_plugins/own.py\nselect_wanted',
  ],
])('a role that gets %s', (rule, fixture) => {
  const found = expectSameFindings(parseFixture(fixture).files, { hosts: ['rocky-9', 'fedora-42'] });
  expect(found.map((each) => each.split(' ')[1])).toEqual(rule ? [rule] : []);
});
