import { test } from 'vitest';
import { taskFails } from '../../server/src/rules/hosts/task-fails';
import { invalidRegex } from '../../server/src/rules/templating/invalid-regex';
import { checker } from './harness';
import { on, shows, when } from './shapes';

const check = checker(invalidRegex, taskFails);
const debian = on('debian-12');

test.each([
  [when("ansible_hostname is match('(a')"), "'(a'"],
  [when("inventory_dir | string is search('[a')"), "'[a'"],
  [shows("{{ ansible_interfaces | select('match', '*eth') }}"), "'*eth'"],
  [shows("{{ ansible_hostname | regex_replace('a)', '') }}"), "'a)'"],
  // Between `{{ }}` in YAML, Ansible keeps both backslashes.
  ["- debug:\n    msg: >-\n      {{ ansible_hostname | regex_replace('^\\\\[', '') }}", "'^\\\\['"],
  ["- lineinfile: { path: /a, regexp: '^(a', line: b }", "'^(a'"],
  ["- blockinfile: { path: /a, insertafter: '[main', block: b }", "'[main'"],
])('one finding for %s', (fixture, at) => check(fixture, debian, [at]));

test.each([
  shows("{{ ansible_hostname | regex_replace('^\\\\[', '(') }}"),
  shows("{{ ansible_hostname | replace('(', '') }}"),
  shows("{{ ansible_interfaces | select('eq', '(') }}"),
  "- lineinfile: { path: /a, regexp: '^(?i)a', insertafter: EOF, line: '(' }",
  "- lineinfile: { path: /a, regexp: '^({{ ansible_hostname }}', line: b }",
])('none for %s', (fixture) => check(fixture, debian, []));

const edit = (module, more) => `- ${module}: { path: /etc/a, ${more} }`;

test.each([
  ['replace', String.raw`regexp: '^quiet$', replace: '\1 on'`, 'fails once it uses this'],
  ['lineinfile', String.raw`regexp: '^(a)', line: '\2 on', backrefs: true`, 'fails once it uses this'],
  ['lineinfile', String.raw`regexp: '^(.*)$', line: '\1 quiet'`, 'Add `backrefs: true`'],
  ['lineinfile', String.raw`regexp: '^(?P<key>\w+)=', line: '\g<key>=1'`, 'Add `backrefs: true`'],
])('%s does not get a group for %s', (module, more, message) => check(edit(module, more), debian, [{ severity: 'warning', message }]));

test.each([
  ['replace', String.raw`regexp: '^(quiet)$', replace: '\1 on'`],
  ['lineinfile', String.raw`regexp: '^(.*)$', line: '\1 quiet', backrefs: yes`],
  ['lineinfile', String.raw`regexp: '^(.*)$', line: '\1 quiet', backrefs: false`],
  ['lineinfile', String.raw`regexp: '^(.*)$', line: '\1 quiet', backrefs: '{{ expands }}'`],
  ['lineinfile', String.raw`regexp: '^path', line: 'path = C:\1\data'`],
  ['lineinfile', String.raw`regexp: '^(#)?rule', line: 'rule s/(a)b/\1/'`],
])('%s is right with %s', (module, more) => check(edit(module, more), debian, []));
