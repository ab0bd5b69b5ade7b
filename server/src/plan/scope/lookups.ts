import { KeyedCache, perObject } from '../../base/cache';
import { LIMITS } from '../../base/limits';
import { baseName, dirName, isAbsolutePath, isInside, joinPath, resolvePath, shownName } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { pastLimit } from '../../jinja/budget';
import { stringOf } from '../../jinja/coerce';
import { TemplateError, valueError } from '../../jinja/errors';
import { loaderPath } from '../../jinja/inheritance';
import type { PathKind } from '../../jinja/options';
import { findDeep, firstUnknown, str, toBoolean, touch } from '../../jinja/python';
import type { Templar } from '../../jinja/templar';
import type { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { fitsParts } from '../../model/name-pattern';
import type { Task } from '../../model/tasks';
import { fileTemplate, originOf } from '../../model/values';
import { valuesTable } from '../../model/variables';
import { dataFileFinder, pathOf, searchPath, type Found } from '../../project/file-lookup';
import type { Project } from '../../project/project';
import type { Scope } from './scope';
import { templateVariables } from './template-variables';

// The lookups that only read the project. Nothing is run, and nothing outside the workspace is read.

export interface LookupCall {
  readonly name: string;
  readonly terms: Value[];
  readonly options: Dict;
  readonly templar: Templar;
}

/** No file was found under any of `names`. */
export class FileNotFound extends TemplateError {
  constructor(readonly names: readonly string[]) {
    super(
      'other',
      names.length === 1
        ? `there is no file ${shownName(names[0] ?? '')}`
        : `none of these files exists: ${names.map(shownName).join(', ') || '(the list is empty)'}`,
    );
  }
}

export const onController = (name: string): Unknown => new Unknown({ kind: 'lookup', text: `${name}, which is outside the project` });

function searchFolders({ frame, task }: Scope): string[] {
  return searchPath(frame, task?.node.file.path ?? joinPath(frame.playbookFolder, 'play.yml'));
}

const BESIDE_PLAYBOOK = new Unknown({ kind: 'inventory', text: 'how Ansible is run (ansible_search_path)' }, { type: 'list' });

/** `ansible_search_path`. It ends with the playbook's folder, which a role by itself does not know. */
export function searchPathOf(scope: Scope): Value {
  return scope.frame.play ? searchFolders(scope) : BESIDE_PLAYBOOK;
}

const MAX_SEARCH_PATHS = 2000;
/** A project stands only as long as its layout, so these stay true. */
const finders = perObject<Project, KeyedCache<(name: string) => Found>>(() => new KeyedCache(MAX_SEARCH_PATHS));

/** A vars file, a template or a file to copy, as a task in this scope would find it. */
export function findDataFile(scope: Scope, name: string, subfolder: string | undefined): Found {
  const { project } = scope.hostScope.context.setup;
  const { frame, task } = scope;
  return finders(project).get([frame.playbookFolder, task?.node.file.path, subfolder, ...frame.roles], () =>
    dataFileFinder(project, subfolder, searchFolders(scope)),
  )(name);
}

/** Only a role's own source is known. Tasks make and remove other files of the controller, those in a role's `files` too. */
export function pathKind(project: Project, name: string): PathKind | undefined {
  const path = isAbsolutePath(name) ? resolvePath('/', name) : undefined;
  const role = path !== undefined && project.mayRead(path) ? project.roleOf(path) : undefined;
  if (path === undefined || !role || isInside(joinPath(role.path, 'files'), path)) return undefined;
  return project.workspace.kind(path) ?? 'missing';
}

function readText(scope: Scope, path: string): SourceFile | Unknown {
  const { project } = scope.hostScope.context.setup;
  scope.hostScope.reads?.files.add(path);
  const file = project.read(path);
  if (!file) return new Unknown({ kind: 'lookup', text: `${baseName(path)}, which is no file`, mayFail: true }, { type: 'str' });
  if (project.workspace.isTooLarge(path))
    return new Unknown({ kind: 'limit', text: `${baseName(path)}, which is too large` }, { type: 'str' });
  return file.text.startsWith('$ANSIBLE_VAULT;')
    ? new Unknown({ kind: 'vault', text: `the vaulted file ${baseName(path)}` }, { type: 'str' })
    : file;
}

export function readTemplate(scope: Scope, name: string): Template | undefined {
  const path = pathOf(findDataFile(scope, name, 'templates'));
  const file = path === undefined ? undefined : readText(scope, path);
  return file === undefined || file instanceof Unknown ? undefined : fileTemplate(file);
}

/** A template that another includes. The lookup searches beside the `outermost` file first, and the module last. */
export function readIncluded(scope: Scope, name: string, outermost: Template, by: 'module' | 'lookup'): Template | undefined {
  const [path, origin] = [loaderPath(name), originOf(outermost)];
  if (!path) return undefined;
  const beside = (): Template | undefined =>
    origin?.isWholeFile ? readTemplate(scope, joinPath(dirName(origin.file.path), path)) : undefined;
  return by === 'lookup' ? (beside() ?? readTemplate(scope, path)) : (readTemplate(scope, path) ?? beside());
}

function splitNames(value: Value | undefined, separators: RegExp): Value[] {
  if (Array.isArray(value)) return value.flatMap((each) => splitNames(each, separators));
  return value === undefined || value === null ? [] : value instanceof Unknown ? [value] : str(value).split(separators);
}

/** Where `first_found` looks first, by the name of a task's action. */
export function subfolderFor({ module }: Task): string {
  return module.includes('template') ? 'templates' : module.includes('var') ? 'vars' : 'files';
}

/** `subfolder` is where a loop looks first, which depends on its module. */
export function firstFound(scope: Scope, terms: readonly Value[], keywords: Dict, subfolder: string | undefined): Value {
  let options = keywords;
  const namesOf = (term: Value): Value[] => {
    if (Array.isArray(term)) return term.flatMap(namesOf);
    if (term instanceof Dict) options = term;
    const files = splitNames(term instanceof Dict ? term.get('files') : term, /[,;]/);
    const paths = splitNames(options.get('paths'), /[,;]|(?<!^[a-zA-Z]):/);
    const joined = (path: Value, file: Value): Value =>
      firstUnknown([path, file]) ?? (str(file).startsWith('/') ? file : `${str(path)}/${str(file)}`);
    return paths.length === 0 ? files : paths.flatMap((path) => files.map((file) => joined(path, file)));
  };
  const names = (terms.length > 0 ? terms : [keywords.get('files') ?? []]).flatMap(namesOf);
  let besidePlaybook: Unknown | undefined;
  for (const name of names) {
    // A role that is planned alone has no playbook, and so no file beside one that overrides its own.
    if (name instanceof Unknown && name.cause.variable === 'playbook_dir') {
      besidePlaybook = name;
      continue;
    }
    if (name instanceof Unknown) return new Unknown(name.cause);
    const found = findDataFile(scope, str(name), subfolder);
    if (found === 'outside') return onController(str(name));
    if (found !== 'missing') return [found.path];
  }
  if (toBoolean(options.get('skip') ?? false)) return [];
  if (besidePlaybook) return new Unknown(besidePlaybook.cause);
  throw new FileNotFound(names.map((name) => str(name)));
}

function readEach(scope: Scope, terms: readonly Value[], subfolder: string, convert: (file: SourceFile) => Value): Value[] {
  return terms.map((term) => {
    const found = findDataFile(scope, str(term), subfolder);
    if (found === 'outside') return onController(str(term));
    // Playbooks often read what an earlier task fetched or generated.
    if (found === 'missing')
      return new Unknown({ kind: 'lookup', text: `${str(term)}, which is not in the project`, mayFail: true, absent: [str(term)] });
    const file = readText(scope, found.path);
    return file instanceof Unknown ? file : convert(file);
  });
}

function fileGlob(scope: Scope, pattern: string): Value[] | Unknown {
  const { workspace } = scope.hostScope.context.setup.project;
  const name = baseName(pattern);
  if (/[?[]/.test(pattern) || dirName(pattern).includes('*'))
    return new Unknown({ kind: 'unmodelled', text: `the files that match ${pattern}` });
  const matchesIn = (folder: string): string[] =>
    workspace
      .list(folder)
      .filter((each) => (name.startsWith('.') || !each.startsWith('.')) && fitsParts(name.split('*'), each))
      .map((each) => joinPath(folder, each))
      .filter((path) => workspace.isFile(path));
  if (name === pattern)
    return (
      searchFolders(scope)
        .flatMap((folder) => [joinPath(folder, 'files'), folder])
        .map(matchesIn)
        .find((each) => each.length > 0) ?? []
    );
  const found = findDataFile(scope, dirName(pattern), 'files');
  return found === 'outside' ? onController(pattern) : found === 'missing' ? [] : matchesIn(found.path);
}

const MAX_TEMPLATE_DEPTH = 16;
let templateDepth = 0;
/** Since the outermost one began. */
let templatesRendered = 0;

function renderFile(scope: Scope, file: SourceFile, { options, templar }: LookupCall): Value {
  if (options.keys().some((key) => /_(string|blocks)$/.test(str(key))))
    return new Unknown({ kind: 'unmodelled', text: 'a template that a lookup gives settings of its own' });
  if (templateDepth >= MAX_TEMPLATE_DEPTH) throw valueError(`${baseName(file.path)} looks itself up without end`);
  templatesRendered = templateDepth === 0 ? 0 : templatesRendered + 1;
  if (templatesRendered > LIMITS.nestedTemplates) return pastLimit(`${LIMITS.nestedTemplates} templates that one template looks up`);
  const given = options.get('template_vars');
  const own = given instanceof Dict ? given.entries().map(([key, value]) => [str(key), value] as const) : [];
  const needsMore = own.length > 0 || /ansible_managed|template_/.test(file.text);
  // A variable that was looked for must be among what the result rests on.
  if (needsMore) scope.find('ansible_managed');
  templateDepth++;
  try {
    const inner = needsMore
      ? scope
          .with(templateVariables(scope, file.path, null))
          .with(valuesTable(own))
          .templar()
      : templar;
    return inner.lookUp(fileTemplate(file), options);
  } finally {
    templateDepth--;
  }
}

/** Undefined for a lookup that is not one of these. */
export function projectLookup(scope: Scope, call: LookupCall): Value | undefined {
  const { name, terms, options } = call;
  if (name !== 'first_found' && name !== 'file' && name !== 'template' && name !== 'fileglob') return undefined;
  findDeep([terms, options.get('files') ?? null, options.get('paths') ?? null], (part) => void touch(part));
  if (name === 'first_found') {
    const { firstFoundPrefersFiles, firstFoundFollowsAction } = scope.hostScope.context.setup.semantics;
    const subfolder = firstFoundFollowsAction && scope.task ? subfolderFor(scope.task) : firstFoundPrefersFiles ? 'files' : undefined;
    return firstFound(scope, terms, options, subfolder);
  }
  const unknown = firstUnknown(terms);
  if (unknown) return new Unknown(unknown.cause);
  if (name === 'template') return readEach(scope, terms, 'templates', (file) => renderFile(scope, file, call));
  if (name === 'fileglob') {
    const lists = terms.map((term) => fileGlob(scope, stringOf(term)));
    return lists.find((list) => list instanceof Unknown) ?? (lists as Value[][]).flat();
  }
  return readEach(scope, terms, 'files', ({ text }) => {
    const trimmed = toBoolean(options.get('rstrip') ?? true) ? text.trimEnd() : text;
    return toBoolean(options.get('lstrip') ?? false) ? trimmed.trimStart() : trimmed;
  });
}
