import type { FileEdit } from '../../base/file-edits';
import type { Location } from '../../base/source';
import { fixIn } from '../engine/findings';
import type { Fix } from '../engine/rule';
import { together } from './task-edits';

/** A fix that guesses at what was meant. None if one of its edits could not be made. */
export function guess(title: string, ...parts: readonly (FileEdit | undefined)[]): Fix[] {
  const edits = together(...parts);
  return edits ? [{ title, safe: false, edits }] : [];
}

export const editorOnly = (fixes: readonly Fix[]): Fix[] => fixes.map((fix) => ({ ...fix, editorOnly: true }));

export const editedPaths = (fixes: readonly Fix[]): string[] => [...new Set(fixes.flatMap(({ edits }) => edits.map(({ path }) => path)))];

/** Several fixes as one. Where they edit one file, the last wins. */
export function combined(title: string, fixes: readonly Fix[]): Fix[] {
  const whole = guess(title, ...new Map(fixes.flatMap(({ edits }) => edits).map((edit) => [edit.path, edit])).values());
  return fixes.some((fix) => fix.editorOnly) ? editorOnly(whole) : whole;
}

/** A fix that puts a text in a place. */
export function replaceWith(place: Location, text: string, title = `Write \`${text}\``, safe = false): Fix[] {
  return [fixIn(place, title, safe, [{ start: place.start, end: place.end, text }])];
}

/** A fix for a misspelt name. None if the place holds more than the name, such as quotes. */
export function respell(place: Location, name: string, meant: string): Fix[] {
  return place.file.slice(place) === name ? replaceWith(place, meant, `Change to \`${meant}\``) : [];
}
