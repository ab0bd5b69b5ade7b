import type { Location, SourceFile } from '../base/source';

export interface IniEntry {
  readonly section: string;
  /** In lower case. */
  readonly key: string;
  readonly value: string;
  /** Its first line. */
  readonly location: Location;
}

/** As Python's configparser reads it for Ansible: only `;` starts a comment after a value, and an indented line continues one. */
export function readIni(file: SourceFile): IniEntry[] {
  const entries: { -readonly [K in keyof IniEntry]: IniEntry[K] }[] = [];
  let section = '';
  let lastIndent: number | undefined;
  for (const { 0: written, index } of file.text.matchAll(/[^\r\n\ufeff]+/g)) {
    const line = written.replace(/(?:^|\s);.*/, '').trim();
    if (line === '' || line.startsWith('#')) continue;
    const indent = written.search(/\S/);
    const separator = line.search(/[=:]/);
    const last = entries.at(-1);
    if (last && lastIndent !== undefined && indent > lastIndent) last.value = `${last.value}\n${line}`.trim();
    else if (line.startsWith('[')) [section, lastIndent] = [line.slice(1, line.lastIndexOf(']')), undefined];
    else if (separator > 0) {
      const [key, value] = [line.slice(0, separator).trim(), line.slice(separator + 1).trim()];
      const location = { file, start: index + indent, end: index + indent + line.length };
      entries.push({ section, key: key.toLowerCase(), value: value.replace(/^(["'])(.*)\1$/, '$2'), location });
      lastIndent = indent;
    }
  }
  return entries;
}
