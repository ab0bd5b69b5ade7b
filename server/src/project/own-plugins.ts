// The modules and plugins that a project brings. Their code is searched as text, and never run.
import { cached, groupBy, perObject } from '../base/cache';
import { baseName, isInside, joinPath } from '../base/paths';
import type { SourceFile } from '../base/source';
import { escapeRegExp } from '../base/words';
import { withoutCollection } from '../catalog/module-names';
import { textOf } from '../model/values';
import type { Project } from './project';
import { ancestorsOf } from './project-root';
import { findRole } from './role-lookup';
import { filesBelow } from './yaml-files';

const PLUGIN_FOLDER = /\/(library|\w+_plugins|plugins)(\/|$)/;

/** A checkout may keep plugins for all its playbooks in or just below a folder above them, and name it in a wrapper script. */
function sharedFolders(project: Project): string[] {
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
    .filter((path) => project.mayConsult(path));
}

interface PluginFile {
  readonly path: string;
  /** The end of the path that includes the plugins' folder, which tells their kind. */
  readonly tail: string;
}

const pluginFiles = perObject((project: Project): PluginFile[] => [
  ...project.files.map((path) => ({ path, tail: path.slice(project.root.length) })).filter(({ tail }) => PLUGIN_FOLDER.test(tail)),
  ...sharedFolders(project).flatMap((folder) =>
    filesBelow(project.workspace, folder).map((path) => ({ path, tail: `/${baseName(folder)}${path.slice(folder.length)}` })),
  ),
]);

const stemOf = (path: string): string => baseName(path).replace(/\.\w+$/, '');
const pluginStems = perObject((project: Project) => new Set(pluginFiles(project).map(({ path }) => stemOf(path))));
const pathsByStem = perObject((project: Project) => groupBy(project.files, stemOf));

/** Whether the project has a module or plugin of this name, which then hides Ansible's. */
export function hasOwnPlugin(project: Project, name: string): boolean {
  if (name.includes('.')) return false;
  const isConfigured = (path: string): boolean => (project.ansibleConfig?.pluginPaths ?? []).some((folder) => isInside(folder, path));
  return pluginStems(project).has(name) || (pathsByStem(project).get(name) ?? []).some(isConfigured);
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
  if (name.includes('.') || (project.ansibleConfig?.pluginPaths ?? []).some((path) => path.includes(kind) && !project.mayRead(path)))
    return true;
  const mayBringAny = (path: string): boolean => {
    const file = project.consult(path);
    return !file || listsNoNames(file);
  };
  return project.derive(lacksADependency) || namesPlugin(project, kind, name) || pluginsOfKind(project, kind).some(mayBringAny);
}
