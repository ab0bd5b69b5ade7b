import { isInside } from '../../base/paths';
import { filesOf, type Line } from '../../plan/query/files';
import type { Visit } from '../engine/context';
import { isRemoval, placeOfArgument, textArgument } from '../visits/arguments';

export const SSHD_WRITERS = ['lineinfile', 'blockinfile', 'replace', 'copy', 'template'];

export function writesSshdConfig(visit: Visit): boolean {
  const path = SSHD_WRITERS.includes(visit.step.module) ? textArgument(visit.run, 'path', 'dest', 'destfile') : undefined;
  return path !== undefined && isInside('/etc/ssh', path) && /\/sshd_config(\.d\/.*)?$/.test(path) && !isRemoval(visit);
}

/** The lines that a task certainly puts into sshd's settings. */
export function sshdLines({ plan, step, run }: Visit): Pick<Line, 'text' | 'origin'>[] {
  const edit = textArgument(run, 'line', 'block', 'replace');
  if (edit !== undefined) return edit.split('\n').map((text) => ({ text, origin: placeOfArgument(step, 'line', 'block', 'replace') }));
  return (
    filesOf(plan)
      .find((file) => file.run === run)
      ?.content.lines.filter(({ certain }) => certain) ?? []
  );
}
