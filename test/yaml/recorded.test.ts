import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Float } from '../../server/src/base/scalars';
import { lineOf } from '../../server/src/base/source';
import type { YamlNode } from '../../server/src/yaml/nodes';
import { parse } from './helpers';

type Outcome = { value?: unknown; error?: string; line?: number };
const read = (name: string) => readFileSync(new URL(`recorded/${name}`, import.meta.url));
const recorded: Record<string, Record<string, Outcome>> = JSON.parse(read('expected.json').toString());

/** Where a tree differs from Python's values by design. */
const OWN: Record<string, Outcome> = {
  'alias-cycle.yml': { error: 'endless', line: 1 },
  'keys-collide.yml': {
    value: {
      $map: [
        [true, 'bool'],
        ['1', 'str'],
      ],
    },
  },
  'tag-binary-set.yml': { value: { a: 'aGk=', b: { x: null } } },
  'tag-unsafe-number.yml': recorded['tag-unsafe-number.yml']!['2.14']!,
};

function actual(node: YamlNode | undefined): unknown {
  if (!node) return null;
  if (node.kind === 'seq') return node.items.map(actual);
  if (node.kind === 'map') return { pairs: node.entries.map(({ key, value }) => [actual(key), actual(value)]) };
  if (node.tag === 'vault') return { $vault: true };
  if (node.tag === 'date') return { $date: String(node.value).slice(0, 10) };
  if (node.tag === 'unsafe' && String(node.value).includes('{{')) return { $unsafe: node.value };
  return node.value;
}

function expected(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(expected);
  if (typeof value !== 'object' || value === null) return value;
  if ('$float' in value) return new Float(Number(String(value.$float).replace('inf', 'Infinity')));
  if ('$int' in value) return BigInt(String(value.$int));
  if ('$date' in value) return { $date: String(value.$date).slice(0, 10) };
  if ('$vault' in value || '$unsafe' in value) return value;
  return { pairs: expected('$map' in value ? value.$map : Object.entries(value)) };
}

test.each(Object.keys(recorded))('%s loads as in Ansible', (name) => {
  const outcome = OWN[name] ?? recorded[name]!['2.20']!;
  const bytes = Buffer.from(read(name));
  if (!isUtf8(bytes)) return expect(outcome.error).toContain('utf-8');
  const { file, root, problems } = parse(bytes.toString());
  if (outcome.error === undefined) {
    expect(problems).toEqual([]);
    expect(actual(root)).toEqual(expected(outcome.value));
  } else {
    expect(problems).not.toEqual([]);
    if (outcome.line) expect(lineOf({ file, ...problems[0]! })).toBe(outcome.line);
  }
});
