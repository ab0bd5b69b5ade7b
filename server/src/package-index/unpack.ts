import { Readable } from 'node:stream';
import { InputError, messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';

export type Chunks = AsyncIterable<Uint8Array>;

const CHUNK_BYTES = 64 * 1024;
/** zstd unpacks all that it is given at once, and four bytes can stand for 128 KiB. */
const ZSTD_INPUT_BYTES = 1024;

function* slices(bytes: Uint8Array, size: number): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function* plain(bytes: Uint8Array): Chunks {
  yield* slices(bytes, CHUNK_BYTES);
}

async function* gzip(bytes: Uint8Array): Chunks {
  const { createGunzip } = await import('node:zlib');
  yield* createGunzip({ chunkSize: CHUNK_BYTES }).end(bytes);
}

async function* xz(bytes: Uint8Array): Chunks {
  const { XzReadableStream } = await import('xz-decompress');
  const input = new ReadableStream<Uint8Array>({
    start(controller): void {
      for (const slice of slices(bytes, CHUNK_BYTES)) controller.enqueue(slice);
      controller.close();
    },
  });
  const reader = new XzReadableStream(input).getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    // The library unpacks one stream at a time, so one that is left open would block the next.
    await reader.cancel().catch(() => undefined);
  }
}

async function* zstd(bytes: Uint8Array): Chunks {
  const { Decompress } = await import('fzstd');
  const ready: Uint8Array[] = [];
  const decompress = new Decompress((chunk) => ready.push(chunk));
  let left = bytes.length;
  for (const slice of slices(bytes, ZSTD_INPUT_BYTES)) {
    left -= slice.length;
    decompress.push(slice, left === 0);
    yield* ready.splice(0);
  }
}

interface Packing {
  readonly name: string;
  readonly magic: string;
  readonly unpack?: (bytes: Uint8Array) => Chunks;
}

const PACKINGS: readonly Packing[] = [
  { name: 'gzip', magic: '\x1f\x8b', unpack: gzip },
  { name: 'xz', magic: '\xfd7zXZ\0', unpack: xz },
  { name: 'zstd', magic: '\x28\xb5\x2f\xfd', unpack: zstd },
  { name: 'LZ4', magic: '\x04\x22\x4d\x18' },
  { name: 'bzip2', magic: 'BZh' },
  { name: 'zchunk', magic: '\0ZCK1' },
  { name: 'zip', magic: 'PK\x03\x04' },
];

function latin1(bytes: Uint8Array, start: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(start, start + length));
}

/** A file's content piece by piece, so that a large index is never in memory as a whole. */
export async function* decompressed(bytes: Uint8Array, fileName: string, maxBytes: number = LIMITS.indexBytes): Chunks {
  const { name, unpack } = PACKINGS.find(({ magic }) => latin1(bytes, 0, magic.length) === magic) ?? { name: 'plain', unpack: plain };
  if (!unpack) throw new InputError(`${fileName}: ${name} is not supported. Unpack the file first, or give its gzip, xz or zstd form.`);
  let size = 0;
  try {
    for await (const chunk of unpack(bytes)) {
      if ((size += chunk.length) > maxBytes) break;
      yield chunk;
    }
  } catch (error) {
    throw new InputError(`${fileName}: the ${name} data is damaged or cut short (${messageOf(error)}).`);
  }
  if (size > maxBytes) throw new InputError(`${fileName}: unpacked, it is larger than the limit of ${maxBytes / 2 ** 20} MiB.`);
}

/** The first piece, and all the pieces again. */
export async function peek<T>(pieces: AsyncIterable<T>): Promise<[T | undefined, AsyncIterable<T>]> {
  const iterator = pieces[Symbol.asyncIterator]();
  const first = await iterator.next();
  async function* all(): AsyncGenerator<T> {
    try {
      for (let next = first; !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  return [first.done ? undefined : first.value, all()];
}

export function isTar(start: Uint8Array): boolean {
  return latin1(start, 257, 5) === 'ustar' && start[99] === 0;
}

/** Calls `read` for each member of a tar archive whose name matches. Refuses an archive that has none. */
export async function readMembers(
  chunks: Chunks,
  fileName: string,
  wanted: RegExp,
  read: (content: Chunks, name: string) => Promise<void>,
): Promise<void> {
  const archive = (await import('tar-stream')).extract();
  const source = Readable.from(chunks).on('error', (error) => archive.destroy(error));
  source.pipe(archive);
  let isFound = false;
  try {
    for await (const member of archive) {
      const isWanted = wanted.test(member.header.name);
      isFound ||= isWanted;
      if (isWanted) await read(member, member.header.name);
      else member.resume();
    }
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`${fileName}: the tar archive is damaged or cut short (${messageOf(error)}).`);
  } finally {
    source.destroy();
  }
  if (!isFound) throw new InputError(`${fileName}: the tar archive holds no package index.`);
}

export async function* decoded(chunks: Chunks): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    // PowerShell's ">" writes UTF-16, with this byte order mark.
    decoder ??= new TextDecoder(latin1(chunk, 0, 2) === '\xff\xfe' ? 'utf-16le' : 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
}
