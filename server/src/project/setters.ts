import { cached, perObject } from '../base/cache';
import type { SourceFile } from '../base/source';
import { assignedNames, tasksOf, type TaskItem } from '../model/tasks';
import { varsOf } from '../model/variables';
import type { YamlDocument } from '../yaml/nodes';
import { isTestFile, type Project } from './project';

// Which names a project's roles set. Parsing all of it would take too long, so its text says which files to look into.

const keysIn = perObject(({ path, text }: SourceFile) => {
  const maySet = path.includes('/vars/') || /set_fact|register|vars["']?:/.test(text);
  const matches = maySet ? [...text.matchAll(/register: +["']?(\w+)|\b(\w+)["']?[:=]/g)] : [];
  return new Set(matches.map(([, result, key]) => result ?? key ?? ''));
});

function namesGivenBy(item: TaskItem): string[] {
  const inner = item.kind === 'block' ? [...item.body, ...item.rescue, ...item.always].flatMap(namesGivenBy) : assignedNames(item);
  return [...item.vars.keys(), ...inner];
}

const namesSetIn = perObject(
  ({ root }: YamlDocument) => new Set(root?.kind === 'map' ? varsOf(root).keys() : tasksOf(root).flatMap(namesGivenBy)),
);

/** The names that roles' tasks and vars files set, kept up to date file by file. */
class Setters {
  private readonly pathsByKey = new Map<string, Set<string>>();
  private readonly indexed = new Map<string, SourceFile | undefined>();
  private revision: number;

  constructor(private readonly project: Project) {
    this.revision = project.workspace.revision;
    for (const path of project.files)
      if (/\/(tasks|vars)\/.*\.ya?ml$/.test(path.slice(project.root.length)) && !isTestFile(project, path)) this.index(path);
  }

  private index(path: string): void {
    const [older, file] = [this.indexed.get(path), this.project.read(path)];
    for (const key of older ? keysIn(older) : []) {
      const paths = this.pathsByKey.get(key);
      if (paths?.delete(path) && paths.size === 0) this.pathsByKey.delete(key);
    }
    for (const key of file ? keysIn(file) : []) cached(this.pathsByKey, key, () => new Set<string>()).add(path);
    this.indexed.set(path, file);
  }

  has(name: string, except: string | undefined): boolean {
    const { project } = this;
    const { workspace } = project;
    if (this.revision !== workspace.revision)
      for (const path of workspace.changedSince(this.revision)) if (this.indexed.has(path)) this.index(path);
    this.revision = workspace.revision;
    return [...(this.pathsByKey.get(name) ?? [])].some((path) => {
      if (path === except) return false;
      const document = project.load(path);
      return !document || document.problems.length > 0 || namesSetIn(document).has(name);
    });
  }
}

const settersOf = perObject((project: Project) => new Setters(project));

/** Whether some role's tasks or vars files may set a name. Such a name is no option of the user's, even if it has a default. */
export function isSetByRoles(project: Project, name: string, except?: string): boolean {
  return settersOf(project).has(name, except);
}
