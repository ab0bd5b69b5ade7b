import { describe, expect, test } from 'vitest';
import { cursorAt, PLACEHOLDER, typingCursorAt, viewpointsAt } from '../../server/src/ide/cursor';
import { Session } from '../../server/src/ide/session';
import { locate } from '../../server/src/model/values';
import { openFixture } from '../support/project';

function at(fixture: string, find = cursorAt) {
  const { workspace, cursor } = openFixture(fixture);
  const session = new Session(workspace, { hosts: ['debian-12', 'rocky-9'] });
  return { session, cursor: find(session, cursor!.path, cursor!.offset)! };
}

describe('the cursor', () => {
  test('knows its keys, task and Jinja nodes', () => {
    const { cursor } = at(`
      - name: Greet
        debug:
          msg: "{{ us$0er.name | upper }}"`);
    expect(cursor.keys).toEqual(['debug', 'msg']);
    expect(cursor.owner?.name).toBe('Greet');
    expect(cursor.nodes.map(({ kind }) => kind)).toEqual(['output', 'filter', 'attribute', 'name']);
  });

  test.each([
    ['an open quote', '- debug:\n    msg: "{{ user.na$0\n- debug:\n    msg: "next"'],
    ['an open quote in an open list', '- debug:\n    msg: ["{{ user.na$0\n- debug:'],
    ['an open tag in a template', '#- tasks/main.yml\n[]\n#- templates/a.j2\nname {{ user.na$0'],
  ])('reads through %s', (_, fixture) => {
    for (const find of [cursorAt, typingCursorAt]) {
      const { cursor } = at(fixture, find);
      const node = cursor.nodes.at(-1)!;
      expect(cursor.file.slice(cursor.toCurrent(locate(cursor.site!.template, node)!))).toBe('user.na');
    }
  });

  test('takes a word without a colon for a key', () => {
    const { cursor } = at('- apt:\n    name: curl\n    sta$0\n  become: true', typingCursorAt);
    expect([cursor.onKey, cursor.keys, cursor.scalar?.value]).toEqual([true, ['apt'], `sta${PLACEHOLDER}`]);
  });

  test('finds the task in the last good version while the text is broken', () => {
    const { session, cursor } = at('- name: First\n  ping:\n- name: Second\n  debug:\n    msg: $0a\n');
    const { path, text } = cursor.file;
    session.workspace.edit(path, text.replace('msg: a', 'msg: "{{ b'));
    const views = viewpointsAt(session, cursorAt(session, path, cursor.offset + 5)!);
    expect(views.map(({ step }) => step?.task.name)).toEqual(['Second', 'Second']);
  });
});
