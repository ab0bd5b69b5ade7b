import { cached } from '../base/cache';
import { baseName, extension, joinPath } from '../base/paths';
import { combineTables } from '../model/hash-merge';
import { installsFrom, namesFilteredByAll, PACKAGE_WORD, packageMapOf, type PackageMap } from '../model/package-map';
import { metaOf, type RoleMeta } from '../model/role-meta';
import { assignedNames, flattenTasks, tasksOf, type Task } from '../model/tasks';
import { mapOf } from '../model/values';
import { varsOf, type VarTable } from '../model/variables';
import type { YamlEntry, YamlNode } from '../yaml/nodes';
import type { Project } from './project';
import { sourcesBelow } from './source-files';
import type { Workspace } from './workspace';
import { filesBelow, findYamlFiles, hasYamlExtension } from './yaml-files';

export type RolePart = 'tasks' | 'handlers' | 'defaults' | 'vars' | 'meta';

export const ROLE_PARTS: readonly RolePart[] = ['tasks', 'handlers', 'defaults', 'vars', 'meta'];

export function looksLikeRole(workspace: Workspace, folder: string): boolean {
  const hasMain = (part: RolePart): boolean =>
    findYamlFiles(workspace, joinPath(folder, part), 'main', { folders: true, bareFirst: false }).some(hasYamlExtension);
  const hasBareTasks = (): boolean => workspace.isFile(joinPath(folder, 'tasks/main'));
  const isUnderRoles = (): boolean =>
    folder.includes('/roles/') && ROLE_PARTS.some((part) => workspace.isDirectory(joinPath(folder, part)));
  return hasMain('tasks') || hasMain('defaults') || hasMain('meta') || hasBareTasks() || isUnderRoles();
}

/** A role's folder. What it returns follows the workspace's edits. */
export class Role {
  private readonly found = new Map<string, readonly string[]>();
  private readonly derived = new Map<string, unknown>();
  private derivedAt = -1;
  private readonly mainFiles = new Map<RolePart, readonly string[]>();
  private allYaml: readonly string[] | undefined;
  /** As a playbook would name it: its path below `roles/`, or its folder. */
  readonly name: string;

  constructor(
    readonly project: Project,
    readonly path: string,
  ) {
    const at = path.lastIndexOf('/roles/');
    this.name = at >= project.root.length ? path.slice(at + '/roles/'.length) : baseName(path);
  }

  private derive<T>(key: string, compute: () => T): T {
    const { revision } = this.project.workspace;
    if (this.derivedAt !== revision) this.derived.clear();
    this.derivedAt = revision;
    return cached(this.derived, key, compute) as T;
  }

  /** The files that Ansible loads for a part: `main`, or what `tasks_from` and its like name. */
  entryFiles(part: RolePart, from?: string): readonly string[] {
    const find = (): string[] =>
      findYamlFiles(this.project.workspace, joinPath(this.path, part), from ?? 'main', {
        folders: part === 'defaults' || part === 'vars',
        bareFirst: from !== undefined,
      });
    return from ? cached(this.found, `${part}/${from}`, find) : cached(this.mainFiles, part, find);
  }

  /** Every YAML file of a part. */
  files(part: RolePart): readonly string[] {
    const isYaml = (file: string): boolean => hasYamlExtension(file) || (extension(file) === '' && !/^[A-Z]+$/.test(baseName(file)));
    return cached(this.found, part, () => filesBelow(this.project.workspace, joinPath(this.path, part)).filter(isYaml));
  }

  get yamlFiles(): readonly string[] {
    return (this.allYaml ??= ROLE_PARTS.flatMap((part) => this.files(part)));
  }

  get templateFiles(): readonly string[] {
    return cached(this.found, 'templates', () => sourcesBelow(this.project, joinPath(this.path, 'templates')));
  }

  private rootOf(path: string | undefined): YamlNode | undefined {
    return path === undefined ? undefined : this.project.load(path)?.root;
  }

  variables(part: 'defaults' | 'vars', from?: string): VarTable {
    return this.derive(from ? `${part}/${from}` : part, () =>
      combineTables(
        this.entryFiles(part, from).map((file) => varsOf(this.rootOf(file))),
        this.project.ansibleConfig?.hashMerge === true,
      ),
    );
  }

  get meta(): RoleMeta {
    return this.derive('meta', () => metaOf(this.rootOf(this.entryFiles('meta')[0])));
  }

  /** An entry point's part of `argument_specs`. */
  argumentSpec(entryPoint = 'main'): YamlEntry | undefined {
    const specs = this.derive('specs', () => {
      const file = this.entryFiles('meta', 'argument_specs')[0] ?? this.entryFiles('meta')[0];
      return mapOf(mapOf(this.rootOf(file))?.get('argument_specs'));
    });
    return specs?.entry(entryPoint);
  }

  /** Those of all its task files, whether or not anything includes them. */
  get tasks(): readonly Task[] {
    return this.derive('tasks', () => this.files('tasks').flatMap((file) => flattenTasks(tasksOf(this.rootOf(file)))));
  }

  /** The names that it sets while it runs, on whichever host: by `set_fact` and `register`, or in vars files other than `main`. */
  assigned(by: 'tasks' | 'vars'): ReadonlySet<string> {
    return this.derive(by === 'tasks' ? 'set by tasks' : 'set by vars files', () => {
      if (by === 'tasks') return new Set(this.tasks.flatMap(assignedNames));
      const included = (['vars', 'defaults'] as const).flatMap((part) =>
        this.files(part).filter((file) => !this.entryFiles(part).includes(file)),
      );
      return new Set(included.flatMap((file) => [...varsOf(this.rootOf(file)).keys()]));
    });
  }

  get packageMaps(): readonly PackageMap[] {
    return this.derive('maps', () => {
      const filtered = new Set(this.project.readAll(this.yamlFiles).flatMap(namesFilteredByAll));
      const definitions = [...this.files('defaults'), ...this.files('vars')].flatMap((file) => [...varsOf(this.rootOf(file)).values()]);
      const holdsPackages = (name: string): boolean => PACKAGE_WORD.test(name) || this.tasks.some((task) => installsFrom(task, name));
      return definitions.flatMap((definition) => packageMapOf(definition, filtered.has(definition.name), holdsPackages) ?? []);
    });
  }
}
