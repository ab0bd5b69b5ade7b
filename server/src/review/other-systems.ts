import { wordList } from '../base/words';
import { HOSTS, textFact, type Host } from '../catalog/hosts';
import type { Setup } from '../plan/query/setup';
import type { ChangedFile } from './options/changed-files';

const namesOf = ({ facts }: Host): string[] => [textFact(facts, 'distribution'), textFact(facts, 'os_family')];

/** The lines that only one version of a file has. */
function changedLines(before: Setup, after: Setup, { path, oldPath }: ChangedFile): string[] {
  const [old = [], current = []] = [before.project.read(oldPath), after.project.read(path)].map((file) =>
    (file?.text ?? '').split('\n').map((line) => line.trim()),
  );
  const [inOld, inCurrent] = [new Set(old), new Set(current)];
  return [...old.filter((line) => !inCurrent.has(line)), ...current.filter((line) => !inOld.has(line))];
}

/** A change may be meant for a system that was not compared. Whoever chose the hosts knows that. */
export function otherSystemNotes(before: Setup, after: Setup, files: readonly ChangedFile[]): string[] {
  if (after.scenario.hosts !== undefined) return [];
  const text = files.flatMap((file) => (file.kind === 'other' ? changedLines(before, after, file) : [])).join('\n');
  const compared = new Set(after.hosts.flatMap(namesOf));
  const isNamed = (name: string): boolean => !compared.has(name) && (text.includes(`'${name}'`) || text.includes(`"${name}"`));
  const names = [...new Set(HOSTS.flatMap(namesOf))].filter(isNamed);
  return names.length > 0 ? [`The changed code also names ${wordList(names)}, which none of these hosts is.`] : [];
}
