import { baseName, dirName, isInside, relativePath } from '../base/paths';
import { escapeRegExp } from '../base/words';
import { literalParts } from '../model/name-pattern';
import { ownInventory } from '../plan/query/setup';
import { mainPlaybooks } from '../project/call-graph';
import { callSitesIn } from '../project/call-sites';
import { isTestFile, projectFor, type Project } from '../project/project';
import type { Requirement } from '../project/requirements';
import { isExcluded } from '../rules/engine/filter';
import { fittingTargets, targetsOf, type FileReference } from '../semantic/file-references';
import { allFiles, fileReferencesIn, filesMentioning, placedKind } from '../semantic/files';
import { lookedUpBy } from '../semantic/looked-up-files';
import { isMeantAsPlaybook } from '../semantic/playbook-shape';
import { changedRequirements } from './changed-requirements';
import { isAnsibleFolder, isSameFile } from './options/changed-files';

// Which roles and playbooks a change may affect, going by what their files name. A doubt counts as a yes: it only costs a comparison.

export interface Affected {
  /** Playbooks first, then roles. One of the two versions may lack it. */
  readonly targets: readonly string[];
  /** The changed files that are not Ansible's, and that none of Ansible's names. */
  readonly foreign: readonly string[];
  /** The other changed files that are no part of a target. */
  readonly loose: readonly string[];
}

/** The older and the newer version of a project. */
type Versions = readonly [Project, Project];

const inEither = <T>(versions: Versions, list: (project: Project) => readonly T[]): T[] => [...new Set(versions.flatMap(list))];

/** A folder may hold several projects. */
const around = ({ workspace }: Project, path: string): Project => projectFor(workspace, path);

function changedPaths([old, current]: Versions): string[] {
  const hasSameBytes = (path: string): boolean => {
    const [was, is] = [old, current].map(({ workspace }) => workspace.fileSystem.read(path));
    return was !== undefined && is !== undefined && Buffer.compare(was, is) === 0;
  };
  return inEither([old, current], allFiles).filter((path) => !hasSameBytes(path) && !isSameFile(old, current, { path, oldPath: path }));
}

function requirementsChangedIn([old, current]: Versions, changed: readonly string[]): Requirement[] {
  const roots = new Set(changed.map((path) => around(current, path).root));
  return [...roots].flatMap((root) => changedRequirements(around(old, root), around(current, root)));
}

/** The folder of the role that a file is a part of, or else the file. */
function unitOf(versions: Versions, path: string): string {
  const holders = inEither(versions, ({ roles }) => roles.map((role) => role.path)).filter(
    (folder) => isInside(folder, path) && isAnsibleFolder(relativePath(folder, path).replace(/\/.*/, '')),
  );
  return holders.sort((a, b) => b.length - a.length)[0] ?? path;
}

/** Whether any play may read a file that lies outside the roles, without naming it. */
function isAmbient(version: Project, path: string): boolean {
  const project = around(version, path);
  if (!project.workspace.isFile(path) || path === project.configPath || isTestFile(project, path)) return false;
  if (baseName(path) === 'ansible.cfg' || ownInventory(project)?.files.includes(path)) return true;
  return (
    !isMeantAsPlaybook(project, path) && (placedKind(project, path) !== 'other' || project.fromRoot(path).split('/').some(isAnsibleFolder))
  );
}

function pathsNamedBy(project: Project, reference: FileReference): readonly string[] {
  const { kind, name, file } = reference;
  const parts = literalParts(name);
  if (kind === 'role' && parts.join('') === '') return project.roles.flatMap((role) => role.yamlFiles);
  // A playbook's templated name may lead to any file near it.
  const isOpen = parts.length > 1 && parts.at(-1) !== '' && !project.roleOf(file.path);
  const fits = (path: string): boolean =>
    path.endsWith(baseName(parts.at(-1) ?? '')) && isInside(dirName(file.path), path) && placedKind(project, path) === 'other';
  return [...targetsOf(project, reference), ...fittingTargets(project, reference), ...(isOpen ? allFiles(project).filter(fits) : [])];
}

/** A file of Ansible's, and the files and folders that it names. */
interface User {
  readonly path: string;
  readonly text: string;
  readonly named: readonly string[];
}

function usersIn(version: Project): User[] {
  return filesMentioning(version, '')
    .filter(({ path }) => !isTestFile(version, path))
    .map((file) => {
      const project = around(version, file.path);
      const named = fileReferencesIn(project, file).flatMap((reference) => pathsNamedBy(project, reference));
      return { path: file.path, text: file.text.replace(/(^|[ \t])#.*/gm, ''), named: [...named, ...lookedUpBy(project, file)] };
    });
}

/** A module that Rolecast does not follow may take a file by its name or its folder's, or any file of a role by a path. */
function spellingOf(project: Project, unit: string, isRole: boolean): RegExp {
  const [name = '', ...folders] = project.fromRoot(unit).split('/').slice(1).reverse().map(escapeRegExp);
  if (isRole) return new RegExp(`(?:roles|\\.\\.)/(?:[\\w.-]+/)*${escapeRegExp(baseName(unit))}/`);
  const ofFolders = folders
    .filter((each) => !isAnsibleFolder(each))
    .map((each) => `(?:/|src[:=] ?["']?)${each}(?!/?[\\w.-])|(?<![\\w.-])${each}/(?![\\w.-])`);
  return new RegExp([`(?<![\\w.-])${name}(?![\\w.-])`, ...ofFolders].join('|'));
}

function usersOfUnit(users: readonly User[], unit: string, spelling: RegExp): User[] {
  const overlaps = (path: string): boolean => isInside(unit, path) || isInside(path, unit);
  return users.filter(({ path, text, named }) => path !== unit && (named.some(overlaps) || spelling.test(text)));
}

/** Of the roles and playbooks below `folder`. */
export function affectedTargets(versions: Versions, folder: string): Affected {
  const [, current] = versions;
  const changed = changedPaths(versions).filter((path) => !isExcluded(current, path));
  const roles = inEither(versions, (project) => project.roles.map(({ path }) => path));
  const edited = new Set(changed.map((path) => unitOf(versions, path)));
  const users = changed.length > 0 ? versions.flatMap(usersIn) : [];
  const usersOf = (unit: string): User[] => usersOfUnit(users, unit, spellingOf(current, unit, roles.includes(unit)));
  const required = requirementsChangedIn(versions, changed);
  const callers = users.filter(({ text }) => required.some(({ name }) => text.includes(name)));
  const touched = new Set([...edited, ...callers.map(({ path }) => unitOf(versions, path))]);
  for (const unit of touched) for (const { path } of usersOf(unit)) touched.add(unitOf(versions, path));

  const isEverywhere = (unit: string): boolean => !roles.includes(unit) && versions.some((version) => isAmbient(version, unit));
  // A collection's modules may go by their short names.
  const isAllTouched = [...touched].some(isEverywhere) || required.some(({ kind }) => kind === 'collection');
  const isWanted = (path: string): boolean => isInside(folder, path) && !isExcluded(current, path);
  const calledBy = (some: readonly string[]): Set<string> =>
    new Set(
      versions.flatMap((version) => some.flatMap((path) => [...callSitesIn(around(version, path), path)].map(({ role }) => role.path))),
    );
  const affected = inEither(versions, mainPlaybooks).filter((path) => isAllTouched || touched.has(path));
  const playbooks = affected.filter(isWanted);
  const [covered, called] = [calledBy(playbooks), calledBy(affected)];
  // A playbook's comparison covers the roles that it calls, but not a role's other entry points and platforms.
  const isOpen = (role: string): boolean =>
    edited.has(role) || (!covered.has(role) && (isAllTouched || touched.has(role) || called.has(role)));
  const ofRoles = roles.filter((path) => isWanted(path) && !isTestFile(current, `${path}/tasks`) && isOpen(path));
  const targets = [...playbooks, ...ofRoles];
  const outside = changed.filter((path) => isInside(folder, path) && !targets.includes(unitOf(versions, path)));
  const isNamed = (unit: string): boolean =>
    isEverywhere(unit) || usersOf(unit).length > 0 || required.some(({ node }) => node.file.path === unit);
  const foreign = outside.filter((path) => !isNamed(unitOf(versions, path)));
  return { targets, foreign, loose: outside.filter((path) => !foreign.includes(path)) };
}
