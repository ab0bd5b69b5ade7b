import { InputError, messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';
import { IndexBuilder, PACKAGE_NAME, type Package } from './packed-index';
import { decoded, decompressed, isTar, peek, readMembers, type Chunks } from './unpack';

// The formats in which repositories list their packages and files.

export type Sink = Pick<IndexBuilder, 'add' | 'addFile'>;
type Texts = AsyncIterable<string>;
type Draft = { -readonly [Key in keyof Package]: Package[Key] } & { provides: string[]; conflicts: string[] };

const EXPECTED =
  'Expected an apt Packages file, an rpm primary.xml, an APKINDEX, a pacman or pkg database, or a list of names, one a line.';
const CAPABILITY = /^(\/|[\w.+-]+[(:])/;
const TAR_MEMBERS = /(^|\/)(APKINDEX|packagesite\.yaml|desc|files)$/;

const draft = (): Draft => ({ name: '', provides: [], conflicts: [] });
const withoutVersion = (dependency: string): string => dependency.trim().replace(/[\s(<=>~].*/s, '');
const isForEveryVersion = (dependency: string): boolean => !/[(<=>~]/.test(dependency);

/** Calls `read` for each line, and last for an empty one. */
async function eachLine(texts: Texts, fileName: string, read: (line: string, number: number) => void): Promise<void> {
  let [rest, number] = ['', 0];
  for await (const text of texts) {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) read(line.trimEnd(), ++number);
    if (rest.length > LIMITS.fileBytes) throw new InputError(`${fileName}:${number + 1}: the line is too long. ${EXPECTED}`);
  }
  read(rest.trimEnd(), ++number);
  read('', number + 1);
}

export function readAptPackages(texts: Texts, fileName: string, sink: Sink): Promise<void> {
  const fields = new Map<string, string>();
  let field: string | undefined;
  const listIn = (name: string): string[] =>
    fields
      .get(name)
      ?.replace(/:[a-z]\w*/g, '')
      .split(',') ?? [];
  return eachLine(texts, fileName, (line) => {
    if (line === '') {
      const conflicts = [...listIn('conflicts'), ...listIn('breaks')].filter(isForEveryVersion).map(withoutVersion);
      const provides = listIn('provides').map(withoutVersion);
      sink.add({ name: fields.get('package') ?? '', version: fields.get('version'), provides, conflicts });
      fields.clear();
      return;
    }
    const isFolded = line.startsWith(' ') || line.startsWith('\t');
    if (!isFolded) field = /^(package|version|provides|conflicts|breaks)(?=:)/i.exec(line)?.[0].toLowerCase();
    if (field !== undefined) fields.set(field, (fields.get(field) ?? '') + line.slice(isFolded ? 0 : field.length + 1).trim());
  });
}

/** A line is a path, then `section/package` for each package that ships it. */
export function readAptContents(texts: Texts, fileName: string, sink: Sink): Promise<void> {
  return eachLine(texts, fileName, (line) => {
    const [, path, owners] = /^((?:etc|(?:usr\/)?(?:s?bin|lib\/systemd))\/\S+)\s+(\S+)$/.exec(line) ?? [];
    for (const owner of owners?.split(',') ?? []) sink.addFile(`/${path}`, owner.replace(/.*\//, ''));
  });
}

function readApkIndex(texts: Texts, fileName: string, sink: Sink): Promise<void> {
  let current = draft();
  return eachLine(texts, fileName, (line) => {
    const [field, value] = [line.slice(0, 2), line.slice(2)];
    if (field === 'P:') current.name = value;
    else if (field === 'V:') current.version = value;
    else if (field === 'p:') current.provides = value.split(' ').map(withoutVersion);
    else if (field === 'D:') current.conflicts = value.split(' ').flatMap((each) => /^!([^<=>~]+)$/.exec(each)?.[1] ?? []);
    if (line !== '') return;
    sink.add(current);
    for (const each of current.provides) if (each.startsWith('cmd:')) sink.addFile(`/bin/${each.slice(4)}`, current.name);
    current = draft();
  });
}

/** One member of a pacman database: `NAME-VERSION-RELEASE/desc` or `.../files`, each a list of `%SECTION%`s. */
async function readPacmanMember(texts: Texts, fileName: string, member: string, sink: Sink): Promise<void> {
  const current = { ...draft(), name: member.replace(/^\.\/|(-[^-]+){2}\/\w+$/g, '') };
  let section = '';
  await eachLine(texts, fileName, (line) => {
    if (line === '' || section === '') section = line;
    else if (section === '%VERSION%') current.version = line;
    // pacman installs a group by its name too.
    else if (section === '%PROVIDES%' || section === '%GROUPS%') current.provides.push(withoutVersion(line));
    else if (section === '%CONFLICTS%' && isForEveryVersion(line)) current.conflicts.push(line);
    else if (section === '%FILES%') sink.addFile(`/${line}`, current.name);
  });
  sink.add(current);
}

/** FreeBSD's `packagesite.yaml`: a manifest in JSON on each line. */
function readPkgManifests(texts: Texts, fileName: string, sink: Sink): Promise<void> {
  return eachLine(texts, fileName, (line, number) => {
    if (line === '') return;
    let manifest: { name: unknown; version: unknown; origin: unknown };
    try {
      manifest = { ...(JSON.parse(line) as typeof manifest) };
    } catch {
      throw new InputError(`${fileName}:${number}: this is not a package's manifest.`);
    }
    const { name, version, origin } = manifest;
    // pkg also finds a package by the last part of its port's origin.
    const provides = typeof origin === 'string' ? [origin.replace(/.*\//, '')] : [];
    if (typeof name === 'string') sink.add({ name, version: String(version), provides });
  });
}

function readNames(texts: Texts, fileName: string, sink: Sink): Promise<void> {
  return eachLine(texts, fileName, (line, number) => {
    // `dnf repoquery --provides` prints "name = version".
    const name = line
      .replace(/[#<=>].*/s, '')
      .trim()
      .replace(/:(amd64|arm64|i386|all)$/, '');
    if (PACKAGE_NAME.test(name)) sink.add({ name });
    else if (name !== '' && !CAPABILITY.test(name)) throw new InputError(`${fileName}:${number}: this is not a package name. ${EXPECTED}`);
  });
}

/** rpm-md's `primary.xml`, or its `filelists.xml`. */
async function readRpmXml(texts: Texts, fileName: string, sink: Sink): Promise<void> {
  const { SaxesParser } = await import('saxes');
  const parser = new SaxesParser({ fileName, xmlns: false });
  let [root, list, current, isSource] = ['', '', draft(), false];
  parser.on('error', (error) => {
    throw new InputError(`${messageOf(error).replace(/\.$/, '')}: the XML is damaged or cut short.`);
  });
  parser.on('opentag', ({ name, attributes }) => {
    root ||= name;
    if (root === 'repomd') throw new InputError(`${fileName}: this is repomd.xml. Give the primary.xml file that it points to.`);
    if (root !== 'metadata' && root !== 'filelists')
      throw new InputError(`${fileName}: this XML is not an rpm primary.xml, whose root is <metadata>.`);
    const { epoch = '0', ver, rel, flags } = attributes;
    // Listening only where it is needed spares the parser from gathering descriptions.
    if (name === 'package') [current, isSource] = [{ ...draft(), name: attributes.name ?? '' }, false];
    else if (name === 'name') parser.on('text', (text) => (current.name = text.trim()));
    else if (name === 'arch') parser.on('text', (text) => (isSource = /^(no)?src$/.test(text)));
    else if (name === 'file') parser.on('text', (text) => sink.addFile(text, current.name));
    else if (name === 'version') current.version = `${epoch === '0' ? '' : `${epoch}:`}${ver}-${rel}`;
    else if (name !== 'rpm:entry') list = name;
    else if (list === 'rpm:provides') current.provides.push(attributes.name ?? '');
    else if (list === 'rpm:conflicts' && flags === undefined) current.conflicts.push(attributes.name ?? '');
  });
  parser.on('closetag', ({ name }) => {
    parser.off('text');
    if (name === 'package' && root === 'metadata' && !isSource) sink.add(current);
  });
  for await (const text of texts) parser.write(text);
  parser.close();
}

function readMember(content: Chunks, member: string, fileName: string, sink: Sink): Promise<void> {
  if (member.endsWith('APKINDEX')) return readApkIndex(decoded(content), fileName, sink);
  if (member.endsWith('.yaml')) return readPkgManifests(decoded(content), fileName, sink);
  return readPacmanMember(decoded(content), fileName, member, sink);
}

/** Reads a list of packages in any of the formats, which is told by the content. `fileName` is for messages. */
export async function readPackages(content: Chunks, fileName: string, sink: Sink): Promise<void> {
  const [first, chunks] = await peek(content);
  if (first && isTar(first)) return readMembers(chunks, fileName, TAR_MEMBERS, (member, name) => readMember(member, name, fileName, sink));
  const [start = '', texts] = await peek(decoded(chunks));
  if (start.includes('\0')) {
    // Lets go of the unpacker.
    for await (const text of texts) if (text) break;
    const isDatabase = start.startsWith('SQLite format 3');
    throw new InputError(
      `${fileName}: ${isDatabase ? 'this is an SQLite database. Give the primary.xml beside it.' : `this is not text. ${EXPECTED}`}`,
    );
  }
  if (start.trimStart().startsWith('<')) return readRpmXml(texts, fileName, sink);
  if (/^Package:/im.test(start)) return readAptPackages(texts, fileName, sink);
  return (/^P:\S/m.test(start) ? readApkIndex : readNames)(texts, fileName, sink);
}

/** The sorted names in an index file, Provides included. */
export async function readPackageIndex(bytes: Uint8Array, fileName: string): Promise<string[]> {
  const builder = new IndexBuilder(fileName);
  await readPackages(decompressed(bytes, fileName), fileName, builder);
  const { names } = builder;
  if (names.length === 0) throw new InputError(`${fileName}: it holds no package names. ${EXPECTED}`);
  return names;
}
