import type { SourceFile } from '../../base/source';
import { wordPattern } from '../../base/words';
import { mapOf } from '../../model/values';
import { filesAround } from '../../project/files-around';
import type { Project } from '../../project/project';
import { occurrencesInDocument } from '../../semantic/occurrences';
import type { YamlDocument, YamlNode } from '../../yaml/nodes';

const MAY_NAME_VARIABLES = /\.(ya?ml|md|rst|ini|json|py)$|\/(hosts|inventory|README|all)$/;

/** Playbooks with an `ansible.cfg` of their own are still run with the inventory of the repository around them, or by its programs. */
const variablesAround = (project: Project): string[] => filesAround(project).filter((path) => /\/(group|host)_vars\/|\.py$/.test(path));

const textFiles = (project: Project): SourceFile[] =>
  project.consultAll([...project.files, ...variablesAround(project)].filter((path) => MAY_NAME_VARIABLES.test(path)));

/** The project's files, templates aside, in which a name stands. */
export function filesNaming(project: Project, name: string): SourceFile[] {
  const word = wordPattern(name);
  return project.derive(textFiles).filter(({ text }) => text.includes(name) && text.search(word) >= 0);
}

/** Programs that run Ansible, such as Zuul and AWX, hand it the variables that their own files have under `vars` or `extra_vars`. */
function isUnderVars(node: YamlNode | undefined, name: string, seen = new Set<YamlNode>()): boolean {
  if (!node || seen.size === seen.add(node).size) return false;
  if (node.kind === 'seq') return node.items.some((item) => isUnderVars(item, name, seen));
  const map = mapOf(node);
  return (
    map !== undefined &&
    (['vars', 'extra_vars'].some((key) => mapOf(map.get(key))?.get(name)) ||
      map.entries.some(({ value }) => isUnderVars(value, name, seen)))
  );
}

const isSetIn = (document: YamlDocument, name: string): boolean =>
  occurrencesInDocument(document).some((each) => each.name === name && each.access !== 'read') || isUnderVars(document.root, name);

export function isSetByProject(project: Project, name: string): boolean {
  const documents = filesNaming(project, name).flatMap(({ path }) => (/\.ya?ml$/.test(path) ? (project.load(path) ?? []) : []));
  return documents.some((document) => isSetIn(document, name));
}

/** Whether the project sets a variable somewhere, or tells its users to, in a comment or a document. */
export function isKnownToProject(project: Project, name: string, files: readonly SourceFile[] = filesNaming(project, name)): boolean {
  const inComment = new RegExp(`^\\s*#[^{\\n]*${wordPattern(name).source}`, 'm');
  return files.some(({ path, text }) => {
    const document = /\.ya?ml$/.test(path) && !inComment.test(text) ? project.load(path) : undefined;
    return !document || isSetIn(document, name);
  });
}
