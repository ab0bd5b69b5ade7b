import { expect, test } from 'vitest';
import { baseName, dirName, extension, isInside, joinPath, normalizePath, relativePath, resolvePath } from '../../server/src/base/paths';

test.each([
  ['/a/./b//../c/', '/a/c'],
  ['/..', '/'],
  ['C:\\Users\\x\\', 'c:/Users/x'],
  ['/C:/x', 'c:/x'],
  ['C:\\..', 'c:/'],
  ['\\\\?\\C:\\x', 'c:/x'],
  ['\\\\server\\share\\..\\x', '//server/share/x'],
  ['\\\\?\\UNC\\server\\share', '//server/share'],
])('normalizes %s', (path, normal) => expect(normalizePath(path)).toBe(normal));

test('joins and resolves', () => {
  expect([joinPath('/', 'a', 'b'), joinPath('c:/', 'a'), joinPath('/a', '../b')]).toEqual(['/a/b', 'c:/a', '/b']);
  expect([resolvePath('/a', 'b'), resolvePath('/a', '/b'), resolvePath('c:/a', 'D:\\b')]).toEqual(['/a/b', '/b', 'd:/b']);
});

test('takes paths apart', () => {
  expect(['/a/b', '/a', '/', 'c:/a', 'c:/', '//s/h/a', '//s/h'].map(dirName)).toEqual(['/a', '/', '/', 'c:/', 'c:/', '//s/h', '//s/h']);
  expect([baseName('/a/b.yml'), extension('/a/b.tar.gz'), extension('/a.d/.hidden')]).toEqual(['b.yml', '.gz', '']);
});

test('compares paths', () => {
  expect([relativePath('/a/b', '/a/c/d'), relativePath('/a', '/a'), relativePath('c:/a', 'd:/a')]).toEqual(['../c/d', '', 'd:/a']);
  expect([isInside('/a', '/a/b'), isInside('/a', '/a'), isInside('/', '/a'), isInside('/a', '/ab')]).toEqual([true, true, true, false]);
});
