import { cached, perObject } from '../base/cache';
import { baseName } from '../base/paths';
import type { SourceFile } from '../base/source';
import { textOf } from '../model/values';
import { isTestFile, type Project } from './project';
import { findRole } from './role-lookup';

// Questions about a whole project that are answered from its text, since parsing all of it would take too long.

const keysIn = perObject((file: SourceFile) => {
  const keys = new Set<string>();
  for (const match of file.text.matchAll(/^[ \t]*(\w+):(?: +(\w+)\b(?!=))?|\s(\w+)=(?!=)/gm)) {
    keys.add((match[1] === 'register' ? match[2] : (match[1] ?? match[3])) ?? '');
  }
  return keys;
});

function runTimeSetters(project: Project): { files: SourceFile[]; answers: Map<string, boolean> } {
  const paths = project.files.filter(
    (path) => /\/(tasks|vars)\/.*\.ya?ml$/.test(path.slice(project.root.length)) && !isTestFile(project, path),
  );
  return { files: paths.flatMap((path) => project.read(path) ?? []), answers: new Map() };
}

/** Whether some role's tasks or vars files may set a name. Such a name is no option of the user's, even if it has a default. */
export function isSetByRoles(project: Project, name: string): boolean {
  const { files, answers } = project.derive(runTimeSetters);
  return cached(answers, name, () => files.some((file) => keysIn(file).has(name)));
}

const pluginFiles = perObject((project: Project) => project.files.filter((path) => /\/(\w+_plugins|plugins\/\w+)\/.*\.py$/.test(path)));

function lacksADependency(project: Project): boolean {
  return project.roles.some((from) =>
    from.meta.dependencies.some(
      ({ nameNode }) => !findRole(project, textOf(nameNode) ?? '', { playbookFolder: project.root, from, collections: [] }),
    ),
  );
}

/** Whether the project, or a role that it lacks, may bring a filter, test or lookup of this name. Its code is searched as text, and never run. */
export function mayHavePlugin(project: Project, kind: string, name: string): boolean {
  if (name.includes('.') || (project.ansibleConfig?.pluginPaths ?? []).some((path) => path.includes(kind) && !project.mayRead(path)))
    return true;
  return (
    project.derive(lacksADependency) ||
    pluginFiles(project).some(
      (path) =>
        path.slice(project.root.length).includes(kind) &&
        (baseName(path) === `${name}.py` || (project.read(path)?.text.includes(name) ?? true)),
    )
  );
}
