import type { SourceFile } from '../../base/source';
import type { Project } from '../../project/project';
import { wordPattern } from '../../semantic/files';
import { occurrencesInDocument } from '../../semantic/occurrences';

const MAY_NAME_VARIABLES = /\.(ya?ml|md|rst|ini|json|py)$|\/(hosts|inventory|README|all)$/;

const textFiles = (project: Project): SourceFile[] => project.readAll(project.files.filter((path) => MAY_NAME_VARIABLES.test(path)));

/** The project's files, templates aside, in which a name stands. */
export function filesNaming(project: Project, name: string): SourceFile[] {
  const word = wordPattern(name);
  return project.derive(textFiles).filter(({ text }) => text.includes(name) && text.search(word) >= 0);
}

/** Whether the project sets a variable somewhere, or tells its users to, in a comment or a document. */
export function isKnownToProject(project: Project, name: string, files: readonly SourceFile[] = filesNaming(project, name)): boolean {
  const inComment = new RegExp(`^\\s*#[^{\\n]*${wordPattern(name).source}`, 'm');
  return files.some(({ path, text }) => {
    const document = /\.ya?ml$/.test(path) && !inComment.test(text) ? project.load(path) : undefined;
    return !document || occurrencesInDocument(document).some((each) => each.name === name && each.access !== 'read');
  });
}
