import { describe, expect, it } from 'vitest';
import type * as lsp from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { pathOfUri } from '../../server/src/lsp/uris';
import { parseFixture, ROOT } from '../support/project';
import { startEditor } from './support/editor';

/** F2 at the `$0`. `OLD` marks what must change; the name written out must stay. */
async function rename(fixture: string, old: string) {
  const editor = await startEditor(fixture.replaceAll('OLD', old), { settings: { hosts: ['debian-12', 'rocky-9'] } });
  const { path, offset } = editor.cursor!;
  await editor.open(path);
  const edit = await editor.connection.sendRequest<lsp.WorkspaceEdit>('textDocument/rename', {
    textDocument: { uri: editor.uri(path) },
    position: editor.document(path).positionAt(offset),
    newName: 'renamed',
  });
  const { files } = parseFixture(fixture.replaceAll('OLD', old));
  for (const { textDocument, edits } of edit.documentChanges as lsp.TextDocumentEdit[]) {
    const each = pathOfUri(textDocument.uri)!;
    files[each] = TextDocument.applyEdits(TextDocument.create('', '', 1, files[each]!), edits as lsp.TextEdit[]);
  }
  expect(files).toEqual(parseFixture(fixture.replaceAll('OLD', 'renamed')).files);
  return editor;
}

const ROLE = `
#- roles/web/defaults/main.yml
$0OLD: 1
#- roles/web/tasks/main.yml
- debug: { msg: '{{ OLD }}' }`;
const SITE = '\n#- site.yml\n- hosts: all\n  roles: [web]';

describe('rename', () => {
  it.each(['services', 'version', 'image'])("leaves `%s` alone in files that are not Ansible's, and says so", async (name) => {
    const others = ['docker-compose.dev.yml', 'execution-environment.yml', 'ci/pipeline.yml', 'ci/tasks/build.yml', 'ci/vars/prod.yml'];
    const editor = await rename(
      `${ROLE}\n- include_vars: '{{ ansible_os_family }}.yml'\n#- roles/web/vars/Debian.yml\nOLD: 2${SITE}` +
        others.map((path) => `\n#- ${path}\n${name}: 1`).join('') +
        `\n#- chart/templates/app.yaml\nx: {{ ${name} }}\n#- tox.ini\n[tox]\n${name} = 1\n#- Dockerfile\nFROM a\nENV ${name}=1`,
      name,
    );
    expect((await editor.until(() => editor.sent('window/showMessage')[0])).message).toMatch(/stays as it is in .*ci\/pipeline\.yml/);
  });

  it('changes templates that are dotfiles, or lie in a hidden folder of templates', () =>
    rename(
      `${ROLE}${SITE}
  tasks: [{ template: { src: .env.j2, dest: /etc/env } }]
#- .env.j2
A={{ OLD }}
#- roles/web/templates/.bashrc
B={{ OLD }}
#- roles/web/templates/home/.config/app.j2
C={{ OLD }}`,
      'web_port',
    ));

  it('changes the playbooks of a hidden folder, but not the roles that a tool keeps in one', () =>
    rename(
      `${ROLE}${SITE}
#- .ci/converge.yml
- { hosts: all, vars: { OLD: 2 }, roles: [web], tasks: [{ import_tasks: steps/verify.yml }] }
#- .ci/steps/verify.yml
- assert: { that: OLD == 2 }
#- .ansible/roles/other/tests/test.yml
- { hosts: all, vars: { port: 3 } }`,
      'port',
    ));

  it('changes every scenario of .rolecast.yml', () =>
    rename(
      `${ROLE}${SITE}
#- .rolecast.yml
defaults: { vars: { OLD: 2 } }
scenarios:
  port: { vars: { OLD: 3 }, assume: { 'OLD > result.rc': true } }
tests:
  - { path: roles/web, nothing_fails: true, scenario: { vars: { OLD: 4 } } }`,
      'port',
    ));

  it('changes whatever a playbook loads, and inventories wherever they lie', () =>
    rename(
      `${ROLE}${SITE}
  vars_files: [settings.json, 'env/{{ stage | default("dev") }}.yml']
  tasks:
    - import_tasks: steps/one.yml
#- settings.json
{ "OLD": 2 }
#- env/dev.yml
OLD: 3
#- env/prod.yml
OLD: 4
#- steps/one.yml
- include_tasks: two.yml
#- steps/two.yml
- template: { src: conf/app.conf, dest: '/{{ OLD }}' }
- include_vars: { dir: more }
#- conf/app.conf
port {{ OLD }}
#- more/a.yml
OLD: 5
#- prod.ini
[web]
web1 OLD=6
#- staging.yml
all: { vars: { OLD: 7 } }`,
      'port',
    ));

  it('goes ahead where the name is in a title, a result, a loop or a value that only a real run knows', () =>
    rename(
      `- { name: 'Ask {{ OLD | default(1) }}', command: id, register: $0OLD, notify: h }
- { name: 'Use {{ OLD.rc }}', copy: { content: 'a {{ OLD.stdout }}', dest: '/{{ OLD.rc }}' }, when: OLD.rc == 0, loop: '{{ OLD.stdout_lines }}' }
- { set_fact: { OLD: 1 } }
- debug: var=OLD
#- handlers/main.yml
- { name: h, debug: { var: OLD } }`,
      'answer',
    ));

  it('changes a name that `register` gives to a part of a result', () =>
    rename(
      '- { command: id, register: { $0OLD: _task.result.rc } }\n- { command: id, register: { both: OLD + _task.result.rc } }',
      'code',
    ));

  it('changes a handler with its notifications', () =>
    rename('- { command: id, notify: OLD }\n#- handlers/main.yml\n- { name: $0OLD, ping: }', 'restart'));

  const NAMESPACE = `
#- vars/Debian.yml
OLD: bind
#- vars/RedHat.yml
OLD: named
#- tasks/main.yml
- include_vars: { file: '{{ ansible_os_family }}.yml', name: os }
- user: { name: '{{ os.OLD }}', comment: "{{ os['OLD'] }} {{ os.get('OLD') }} {{ other.ns_user }}" }
  when: os is defined`;

  it.each(['OLD: bind', 'OLD }}'])('follows a file that is loaded under a name, from %s', (at) =>
    rename(
      NAMESPACE.replace(at, () => `$0${at}`),
      'ns_user',
    ).then(() => undefined),
  );

  it('refuses where that name is used as a whole', () =>
    expect(
      rename(`${NAMESPACE.replace('OLD', () => '$0OLD')}\n- copy: { content: '{{ os | to_json }}', dest: /a }`, 'ns_user'),
    ).rejects.toThrow('it is a key of `os`, which tasks/main.yml:4 takes as a whole'));

  it('refuses where a computed name may load a file that has it', () =>
    expect(rename(`${ROLE}${SITE}\n  vars_files: ['{{ stage }}.yml']\n#- prod.yml\nport: 2`, 'port')).rejects.toThrow(
      /prod\.yml mentions it, and the computed name in site\.yml:3/,
    ));

  it('refuses where a plan finds a definition that the text does not show', () =>
    expect(
      rename(`${ROLE}${SITE}\n  vars: { where: conf/a.yml }\n  vars_files: ['{{ where }}']\n#- conf/a.yml\nport: 2`, 'port'),
    ).rejects.toThrow(/conf\/a\.yml:1 defines it too/));

  it.each([
    `- debug: { msg: "{{ (lookup('file', '../defaults/main.yml') | from_yaml).port }}" }`,
    `- template: { src: a.j2, dest: /a }\n#- roles/web/templates/a.j2\n{{ (lookup('file', '../defaults/main.yml') | from_yaml).port | default(0) }}`,
  ])('refuses where the plans differ: %s', (task) =>
    expect(rename(`${ROLE}\n${task}${SITE}`, 'port')).rejects.toThrow('on debian-12, that would change what'),
  );
});

describe('vars files to a package map', () => {
  async function refactor(redHat: string) {
    const editor = await startEditor(
      `
- include_vars: '{{ ansible_os_family }}.yml'
- package: { name: '{{ packages }}' }
- template: { src: a.j2, dest: /a }
#- templates/a.j2
{{ packages[0] }}
#- vars/Debian.yml
packages: [nginx, curl]
#- vars/RedHat.yml
packages: ${redHat}`,
      { settings: { hosts: ['debian-12', 'rocky-9'] } },
    );
    await editor.open('vars/Debian.yml');
    const params = { id: 'vars-files-to-map', uri: editor.uri('vars/Debian.yml'), range: editor.rangeOf('vars/Debian.yml', 'packages') };
    const result = await editor.connection.sendRequest('workspace/executeCommand', { command: 'rolecast.refactor', arguments: [params] });
    return { editor, result, edit: editor.sent('workspace/applyEdit')[0]?.edit };
  }

  it('keeps the order for a template that reads the list, and makes its file first', async () => {
    const { editor, edit } = await refactor('[nginx, wget, curl]');
    expect(edit.documentChanges[0]).toEqual({ kind: 'create', uri: editor.uri('vars/main.yml') });
    await editor.apply(edit);
    expect(editor.document(`${ROOT}/vars/main.yml`).getText()).toMatch(/nginx:[^]*wget:[^]*curl:/);
  });

  it('refuses where no order serves every host', async () => {
    expect((await refactor('[curl, nginx]')).result).toEqual({
      applied: false,
      reason: expect.stringContaining('/a would get another text'),
    });
  });
});
