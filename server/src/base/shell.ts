const SINGLE = /'([^']*)'?/y;
const DOUBLE = /"((?:[^"\\]|\\[^])*)"?/y;
const REDIRECTION = /(?:\d*|&)(<<<|<<-?|>>|>\||[<>]&|<>|[<>])[ \t]*/y;
const SUBSTITUTION = /`[^`]*`?|\$\{[^}]*\}?/y;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** The end of a `$(...)`, `${...}` or backquoted command at `start`, or `start` if there is none. */
function substitutionEnd(text: string, start: number): number {
  if (!text.startsWith('$(', start)) return start + (matchAt(SUBSTITUTION, text, start)?.[0].length ?? 0);
  let depth = 0;
  for (let index = start + 1; index < text.length; index++) {
    if (text[index] === '(') depth++;
    else if (text[index] === ')' && --depth === 0) return index + 1;
  }
  return text.length;
}

/** One word without its quotes. In a `shell`, operators end it too, and a substitution stays whole. */
function readWord(text: string, start: number, shell: boolean): { word: string; end: number } {
  const stops = shell ? ' \t\r\n;&|<>()' : ' \t\r\n';
  let [word, index] = ['', start];
  while (index < text.length && !stops.includes(text.charAt(index))) {
    const char = text.charAt(index);
    const quoted = char === "'" || char === '"' ? matchAt(char === '"' ? DOUBLE : SINGLE, text, index) : null;
    if (quoted) {
      const inner = quoted[1] ?? '';
      word += char === "'" ? inner : inner.replace(shell ? /\\(?:\n|(["\\$`]))/g : /\\(["\\])/g, '$1');
      index += quoted[0].length;
    } else if (char === '\\') {
      if (!shell || text[index + 1] !== '\n') word += text.charAt(index + 1);
      index += 2;
    } else {
      const end = Math.max(index + 1, shell ? substitutionEnd(text, index) : 0);
      word += text.slice(index, end);
      index = end;
    }
  }
  return { word, end: index };
}

/** Splits as Python's `shlex.split` does, and so as the `command` module does. An unclosed quote runs to the end. */
export function shellWords(text: string): string[] {
  const words: string[] = [];
  for (let index = 0; index < text.length; index++) {
    if (' \t\r\n'.includes(text.charAt(index))) continue;
    const { word, end } = readWord(text, index, false);
    words.push(word);
    index = end;
  }
  return words;
}

function lineEnd(text: string, index: number): number {
  const end = text.indexOf('\n', index);
  return end < 0 ? text.length : end;
}

function skipHereDocument(text: string, start: number, delimiter: string): number {
  for (let index = start; index < text.length;) {
    const line = text.slice(index, lineEnd(text, index));
    index += line.length + 1;
    if (line.trim() === delimiter) return index;
  }
  return text.length;
}

/** An escaped character, or a text in quotes. */
export const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;

export interface ShellScript {
  /** The words of each simple command, without quotes, comments, redirections and here-documents. */
  readonly commands: string[][];
  /** The operators, such as `>>`, `&>` and the `<(` of a process substitution. */
  readonly redirections: string[];
  /** Each word of `commands` with its quotes. */
  readonly written: string[];
}

export function parseShell(text: string): ShellScript {
  const commands: string[][] = [];
  const redirections: string[] = [];
  const written: string[] = [];
  const delimiters: string[] = [];
  let words: string[] = [];
  for (let index = 0; index < text.length;) {
    const char = text.charAt(index);
    const redirection = matchAt(REDIRECTION, text, index);
    if (redirection) {
      const { word, end } = readWord(text, index + redirection[0].length, true);
      redirections.push(redirection[0].replace(/^\d+/, '').trim() + (text.startsWith('(', index + redirection[0].length) ? '(' : ''));
      if (redirection[1] === '<<' || redirection[1] === '<<-') delimiters.push(word);
      index = end;
    } else if (';&|()\n'.includes(char)) {
      if (words.length > 0) commands.push(words);
      words = [];
      index++;
      if (char === '\n') for (const delimiter of delimiters.splice(0)) index = skipHereDocument(text, index, delimiter);
    } else if (' \t\r'.includes(char)) index++;
    else if (text.startsWith('\\\n', index)) index += 2;
    else if (char === '#') index = lineEnd(text, index);
    else {
      const { word, end } = readWord(text, index, true);
      words.push(word);
      written.push(text.slice(index, end));
      index = end;
    }
  }
  return { commands: words.length > 0 ? [...commands, words] : commands, redirections, written };
}
