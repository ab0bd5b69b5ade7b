import type { Location } from '../../base/source';
import { writtenBy } from '../../plan/query/files';
import type { Step } from '../../plan/query/steps';
import type { Visit } from '../engine/rule';
import { isRemoval, PATH_KEYS, placeOfArgument, textArgument, WRITERS } from '../visits/arguments';

/** The lines that a task certainly puts into sshd's settings. */
export function sshdLines(visit: Visit): string[] {
  const { step, run } = visit;
  const path = WRITERS.includes(step.module) ? textArgument(run, ...PATH_KEYS) : undefined;
  if (path === undefined || !/^\/etc\/ssh\/sshd_config(\.d\/.*)?$/.test(path) || isRemoval(visit)) return [];
  const edit = textArgument(run, 'line', 'block', 'replace');
  return edit?.split('\n') ?? writtenBy(step, run)?.written.lines.flatMap(({ text, certain }) => (certain ? text : [])) ?? [];
}

export const placeOfText = (step: Step): Location => placeOfArgument(step, 'line', 'block', 'replace', 'content', 'src');
