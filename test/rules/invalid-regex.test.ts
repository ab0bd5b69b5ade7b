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
