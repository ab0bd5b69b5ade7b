import { cached } from '../base/cache';
import { baseName, dirName, joinPath, resolvePath } from '../base/paths';
import { escapeRegExp } from '../base/words';
import { isPlaybook, playsOf } from '../model/playbook';
import { textOf } from '../model/values';
import type { Analysis } from '../plan/query/analysis';
import { isOwnStep, type HostPlan } from '../plan/query/steps';
import { isTestFile, type Project } from '../project/project';
import { ROLE_PARTS, type Role, type RolePart } from '../project/role';
import { sourcesBelow } from '../project/source-files';
import { hasYamlExtension } from '../project/yaml-files';
import { kindOf, loadersOf, placedKind } from './files';
import { isMeantAsPlaybook } from './playbook-shape';

export interface OwnFiles {
  readonly yaml: readonly string[];
  readonly templates: readonly string[];
}

function playbookFiles({ setup }: Analysis, plans: readonly HostPlan[]): OwnFiles {
  const { project, path } = setup;
  const folder = dirName(path);
  const varsFiles = playsOf(project.load(path)?.root).flatMap((item) => (item.kind === 'play' ? item.varsFiles.flat() : []));
  const yaml = new Set([path, ...varsFiles.map((node) => resolvePath(folder, textOf(node) ?? ''))]);
  for (const step of plans.flatMap(({ steps }) => steps)) {
    if (!isOwnStep(setup, step)) continue;
    yaml.add(step.task.node.file.path);
    for (const run of step.runs) {
      for (const loaded of run.loaded ?? []) yaml.add(loaded);
      for (const included of run.included ?? []) if (included.kind === 'tasks') yaml.add(included.path);
    }
  }
  const isOwn = (each: string): boolean => project.workspace.isFile(each) && (each === path || !project.roleOf(each));
  return { yaml: [...yaml].filter(isOwn), templates: sourcesBelow(project, joinPath(folder, 'templates')) };
}

/** Whether a mapping among the task files is another program's, which a task copies or looks up. */
function isPayload(role: Role, path: string): boolean {
  const { project } = role;
  if (project.load(path)?.root?.kind !== 'map') return false;
  const use = new RegExp(`(\\blookup\\(|\\bsrc[:=]).*\\b${escapeRegExp(baseName(path))}`);
  return project.readAll(role.yamlFiles).some(({ text }) => use.test(text));
}

/** A file without an extension may as well be a script or a note, unless Ansible loads it by its name or it reads as YAML. */
function isYamlOf(role: Role, part: RolePart, path: string): boolean {
  if (role.entryFiles(part).includes(path)) return true;
  if (hasYamlExtension(path)) return part !== 'tasks' || !isPayload(role, path);
  const document = role.project.load(path);
  return document?.problems.length === 0 && document.root?.kind !== 'scalar' && !document.file.text.startsWith('#!');
}

function yamlFilesOf(role: Role): string[] {
  return ROLE_PARTS.flatMap((part) => role.files(part).filter((path) => isYamlOf(role, part, path)));
}

/** A role's files; or a playbook, with the task files, vars files and templates that belong to no role. */
export function ownFiles(analysis: Analysis, variants: readonly HostPlan[] = analysis.variants): OwnFiles {
  const { role } = analysis.setup;
  return role ? { yaml: yamlFilesOf(role), templates: role.templateFiles } : playbookFiles(analysis, [...analysis.plans, ...variants]);
}

/** How the rules read a file, going by its place and shape. Undefined if it is not known to be Ansible's. */
export function checkedAs(project: Project, path: string): 'yaml' | 'template' | undefined {
  const role = project.roleOf(path);
  if (role?.templateFiles.includes(path)) return 'template';
  if (role) return ROLE_PARTS.some((part) => role.files(part).includes(path) && isYamlOf(role, part, path)) ? 'yaml' : undefined;
  const kind = placedKind(project, path);
  return kind === 'yaml' || kind === 'template' ? kind : isMeantAsPlaybook(project, path) ? 'yaml' : undefined;
}

/** As `checkedAs`, and also for a file outside any role that is Ansible's only because another loads it. */
export function checkedOrLoadedAs(project: Project, path: string): 'yaml' | 'template' | undefined {
  const kind = checkedAs(project, path) ?? (project.roleOf(path) ? undefined : kindOf(project, path));
  return kind === 'yaml' || kind === 'template' ? kind : undefined;
}

function findLoadingPlaybook(project: Project, path: string): string | undefined {
  const met = new Set([path]);
  for (const loaded of met) {
    for (const { file } of loadersOf(project, loaded)) {
      if (project.roleOf(file.path) || (isTestFile(project, file.path) && !isTestFile(project, path))) continue;
      if (isPlaybook(project.load(file.path)?.root)) return file.path;
      met.add(file.path);
    }
  }
  return undefined;
}

const loadingPlaybooks = (): Map<string, string | undefined> => new Map();

/** The playbook whose own tasks or plays load a file, directly or not. A test counts only for a test's file. */
export const playbookLoading = (project: Project, path: string): string | undefined =>
  cached(project.derive(loadingPlaybooks), path, () => findLoadingPlaybook(project, path));
