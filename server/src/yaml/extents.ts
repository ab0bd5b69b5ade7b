import type { ScalarBody } from './scalar-text';

// Where things end as Ansible reads them. `indent` is the column of the enclosing block collection, or -1 at the top.

function isBlank(char: string | undefined): boolean {
  return char === ' ' || char === '\n' || char === '\r' || char === '\t' || char === undefined;
}

function skipSpaces(text: string, offset: number): number {
  while (text[offset] === ' ' || text[offset] === '\t') offset++;
  return offset;
}

export function trimEnd(text: string, start: number, end: number): number {
  while (end > start && isBlank(text[end - 1])) end--;
  return end;
}

/** Before the line break. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  if (end < 0) return text.length;
  return end > offset && text[end - 1] === '\r' ? end - 1 : end;
}

function nextLine(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

/** Whether only blanks or a comment follow on the line. */
export function endsLine(text: string, offset: number): boolean {
  const char = text[skipSpaces(text, offset)];
  return char === '#' || isBlank(char);
}

/** Whether the colon of a key follows. */
export function colonFollows(text: string, offset: number): boolean {
  const at = skipSpaces(text, offset);
  return text[at] === ':' && isBlank(text[at + 1]);
}

/** The end of the line's text before any comment. */
export function valueEnd(text: string, start: number): number {
  const line = text.slice(start, lineEnd(text, start));
  const comment = line.search(/[ \t]#[^"'}]*$/);
  return trimEnd(text, start, start + (comment < 0 ? line.length : comment));
}

/** The end of the last line, from that of `start` and up to `limit`, before one that is indented by `indent` or less. */
export function indentedEnd(text: string, start: number, indent: number, limit = text.length): number {
  let end = lineEnd(text, start);
  for (let line = nextLine(text, start); line < limit; line = nextLine(text, line)) {
    const first = skipSpaces(text, line);
    if (endsLine(text, first)) continue;
    if (first - line <= indent) break;
    end = lineEnd(text, first);
  }
  return trimEnd(text, start, Math.min(end, limit));
}

/** Past the quote that closes the one at `start`, or -1. */
export function quotedEnd(text: string, start: number): number {
  const quote = text.charAt(start);
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    if (quote === "'") {
      if (text[at + 1] !== "'") return at + 1;
      at++;
    } else {
      let backslashes = 0;
      while (text[at - 1 - backslashes] === '\\') backslashes++;
      if (backslashes % 2 === 0) return at + 1;
    }
  }
  return -1;
}

/** The end of a value that holds Jinja but lacks its quotes: the first match of `stop` outside the braces, else `limit`. */
export function templateEnd(text: string, start: number, limit: number, stop: RegExp): number {
  let depth = 0;
  for (let at = start; at < limit; at++) {
    stop.lastIndex = at;
    if (depth === 0 && stop.test(text)) return trimEnd(text, start, at);
    if (text[at] === '{') depth++;
    else if (text[at] === '}' && depth > 0) depth--;
  }
  return depth === 0 ? limit : Math.min(limit, valueEnd(text, start));
}

/** The lines of the block scalar whose header is at `start`. `stated` is the header's indentation digit, or 0. */
export function blockBody(text: string, start: number, indent: number, stated: number): ScalarBody {
  let width = stated > 0 ? Math.max(indent, 0) + stated : 0;
  let widestBlank = 0;
  let line = nextLine(text, start);
  for (; line < text.length; line = nextLine(text, line)) {
    let first = line;
    while (text[first] === ' ') first++;
    if (first === text.length || text[first] === '\n' || text[first] === '\r') widestBlank = Math.max(widestBlank, first - line);
    else if (first - line < (width ||= Math.max(first - line, widestBlank, indent + 1, 1))) break;
  }
  return { start, end: line, indent: width || Math.max(widestBlank, indent + 1, 1) };
}
