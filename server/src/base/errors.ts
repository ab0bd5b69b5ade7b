import { lineOf, type Location } from './source';

/** A wrong call or unreadable input. The message is written for the user, and names the file, line and cause where there are any. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function inputErrorAt(location: Location, cause: string): InputError {
  return new InputError(`${location.file.path}:${lineOf(location)}: ${cause}`);
}
