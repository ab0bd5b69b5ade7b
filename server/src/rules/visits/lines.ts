import type { Location } from '../../base/source';
import { writtenBy } from '../../plan/query/files';
import type { Step } from '../../plan/query/steps';
import type { Visit } from '../engine/rule';
import { isRemoval, PATH_KEYS, placeOfArgument, textArgument, WRITERS } from './arguments';

export interface WrittenLine {
  readonly text: string;
  /** Its line in a template, or else the task's argument. */
  readonly place: Location;
}

export const SSHD_CONFIG = /^\/etc\/ssh\/sshd_config(\.d\/.*)?$/;

export const placeOfText = (step: Step): Location => placeOfArgument(step, 'line', 'block', 'replace', 'content', 'src');

/** The lines that a task certainly puts into a file whose path matches. */
export function linesWrittenTo(visit: Visit, paths: RegExp): WrittenLine[] {
  const { step, run } = visit;
  const path = WRITERS.includes(step.module) ? textArgument(run, ...PATH_KEYS) : undefined;
  if (path === undefined || !paths.test(path) || isRemoval(visit)) return [];
  const [edit, argument] = [textArgument(run, 'line', 'block', 'replace'), placeOfText(step)];
  if (edit !== undefined) return edit.split('\n').map((text) => ({ text, place: argument }));
  return (
    writtenBy(step, run)?.written.lines.flatMap(({ text, certain, origin }) => (certain ? { text, place: origin ?? argument } : [])) ?? []
  );
}
