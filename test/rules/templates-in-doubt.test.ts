import { describe, expect, it } from 'vitest';
import { coverageOf } from '../support/coverage';
import { analyseFixture } from '../support/project';
import { findingsOf } from './harness';

const hosts = ['debian-12', 'rocky-9'];
const FAULT = '{{ paths[ansible_facts.os_family] }}';
const role = (task: string, template = '') =>
  [
    '- { command: id, register: r }',
    `- ${task}`,
    '#- vars/main.yml\npaths: { Debian: /x }\nusers: [{ name: a }]',
    '#- ansible.cfg\n[defaults]\njinja2_extensions = jinja2.ext.loopcontrols',
    `#- templates/a.j2\n${template}`,
  ].join('\n');
const rendering = (options = '') => `template: { src: a.j2, dest: /etc/a.conf${options} }`;
const faults = (template: string, options?: string, ansible = '2.20') =>
  findingsOf(role(rendering(options), template), { hosts, ansible }).map(({ rule, hosts: ids }) => `${rule} ${ids.join()}`);

describe.each(['2.16', '2.20'])('a fault in a template, under %s', (ansible) => {
  it.each([
    '{% if r.stdout %}x{% endif %}',
    '{% for h in groups.all %}{{ h }}{% endfor %}',
    '{% if given %}x{% endif %}',
    '{% for n in [1, 2] %}{% if r.stdout %}{% break %}{% endif %}{% endfor %}',
    '{% set all = [] %}{% for h in groups.all %}{% set _ = all.append(h) %}{% endfor %}{{ all[0] }}',
    '{% macro m() %}{% if r.stdout %}x{% endif %}{% endmacro %}{{ m() }}',
  ])('is found after what only a real run decides: %s', (before) => {
    expect(faults(`${before}\n${FAULT}`, '', ansible)).toEqual(['undefined-on-host rocky-9']);
  });

  it.each([
    `{% if r.stdout %}{% set paths = {'RedHat': 1, 'Debian': 1} %}{% endif %}${FAULT}`,
    `{% if r.stdout %}{% set _ = paths.update({'RedHat': 1}) %}{% endif %}${FAULT}`,
    `{% macro m() %}{% set _ = paths.update({'RedHat': 1}) %}{% endmacro %}{% if r.stdout %}{{ m() }}{% endif %}${FAULT}`,
    `{% for n in [1] %}{% if r.stdout %}{% continue %}{% endif %}${FAULT}{% endfor %}`,
    '{% set n = namespace(a={}) %}{% for h in groups.all %}{% set n.a = {"k": h} %}{% endfor %}{{ n.a.k }}',
    "{% for u in users %}{% if r.stdout %}{% set _ = u.update({'k': 1}) %}{% endif %}{% endfor %}{{ users[0].k }}",
    "{% set a = [] %}{% set b = {'a': a} %}{% if r.stdout %}{% set _ = a.append(1) %}{% endif %}{{ b.a[0] }}",
  ])('is not claimed where that may have cured it: %s', (template) => {
    expect(faults(template, '', ansible)).toEqual([]);
  });
});

describe('a branch or loop that only a real run can decide', () => {
  const severities = (template: string) =>
    findingsOf(role(rendering(), template), { hosts }).map(({ severity, hosts: ids }) => `${severity} ${ids.join()}`);

  it.each([
    `{% for h in groups.all %}{{ h.name }} ${FAULT}{% endfor %}`,
    `{% for k, v in given.items() %}{{ other }}{% if v %}x{% endif %}{% for n in v %}${FAULT}{% endfor %}{% endfor %}`,
    `{% if inventory_hostname == groups.db[0] %}x{% else %}${FAULT}{% endif %}`,
    `{% if given > 1 %}x{% elif groups.all | length > 1 %}${FAULT}{% endif %}`,
  ])('is tried once, for a warning: %s', (template) => expect(severities(template)).toEqual(['warning rocky-9']));

  it.each([
    `{% if r.rc == 0 %}${FAULT}{% endif %}`,
    '{% if groups.all | length > 1 %}{{ settings.peer }}{% endif %}\n#- defaults/main.yml\nsettings: {}',
    `{% if given and r.rc == 0 %}${FAULT}{% endif %}`,
    `{% set l = [] %}{{ l.append(1) }}{% if given and ansible_facts.os_family == 'Debian' %}${FAULT}{% endif %}`,
    `{% if (given and r.rc == 0) | bool %}${FAULT}{% endif %}`,
    `{% if r.rc == 0 and given %}${FAULT}{% endif %}`,
    `{% if given %}x{% elif r.rc == 0 %}${FAULT}{% else %}${FAULT}{% endif %}`,
    `{% if groups.all | length > 1 and ansible_facts.os_family == 'Debian' %}${FAULT}{% endif %}`,
    `{% if groups.all | length > 1 or ansible_facts.os_family == 'RedHat' %}x{% else %}${FAULT}{% endif %}`,
    `{% if given %}x{% elif ansible_facts.os_family == 'RedHat' %}y{% else %}${FAULT}{% endif %}`,
    `{% for line in r.stdout_lines %}${FAULT}{% endfor %}`,
    `{% for h in groups.all if ansible_facts.os_family in paths %}${FAULT}{% endfor %}`,
    `{% for h in groups.all %}{% if h == 'a' %}{% continue %}{% endif %}${FAULT}{% endfor %}`,
    "{% for h in groups.all %}{% include 'absent.j2' %}{% set last = h %}{% endfor %}",
    "{% set n = namespace(a={}) %}{% for h in groups.all %}{% if not loop.first %}{{ n.a.k }}{% endif %}{% set n.a = {'j': 1} %}{% endfor %}{{ n.a.k }}",
  ])('gives nothing where it may be sound: %s', (template) => expect(severities(template)).toEqual([]));

  it('does not soften another finding on the task', () => {
    const task = rendering(', ownr: root');
    const found = findingsOf(role(task, `{% for h in groups.all %}${FAULT}{% endfor %}`), { hosts });
    expect(found.map(({ rule, severity }) => `${severity} ${rule}`)).toEqual(['error rejected-option', 'warning undefined-on-host']);
  });

  const untried = (template: string) => {
    const analysis = analyseFixture(role(rendering(), template), { hosts });
    const { unchecked } = coverageOf(analysis).report(analysis.setup.project.workspace);
    return unchecked.filter(({ kind }) => kind === 'undecided').map(({ location }) => location.file.positionAt(location.start).line + 1);
  };

  it.each([
    [`a\n{% if r.rc == 0 %}${FAULT}{% endif %}`, [2]],
    [`{% for line in r.stdout_lines %}{{ line }}{% endfor %}\n{% if r.rc %}x{% else %}{{ paths }}{% endif %}`, [1, 2]],
    [`{% for h in groups.all %}\n{% if r.rc == 0 %}{{ h }}{% endif %}{% endfor %}`, [2]],
    [`{% include r.stdout %}`, [1]],
    [`{% for u in users %}\n{% if given %}{% set _ = u.update({'k': 1}) %}{% endif %}{% endfor %}\n${FAULT}`, [2]],
    [`{% if r.rc == 0 %}only text{% endif %}{{ r.stdout }}`, []],
    [`{% for h in groups.all %}{{ h }}{% endfor %}{% if given %}{{ given }}{% endif %}`, []],
  ])('is listed in the coverage if it was not tried: %s', (template, lines) => expect(untried(template)).toEqual(lines));

  it('does not hide a certain fault', () => {
    expect(severities(`{% for h in groups.all %}{{ paths.a }}{% endfor %}${FAULT}`)).toContain('error rocky-9');
  });
});

it('gives a verdict for an argument that fails after a loop over the inventory', () => {
  const task = `copy: { dest: /etc/a, content: "{% for h in groups.all %}{{ h }}{% endfor %}${FAULT}" }`;
  expect(analyseFixture(role(task), { hosts }).plans.map(({ steps }) => steps[1]?.verdict)).toEqual(['runs', 'fails']);
});

it('finds a template that is missing after such a loop', () => {
  expect(
    faults("{% for h in groups.all %}{{ h }}{% endfor %}{% include ansible_facts.os_family ~ '.j2' %}\n#- templates/Debian.j2\nx"),
  ).toEqual(['missing-file rocky-9']);
});

it('renders a template with its own delimiters', () => {
  const own = ", variable_start_string: '[[', variable_end_string: ']]'";
  expect(faults('{{ .Name }} [[ paths[ansible_facts.os_family] ]]', own)).toEqual(['undefined-on-host rocky-9']);
  expect(faults('{{ .Name }} [[ paths.Debian ]]', own)).toEqual([]);
  expect(faults('{{ .Name }}', ", variable_start_string: '{{ r.stdout }}'")).toEqual([]);
});

it('takes any number of inputs', () => {
  const inputs = Array.from({ length: 40 }, (_, at) => `{{ given_${at} }}`).join('\n');
  expect(faults(inputs)).toEqual([]);
  expect(faults(`${inputs}\n${FAULT}`)).toEqual(['undefined-on-host rocky-9']);
});
