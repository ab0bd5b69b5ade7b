import { describe, expect, it } from 'vitest';
import { applyEdits, SourceFile } from '../../../server/src/base/source';
import { findHost } from '../../../server/src/catalog/hosts';
import { semanticsFor } from '../../../server/src/catalog/semantics';
import { hostCondition } from '../../../server/src/rules/fixes/host-condition';
import { addGuard, addTask } from '../../../server/src/rules/fixes/task-edits';
import { parseYaml } from '../../../server/src/yaml/parse';

function edited(text, edit) {
  const { root } = parseYaml(new SourceFile('/tasks.yml', text));
  const made = edit(root.items.at(-1));
  return made && applyEdits(text, made.edits);
}

describe('addGuard', () => {
  it.each([
    ['no condition', '- ping:\n', '- ping:\n  when: new\n'],
    ['one condition', '- ping:\n  when: "old"  # why\n  tags: a\n', '- ping:\n  when:\n    - new\n    - "old"  # why\n  tags: a\n'],
    ['a list', '- ping:\n  when:\n  - old\n', '- ping:\n  when:\n  - new\n  - old\n'],
    ['a flow list', '- ping:\n  when: [old]\n', '- ping:\n  when: [new, old]\n'],
    ['a folded condition', '- ping:\n  when: >-\n    a or\n    b\n', '- ping:\n  when:\n    - new\n    - >-\n      a or\n      b\n'],
    ['an empty condition', '- ping:\n  when:\n', '- ping:\n  when: new\n'],
    ['CRLF', '- ping:\r\n  when: old\r\n', '- ping:\r\n  when:\r\n    - new\r\n    - old\r\n'],
    ['a flow task', '- {ping: , when: old}\n', '- {ping: , when: [new, old]}\n'],
    ['a block', '- name: b\n  block:\n    - ping:\n', '- name: b\n  when: new\n  block:\n    - ping:\n'],
    ['a shared condition', '- ping:\n  when: &shared old\n', undefined],
  ])('%s', (_, before, after) => {
    expect(edited(before, (task) => addGuard(task, 'new'))).toBe(after);
  });
});

describe('addTask', () => {
  it('keeps the indentation and comments of its neighbour', () => {
    const text = '  - ping: # last\n';
    expect(edited(text, (task) => addTask(task, 'a:\n  b: 1', 'after'))).toBe('  - ping: # last\n\n  - a:\n      b: 1\n');
    expect(edited(text, (task) => addTask(task, 'a: 1', 'before'))).toBe('  - a: 1\n\n  - ping: # last\n');
  });

  it.each([
    ['its comments', '- setup:\n', '# Why\n# rolecast: ignore[wrong-module]\n'],
    ['those of a nested one', '  - setup:\n', '  # Why\n'],
    ['nothing of the file’s heading', '---\n# tasks of web\n', ''],
    ['a comment that opens the file and silences a rule', '---\n', '# rolecast: ignore[wrong-module]\n'],
    ['nothing of a byte order mark', '\ufeff', ''],
  ])('leaves a task %s', (_, above, own) => {
    const indent = /^ */.exec(own)[0];
    const added = edited(`${above}${own}${indent}- ping:\n`, (task) => addTask(task, 'a: 1', 'before'));
    expect(added).toBe(`${above}${indent}- a: 1\n\n${own}${indent}- ping:\n`);
  });
});

describe('hostCondition', () => {
  const condition = (wanted, unwanted, text = 'ansible_os_family') => {
    const [yes, no] = [wanted, unwanted].map((ids) => ids.split(' ').map(findHost));
    return hostCondition(yes, no, { file: new SourceFile('/a.yml', text), semantics: semanticsFor('2.20') });
  };

  it.each([
    ['debian-12 ubuntu-24.04', 'rocky-9', "ansible_os_family == 'Debian'"],
    ['debian-12 rocky-9', 'flatcar', "ansible_os_family != 'Flatcar'"],
    ['ubuntu-24.04', 'debian-12 rocky-9', "ansible_distribution == 'Ubuntu'"],
    ['fedora-42 debian-12', 'fedora-coreos', "ansible_pkg_mgr != 'atomic_container'"],
    ['debian-12 ubuntu-24.04', 'debian-13', "not (ansible_distribution == 'Debian' and ansible_distribution_major_version | int >= 13)"],
    ['rocky-9 rhel-10', 'rocky-8 rhel-8 debian-12', "ansible_os_family == 'RedHat' and ansible_distribution_major_version | int >= 9"],
    ['debian-12', 'debian-12', undefined],
  ])('%s but not %s', (wanted, unwanted, expected) => {
    expect(condition(wanted, unwanted)).toBe(expected);
  });

  it('writes facts as the file does', () => {
    expect(condition('debian-12', 'arch', '')).toBe("ansible_facts['os_family'] == 'Debian'");
    expect(condition('debian-12', 'arch', 'ansible_facts.system')).toBe("ansible_facts.os_family == 'Debian'");
  });
});
