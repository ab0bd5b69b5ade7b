import { lineOf, type Location, type SourceFile } from './source';

/** A wrong call or unreadable input. The message is written for the user, and names the file, line and cause where there are any. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Text copied from a web page may hold no-break spaces, which look like any other. */
export function withSpaceHint(file: SourceFile, offset: number, message: string): string {
  const { line } = file.positionAt(offset);
  const suspect = [line, line - 1, line + 1].find((at) => at >= 0 && /^[ -]*\xa0|:\xa0/.test(file.slice(file.lineSpan(at))));
  if (suspect === undefined || message.includes('U+00A0')) return message;
  return `${message} Line ${suspect + 1} has a no-break space (U+00A0), which YAML does not take for a space.`;
}

export function inputErrorAt(location: Location, cause: string): InputError {
  return new InputError(`${location.file.path}:${lineOf(location)}: ${withSpaceHint(location.file, location.start, cause)}`);
}
