import { perObject } from '../base/cache';
import type { SourceFile } from '../base/source';
import { isTestFile, type Project } from './project';

// Questions about a whole project that are answered from its text, since parsing all of it would take too long.

const keysIn = perObject((file: SourceFile) => {
  const keys = new Set<string>();
  for (const match of file.text.matchAll(/^[ \t]*(\w+):(?: +(\w+)\b(?!=))?|\s(\w+)=(?!=)/gm)) {
    keys.add((match[1] === 'register' ? match[2] : (match[1] ?? match[3])) ?? '');
  }
  // In flow style, or after the dash of a task.
  for (const [, result, facts] of file.text.matchAll(/[-{,] *register: +(\w+)|\bset_fact: +\{(?!\{)(.*)/g))
    for (const name of result === undefined ? (facts?.match(/\w+(?=["']?: )/g) ?? []) : [result]) keys.add(name);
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
