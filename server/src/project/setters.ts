import { cached, perObject } from '../base/cache';
import { baseName, isInside } from '../base/paths';
import type { SourceFile } from '../base/source';
import { assignedNames, childrenOf, flattenTasks, tasksOf, type TaskItem } from '../model/tasks';
import { varsOf } from '../model/variables';
import type { YamlDocument } from '../yaml/nodes';
import { isTestFile, type Project } from './project';
import type { Role } from './role';

// Which names a project's roles set. Parsing all of it would take too long, so its text says which files to look into.

const keysIn = perObject(({ path, text }: SourceFile) => {
  const maySet = path.includes('/vars/') || /set_fact|register|vars["']?:/.test(text);
  const matches = maySet ? [...text.matchAll(/register: +["']?(\w+)|\b(\w+)["']?[:=]/g)] : [];
  return new Set(matches.map(([, result, key]) => result ?? key ?? ''));
});

function namesGivenBy(item: TaskItem): string[] {
  const inner = item.kind === 'block' ? childrenOf(item).flatMap(namesGivenBy) : assignedNames(item);
  return [...item.vars.keys(), ...inner];
}

const namesSetIn = perObject(
  ({ root }: YamlDocument) => new Set(root?.kind === 'map' ? varsOf(root).keys() : tasksOf(root).flatMap(namesGivenBy)),
);

const namesAssignedIn = perObject(({ root }: YamlDocument) => new Set(flattenTasks(tasksOf(root)).flatMap(assignedNames)));

export interface Exceptions {
  /** A vars file that holds the user's settings. */
  readonly settings?: string | undefined;
  /** The role that has the name among its defaults, or takes it as an input. Other roles that pass it a value are its users. */
  readonly owner?: Role | undefined;
}

/** The names that roles' tasks and vars files set, kept up to date file by file. */
class Setters {
  private readonly pathsByKey = new Map<string, Set<string>>();
  private readonly indexed = new Map<string, SourceFile | undefined>();
  private revision: number;

  constructor(private readonly project: Project) {
    this.revision = project.workspace.revision;
    for (const path of project.files)
      if (/\/(tasks|vars)\/.*\.ya?ml$/.test(project.fromRoot(path)) && !isTestFile(project, path)) this.index(path);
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

  has(name: string, { settings, owner }: Exceptions): boolean {
    const { project } = this;
    const { workspace } = project;
    if (this.revision !== workspace.revision)
      for (const path of workspace.changedSince(this.revision)) if (this.indexed.has(path)) this.index(path);
    this.revision = workspace.revision;
    return [...(this.pathsByKey.get(name) ?? [])].some((path) => {
      if (path === settings) return false;
      const document = project.load(path);
      if (!document || document.problems.length > 0) return true;
      // A vars file other than `main` often holds the values for one system.
      const isForCalls = document.root?.kind !== 'map' || baseName(path).startsWith('main.');
      const isUser = owner !== undefined && !isInside(owner.path, path) && isForCalls;
      return (isUser ? namesAssignedIn : namesSetIn)(document).has(name);
    });
  }
}

const settersOf = perObject((project: Project) => new Setters(project));

/** Whether some role's tasks or vars files may set a name. Such a name is no option of the user's, even if it has a default. */
export function isSetByRoles(project: Project, name: string, exceptions: Exceptions = {}): boolean {
  return settersOf(project).has(name, exceptions);
}
