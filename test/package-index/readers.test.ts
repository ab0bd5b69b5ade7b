import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../server/src/base/errors';
import { parseIndex, writeIndex } from '../../server/src/package-index/name-list';
import { readPackageIndex } from '../../server/src/package-index/readers';
import { decompressed } from '../../server/src/package-index/unpack';

const PACKAGES = `Package: mawk
Provides: awk, text-tool (= 1.0),
 folded:any
Depends: libc6
Description: naïve
 Package: not-a-name

Package: g++
`;

const PRIMARY = `<?xml version="1.0" encoding="UTF-8"?>
<metadata xmlns="http://linux.duke.edu/metadata/common" xmlns:rpm="http://linux.duke.edu/metadata/rpm">
<package type="rpm"><name>python3-pyyaml</name><summary>naïve</summary><format>
<rpm:provides><rpm:entry name="python3-PyYAML" ver="6"/><rpm:entry name="python3dist(pyyaml)"/></rpm:provides>
<rpm:requires><rpm:entry name="libyaml"/></rpm:requires>
</format></package></metadata>
`;

const APKINDEX = 'C:Q1abc=\nP:openssh-client-default\nV:9.9-r0\nD:musl\np:openssh-client=9.9-r0 cmd:ssh=9.9-r0\n\nP:musl\np:so:libc.so=1\n';
const APK_NAMES = ['musl', 'openssh-client', 'openssh-client-default'];

/** "curl\nvim\n", packed by xz and zstd. */
const XZ = Buffer.from('/Td6WFoAAATm1rRGAgAhARYAAAB0L+WjAQAIY3VybAp2aW0KAAAAAP6oMjVA2niqAAEhCWwYxdUftvN9AQAAAAAEWVo=', 'base64');
const ZSTD = Buffer.from('KLUv/QRYSQAAY3VybAp2aW0KoSOtyg==', 'base64');

function tarMember(name: string, text: string): Buffer {
  const member = Buffer.alloc(512 + Math.ceil(text.length / 512) * 512);
  member.write(name);
  member.write(text.length.toString(8).padStart(11, '0'), 124);
  member.write(' '.repeat(8), 148);
  member.write('ustar\u000000', 257);
  member.write(
    `${member
      .reduce((sum, byte) => sum + byte)
      .toString(8)
      .padStart(6, '0')}\0`,
    148,
  );
  member.write(text, 512);
  return member;
}

const read = (content: string | Uint8Array) => readPackageIndex(Buffer.from(content), 'input');

describe('readPackageIndex', () => {
  it.each<[string, string, string[]]>([
    ['apt Packages', PACKAGES, ['awk', 'folded', 'g++', 'mawk', 'text-tool']],
    ['primary.xml', PRIMARY, ['python3-PyYAML', 'python3-pyyaml']],
    ['APKINDEX', APKINDEX, APK_NAMES],
    ['a list', '# ours\nvim\n\n  curl = 8.1\nperl(Carp)\n/bin/sh\nlibc6:amd64\nvim', ['curl', 'libc6', 'vim']],
  ])('reads %s, however it was saved', async (_, text, names) => {
    expect(await read(text)).toEqual(names);
    expect(await read(gzipSync(text))).toEqual(names);
    expect(await read(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(names);
    expect(await read(Buffer.from(`\uFEFF${text}`, 'utf16le'))).toEqual(names);
  });

  it('unpacks xz and zstd, also after a failure', async () => {
    for (const packed of [XZ, ZSTD]) {
      await expect(read(packed.subarray(0, -8))).rejects.toThrow(/^input: the (xz|zstd) data is damaged or cut short/);
      expect(await read(packed)).toEqual(['curl', 'vim']);
    }
  });

  it('reads a signed APKINDEX.tar.gz, which is two gzip streams', async () => {
    const index = Buffer.concat([tarMember('DESCRIPTION', 'P:not-this'), tarMember('APKINDEX', APKINDEX), Buffer.alloc(1024)]);
    expect(await read(Buffer.concat([gzipSync(tarMember('.SIGN.RSA.key.pub', 'x'.repeat(512))), gzipSync(index)]))).toEqual(APK_NAMES);
  });

  it('loses no name at the edge of a chunk', async () => {
    const names = Array.from({ length: 20_000 }, (_, at) => `package-${at}`).sort();
    const xml = `<metadata>${names.map((name) => `<package><name>${name}</name></package>`).join('')}</metadata>`;
    for (const content of [names.join('\n'), xml, tarMember('APKINDEX', names.map((name) => `P:${name}\n\n`).join(''))]) {
      expect(await read(gzipSync(content))).toEqual(names);
    }
  });

  it.each<[string | Uint8Array, string]>([
    ['', 'input: it holds no package names'],
    ['curl\nNot found on this server\n', 'input:2: this is not a package name'],
    ['<html><body>404</body></html>', 'not an rpm primary.xml'],
    ['<repomd/>', 'this is repomd.xml'],
    [PRIMARY.slice(0, -30), 'the XML is damaged or cut short'],
    [gzipSync(PACKAGES).subarray(0, 40), 'the gzip data is damaged or cut short'],
    [Uint8Array.of(4, 0x22, 0x4d, 0x18, 0), 'LZ4 is not supported'],
    [Uint8Array.of(1, 0, 2, 3), 'this is not text'],
    ['SQLite format 3\0', 'SQLite database'],
    [tarMember('README', 'curl'), 'holds no package index'],
    [tarMember('APKINDEX', APKINDEX.repeat(20)).subarray(0, 1024), 'the tar archive is damaged or cut short'],
    [gzipSync('a'.repeat(3_000_000)), 'input:1: the line is too long'],
  ])('refuses bad input %#', async (content, message) => {
    const error = await read(content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  });

  it('stops unpacking at the limit', async () => {
    let size = 0;
    const unpack = async () => {
      for await (const text of decompressed(gzipSync('curl\n'.repeat(1_000_000)), 'bomb.gz', 2 ** 20)) size += text.length;
    };
    await expect(unpack()).rejects.toThrow('bomb.gz: unpacked, it is larger than the limit of 1 MiB.');
    expect(size).toBeLessThanOrEqual(2 ** 20);
  });
});

describe('the stored index', () => {
  it('is a header and sorted names', () => {
    expect(writeIndex(['vim', 'Zed', 'curl', 'vim'], ['Packages.xz'])).toBe(
      '# rolecast package index, version 1, from ["Packages.xz"]\nZed\ncurl\nvim\n',
    );
  });

  it('reads back, with CRLF and a BOM too', () => {
    const index = { names: new Set(['__proto__', 'curl']), origins: ['a, "b"\n.gz', 'naïve\u2028.txt'] };
    const text = writeIndex(index.names, index.origins);
    expect(parseIndex(text)).toEqual(index);
    expect(parseIndex(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(index);
  });

  it.each([
    ['curl\n', 'a.txt:1: not a package index'],
    ['# rolecast package index, version 2, from []\n', 'a.txt:1: the format has version 2'],
    ['# rolecast package index, version 1, from [1]\n', 'a.txt:1: the header must end in a JSON list'],
    ['# rolecast package index, version 1, from []\ncurl\n<<<<<<< HEAD\n', 'a.txt:3: expected one package name'],
  ])('refuses %j', (text, message) => expect(() => parseIndex(text, 'a.txt')).toThrow(message));
});
