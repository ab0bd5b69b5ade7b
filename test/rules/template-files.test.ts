import { expect, test } from 'vitest';
import { LIMITS } from '../../server/src/base/limits';
import { findingsOf } from './harness';

const role = (template: string, options: string) =>
  `- template: { src: a.j2, dest: /etc/a.conf${options} }\n#- vars/main.yml\npaths: { Debian: /x }\n#- templates/a.j2\n${template}`;
const found = (template: string, options = '') =>
  findingsOf(role(template, options), { hosts: ['debian-12', 'rocky-9'] }).map(({ rule, message, fixes }) => ({
    rule,
    message,
    fixes: fixes.map(({ title }) => title),
  }));

const FILLER = 'a line of plain text\n'.repeat(LIMITS.expressionLength / 20);

test.each([
  ["{% if ansible_facts.os_family == 'Redhat' %}x{% endif %}", 'unknown-os-name'],
  ['{{ ansible_distrbution }}', 'misspelt-fact'],
  ['{{ paths[ansible_facts.os_family] }}', 'undefined-on-host'],
  ['{{ paths | }}', 'jinja-syntax'],
])('a template that is longer than a YAML value may be is checked like a short one: %s', (fault, rule) => {
  expect(found(fault).map((each) => each.rule)).toEqual([rule]);
  expect(found(FILLER + fault)).toEqual(found(fault));
});

test('so is one that its task gives settings', () => {
  const fault = '{{ paths[ansible_facts.os_family] }}';
  expect(found(FILLER + fault, ', lstrip_blocks: true')).toEqual(found(fault));
});

// Between `{{ }}` in YAML, Ansible keeps both backslashes. In a file it does not.
test.each([
  [String.raw`'\\('`, []],
  [String.raw`'\\\\('`, ['invalid-regex']],
])("Python's escapes apply in a template: %s", (pattern, rules) => {
  expect(found(`{{ 'a' | regex_replace(${pattern}, '') }}`).map(({ rule }) => rule)).toEqual(rules);
});

test.each([
  ['app.service', []],
  ['app', ['jinja-syntax']],
])('a script that one task copies is no template because another, which renders %s, mentions it', (item, rules) => {
  const fixture = `
    - copy: { src: templates/app, dest: /usr/bin/app }
    - { name: Install the app unit, template: { src: "{{ item }}", dest: /etc/app }, loop: [${item}] }
    #- templates/app.service
    [Unit]
    #- templates/app
    echo \${#names[@]}`;
  expect(findingsOf(fixture, { hosts: ['debian-12'] }).map(({ rule }) => rule)).toEqual(rules);
});
