import { InputError, messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';
import { unpackText } from './unpack';

/** Takes an index's text piece by piece. */
interface Reader {
  write(text: string): void;
  close(): void;
}

type Collect = (name: string) => void;
type ReadLine = (line: string, number: number) => void;

const EXPECTED = 'Expected an apt Packages file, an rpm primary.xml, an APKINDEX or a list of names, one a line.';
const NAME = /^\w[\w.+@-]{0,199}$/;
/** Such as `perl(Carp)`, `/bin/sh` or `so:libc.so.6`: a role that asks for one is not checked. */
const CAPABILITY = /^(\/|[\w.+-]+[(:])/;

function byLines(readLine: ReadLine, fileName: string): Reader {
  let [rest, number] = ['', 0];
  const write = (text: string): void => {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) readLine(line.trimEnd(), ++number);
    if (rest.length > LIMITS.fileBytes) throw new InputError(`${fileName}:${number + 1}: the line is too long. ${EXPECTED}`);
  };
  return { write, close: () => write('\n') };
}

function aptLines(collect: Collect): ReadLine {
  let wanted = false;
  return (line) => {
    const continued = /^[ \t]/.test(line);
    if (!continued) wanted = /^(package|provides):/i.test(line);
    if (!wanted) return;
    for (const entry of line.slice(continued ? 0 : line.indexOf(':') + 1).split(','))
      collect(
        entry
          .trim()
          .split(/[\s(:]/, 1)
          .join(),
      );
  };
}

function apkLines(collect: Collect): ReadLine {
  return (line) => {
    if (/^[Pp]:/.test(line)) for (const entry of line.slice(2).split(' ')) collect(entry.split('=', 1).join());
  };
}

function listLines(collect: Collect, fileName: string): ReadLine {
  return (line, number) => {
    // `dnf repoquery --provides` prints "name = version".
    const name = line
      .split(/[#<=>]/, 1)
      .join()
      .trim()
      .replace(/:(amd64|arm64|i386|all)$/, '');
    if (NAME.test(name)) collect(name);
    else if (name !== '' && !CAPABILITY.test(name)) throw new InputError(`${fileName}:${number}: this is not a package name. ${EXPECTED}`);
  };
}

async function primaryXml(collect: Collect, fileName: string): Promise<Reader> {
  const { SaxesParser } = await import('saxes');
  const parser = new SaxesParser({ fileName, xmlns: false });
  let [root, inProvides] = ['', false];
  parser.on('error', (error) => {
    throw new InputError(`${messageOf(error).replace(/\.$/, '')}: the XML is damaged or cut short.`);
  });
  parser.on('opentag', ({ name, attributes }) => {
    root ||= name;
    if (root === 'repomd') throw new InputError(`${fileName}: this is repomd.xml. Give the primary.xml file that it points to.`);
    if (root !== 'metadata') throw new InputError(`${fileName}: this XML is not an rpm primary.xml, whose root is <metadata>.`);
    // Listening only here spares the parser from gathering descriptions.
    if (name === 'name') parser.on('text', (text) => collect(text.trim()));
    else if (name === 'rpm:provides') inProvides = true;
    else if (inProvides) collect(attributes.name ?? '');
  });
  parser.on('closetag', ({ name }) => {
    if (name === 'name') parser.off('text');
    else if (name === 'rpm:provides') inProvides = false;
  });
  return parser;
}

async function readerFor(start: string, collect: Collect, fileName: string): Promise<Reader> {
  if (start.startsWith('SQLite format 3')) throw new InputError(`${fileName}: this is an SQLite database. Give the primary.xml beside it.`);
  if (start.includes('\0')) throw new InputError(`${fileName}: this is not text. ${EXPECTED}`);
  if (start.trimStart().startsWith('<')) return primaryXml(collect, fileName);
  if (/^Package:/im.test(start)) return byLines(aptLines(collect), fileName);
  return byLines(/^P:\S/m.test(start) ? apkLines(collect) : listLines(collect, fileName), fileName);
}

/** The sorted names in a package index, Provides included. The format is told by the content; `fileName` is for messages. */
export async function readPackageIndex(bytes: Uint8Array, fileName: string): Promise<string[]> {
  const names = new Set<string>();
  const collect = (name: string): void => {
    if (names.has(name) || !NAME.test(name)) return;
    // A copy, since a slice of a string would keep its whole chunk in memory.
    names.add(Buffer.from(name, 'latin1').toString('latin1'));
    if (names.size > LIMITS.indexNames) throw new InputError(`${fileName}: it has more than the limit of ${LIMITS.indexNames} names.`);
  };
  let reader: Reader | undefined;
  for await (const text of unpackText(bytes, fileName)) {
    reader ??= await readerFor(text, collect, fileName);
    reader.write(text);
  }
  reader?.close();
  if (names.size === 0) throw new InputError(`${fileName}: it holds no package names. ${EXPECTED}`);
  return [...names].sort();
}
