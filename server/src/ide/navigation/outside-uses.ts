import { fileAndLine } from '../../base/paths';
import { assigns, runnersOf } from '../../project/command-lines';
import { filesAround } from '../../project/files-around';
import { isTestFile, type Project } from '../../project/project';
import { hasYamlExtension } from '../../project/yaml-files';
import { targetsOf, type FileReference } from '../../semantic/file-references';
import { allFiles, fileReferencesIn, filesMentioning } from '../../semantic/files';
import type { Occurrence } from '../../semantic/occurrences';

// Who else may read or set a variable, where a rename cannot follow.

const shortName = (call: FileReference): string => call.file.slice(call).replace(/.*[./]/, '');

/** Tests call roles by other names, and so do projects that are installed before they are run. */
function absentRoles(project: Project): FileReference[] {
  const own = new Set(project.roles.map(({ name }) => name));
  const isAbsent = (call: FileReference): boolean => !own.has(shortName(call)) && targetsOf(project, call).length === 0;
  return filesMentioning(project, /role|dependencies/)
    .flatMap((file) => (isTestFile(project, file.path) ? [] : fileReferencesIn(project, file)))
    .filter((each) => each.kind === 'role' && typeof each.name === 'string' && isAbsent(each));
}

/** A role that the project calls and lacks may take a variable with its prefix, or one that a play or inventory sets for no other reader. */
export function useByAbsentRole(project: Project, name: string, occurrences: readonly Occurrence[]): string | undefined {
  const calls = project.derive(absentRoles);
  const isUnread = occurrences.every(({ access, file }) => access !== 'read' && !project.roleOf(file.path));
  const call = calls.find((each) => name.startsWith(`${shortName(each).replaceAll('-', '_')}_`)) ?? (isUnread ? calls[0] : undefined);
  return call && `it may be for the role ${call.file.slice(call)} (${fileAndLine(project.root, call)}), which is not in the project`;
}

/** The scripts that run Ansible and give the name a value, and the YAML files around the project that have it. */
export function settersAround(project: Project, name: string): string[] {
  return [...runnersOf(project, allFiles(project)), ...project.consultAll(filesAround(project).filter(hasYamlExtension))]
    .filter(({ text }) => assigns(text, name))
    .map(({ path }) => path);
}
