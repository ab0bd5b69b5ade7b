import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../server/src/base/errors';
import { Float } from '../../server/src/base/scalars';
import { SourceFile } from '../../server/src/base/source';
import { Template } from '../../server/src/jinja/template';
import { Dict } from '../../server/src/jinja/values';
import { readInventory } from '../../server/src/project/inventory-reader';

const read = (text: string, name = 'hosts') => readInventory([new SourceFile(`/p/${name}`, text)]);

const INI = `lone
[prod:children]
web
db # c
[web]
web[08:10:2]:2222 tier=1
[db]
db-[a:b]
[db:vars]
port = 5432
[web:vars]
ansible_group_priority=0
`;
const YAML = `all:
  hosts: lone
  children:
    prod:
      children:
        web:
          hosts:
            web[08:10:2]:2222: { tier: 1 }
          vars: { ansible_group_priority: 0 }
        db:
          hosts:
            db-[a:b]:
          vars: { port: 5432 }
`;

test.each([
  [INI, 'hosts'],
  [`\ufeff${INI.replaceAll('\n', '\r\n')}`, 'hosts.ini'],
  [YAML, 'hosts'],
  [YAML, 'hosts.yml'],
])('reads form %#', (text, name) => {
  const inventory = read(text, name);
  expect(inventory.hostsOf('all')).toEqual(['lone', 'web08', 'web10', 'db-a', 'db-b']);
  expect(inventory.hostsOf('ungrouped')).toEqual(['lone']);
  expect(inventory.hosts.get('web10')).toMatchObject({
    groups: ['web'],
    vars: [
      { name: 'ansible_port', value: 2222 },
      { name: 'tier', value: 1 },
    ],
  });
  expect(inventory.ancestry(['db', 'web', 'other'])).toEqual(['all', 'other', 'prod', 'web', 'db']);
  const [{ value, location }] = inventory.groups.get('db')!.vars as [
    { value: unknown; location: { file: SourceFile; start: number; end: number } },
  ];
  expect([value, location.file.slice(location), inventory.dynamic]).toEqual([5432, 'port', false]);
});

test.each<[string, unknown]>([
  ['false', 'false'],
  ['False', false],
  ['None', null],
  ['8 # c', 8],
  ['010', '010'],
  ['8.10', new Float(8.1)],
  ['1.2.3', '1.2.3'],
  ['"8"', '8'],
  ['a # c', 'a # c'],
  ["['a', -1]", ['a', -1]],
  ['[a]', '[a]'],
  ["{'k': (1,)}", new Dict([['k', [1]]])],
  ['{{ x }}', new Template('{{ x }}')],
  ['', ''],
])('reads the INI value %j', (text, value) => expect(read(`[all:vars]\nx=${text}`).groups.get('all')!.vars[0]!.value).toEqual(value));

test.each([
  ['#!/bin/sh\necho', 'hosts'],
  ['plugin: amazon.aws.aws_ec2', 'a.aws_ec2.yml'],
])('%j is dynamic', (text, name) => {
  expect(read(text, name)).toMatchObject({ dynamic: true, hosts: new Map() });
});

test.each([
  ['[web]\na b', 'hosts:2: Expected `name=value`'],
  ['[web]\na x="1', 'hosts:2: A " is never closed'],
  ['a\n[web servers]', 'hosts:2: `[web servers]` is not a valid section'],
  ['[a:children]\nb', 'hosts:2: The child group `b`'],
  ['[a:vars]\nx=1', 'hosts:1: `[a:vars]` needs'],
  ['[a:children]\nb\n[b:children]\na', 'among its own children'],
  ['h[1:999][1:999]', 'limit of 100000 hosts'],
  ['web:\n  hosts:\n    - a', 'hosts:2: `hosts` must be a mapping'],
  ['web:\n  hosts:\n\ta:', 'hosts:3: YAML does not allow a tab'],
])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message));

test('any text is read, or refused with its place', () => {
  const unit = fc.constantFrom(
    ...' \n[]:="\'#\\,({a1-',
    '[a]\n',
    '[a:children]\n',
    '[all:children]\n',
    '[a:vars]\n',
    'all\n',
    ' x=',
    'a:\n ',
    'hosts: ',
    '__proto__',
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 16, size: 'max' }), (text) => {
      try {
        const inventory = read(text);
        return inventory.hostsOf('all').length === inventory.hosts.size && inventory.ancestry(inventory.groups.keys())[0] === 'all';
      } catch (error) {
        return error instanceof InputError && /^\/p\/hosts:\d+: /.test(error.message);
      }
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) },
  );
});
