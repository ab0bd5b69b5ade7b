import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { diskFileSystem as disk } from '../../server/src/project/disk-file-system';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';

test('a folder in memory lasts while it holds a file', () => {
  const memory = new MemoryFileSystem({ '/p/b/x': 'é', '/p/a': '' });
  expect([memory.list('/p'), memory.stat('/p/b/x'), memory.stat('/p/b')?.kind]).toEqual([
    ['a', 'b'],
    { kind: 'file', size: 2 },
    'directory',
  ]);
  memory.delete('/p/b/x');
  expect([memory.list('/p'), memory.realPath('/p/b')]).toEqual([['a'], undefined]);
});

test.skipIf(process.platform === 'win32')('the disk follows links, but not to a device or in a circle', () => {
  const folder = disk.realPath(mkdtempSync(`${tmpdir()}/rolecast-`))!;
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(`${folder}/file`, 'x');
  for (const [link, target] of [
    ['link', 'file'],
    ['loop', 'loop'],
    ['device', '/dev/null'],
  ])
    symlinkSync(target!, `${folder}/${link}`);
  expect([disk.realPath(`${folder}/link`), disk.read(`${folder}/link`)?.length]).toEqual([`${folder}/file`, 1]);
  expect([disk.stat(`${folder}/loop`), disk.read(`${folder}/device`), disk.list(`${folder}/file`)]).toEqual([undefined, undefined, []]);
});
