import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { diskFileSystem as disk } from '../../server/src/project/disk-file-system';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { Workspace } from '../../server/src/project/workspace';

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

test('a name in another case is not found, also on a disk that ignores case, unless the user opened it so', () => {
  const memory = new MemoryFileSystem({ '/p/vars/redhat.yml': 'a: 1' });
  const ignoring = {
    read: (path: string) => memory.read(path.toLowerCase()),
    stat: (path: string) => memory.stat(path.toLowerCase()),
    list: (path: string) => memory.list(path.toLowerCase()),
    realPath: (path: string) => memory.realPath(path.toLowerCase()),
  };
  const workspace = new Workspace(ignoring, ['/P']);
  const paths = ['/P/vars/redhat.yml', '/P/vars/RedHat.yml', '/P/Vars/redhat.yml'];
  expect(paths.map((path) => workspace.source(path)?.text)).toEqual(['a: 1', undefined, undefined]);
});
