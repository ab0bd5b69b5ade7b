import { cached, perObject } from '../base/cache';
import { baseName, dirName, extension, isInside, joinPath, resolvePath } from '../base/paths';
import type { SourceFile } from '../base/source';
import { templateFileSite } from '../model/expressions';
import { itemsOf, textOf } from '../model/values';
import type { Project } from '../project/project';
import { sourcesBelow } from '../project/source-files';
import { isTemplateFile } from '../project/template-files';
import { filesBelow, hasYamlExtension } from '../project/yaml-files';
import type { YamlNode } from '../yaml/nodes';
import { referencesIn, referencesInSite, targetsOf, type FileReference } from './file-references';
import { isMeantAsPlaybook } from './playbook-shape';

// A file is Ansible's by its place, by a shape that only Ansible's files have, or because such a file loads it.

/** `yaml` has tasks, plays or variables, `inventory` is an INI inventory, `code` is a plugin, and `other` is not known to be Ansible's. */
export type FileKind = 'yaml' | 'template' | 'inventory' | 'code' | 'other';

const PLUGIN = /\/(\w+_plugins|plugins\/(?!modules|module_utils|doc_fragments)\w+)\/.*\.py$/;
const PARTS = /\/(tasks|handlers|vars|defaults|templates)(?=\/)/g;

/** Whether a YAML file is a mapping of groups. */
export function isYamlInventory(root: YamlNode | undefined): boolean {
  if (root?.kind !== 'map' || /\/(vars|defaults|group_vars|host_vars)\//.test(root.file.path)) return false;
  const isGroup = (node: YamlNode): boolean =>
    node.kind === 'map' && node.entries.every(({ key }) => /^(hosts|vars|children)$/.test(textOf(key) ?? ''));
  const groups = root.entries.map(({ value }) => value);
  return groups.some(isGroup) && groups.every((each) => isGroup(each) || itemsOf(each).length === 0);
}

/** Sections of variables or children, or a host with a variable after its name. */
const hasInventoryLines = ({ text }: SourceFile): boolean =>
  /^\s*\[[^\s\]]+:(vars|children)\]|^[^\s#;=]+ .*\bansible_\w+=/m.test(text) ||
  (/^\s*\[[^\s\]]+\]/m.test(text) && /^[\w.[\]:-]+([ \t]+\w+=("[^"]*"|'[^']*'|\S*))+\s*(#.*)?$/m.test(text));

function configuredInventories({ ansibleConfig, config, configFolder }: Project): string[] {
  const scenarios = [config.defaults, ...config.scenarios.values(), ...config.tests.map(({ scenario }) => scenario)];
  const written = scenarios.flatMap((each) => (typeof each === 'object' ? (each.inventory ?? []) : []));
  return [...(ansibleConfig?.inventory ?? []), ...written.map((path) => resolvePath(configFolder, path))];
}

function inventoryKind(project: Project, path: string): FileKind {
  const suffix = extension(path);
  const isListed = project.derive(configuredInventories).includes(path);
  const file = isListed || hasYamlExtension(path) || suffix === '' || suffix === '.ini' ? project.read(path) : undefined;
  if (!file || file.text.startsWith('#!')) return 'other';
  const mayBeYaml = (suffix === '' || hasYamlExtension(path)) && /\b(hosts|vars|children)["']?\s*:/.test(file.text);
  if (mayBeYaml && isYamlInventory(project.workspace.document(path)?.root)) return 'yaml';
  if (hasYamlExtension(path)) return 'other';
  const isPlaced = /\/inventor(y|ies)(\/|$|\.ini$)|\/hosts(\.ini)?$/.test(project.fromRoot(path));
  return isListed || (isPlaced && !isNote(path)) || hasInventoryLines(file) ? 'inventory' : 'other';
}

/** Such as `README` or `OWNERS`. */
const isNote = (path: string): boolean => /^[A-Z]+$/.test(baseName(path));

/** The `tasks`, `vars` or like folder that holds a file, if it lies beside a playbook. */
function partBesidePlaybook(project: Project, path: string): string | undefined {
  const holdsPlaybook = (folder: string): boolean =>
    folder === project.root
      ? project.playbooks.length > 0
      : project.workspace.list(folder).some((name) => isMeantAsPlaybook(project, joinPath(folder, name)));
  return [...path.matchAll(PARTS)].find(({ index }) => index >= project.root.length && holdsPlaybook(path.slice(0, index)))?.[1];
}

/** Whether a file is that of a host such as `web.example.com`, and no note, copy, licence or other plain text. */
function isNamedWithDots({ workspace }: Project, path: string): boolean {
  if (!/_vars\/[^/]+$/.test(path) || /\.(md|txt|rst|bak|orig|sample|example|license|ya?ml\.\w+)$|\/[A-Z]+$/.test(path)) return false;
  const isOwn = /\/host_vars\/[^/]+$/.test(path) || !workspace.kind(path.slice(0, -extension(path).length));
  const document = isOwn ? workspace.document(path) : undefined;
  // A vault is a text as well, and so is a mapping that lacks the blanks after its colons.
  return (
    document !== undefined && (document.root?.kind !== 'scalar' || document.problems.length > 0 || /^\w+ *[:=]/m.test(document.file.text))
  );
}

function findPlacedKind(project: Project, path: string): FileKind {
  const below = project.fromRoot(path);
  if (path === project.configPath || /\/molecule\/[^/]+\/molecule\.yml$/.test(below)) return 'yaml';
  if (PLUGIN.test(below)) return 'code';
  const role = project.roleOf(path);
  const isData = hasYamlExtension(path) || (extension(path) === '' && !isNote(path));
  const part = role && path !== role.path ? path.slice(role.path.length + 1).replace(/\/.*/, '') : undefined;
  if (part === 'files') return 'other';
  if (part !== undefined) return part === 'templates' || /\.j2$/.test(path) ? 'template' : isData ? 'yaml' : 'other';
  if (/\/(group|host)_vars\//.test(path) && !/\.j2$/.test(path)) return isData || isNamedWithDots(project, path) ? 'yaml' : 'other';
  const beside = partBesidePlaybook(project, path);
  if (beside !== undefined) return beside === 'templates' ? 'template' : isData ? 'yaml' : 'other';
  if (isTemplateFile(below)) return 'other';
  return isMeantAsPlaybook(project, path) ? 'yaml' : inventoryKind(project, path);
}

const placedKinds = (): Map<string, FileKind> => new Map();
const loadedKinds = (): Map<string, FileKind> => new Map();
/** By its place or shape alone, which needs no search. */
export const placedKind = (project: Project, path: string): FileKind =>
  cached(project.derive(placedKinds), path, () => findPlacedKind(project, path));

/** The files of hidden folders such as `.ci`, if those have a playbook near their top. Tools keep other people's deeper down. */
function hiddenFiles(project: Project): string[] {
  const { workspace, root } = project;
  const folders = workspace.list(root).flatMap((name) => (/^\.(?!git$)/.test(name) ? joinPath(root, name) : []));
  const holdsPlaybook = (folder: string): boolean =>
    filesBelow(workspace, folder, (inner) => dirName(inner) === folder).some(
      (path) => project.mayBePlaybook(path) && isMeantAsPlaybook(project, path),
    );
  const isReadable = (folder: string): boolean => project.mayRead(folder);
  return folders
    .filter((folder) => workspace.isDirectory(folder) && isReadable(folder) && holdsPlaybook(folder))
    .flatMap((folder) => sourcesBelow(project, folder, isReadable));
}

const visibleFiles = perObject((project: Project): readonly string[] => {
  const enter = (folder: string): boolean => baseName(folder) !== 'venv' && project.mayRead(folder);
  const own = project.configPath === undefined ? [] : [project.configPath];
  return [...new Set([...project.files, ...sourcesBelow(project, project.root, enter), ...own])];
});

const findAllFiles = (project: Project): readonly string[] => visibleFiles(project).concat(hiddenFiles(project));

/** Unlike `project.files`, with the folders `templates` and `files`, and with hidden ones that have playbooks. */
export const allFiles = (project: Project): readonly string[] => project.derive(findAllFiles);

function referencesOfKind(project: Project, file: SourceFile, kind: FileKind): readonly FileReference[] {
  const document = kind === 'yaml' ? project.workspace.document(file.path) : undefined;
  return document ? referencesIn(document) : kind === 'template' ? referencesInSite(templateFileSite(file)) : [];
}

function filesThatMayLoad(project: Project): SourceFile[] {
  const paths = allFiles(project).filter((path) => /\.ya?ml$|\/main$/.test(path) || isTemplateFile(path));
  return project.readAll(paths).filter(mayLoadFiles);
}

/** A mapping has no tasks, so only its Jinja can load a file. That spares a search of large manifests for each name. */
const mayLoadFiles = perObject(({ text }: SourceFile) => {
  const isMapping = /^\w/.test(/^(?![#%]|---|\s*$).*/m.exec(text)?.[0] ?? '');
  return /include|import|vars_files|template/.test(text) && (!isMapping || /\{%|\b(lookup|query|q)\s*\(/.test(text));
});

/** Where files of Ansible's load a file. Only those that spell its name or its folder's are parsed. `asking` wait for the answer. */
export function* loadersOf(project: Project, path: string, asking: ReadonlySet<string> = new Set()): Generator<FileReference> {
  const words = [baseName(path).replace(/(?!^)\..*/, ''), ...(dirName(path) === project.root ? [] : [baseName(dirName(path))])];
  const waiting = new Set([...asking, path]);
  const isData = hasYamlExtension(path) || extension(path) === '';
  for (const file of project.derive(filesThatMayLoad)) {
    const other = file.path;
    if (waiting.has(other) || !words.some((word) => file.text.includes(word))) continue;
    const placed = placedKind(project, other);
    const kind = placed !== 'other' ? placed : other.endsWith('.j2') ? 'template' : 'yaml';
    const loader = referencesOfKind(project, file, kind).find(
      (each) =>
        (each.kind === 'templates' || each.kind === 'vars' || each.kind === 'tasks') &&
        targetsOf(project, each).some((target) => target === path || (each.argument === 'dir' && isData && isInside(target, path))),
    );
    if (loader && (placed !== 'other' || loadedKind(project, other, waiting) !== 'other')) yield loader;
  }
}

function loadedKind(project: Project, path: string, asking?: ReadonlySet<string>): FileKind {
  const [loader] = loadersOf(project, path, asking);
  return !loader ? 'other' : loader.kind === 'templates' ? 'template' : 'yaml';
}

export function kindOf(project: Project, path: string): FileKind {
  const placed = placedKind(project, path);
  return placed === 'other' ? cached(project.derive(loadedKinds), path, () => loadedKind(project, path)) : placed;
}

/** The files and roles that a file of Ansible's names. */
export function fileReferencesIn(project: Project, file: SourceFile): readonly FileReference[] {
  return referencesOfKind(project, file, kindOf(project, file.path));
}

const wordsIn = perObject(({ text }: SourceFile) => (/template|vars/.test(text) ? new Set(text.match(/[\w.-]+/g)) : undefined));

/** The files that are Ansible's by their place, YAML and Jinja files, and those whose names a task may give. The rest is never read. */
function candidateFiles(project: Project): SourceFile[] {
  const spelled = project.files.flatMap((path) => {
    const file = /\.ya?ml$/.test(path) ? project.read(path) : undefined;
    return (file && wordsIn(file)) ?? [];
  });
  const mayBeLoaded = (path: string): boolean =>
    hasYamlExtension(path) || isTemplateFile(path) || spelled.some((words) => words.has(baseName(path)));
  return allFiles(project).flatMap((path) =>
    placedKind(project, path) !== 'other' || mayBeLoaded(path) ? (project.read(path) ?? []) : [],
  );
}

/** Ansible's or not: any file that could be, and that holds the text. */
export function candidatesMentioning(project: Project, text: string | RegExp): SourceFile[] {
  return project.derive(candidateFiles).filter((file) => (typeof text === 'string' ? file.text.includes(text) : text.test(file.text)));
}

/** The files of Ansible's that hold a text. Only these need parsing. */
export function filesMentioning(project: Project, text: string | RegExp): SourceFile[] {
  return candidatesMentioning(project, text).filter(({ path }) => kindOf(project, path) !== 'other');
}
