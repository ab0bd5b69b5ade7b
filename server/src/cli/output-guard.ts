import { LIMITS } from '../base/limits';
import { credentialsIn, SECRET_HINT } from '../base/secret-patterns';
import { Secrets, withMarks } from '../base/secrets';
import { decodeText } from '../base/text';
import { UNPRINTABLE } from '../base/words';
import type { FileSystem } from '../project/file-system';
import type { Outside, Terminal } from './command';

// All that a command prints passes here, whatever its format. So each change must leave JSON, XML and Markdown valid.

/** All that JSON has between its strings. */
const JSON_SYNTAX = /^(true|false|null|[\d.,:[\]{}-])*$/;

/** Hiding a plain word, a number or a path everywhere would damage the output. Those are masked only where a plan knows that they are secret. */
const isDistinctive = (text: string): boolean =>
  text.length >= 6 && /^[^\s"\\]+$/.test(text) && !/^[A-Z]?[a-z_./-]*$/.test(text) && !JSON_SYNTAX.test(text);

/** The secrets that are written in the files which a command has read, and on its command line. */
class WrittenSecrets {
  private readonly paths = new Set<string>();
  private readonly found = new Set<string>();
  private secrets: Secrets | undefined;

  noteFile(path: string, bytes: Uint8Array): void {
    if (this.paths.has(path) || bytes.length > LIMITS.fileBytes) return;
    this.paths.add(path);
    this.secrets = undefined;
    for (const line of decodeText(bytes).text.split('\n')) if (SECRET_HINT.test(line)) this.note(line);
  }

  note(text: string): void {
    for (const { start, end } of credentialsIn(text)) if (isDistinctive(text.slice(start, end))) this.found.add(text.slice(start, end));
  }

  mask(text: string): string {
    if (!this.secrets) {
      this.secrets = new Secrets();
      const paths = [...this.paths].join('\n');
      for (const secret of this.found) if (!paths.includes(secret)) this.secrets.add(secret);
    }
    return withMarks(text, this.secrets.spansIn(text, true));
  }
}

const CONTROL = new RegExp(String.raw`(?![\n\t]|\r\n)${UNPRINTABLE.source}`, 'gu');
/** The only escape sequences that Rolecast itself writes. */
const STYLE = /^\[(?:[012]|3[1236])m/;
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Control and bidi characters become `\u202e` and the like, which inside JSON stands for the same. */
function withoutControls(text: string, colour: boolean): string {
  return text.replace(CONTROL, (character, at: number) =>
    colour && character === '\u001b' && STYLE.test(text.slice(at + 1, at + 5)) ? character : escaped(character),
  );
}

/** A CI runner obeys a line that starts with `::error::`, and `##[error]` anywhere. */
function withoutRunnerCommands(text: string): string {
  return text.replace(/^([^\S\n]*:):(?=[a-z][\w-]*(?: .*)?::)/gim, '$1\u200b:').replace(/#(?=#(?:vso)?\[[a-z.-]+[\] ])/gi, escaped);
}

/** The terminal that a command is given. */
export function guarded(outside: Outside, args: readonly string[]): Terminal {
  const { fileSystem: disk, colour } = outside;
  const written = new WrittenSecrets();
  for (const arg of args) written.note(arg);
  const read: FileSystem['read'] = (path) => {
    const bytes = disk.read(path);
    if (bytes) written.noteFile(path, bytes);
    return bytes;
  };
  const safe = (text: string): string => withoutControls(written.mask(text), colour);
  return {
    ...outside,
    env: disk.env ?? {},
    // The language server prints nothing here.
    fileSystem: args[0] === 'lsp' ? disk : (Object.create(disk, { read: { value: read } }) as FileSystem),
    out: (text) => outside.out(withoutRunnerCommands(safe(text))),
    err: (text) => outside.err(withoutRunnerCommands(safe(text))),
    annotate: (text) => outside.out(safe(text)),
  };
}
