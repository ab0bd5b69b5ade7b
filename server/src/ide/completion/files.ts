import { dirName, isInside, joinPath, relativePath } from '../../base/paths';
import { isPlaybook, playsOf } from '../../model/playbook';
import { FREE_FORM } from '../../model/task-action';
import { flattenTasks, literalArgument, tasksOf } from '../../model/tasks';
import { hasTemplates } from '../../model/values';
import { isTestFile, type Project } from '../../project/project';
import type { Role, RolePart } from '../../project/role';
import { findRole } from '../../project/role-lookup';
import { sourcesBelow } from '../../project/source-files';
import { hasYamlExtension } from '../../project/yaml-files';
import type { Surroundings } from '../surroundings';
import type { Proposal } from './suggestion';

function fileProposals({ cursor }: Surroundings, paths: readonly string[], from: string): Proposal[] {
  return paths
    .filter((path) => path !== cursor.file.path)
    .map((path) => ({ label: relativePath(from, path), kind: 'file', rank: isInside(from, path) ? 0 : 1 }));
}

function partProposals(around: Surroundings, role: Role, part: RolePart): Proposal[] {
  return fileProposals(around, role.files(part), joinPath(role.path, part));
}

/** The YAML files of a playbook's project that belong to no role, by their path from the playbook. */
function looseFiles(around: Surroundings, fits: (path: string) => boolean): Proposal[] {
  const {
    setup: { project },
    cursor,
  } = around;
  const paths = project.files.filter((path) => hasYamlExtension(path) && !project.fromRoot(path).includes('/roles/') && fits(path));
  return fileProposals(
    around,
    paths.filter((path) => !isTestFile(project, path) || isTestFile(project, cursor.file.path)),
    dirName(cursor.file.path),
  );
}

function hasShape(project: Project, path: string, start: RegExp): boolean {
  return (
    !project.mayBePlaybook(path) && start.test(/^[^\s#%].*/m.exec(project.read(path)?.text.replace(/^\ufeff?---/m, '') ?? '')?.[0] ?? '')
  );
}

export function varsFileProposals(around: Surroundings): Proposal[] {
  const { role, project } = around.setup;
  const isVars = (path: string): boolean => /vars|defaults|secrets|vault/.test(project.fromRoot(path)) && hasShape(project, path, /^[\w$]/);
  return role
    ? partProposals(around, role, 'vars').map((each) => (each.label === 'main.yml' ? { ...each, rank: 1 } : each))
    : looseFiles(around, isVars);
}

export function playbookProposals(around: Surroundings): Proposal[] {
  return looseFiles(around, (path) => around.setup.project.mayBePlaybook(path));
}

export function roleProposals(project: Project, own: Role | undefined): Proposal[] {
  const roles = project.roles.filter((role) => role !== own && role.path !== project.root && !isTestFile(project, `${role.path}/`));
  return roles.map((role) => ({ label: role.name, kind: 'module', rank: 0, detail: relativePath(project.root, dirName(role.path)) }));
}

/** The names and topics of the handlers of the role, or of the playbook and its roles. */
export function handlerProposals({ setup: { role, project }, cursor, views }: Surroundings): Proposal[] {
  const roles = new Set(role ? [role] : views.slice(0, 1).flatMap(({ plan }) => plan.steps.flatMap(({ frame }) => frame.roles)));
  const root = cursor.document?.root;
  const own = isPlaybook(root) ? playsOf(root).flatMap((play) => (play.kind === 'play' ? play.handlers : [])) : [];
  const handlers = flattenTasks([
    ...own,
    ...[...roles].flatMap((each) => each.files('handlers')).flatMap((path) => tasksOf(project.load(path)?.root)),
  ]);
  return handlers.flatMap(({ name, listen }) => [
    ...(name ? [{ label: name, kind: 'function', rank: 0, detail: 'handler' } as const] : []),
    ...listen.flatMap((topic) =>
      typeof topic === 'string' && !hasTemplates(topic) ? [{ label: topic, kind: 'function', rank: 0, detail: 'topic' } as const] : [],
    ),
  ]);
}

/** The files or roles that an option of the task at the cursor can name. Undefined if it names none. */
export function pathProposals(around: Surroundings, option: string): Proposal[] | undefined {
  const {
    module,
    task,
    cursor,
    setup: { role, project },
  } = around;
  const isFile = option === FREE_FORM || option === 'file';
  if (/^(include|import)(_tasks)?$/.test(module) && isFile) {
    if (!role) return looseFiles(around, (path) => hasShape(project, path, /^-/));
    return fileProposals(
      around,
      role.files(isInside(joinPath(role.path, 'handlers'), cursor.file.path) ? 'handlers' : 'tasks'),
      dirName(cursor.file.path),
    ).filter(({ label }) => !/(^|\.\.\/)main\.ya?ml$/.test(label));
  }
  if (module === 'include_vars' && isFile) return varsFileProposals(around);
  if (/^(include|import)_role$/.test(module)) {
    if (option === 'name') return roleProposals(project, undefined);
    const part = /^(tasks|vars|defaults|handlers)_from$/.exec(option)?.[1] as RolePart | undefined;
    const search = { playbookFolder: role ? project.root : dirName(cursor.file.path), from: role, collections: [] };
    const called = part && task && findRole(project, literalArgument(task, 'name') ?? '', search);
    return part && called ? partProposals(around, called, part) : undefined;
  }
  if (!(option === 'src' && /^(template|copy|unarchive)$/.test(module))) return undefined;
  const folder = joinPath(role?.path ?? dirName(cursor.file.path), module === 'template' ? 'templates' : 'files');
  return project.mayRead(folder)
    ? fileProposals(
        around,
        sourcesBelow(project, folder, (each) => project.mayRead(each)),
        folder,
      )
    : [];
}
