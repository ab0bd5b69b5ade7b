const ESCAPE = /\\(?:U[\da-fA-F]{8}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[\\'"abfnrtv])/g;
const NAMED = new Map([
  ['a', '\x07'],
  ['b', '\b'],
  ['f', '\f'],
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
  ['v', '\v'],
]);

/** Decodes the named and hexadecimal escapes of a Python string. Any other backslash stays. */
export function decodePythonEscapes(text: string): string {
  return text.replace(ESCAPE, (escape) => {
    if (escape.length === 2) return NAMED.get(escape.charAt(1)) ?? escape.charAt(1);
    const code = parseInt(escape.slice(2), 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : escape;
  });
}
