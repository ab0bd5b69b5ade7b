import { cached, perObject } from '../base/cache';
import { baseName, dirName, isInside, joinPath, relativePath, resolvePath } from '../base/paths';
import type { SourceFile } from '../base/source';
import { isPlaybook } from '../model/playbook';
import type { YamlDocument } from '../yaml/nodes';
import { parseAnsibleConfig, readAnsibleConfig, type AnsibleConfig } from './ansible-config';
import { EMPTY_CONFIG, readConfig, type Config } from './config';
import { ancestorsOf, checkoutOf, CONFIG_FILE, findRoot, holdsProject } from './project-root';
import { looksLikeRole, Role, ROLE_PARTS } from './role';
import type { Workspace } from './workspace';
import { filesBelow } from './yaml-files';

const configOf = perObject(readConfig);
const PLAYBOOK_LINE = /(^[ \t]*(-\s+)?|[{,]\s*)["']?(hosts|(ansible\.builtin\.)?import_playbook)["']?\s*:/m;
const HOLDS_NO_ANSIBLE = new Set(['files', 'templates', 'venv']);

/** A tree of roles and playbooks. It stands until a file or folder comes or goes; `projectFor` then makes another. */
export class Project {
  private readonly roleByPath = new Map<string, Role>();
  private readonly roleByFile = new Map<string, Role | undefined>();
  private readonly readable = new Map<string, boolean>();
  /** Roles outside the project that it is allowed to use, with links followed. */
  private readonly outsideRoles: string[] = [];
  private allFiles: readonly string[] | undefined;
  private readonly derived = new Map<unknown, { revision: number; value: unknown }>();
  readonly configPath: string | undefined;
  /** The root; or only its `roles`, where nothing else there looks like Ansible's. */
  private readonly extent: string;
  private readonly checkout: string | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly root: string,
  ) {
    const roles = joinPath(root, 'roles');
    this.extent = workspace.isDirectory(roles) && !holdsProject(workspace, root) ? roles : root;
    this.checkout = checkoutOf(workspace, root);
    this.configPath = ancestorsOf(workspace, root)
      .map((folder) => joinPath(folder, CONFIG_FILE))
      .find((path) => workspace.isFile(path));
  }

  /** Computes something about the project once for each edit. `compute` is also the key, so it must not be made anew for each call. */
  derive<T>(compute: (project: Project) => T): T {
    const { revision } = this.workspace;
    const known = this.derived.get(compute);
    if (known?.revision === revision) return known.value as T;
    const value = compute(this);
    this.derived.set(compute, { revision, value });
    return value;
  }

  get configResult(): ReturnType<typeof readConfig> {
    const document = this.configPath === undefined ? undefined : this.load(this.configPath);
    return document ? configOf(document) : { config: EMPTY_CONFIG, problems: [] };
  }

  get config(): Config {
    return this.configResult.config;
  }

  /** What paths in `.rolecast.yml` are relative to. */
  get configFolder(): string {
    return this.configPath === undefined ? this.root : dirName(this.configPath);
  }

  get ansibleConfig(): AnsibleConfig | undefined {
    return this.derive(ansibleConfigOf);
  }

  /** The settings for templating. A collection has none of its own, and those of the checkout around it show how it is run. */
  get templating(): AnsibleConfig | undefined {
    return (this.ansibleConfig?.file ? undefined : this.derive(configAround)) ?? this.ansibleConfig;
  }

  get rolesPath(): string[] {
    const own = (this.config.rolesPath ?? []).map((path) => resolvePath(this.configFolder, path));
    return [...own, ...(this.ansibleConfig?.rolesPath ?? []), joinPath(this.root, 'roles')];
  }

  get collectionsPath(): string[] {
    const own = (this.config.collectionsPath ?? []).map((path) => resolvePath(this.configFolder, path));
    return [...own, ...(this.ansibleConfig?.collectionsPath ?? []), joinPath(this.root, 'collections')];
  }

  /** A path with a leading slash in the place of the root, whose own folders say nothing about a file. It may lie outside. */
  fromRoot(path: string): string {
    if (isInside(this.root, path)) return path.slice(this.root.length - (this.root.endsWith('/') ? 1 : 0));
    return `/${relativePath(this.root, path)}${path.endsWith('/') ? '/' : ''}`;
  }

  /** A repository is not trusted: its includes, lookups and links reach only the workspace and the roles that it uses. */
  mayRead(path: string): boolean {
    let isOwn = this.readable.get(path);
    if (isOwn === undefined) {
      isOwn = this.isBelow([this.extent, ...(this.configPath === undefined ? [] : [this.configFolder]), ...this.workspace.folders], path);
      this.readable.set(path, isOwn);
    }
    return isOwn || this.isBelow(this.outsideRoles, path);
  }

  /**
   * The search for pins, READMEs, images and plugins covers the whole git checkout, so that it finds the same whichever folder was named or
   * opened. Rolecast chooses those files itself: no include or lookup gets that far.
   */
  mayConsult(path: string): boolean {
    return this.mayRead(path) || (this.checkout !== undefined && this.isBelow([this.checkout], path));
  }

  consult(path: string): SourceFile | undefined {
    return this.mayConsult(path) ? this.workspace.source(path) : undefined;
  }

  /** Those that exist and may be consulted. */
  consultAll(paths: readonly string[]): SourceFile[] {
    return paths.flatMap((path) => this.consult(path) ?? []);
  }

  private isBelow(folders: readonly string[], path: string): boolean {
    const { workspace } = this;
    return folders.some((folder) => isInside(workspace.realPath(folder), workspace.realPath(path)));
  }

  read(path: string): SourceFile | undefined {
    return this.mayRead(path) ? this.workspace.source(path) : undefined;
  }

  /** Those that exist and may be read. */
  readAll(paths: readonly string[]): SourceFile[] {
    return paths.flatMap((path) => this.read(path) ?? []);
  }

  /** The last good version of a YAML file. */
  load(path: string): YamlDocument | undefined {
    return this.mayRead(path) ? this.workspace.goodDocument(path) : undefined;
  }

  role(path: string): Role {
    return cached(this.roleByPath, path, () => {
      if (!this.mayRead(path) && looksLikeRole(this.workspace, path)) this.outsideRoles.push(path);
      return new Role(this, path);
    });
  }

  /** The role whose folder holds a file. Molecule and test folders are not part of it. */
  roleOf(path: string): Role | undefined {
    return cached(this.roleByFile, path, () => this.findRoleOf(path));
  }

  private findRoleOf(path: string): Role | undefined {
    for (const folder of ancestorsOf(this.workspace, path)) {
      if (!isInside(this.root, folder)) break;
      const part = folder === path ? 'tasks' : path.slice(folder.length + 1).replace(/\/.*/, '');
      if ([...ROLE_PARTS, 'templates', 'files'].includes(part) && looksLikeRole(this.workspace, folder)) return this.role(folder);
    }
    return undefined;
  }

  /** Every file of the project, but for what roles only copy or render. */
  get files(): readonly string[] {
    const enter = (folder: string): boolean =>
      !HOLDS_NO_ANSIBLE.has(baseName(folder)) &&
      (this.mayRead(folder) || (looksLikeRole(this.workspace, folder) && Boolean(this.role(folder))));
    return (this.allFiles ??= filesBelow(this.workspace, this.extent, enter));
  }

  get roles(): readonly Role[] {
    return this.derive(findRoles);
  }

  /** Those of tests and Molecule too. */
  get playbooks(): readonly string[] {
    return this.derive(findPlaybooks);
  }

  /** A quick test that parses nothing, and may say yes too often. */
  mayBePlaybook(path: string): boolean {
    const file =
      /\.ya?ml$/.test(path) && !/\/(tasks|handlers|vars|defaults|meta|group_vars|host_vars)\//.test(this.fromRoot(path)) && this.read(path);
    return file ? mentionsPlays(file) : false;
  }
}

function ansibleConfigOf(project: Project): AnsibleConfig | undefined {
  return readAnsibleConfig(project, project.workspace.fileSystem.cwd ?? project.root);
}

function configAround(project: Project): AnsibleConfig | undefined {
  const [file] = project.consultAll(ancestorsOf(project.workspace, project.root).map((folder) => joinPath(folder, 'ansible.cfg')));
  return file && parseAnsibleConfig(file, project.workspace.env);
}

const mentionsPlays = perObject((file: SourceFile) => PLAYBOOK_LINE.test(file.text));

function findRoles(project: Project): Role[] {
  const folders = new Set(project.files.flatMap((file) => /^(.*)\/(?:tasks|defaults|meta|handlers|vars)\//.exec(file)?.[1] ?? []));
  return [...folders]
    .filter((folder) => isInside(project.root, folder) && looksLikeRole(project.workspace, folder))
    .map((folder) => project.role(folder));
}

function findPlaybooks(project: Project): string[] {
  return project.files.filter((path) => project.mayBePlaybook(path) && isPlaybook(project.load(path)?.root));
}

/** Whether a file belongs to tests or examples, which say little about how the project is really run. */
export function isTestFile(project: Project, path: string): boolean {
  return /\/(tests?|tests[._-][^/]*|molecule|examples?|integration)\//.test(project.fromRoot(path));
}

/** Whether a file lies anywhere in the folder of a role, other than one that is the whole project. */
export function isInRole(project: Project, path: string): boolean {
  return project.roles.some((role) => role.path !== project.root && isInside(role.path, path));
}

/** Its YAML files, without those of tests and examples. */
export const yamlPaths = perObject((project: Project) =>
  project.files.filter((path) => /\.ya?ml$/.test(path) && !isTestFile(project, path)),
);

const projectsOf = new WeakMap<Workspace, { layoutRevision: number; byRoot: Map<string, Project>; roots: Map<string, string> }>();

/** The project that holds a file or folder. */
export function projectFor(workspace: Workspace, path: string): Project {
  let projects = projectsOf.get(workspace);
  if (projects?.layoutRevision !== workspace.layoutRevision) {
    projects = { layoutRevision: workspace.layoutRevision, byRoot: new Map(), roots: new Map() };
    projectsOf.set(workspace, projects);
  }
  const folder = workspace.isDirectory(path) ? path : dirName(path);
  const root = cached(projects.roots, folder, () => findRoot(workspace, path));
  return cached(projects.byRoot, root, () => new Project(workspace, root));
}
