import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A file's text, as in an editor's buffer: UTF-8, unless a byte order mark says UTF-16. Bytes that are neither read as U+FFFD. */
export function decodeText(bytes: Uint8Array): { readonly text: string } {
  return { text: legacyHookDecode(bytes) };
}
