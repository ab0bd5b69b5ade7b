import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lineOf } from '../../server/src/base/source';
import { analyse } from '../../server/src/plan/query/analysis';
import { branchesNotTaken, filesOf, traceOf } from '../../server/src/plan/query/files';
import { targetAt } from '../../server/src/plan/query/setup';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { Workspace } from '../../server/src/project/workspace';
import { analyseFixture, ROOT } from '../support/project';
import { ANSIBLE_BIN } from '../support/real-ansible';
import { casesProject, FILE_CASES } from './file-cases';

const numbered = FILE_CASES.map((each, at) => ({ ...each, path: `out/${at}/${each.dest ?? 'f'}` }));

describe('the bytes of a file', () => {
  const workspace = new Workspace(new MemoryFileSystem(casesProject(ROOT, FILE_CASES)), [ROOT]);
  const [plan] = analyse(targetAt(workspace, `${ROOT}/site.yml`, ROOT), { hosts: ['rocky-9'], ansible: '2.20' }).plans;

  test.each(numbered)('$name', ({ path, text }) => {
    const { content } = filesOf(plan!).findLast(({ dest }) => dest === `${ROOT}/${path}`)!;
    expect([content.text, content.complete]).toEqual([text, true]);
  });

  test.skipIf(!ANSIBLE_BIN)('are those that real Ansible writes', { timeout: 300_000 }, () => {
    const root = mkdtempSync(join(tmpdir(), 'rolecast-'));
    try {
      for (const [path, text] of Object.entries({ ...casesProject(root, FILE_CASES), [`${root}/ansible.cfg`]: '' })) {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text);
      }
      FILE_CASES.forEach((_, at) => mkdirSync(`${root}/out/${at}`, { recursive: true }));
      const python = `ansible_python_interpreter=${join(ANSIBLE_BIN!, 'python')}`;
      execFileSync(join(ANSIBLE_BIN!, 'ansible-playbook'), ['-i', 'node,', '-c', 'local', '-e', python, 'site.yml'], {
        cwd: root,
        env: {
          ...process.env,
          ANSIBLE_PIPELINING: '1',
          ANSIBLE_LOCAL_TEMP: `${root}/tmp`,
          ANSIBLE_REMOTE_TMP: `${root}/tmp`,
          LC_ALL: 'C.UTF-8',
        },
        input: '',
      });
      expect(numbered.map(({ name, path }) => [name, readFileSync(join(root, path), 'utf8')])).toEqual(
        numbered.map(({ name, text }) => [name, text]),
      );
    } finally {
      rmSync(root, { recursive: true, force: true });
    }
  });
});

const PROBE = '- { command: probe, register: r }';

function filesIn(fixture: string, hosts = ['debian-12']) {
  return analyseFixture(fixture, { hosts }).plans.map(filesOf);
}

const rendered = (source: string) => filesIn(`${PROBE}\n- template: { src: t.j2, dest: /f }\n#- templates/t.j2\n${source}`)[0]![0]!.content;

describe('what only a real run knows', () => {
  test.each([
    ['a {{ r.stdout }} b {{ 1 + 1 }}', 'a ‹{{ r.stdout }}› b 2\n'],
    [
      '{% if false %}\na\n{% elif r.rc %}\nb\n{% elif true %}\nc\n{% else %}\nd\n{% endif %}',
      '‹{% if r.rc %}›\nb\n‹{% else %}›\nc\n‹{% endif %}›\n',
    ],
    ['{% for x in r.stdout_lines %}\n- {{ x }}\n{% endfor %}', '‹{% for x in r.stdout_lines %}›\n- ‹{{ x }}›\n‹{% endfor %}›\n'],
    ['{% set x = 1 %}{% if r.rc %}{% set x = 2 %}{% endif %}{{ x }}', '‹{% if r.rc %}›‹{% endif %}›‹{{ x }}›\n'],
    [
      '{% set l = [] %}{% for i in [1] %}{% if r.rc %}{% set _ = l.append(i) %}{% endif %}{% endfor %}{{ l }}',
      '‹{% if r.rc %}›‹{% endif %}›‹{{ l }}›\n',
    ],
    ['{% macro m() %}a {{ r.rc }}{% endmacro %}{{ m() }} {{ m() | length }}', 'a ‹{{ r.rc }}› ‹{{ m() | length }}›\n'],
    ['{{ input }}: {{ 1 / 0 }}.', '‹{{ input }}›: ‹{{ 1 / 0 }}›.\n'],
  ])('is marked in place: %j', (source, text) => expect([rendered(source).text, rendered(source).complete]).toEqual([text, false]));

  test('leaves a line in doubt only inside its branch', () => {
    expect(rendered('a\n{% if r.rc %}\nb\n{% endif %}\nc {{ r.rc }}').lines.map(({ certain }) => certain)).toEqual([
      true,
      false,
      false,
      false,
      true,
    ]);
  });

  test('an edit that may not run shows both ways, and one that cannot be followed says so', () => {
    const [files] = filesIn(`
      ${PROBE}
      - copy: { content: "a=1\\nb={{ r.stdout }}\\n", dest: /f }
      - { lineinfile: { path: /f, regexp: ^a, line: a=2 }, when: r.rc == 0 }
      - copy: { content: "a\\n", dest: /g }
      - command: sed -i s/a/b/ /g`);
    expect(files!.map(({ content }) => content.text)).toEqual([
      '‹maybe›a=1\n‹maybe›a=2\nb=‹{{ r.stdout }}›\n',
      'a\n‹then changed by command; that depends on what it does on the host›\n',
    ]);
  });
});

test("a file of the host's own has the lines that edits put in", () => {
  const file = filesIn('- lineinfile: { path: /f, regexp: ^Port, line: Port 2 }\n- replace: { path: /f, regexp: x }')[0]![0]!;
  expect([file.base, file.content.text, file.edits.length]).toEqual(['host', '‹the file as the host has it›\nPort 2\n', 2]);
});

test('each line knows where it was written', () => {
  const [files] = filesIn(`
    - template: { src: t.j2, dest: /f, lstrip_blocks: true }
    - lineinfile: { path: /f, line: added }
    #- templates/t.j2
    one
    {% for i in [1, 2] %}
      {{ i }}
    {% endfor %}
    {% include 'other.j2' %}

    last
    #- templates/other.j2
    {# a comment #}
    included`);
  expect(files![0]!.content.lines.map(({ origin }) => `${origin!.file.path.replace(/.*\//, '')}:${lineOf(origin!)}`)).toEqual([
    't.j2:1',
    't.j2:3',
    't.j2:3',
    'other.j2:2',
    't.j2:7',
    'main.yml:2',
  ]);
});

test('hosts that read the same values share a rendering, and a branch that none takes is known', () => {
  const files = filesIn(
    `- template: { src: t.j2, dest: /f }\n#- templates/t.j2\n{% if ansible_os_family == 'Debian' %}a{% elif ansible_os_family == 'Suse' %}b{% else %}c{% endif %}`,
    ['debian-12', 'ubuntu-24.04', 'rocky-9'],
  ).map(([file]) => file!);
  expect(new Set(files.map(({ content }) => content)).size).toBe(2);
  const source = files[0]!.source!;
  expect(
    branchesNotTaken(
      source,
      files.map(({ template }) => traceOf(template!)),
    ).map((span) => source.slice(span)),
  ).toEqual(['b']);
});

test('a later write replaces a file only if it is certain', () => {
  const [files] = filesIn(`
    ${PROBE}
    - copy: { content: "1", dest: /d/f }
    - copy: { content: "2", dest: /d//f }
    - { copy: { content: "3", dest: /d/f }, when: r.rc == 0 }
    - copy: { content: "4", dest: /e/f }
    - file: { path: /e, state: absent }`);
  expect(files!.map(({ fate, verdict }) => `${fate} ${verdict}`)).toEqual(['replaced runs', 'stays runs', 'stays depends', 'removed runs']);
});

test('apt sources', () => {
  const [files] = filesIn(`
    - apt_repository: { repo: "deb  [arch=amd64] https://u:p@example.org/apt stable main" }
    - deb822_repository: { name: My Repo, uris: "https://example.org", suites: [a, b], enabled: true, signed_by: /k.gpg }`);
  expect(files!.map(({ dest, content }) => [dest, content.text])).toEqual([
    ['/etc/apt/sources.list.d/example_org_apt.list', 'deb [arch=amd64] https://u:p@example.org/apt stable main\n'],
    [
      '/etc/apt/sources.list.d/my-repo.sources',
      'Enabled: yes\nX-Repolib-Name: My Repo\nSigned-By: /k.gpg\nSuites: a b\nTypes: deb\nURIs: https://example.org\n',
    ],
  ]);
});

test('a break that only a real run decides puts its loop in doubt', () => {
  const loop = (test: string) => `${PROBE}\n- template: { src: t.j2, dest: /f }
#- ansible.cfg\n[defaults]\njinja2_extensions = jinja2.ext.loopcontrols
#- templates/t.j2\n{% for i in [1, 2] %}{{ i }}{% if ${test} %}{% break %}{% endif %}{% endfor %}.`;
  expect(['i == 1', 'r.rc'].map((test) => filesIn(loop(test))[0]![0]!.content.text)).toEqual([
    '1.\n',
    '‹{% for i in [1, 2] %}›‹{{ i }}›‹{% if r.rc %}›‹{% break %}›‹{% endif %}›‹{% endfor %}›.\n',
  ]);
});
