import { expect, test } from 'vitest';
import { decodeText } from '../../server/src/base/text';

test.each([
  [Buffer.from('a: é'), 'utf8', false],
  [Buffer.from('\ufeffa: é'), 'utf8', true],
  [Buffer.from('\ufeffa: é', 'utf16le'), 'utf16', true],
  [Buffer.from('\ufeffa: é', 'utf16le').swap16(), 'utf16', true],
  [Buffer.from('a: é', 'utf16le'), 'utf16', false],
])('decodes form %#', (bytes, encoding, bom) => expect(decodeText(bytes)).toEqual({ text: 'a: é', encoding, bom }));

test('marks Latin-1 as invalid', () => {
  expect(decodeText(Buffer.from('a: é', 'latin1'))).toEqual({ text: 'a: \ufffd', encoding: 'invalid', bom: false });
});
