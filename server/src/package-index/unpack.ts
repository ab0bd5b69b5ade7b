import { InputError, messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';

type Chunks = AsyncIterable<Uint8Array>;

const CHUNK_BYTES = 64 * 1024;
/** zstd unpacks all that it is given at once, and four bytes can stand for 128 KiB. */
const ZSTD_INPUT_BYTES = 1024;
const TAR_BLOCK = 512;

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

async function* decompressed(bytes: Uint8Array, fileName: string, maxBytes: number): Chunks {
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

/** The same bytes in chunks of a whole number of tar blocks, but for the last. */
async function* inBlocks(chunks: Chunks): Chunks {
  let rest: Uint8Array = new Uint8Array();
  for await (const chunk of chunks) {
    const joined = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    const whole = joined.length - (joined.length % TAR_BLOCK);
    rest = joined.slice(whole);
    if (whole > 0) yield joined.subarray(0, whole);
  }
  if (rest.length > 0) yield rest;
}

/** Of a tar archive, the member named APKINDEX. Anything else passes through. */
async function* withoutTar(chunks: Chunks, fileName: string): Chunks {
  let [isTar, found, wanted, left] = [undefined as boolean | undefined, false, false, 0];
  for await (const chunk of inBlocks(chunks)) {
    isTar ??= latin1(chunk, 257, 5) === 'ustar' && chunk[99] === 0;
    if (!isTar) yield chunk;
    for (const block of isTar ? slices(chunk, TAR_BLOCK) : []) {
      if (left > 0) {
        if (wanted) yield block.subarray(0, left);
        left -= block.length;
      } else {
        wanted = /^(\.\/)?APKINDEX\0/.test(latin1(block, 0, 100));
        found ||= wanted;
        left = Number.parseInt(latin1(block, 124, 12), 8) || 0;
      }
    }
  }
  if (isTar && left > 0) throw new InputError(`${fileName}: the tar archive is cut short.`);
  if (isTar && !found) throw new InputError(`${fileName}: the tar archive holds no APKINDEX.`);
}

/** The text inside a file, piece by piece, so that a large index is never in memory as a whole. */
export async function* unpackText(bytes: Uint8Array, fileName: string, maxBytes: number = LIMITS.indexBytes): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of withoutTar(decompressed(bytes, fileName, maxBytes), fileName)) {
    // PowerShell's ">" writes UTF-16.
    decoder ??= new TextDecoder(latin1(chunk, 0, 2) === '\xff\xfe' ? 'utf-16le' : 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
}
