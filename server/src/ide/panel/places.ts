import type { Location } from '../../base/source';
import type { Place } from './messages';

export function placeOf(location: Location): Place;
export function placeOf(location: Location | undefined): Place | undefined;
export function placeOf(location: Location | undefined): Place | undefined {
  // Values that were typed into the panel come from no file.
  if (!location || location.file.path === '') return undefined;
  const { file, start, end } = location;
  const { line, character } = file.positionAt(start);
  return { path: file.path, line: line + 1, column: character + 1, endLine: file.positionAt(Math.max(start, end - 1)).line + 1 };
}

export function startOfFile(path: string): Place {
  return { path, line: 1, column: 1, endLine: 1 };
}
