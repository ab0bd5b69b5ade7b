import { baseName, extension, isInside, joinPath } from '../base/paths';
import type { YamlDocument } from '../yaml/nodes';
import { isTemplateFile } from './template-files';
import type { Workspace } from './workspace';

export const YAML_EXTENSIONS: readonly string[] = ['.yml', '.yaml', '.json'];
const MAX_FOLDER_DEPTH = 16;
const NEVER_ANSIBLE = new Set(['node_modules', '__pycache__', 'site-packages']);

export function hasYamlExtension(path: string): boolean {
  return /\.(ya?ml|json)$/.test(path);
}

/** What Ansible passes over when it loads a whole folder, and what tools keep there. */
export function isHiddenEntry(path: string): boolean {
  const name = baseName(path);
  return name.startsWith('.') || name.endsWith('~') || NEVER_ANSIBLE.has(name);
}

/** The files below a folder, in name order. A linked folder is entered once, by its own name if it has one there. */
export function filesBelow(
  workspace: Workspace,
  folder: string,
  enter: (folder: string) => boolean = () => true,
  isLeftOut: (path: string) => boolean = isHiddenEntry,
): string[] {
  const files: string[] = [];
  const seen = new Set<string>();
  const top = workspace.realPath(folder);
  const visit = (current: string, depth: number): void => {
    const real = workspace.realPath(current);
    const isLinkWithin =
      depth > 0 && (isInside(real, top) || (isInside(top, real) && real.slice(top.length) !== current.slice(folder.length)));
    if (depth > MAX_FOLDER_DEPTH || seen.has(real) || isLinkWithin) return;
    seen.add(real);
    for (const name of workspace.list(current)) {
      const path = joinPath(current, name);
      if (isLeftOut(path)) continue;
      const kind = workspace.kind(path);
      if (kind === 'file') files.push(path);
      else if (kind && enter(path)) visit(path, depth + 1);
    }
  };
  visit(folder, 0);
  return files;
}

/** The files that Ansible loads for `name` in a folder: `name.yml` and its like, or all that a folder of that name holds. */
export function findYamlFiles(
  workspace: Workspace,
  folder: string,
  name: string,
  options: { folders: boolean; bareFirst: boolean; extensions?: readonly string[] | undefined },
): string[] {
  const { extensions = YAML_EXTENSIONS } = options;
  if (!workspace.isDirectory(folder)) return [];
  for (const ending of options.bareFirst ? ['', ...extensions] : [...extensions, '']) {
    const path = joinPath(folder, name + ending);
    const kind = workspace.kind(path);
    if (kind === 'file') return [path];
    if (kind && options.folders) return filesBelow(workspace, path).filter((file) => ['', ...extensions].includes(extension(file)));
  }
  return [];
}

/** The parsed file, unless it is a template, a settings file or something else that Ansible does not read as YAML. */
export function yamlDocumentAt(workspace: Workspace, path: string): YamlDocument | undefined {
  const isYaml =
    /\.(ya?ml|json)$/.test(path) || /\/(tasks|handlers|vars|defaults|meta|group_vars|host_vars)\/(?!(.*\/)?files\/)/.test(path);
  return isYaml && !isTemplateFile(path) ? workspace.document(path) : undefined;
}
