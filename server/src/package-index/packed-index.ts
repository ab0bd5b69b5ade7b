import { deflateSync, inflateSync } from 'node:zlib';
import { cached } from '../base/cache';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';

// A repository's index, packed so that a look-up unpacks only one small block.
//
// The file is a line that gives the format's version, a line of JSON (`Header`), and then the blocks, each deflated. A block holds
// lines in the order of their keys: `KEY <tab> VERSIONS <tab> PROVIDERS <tab> CONFLICTS`, with spaces between the items of a list.
// A key is a package's name, a virtual name, or one of `fileKey`.

const VERSION = 1;
const SIGNATURE = 'rolecast packed index, version ';
const BLOCK_CHARACTERS = 16_000;
const MAX_OPEN_BLOCKS = 100;

/** Capabilities such as `perl(Carp)` or `so:libc.so.6` are left out: a role that asks for one is not checked. */
export const PACKAGE_NAME = /^\w[\w.+@-]{0,199}$/;
const VERSION_TEXT = /^[\w.+~^:,-]{1,100}$/;

/** A package as a repository lists it. */
export interface Package {
  readonly name: string;
  readonly version?: string | undefined;
  readonly provides?: readonly string[];
  /** Only those that hold for every version. */
  readonly conflicts?: readonly string[];
}

export interface Entry {
  /** Empty for a name that is only provided. */
  readonly versions: readonly string[];
  /** The packages that provide the name, or ship the file. */
  readonly providers: readonly string[];
  readonly conflicts: readonly string[];
}

export interface Entries {
  get(key: string): Entry | undefined;
  keys(prefix: string): Iterable<string>;
}

interface Header {
  /** As YYYY-MM-DD. */
  readonly date: string;
  /** The first key and the packed size of each. */
  readonly blocks: readonly (readonly [string, number])[];
}

/** The key of a program, a system unit or a path under `/etc`. Other files are not kept. */
export function fileKey(path: string): string | undefined {
  const [, program, unit, setting] =
    /^(?:(?:\/usr(?:\/local)?)?\/s?bin\/([^/\s]+)|(?:\/usr)?\/lib\/systemd\/system\/([^/\s]+\.\w+)|(\/etc\/\S*[^\s/])\/?)$/.exec(path) ??
    [];
  if (program !== undefined) return `/bin/${program}`;
  return unit === undefined ? setting : `/unit/${unit}`;
}

/** A slice of a string would keep the whole chunk that it came from in memory. */
const detached = (text: string): string => Buffer.from(text).toString();

export class IndexBuilder {
  private readonly entries = new Map<string, [versions: string[], providers: string[], conflicts: string[]]>();

  /** `origin` is for messages. */
  constructor(private readonly origin: string) {}

  add({ name, version, provides = [], conflicts = [] }: Package): void {
    if (!PACKAGE_NAME.test(name)) return;
    const isOther = (other: string): boolean => other !== name && PACKAGE_NAME.test(other);
    this.append(name, 0, version !== undefined && VERSION_TEXT.test(version) ? version : undefined);
    for (const other of provides.filter(isOther)) this.append(other, 1, name);
    for (const other of conflicts.filter(isOther)) this.append(name, 2, other);
  }

  addFile(path: string, owner: string): void {
    const key = fileKey(path);
    if (key !== undefined && PACKAGE_NAME.test(owner)) this.append(key, 1, owner);
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** Those of packages and virtual names, sorted. */
  get names(): string[] {
    return [...this.entries.keys()].filter((key) => !key.startsWith('/')).sort();
  }

  private append(key: string, field: 0 | 1 | 2, item: string | undefined): void {
    let entry = this.entries.get(key);
    if (!entry) this.entries.set(detached(key), (entry = [[], [], []]));
    // A folder such as /etc/cron.d has hundreds of owners, and a hostile index could have millions.
    if (item !== undefined && entry[field].length < 500 && !entry[field].includes(item)) entry[field].push(detached(item));
    if (this.entries.size > LIMITS.indexNames)
      throw new InputError(`${this.origin}: it has more than the limit of ${LIMITS.indexNames} names.`);
  }

  pack(date: string): Buffer {
    const blocks: { first: string; text: string }[] = [];
    for (const key of [...this.entries.keys()].sort()) {
      const line = `${key}\t${(this.entries.get(key) ?? [])
        .map((items) => items.join(' '))
        .join('\t')
        .trimEnd()}\n`;
      const last = blocks.at(-1);
      if (last && last.text.length < BLOCK_CHARACTERS) last.text += line;
      else blocks.push({ first: key, text: `\n${line}` });
    }
    const packed = blocks.map(({ first, text }) => ({ first, bytes: deflateSync(text, { level: 9 }) }));
    const header: Header = { date, blocks: packed.map(({ first, bytes }) => [first, bytes.length]) };
    return Buffer.concat([Buffer.from(`${SIGNATURE}${VERSION}\n${JSON.stringify(header)}\n`), ...packed.map(({ bytes }) => bytes)]);
  }
}

export function damagedIndex(path: string): InputError {
  return new InputError(`${path}: the package index is damaged, or is from a later Rolecast. Run "rolecast index update".`);
}

export class PackedIndex implements Entries {
  readonly date: string;
  private readonly blocks: { readonly first: string; readonly bytes: Uint8Array }[];
  private readonly open = new Map<number, string>();

  /** Throws an InputError that names `path` if the file is damaged or of a later format. */
  constructor(
    file: Uint8Array,
    private readonly path: string,
  ) {
    const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
    const start = bytes.indexOf('\n') + 1;
    let end = bytes.indexOf('\n', start) + 1;
    try {
      if (bytes.toString('utf8', 0, start) !== `${SIGNATURE}${VERSION}\n`) throw damagedIndex(this.path);
      const { date, blocks } = JSON.parse(bytes.toString('utf8', start, end)) as Header;
      this.date = date;
      this.blocks = blocks.map(([first, size]) => ({ first, bytes: bytes.subarray(end, (end += size)) }));
    } catch {
      throw damagedIndex(this.path);
    }
    if (end !== bytes.length) throw damagedIndex(this.path);
  }

  get(key: string): Entry | undefined {
    const text = this.text(this.blockOf(key));
    const start = text.indexOf(`\n${key}\t`) + 1;
    if (start === 0) return undefined;
    const [, versions = [], providers = [], conflicts = []] = text
      .slice(start, text.indexOf('\n', start))
      .split('\t')
      .map((items) => (items === '' ? [] : items.split(' ')));
    return { versions, providers, conflicts };
  }

  *keys(prefix: string): Iterable<string> {
    let at = this.blockOf(prefix);
    do {
      for (const [key] of this.text(at).matchAll(/^[^\t\n]+/gm)) if (key.startsWith(prefix)) yield key;
    } while (this.blocks[++at]?.first.startsWith(prefix));
  }

  /** Throws if any block is damaged. */
  verify(): void {
    for (const at of this.blocks.keys()) this.text(at);
  }

  private blockOf(key: string): number {
    let [low, high] = [0, this.blocks.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.blocks[middle]?.first ?? '') <= key) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private text(at: number): string {
    const block = this.blocks[at];
    if (!block) return '';
    if (this.open.size > MAX_OPEN_BLOCKS) this.open.clear();
    try {
      return cached(this.open, at, () => inflateSync(block.bytes, { maxOutputLength: LIMITS.fileBytes }).toString());
    } catch {
      throw damagedIndex(this.path);
    }
  }
}
