import { cached, perObject } from '../base/cache';
import { baseName, dirName, joinPath, relativePath, resolvePath } from '../base/paths';
import type { Location } from '../base/source';
import type { Expr } from '../jinja/ast';
import { Template } from '../jinja/template';
import type { Value } from '../jinja/values';
import { stringIn, walk } from '../jinja/walk';
import { sitesOf, type ExpressionSite } from '../model/expressions';
import { fitsParts, literalParts } from '../model/name-pattern';
import { itemsIn, playsOf } from '../model/playbook';
import { metaOf } from '../model/role-meta';
import { builtinName, FREE_FORM } from '../model/task-action';
import { flattenTasks, literalArgument, type Task } from '../model/tasks';
import { locate, rawValue } from '../model/values';
import { dataFileCandidates, firstExisting, pathOf, searchPath, taskFileCandidates, type FileSearch } from '../project/file-lookup';
import type { Project } from '../project/project';
import { ROLE_PARTS, type Role, type RolePart } from '../project/role';
import { findRole } from '../project/role-lookup';
import { sourcesBelow } from '../project/source-files';
import type { YamlDocument, YamlNode } from '../yaml/nodes';
import { scalarsOf } from '../yaml/query';
import { innerOf } from './sites';

/** Text that names a file or a role. */
export interface FileReference extends Location {
  /** `vars`, `templates` and `files` are also the folders to look in. */
  readonly kind: 'tasks' | 'vars' | 'templates' | 'files' | 'playbook' | 'role' | 'role part';
  readonly name: Value;
  /** The task whose argument it is. */
  readonly task?: Task;
  readonly argument?: string;
}

const SOURCES = new Map<string, readonly [FileReference['kind'], ...string[]]>([
  ['include_vars', ['vars', FREE_FORM, 'file', 'dir']],
  ['template', ['templates', 'src']],
  ['win_template', ['templates', 'src']],
  ['copy', ['files', 'src']],
  ['win_copy', ['files', 'src']],
  ['unarchive', ['files', 'src']],
  ['patch', ['files', 'src']],
  ['script', ['files', FREE_FORM, 'cmd']],
]);

function reference(kind: FileReference['kind'], node: YamlNode): FileReference {
  const { file, start, end } = innerOf(node);
  return { file, start, end, kind, name: rawValue(node) };
}

function referencesOfTask(task: Task): FileReference[] {
  const { inclusion, loop } = task;
  const module = task.module.replace(/^.*\./, '');
  const [kind, ...names] = inclusion ? [inclusion.of, inclusion.argument] : (SOURCES.get(module) ?? []);
  if (!kind || task.args.get('remote_src')) return [];
  const parts = kind === 'role' ? ROLE_PARTS.map((part) => `${part}_from`) : [];
  const own = [...names, ...parts].flatMap((argument): FileReference[] => {
    const { value, node, location } = task.arguments.get(argument) ?? {};
    if (value === undefined || !location) return [];
    const { file, start, end } = node ? innerOf(node) : location;
    const name = module === 'script' && typeof value === 'string' ? value.replace(/\s.*/s, '') : value;
    return [
      {
        file,
        start,
        end: name === value ? end : start + String(name).length,
        kind: parts.includes(argument) ? 'role part' : kind,
        name,
        task,
        argument,
      },
    ];
  });
  // A name that is all template takes its text from the loop or the task's variables.
  const isOpen = own.some(({ name }) => name instanceof Template && literalParts(name).join('') === '');
  const listed = isOpen
    ? [loop?.node, task.node.get('vars')].flatMap(scalarsOf).filter(({ value }) => kind === 'role' || /\.\w+$/.test(String(value)))
    : [];
  return [...own, ...listed.map((node) => reference(kind, node))];
}

export function referencesInSite({ nodes, template }: ExpressionSite): FileReference[] {
  const found: FileReference[] = [];
  const add = (kind: FileReference['kind'], node: Expr | undefined): void => {
    const name = stringIn(node);
    const location = node && name ? locate(template, { start: node.start + 1, end: node.end - 1 }) : undefined;
    if (name && location) found.push({ file: location.file, start: location.start, end: location.end, kind, name });
  };
  walk(nodes, (node) => {
    if (node.kind === 'include' || node.kind === 'extends' || node.kind === 'import') add('templates', node.template);
    if (node.kind !== 'call' || node.callee.kind !== 'name' || !/^(lookup|query|q)$/.test(node.callee.name)) return;
    const lookup = builtinName(stringIn(node.args[0]) ?? '');
    if (lookup === 'file' || lookup === 'template')
      for (const each of node.args.slice(1)) add(lookup === 'file' ? 'files' : 'templates', each);
  });
  return found;
}

export const referencesIn = perObject((document: YamlDocument): readonly FileReference[] => {
  const { root, file } = document;
  const ofPlays = playsOf(root).flatMap((play) =>
    play.kind === 'import'
      ? [reference('playbook', play.target)]
      : [...play.roles.map(({ nameNode }) => reference('role', nameNode)), ...play.varsFiles.flat().map((node) => reference('vars', node))],
  );
  const dependencies = /\/meta\/[^/]+$/.test(file.path) ? metaOf(root).dependencies.map(({ nameNode }) => reference('role', nameNode)) : [];
  return [
    ...(root ? sitesOf(root).flatMap(referencesInSite) : []),
    ...ofPlays,
    ...dependencies,
    ...flattenTasks(itemsIn(document)).flatMap(referencesOfTask),
  ];
});

/** The file that shows best what a role does. */
export function frontFile(role: Role, tasksFrom?: string): string | undefined {
  return role.entryFiles('tasks', tasksFrom)[0] ?? role.entryFiles('meta')[0] ?? role.yamlFiles[0];
}

function searchFor(project: Project, path: string): FileSearch {
  const role = project.roleOf(path);
  return {
    playbookFolder: role ? project.root : dirName(path),
    roles: role ? [role] : [],
    includes: [],
    inHandlers: path.includes('/handlers/'),
  };
}

function roleFile(project: Project, { file, kind, task, argument }: FileReference, name: string): string | undefined {
  const {
    playbookFolder,
    roles: [from],
  } = searchFor(project, file.path);
  const collections = playsOf(project.load(file.path)?.root).flatMap((play) => (play.kind === 'play' ? play.collections : []));
  const roleName = kind === 'role' ? name : task && literalArgument(task, task.inclusion?.argument ?? '');
  const role = roleName ? findRole(project, roleName, { playbookFolder, from, collections }) : undefined;
  if (kind === 'role') return role && frontFile(role, task && literalArgument(task, 'tasks_from'));
  return role?.entryFiles(argument?.replace('_from', '') as RolePart, name)[0];
}

/** The file that a reference means, if its name is written out. It needs no plan. */
export function literalTarget(project: Project, reference: FileReference): string | undefined {
  const { kind, file, task } = reference;
  const search = searchFor(project, file.path);
  const written = reference.name instanceof Template ? reference.name.source : reference.name;
  if (typeof written !== 'string' || written === '') return undefined;
  const name = written
    .replace(/^\{\{\s*role_path\s*\}\}/, () => search.roles[0]?.path ?? '{{')
    .replace(/^\{\{\s*playbook_dir\s*\}\}/, () => search.playbookFolder);
  if (name.includes('{{')) return undefined;
  if (kind === 'role' || kind === 'role part') return roleFile(project, reference, name);
  const inCollection =
    /^\w+\.\w+\.(\w+)$/
      .exec(name)
      ?.slice(1)
      .map((each) => joinPath(project.root, `playbooks/${each}.yml`)) ?? [];
  const candidates =
    kind === 'playbook'
      ? [resolvePath(dirName(file.path), name), ...inCollection]
      : kind === 'tasks'
        ? taskFileCandidates(project, name, search, task?.inclusion?.dynamic ?? true, file.path)
        : dataFileCandidates(name, kind, [...searchPath(search, file.path), project.root]);
  return pathOf(firstExisting(project, candidates));
}

/** The files that a templated name could come out as, going by its literal parts. */
export function fittingTargets(project: Project, { kind, name, file }: FileReference): string[] {
  const [first = '', ...rest] = literalParts(name);
  const parts = [first.replace(/^(\.\.?\/)+/, ''), ...rest];
  if (parts.join('') === '') return [];
  if (kind === 'role') return project.roles.filter((role) => fitsParts(parts, role.name)).flatMap((role) => frontFile(role) ?? []);
  const base = project.roleOf(file.path)?.path ?? dirName(file.path);
  const folder = joinPath(base, kind);
  const fits = (path: string): boolean =>
    [relativePath(folder, path), relativePath(base, path), baseName(path), path].some((each) => fitsParts(parts, each));
  return sourcesBelow(project, folder).filter((path) => path !== file.path && project.mayRead(path) && fits(path));
}

/** The folder that a templated name spells out, as `env` in `env/{{ stage }}.yml`, with the files there that fit. */
function fittingInNamedFolder(project: Project, reference: FileReference): string[] {
  const source = reference.name instanceof Template ? reference.name.source : '';
  const [, folder, rest] = /^((?:\{\{\s*(?:playbook_dir|role_path)\s*\}\}\/)?[^{]+)\/([^]*\{\{[^]*)$/.exec(source) ?? [];
  const found = folder === undefined ? undefined : literalTarget(project, { ...reference, name: folder });
  if (found === undefined || rest === undefined) return [];
  const parts = literalParts(new Template(rest));
  return sourcesBelow(project, found).filter((path) => project.mayRead(path) && fitsParts(parts, relativePath(found, path)));
}

/** The file or folder that a reference names; or, for a templated name, the files that fit it in the folder that it spells out. */
export const targetsOf = (project: Project, reference: FileReference): readonly string[] =>
  cached(project.derive(knownTargets), reference, () => {
    const literal = literalTarget(project, reference);
    return literal === undefined ? fittingInNamedFolder(project, reference) : [literal];
  });

const knownTargets = (): Map<FileReference, readonly string[]> => new Map();
