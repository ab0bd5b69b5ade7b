import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const files = ['server/src', 'client/src'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join(root, name)),
);

const importsOf = new Map(
  files.map((file) => [
    file.replace(/\.tsx?$/, ''),
    [...readFileSync(file, 'utf8').matchAll(/^(?:import|export) (?!type )[^;]*? from '(\.[^']*)'/gm)].map(([, path]) =>
      join(dirname(file), path!),
    ),
  ]),
);

test('no file outside the Jinja evaluator imports itself through others', () => {
  const importsItself = (file: string) => {
    const reached = new Set(importsOf.get(file));
    for (const each of reached) for (const next of importsOf.get(each) ?? []) reached.add(next);
    return reached.has(file);
  };
  expect(importsOf.size).toBeGreaterThan(100);
  expect([...importsOf.keys()].filter((file) => !file.includes('jinja') && importsItself(file))).toEqual([]);
});
