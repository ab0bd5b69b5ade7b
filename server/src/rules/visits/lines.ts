import type { Location } from '../../base/source';
import { writtenBy } from '../../plan/query/files';
import type { Step } from '../../plan/query/steps';
import type { Visit } from '../engine/rule';
import { isRemoval, PATH_KEYS, placeOfArgument, textArgument } from './arguments';

export interface WrittenLine {
  readonly text: string;
  /** Its line in a template, or else the task's argument. */
  readonly place: Location;
}

export const placeOfText = (step: Step): Location => placeOfArgument(step, 'line', 'block', 'replace', 'content', 'src');

/** The lines that a task which writes or edits a file certainly puts there. */
export function linesWrittenBy(visit: Visit): WrittenLine[] {
  const { step, run } = visit;
  if (isRemoval(visit)) return [];
  const [edit, argument] = [textArgument(run, 'line', 'block', 'replace'), placeOfText(step)];
  if (edit !== undefined) return edit.split('\n').map((text) => ({ text, place: argument }));
  return (
    writtenBy(step, run)?.written.lines.flatMap(({ text, certain, origin }) => (certain ? { text, place: origin ?? argument } : [])) ?? []
  );
}

export function sshdLines(visit: Visit): WrittenLine[] {
  return /^\/etc\/ssh\/sshd_config(\.d\/.*)?$/.test(textArgument(visit.run, ...PATH_KEYS) ?? '') ? linesWrittenBy(visit) : [];
}
