import { expect, test } from 'vitest';
import { decodeText } from '../../server/src/base/text';

test.each([
  Buffer.from('a: é'),
  Buffer.from('\ufeffa: é'),
  Buffer.from('\ufeffa: é', 'utf16le'),
  Buffer.from('\ufeffa: é', 'utf16le').swap16(),
])('decodes form %#', (bytes) => expect(decodeText(bytes).text).toBe('a: é'));

test('reads what is no UTF-8 as U+FFFD', () => expect(decodeText(Buffer.from('a: é', 'latin1')).text).toBe('a: \ufffd'));
