// The modules and plugins that a project brings. Their code is searched as text, and never run.
import { cached, perObject } from '../base/cache';
import { baseName, isInside, joinPath } from '../base/paths';
import type { SourceFile } from '../base/source';
import { escapeRegExp } from '../base/words';
import { withoutCollection } from '../catalog/module-names';
import { textOf } from '../model/values';
import type { AnsibleConfig, PluginFolder } from './ansible-config';
import type { Project } from './project';
import { ancestorsOf } from './project-root';
import { findRole } from './role-lookup';
import { filesBelow } from './yaml-files';

const PLUGIN_FOLDER = /\/(library|\w+_plugins|plugins)(\/|$)/;

/** A checkout may keep plugins for all its playbooks in or just below a folder above them, and name it in a wrapper script. */
function sharedFolders(project: Project): PluginFolder[] {
  const { workspace, root } = project;
  const children = (folder: string): string[] =>
    workspace
      .list(folder)
      .map((name) => joinPath(folder, name))
      .filter((path) => !isInside(path, root) && workspace.isDirectory(path));
  const isPluginFolder = (path: string): boolean => PLUGIN_FOLDER.test(`/${baseName(path)}`);
  return ancestorsOf(workspace, root)
    .slice(1)
    .filter((folder) => project.mayConsult(folder))
    .flatMap(children)
    .flatMap((path) => (isPluginFolder(path) ? [path] : children(path).filter(isPluginFolder)))
    .map((path) => ({ path, usualName: baseName(path) }));
}

const configuredFolders = (project: Project): readonly PluginFolder[] => project.ansibleConfig?.pluginFolders ?? [];

interface PluginFile {
  readonly path: string;
  /** The end of the path that includes the plugins' folder, by its usual name, which tells their kind. */
  readonly tail: string;
}

/** Ansible's `module_ignore_exts`. */
const NEVER_A_PLUGIN = /\.(py[co]|swp|bak|rpm|md|txt|rst|ya?ml|ini)$/;

function findPluginFiles(project: Project): PluginFile[] {
  const folders = [...sharedFolders(project), ...configuredFolders(project)].filter(({ path }) => project.mayConsult(path));
  return [
    ...project.files.map((path) => ({ path, tail: project.fromRoot(path) })).filter(({ tail }) => PLUGIN_FOLDER.test(tail)),
    ...folders.flatMap(({ path: folder, usualName }) =>
      filesBelow(project.workspace, folder).map((path) => ({ path, tail: `/${usualName}${path.slice(folder.length)}` })),
    ),
  ].filter(({ path }) => !NEVER_A_PLUGIN.test(path));
}

/** By the project's settings, if it has any: an edit to those leaves the project the same object. */
const found = new WeakMap<AnsibleConfig | Project, readonly PluginFile[]>();
const pluginFiles = (project: Project): readonly PluginFile[] =>
  cached(found, project.ansibleConfig ?? project, () => findPluginFiles(project));

const stemOf = (path: string): string => baseName(path).replace(/\.\w+$/, '');
const stemsOf = perObject((files: readonly PluginFile[]) => new Set(files.map(({ path }) => stemOf(path))));
const pluginStems = (project: Project): Set<string> => stemsOf(pluginFiles(project));

/** Whether the project has a module or plugin of this name, which then hides Ansible's. */
export function hasOwnPlugin(project: Project, name: string): boolean {
  return !name.includes('.') && pluginStems(project).has(name);
}

const modulesWithFacts = (project: Project): SourceFile[] =>
  project
    .consultAll(pluginFiles(project).flatMap(({ path, tail }) => (/\/(library|modules)\//.test(tail) ? path : [])))
    .filter(({ text }) => text.includes('ansible_facts'));

const namesOfModulesWithFacts = (project: Project): Set<string> =>
  new Set(project.derive(modulesWithFacts).map(({ path }) => stemOf(path)));

/** Whether the project has a module of this name that may return facts. */
export function returnsFacts(project: Project, module: string): boolean {
  const name = withoutCollection(module);
  return pluginStems(project).has(name) && project.derive(namesOfModulesWithFacts).has(name);
}

const reporting = (project: Project, variable: string): SourceFile[] =>
  project.derive(modulesWithFacts).filter(({ text }) => text.includes(variable));

/** Whether a module of the project's own may report a value for a fact, in place of `setup`. */
export function mayReportFact(project: Project, variable: string, value: string): boolean {
  return reporting(project, variable).some(({ text }) => text.includes(value));
}

/** Whether such a module has a fact's value only in another case. */
export function respellsFact(project: Project, variable: string, value: string): boolean {
  const word = (flags: string): RegExp => new RegExp(`\\b${escapeRegExp(value)}\\b`, flags);
  return reporting(project, variable).some(({ text }) => word('i').test(text) && !word('').test(text));
}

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

/** Whether the project, or a role that it lacks, may bring a filter, test or lookup of this name. */
export function mayHavePlugin(project: Project, kind: string, name: string): boolean {
  return cached(project.derive(pluginAnswers), `${kind} ${name}`, () => searchPlugins(project, kind, name));
}

const pluginsOfKind = (project: Project, kind: string): string[] =>
  pluginFiles(project).flatMap(({ path, tail }) => (/\/(\w+_plugins|plugins\/\w+)\/.*\.py$/.test(tail) && tail.includes(kind) ? path : []));

/** Whether the code of one of the project's filters, tests or lookups has this name. */
export function namesPlugin(project: Project, kind: string, name: string): boolean {
  return pluginsOfKind(project, kind).some((path) => baseName(path) === `${name}.py` || project.consult(path)?.text.includes(name));
}

function searchPlugins(project: Project, kind: string, name: string): boolean {
  const isOutOfReach = ({ path, usualName }: PluginFolder): boolean =>
    usualName === (kind === 'module' ? 'library' : `${kind}_plugins`) && !project.mayConsult(path);
  // A name in a collection has three parts at least.
  if (name.split('.').length >= 3 || configuredFolders(project).some(isOutOfReach)) return true;
  const mayBringAny = (path: string): boolean => {
    const file = project.consult(path);
    return !file || listsNoNames(file);
  };
  return project.derive(lacksADependency) || namesPlugin(project, kind, name) || pluginsOfKind(project, kind).some(mayBringAny);
}
