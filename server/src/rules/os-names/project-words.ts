import type { SourceFile } from '../../base/source';
import type { Project } from '../../project/project';
import { candidatesMentioning, wordPattern } from '../../semantic/files';
import { occurrencesIn } from '../../semantic/occurrences';

const prose = (project: Project): SourceFile[] => project.readAll(project.files.filter((path) => /\.(md|rst|py)$|\/README$/.test(path)));

/** Whether the project sets a variable somewhere, or tells its users to: in its documents, a comment, or the template of a vars file. */
export function isKnownToProject(project: Project, name: string): boolean {
  const word = wordPattern(name);
  const asSetting = new RegExp(`^\\s*(#[^{\\n]*${word.source}|${word.source}:)`, 'm');
  const isSet = (file: SourceFile): boolean =>
    asSetting.test(file.text) || occurrencesIn(project, file).some((each) => each.name === name && each.access !== 'read');
  return candidatesMentioning(project, name).some(isSet) || project.derive(prose).some(({ text }) => text.search(word) >= 0);
}
