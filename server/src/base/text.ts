export interface DecodedText {
  /** Without a byte order mark, as in an editor's buffer. Bytes that are `invalid` read as U+FFFD. */
  readonly text: string;
  readonly encoding: 'utf8' | 'utf16' | 'invalid';
  readonly bom: boolean;
}

const STRICT_UTF8 = new TextDecoder('utf-8', { fatal: true });

/** Reads a file's bytes as UTF-8, or as the UTF-16 that Windows PowerShell writes. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const [first, second, third, fourth] = bytes;
  if (first === 0xff && second === 0xfe) return decodeUtf16(bytes.subarray(2), false, true);
  if (first === 0xfe && second === 0xff) return decodeUtf16(bytes.subarray(2), true, true);
  // Without a mark, UTF-16 shows by the zero byte beside each ASCII character.
  if (first && second === 0 && third && fourth === 0) return decodeUtf16(bytes, false, false);
  if (first === 0 && second && third === 0 && fourth) return decodeUtf16(bytes, true, false);
  const bom = first === 0xef && second === 0xbb && third === 0xbf;
  try {
    return { text: STRICT_UTF8.decode(bytes), encoding: 'utf8', bom };
  } catch {
    return { text: new TextDecoder().decode(bytes), encoding: 'invalid', bom };
  }
}

function decodeUtf16(bytes: Uint8Array, bigEndian: boolean, bom: boolean): DecodedText {
  const units = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  return { text: (bigEndian ? units.swap16() : units).toString('utf16le'), encoding: 'utf16', bom };
}
