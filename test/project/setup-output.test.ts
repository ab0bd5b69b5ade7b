import { expect, test } from 'vitest';
import { SourceFile } from '../../server/src/base/source';
import { readSetupOutput } from '../../server/src/project/setup-output';

const read = (text: string) => readSetupOutput(new SourceFile('/p/web.json', text));
const FACTS = { ansible_distribution: 'Debian', ansible_local: { brace: '}' } };
const RESULT = { ansible_facts: FACTS, changed: false };
const PRINTED = `web | SUCCESS => ${JSON.stringify(RESULT, null, 4)}\n`;
const facts = { distribution: 'Debian', ansible_local: { brace: '}' } };

test.each<[string, string, string | undefined]>([
  ['printed output', PRINTED, 'web'],
  ['warnings around it', `[WARNING]: Host {web} uses\npython3\n${PRINTED}[WARNING]: more`, 'web'],
  ['colours and CRLF', PRINTED.replace(/.+/g, '\x1b[0;32m$&\x1b[0m\r'), 'web'],
  ['one line', `web | SUCCESS => ${JSON.stringify(RESULT)}`, 'web'],
  [
    'YAML results',
    "web | SUCCESS => \n    ansible_facts:\n        ansible_distribution: Debian\n        ansible_local: {brace: '}'}\n",
    'web',
  ],
  ['the json callback', JSON.stringify({ plays: [{ tasks: [{ hosts: { web: RESULT } }] }] }), 'web'],
  ['a --tree file', JSON.stringify(RESULT), undefined],
  ['a cache entry', JSON.stringify(FACTS), undefined],
  ['a YAML cache entry', "ansible_distribution: Debian\nansible_local:\n  brace: '}'\n", undefined],
  ['a cache entry of 2.19', JSON.stringify({ __payload__: JSON.stringify(FACTS) }), undefined],
  ['a YAML cache entry of 2.19', `__payload__: '${JSON.stringify(FACTS).replace(',', ',\n  ')}'`, undefined],
])('reads %s', (_, text, name) => expect(read(text)).toEqual([{ name, facts }]));

test('reads several hosts', () => expect(read(PRINTED + PRINTED.replace('web', 'db')).map(({ name }) => name)).toEqual(['web', 'db']));

test('reads a host with its files', () => {
  const host = { title: 'Web', facts, files: { '/etc/os-release': 'ID=debian' } };
  expect(read(JSON.stringify({ id: 'web', ...host }))).toEqual([{ name: 'web', ...host }]);
});

test.each([
  [`${PRINTED}db | UNREACHABLE! => {"msg": "No route"}`, 'web.json:10: db was unreachable (No route)'],
  ['{"failed": true, "msg": "no python"}', 'failed (no python)'],
  ['web | SUCCESS => {"ansible_facts": {"ansible_fqdn": "web"}}', 'lack `ansible_distribution`'],
  [PRINTED.slice(0, 80), 'cut off'],
  ['', 'no facts'],
])('refuses file %#', (text, message) => expect(() => read(text)).toThrow(message));
