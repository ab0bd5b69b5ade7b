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

/** The names that roles' tasks and vars files set, kept up to date file by file. */
class Setters {
  private readonly counts = new Map<string, number>();
  private readonly counted = new Map<string, SourceFile | undefined>();
  private revision: number;

  constructor(private readonly project: Project) {
    this.revision = project.workspace.revision;
    for (const path of project.files)
      if (/\/(tasks|vars)\/.*\.ya?ml$/.test(path.slice(project.root.length)) && !isTestFile(project, path)) this.count(path);
  }

  private count(path: string): void {
    const add = (file: SourceFile | undefined, change: number): void => {
      for (const name of file ? keysIn(file) : []) {
        const count = (this.counts.get(name) ?? 0) + change;
        if (count > 0) this.counts.set(name, count);
        else this.counts.delete(name);
      }
    };
    add(this.counted.get(path), -1);
    this.counted.set(path, this.project.read(path));
    add(this.counted.get(path), 1);
  }

  has(name: string): boolean {
    const { workspace } = this.project;
    if (this.revision !== workspace.revision)
      for (const path of workspace.changedSince(this.revision)) if (this.counted.has(path)) this.count(path);
    this.revision = workspace.revision;
    return this.counts.has(name);
  }
}

const settersOf = perObject((project: Project) => new Setters(project));

/** Whether some role's tasks or vars files may set a name. Such a name is no option of the user's, even if it has a default. */
export function isSetByRoles(project: Project, name: string): boolean {
  return settersOf(project).has(name);
}

const pluginFiles = perObject((project: Project) => project.files.filter((path) => /\/(\w+_plugins|plugins\/\w+)\/.*\.py$/.test(path)));

/** Whether a plugin hands over what another Python module has, so that its own text does not list the names. */
const listsNoNames = perObject(({ text }: SourceFile): boolean => {
  const source = /\bdef (?:filters|tests)\(self\b[^]*?\breturn (\w+)/.exec(text)?.[1];
  return source !== undefined && new RegExp(`^\\s*(from \\S+ )?import .*\\b${source}\\b`, 'm').test(text);
});

function lacksADependency(project: Project): boolean {
  return project.roles.some((from) =>
    from.meta.dependencies.some(
      ({ nameNode }) => !findRole(project, textOf(nameNode) ?? '', { playbookFolder: project.root, from, collections: [] }),
    ),
  );
}

const pluginAnswers = (): Map<string, boolean> => new Map();

/** Whether the project, or a role that it lacks, may bring a filter, test or lookup of this name. Its code is searched as text, and never run. */
export function mayHavePlugin(project: Project, kind: string, name: string): boolean {
  return cached(project.derive(pluginAnswers), `${kind} ${name}`, () => searchPlugins(project, kind, name));
}

function searchPlugins(project: Project, kind: string, name: string): boolean {
  if (name.includes('.') || (project.ansibleConfig?.pluginPaths ?? []).some((path) => path.includes(kind) && !project.mayRead(path)))
    return true;
  const mayBringIt = (path: string): boolean => {
    const file = project.read(path);
    return baseName(path) === `${name}.py` || !file || file.text.includes(name) || listsNoNames(file);
  };
  return (
    project.derive(lacksADependency) ||
    pluginFiles(project).some((path) => path.slice(project.root.length).includes(kind) && mayBringIt(path))
  );
}
