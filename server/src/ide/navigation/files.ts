import { perObject } from '../../base/cache';
import { baseName, extension } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { isPlaybook } from '../../model/playbook';
import { projectFor, type Project } from '../../project/project';
import { isTemplateFile } from '../../project/template-files';
import { filesBelow, hasYamlExtension } from '../../project/yaml-files';
import type { Session } from '../session';

/** How a file is searched. `code` is a plugin, and `other` is nothing that Ansible reads. */
export type FileKind = 'yaml' | 'template' | 'inventory' | 'code' | 'other';

const NOT_ANSIBLE = /^(galaxy|requirements|mkdocs|(docker-)?compose|_config|runtime|package(-lock)?|MANIFEST|FILES)\.(ya?ml|json)$/;

export function kindOf(project: Project, path: string): FileKind {
  const below = path.slice(project.root.length);
  if (/\/(\w+_plugins|plugins\/(?!modules|module_utils|doc_fragments)\w+)\/.*\.py$/.test(below)) return 'code';
  if (isTemplateFile(below)) return 'template';
  if (below.includes('/files/') && project.roleOf(path)) return 'other';
  const isData = /\/(tasks|handlers|vars|defaults|meta|group_vars|host_vars)\//.test(below);
  if (isData && (hasYamlExtension(path) || extension(path) === '' || /\/host_vars\/[^/]+$/.test(below)))
    return /^[A-Z]+(\.md)?$/.test(baseName(path)) ? 'other' : 'yaml';
  if (/\.ya?ml$/.test(path)) return NOT_ANSIBLE.test(baseName(path)) ? 'other' : 'yaml';
  const isListed = project.ansibleConfig?.inventory.includes(path) === true;
  return isListed || (/inventor|\/(hosts|production|staging)(\.ini)?$/.test(below) && /^(\.ini)?$/.test(extension(path)))
    ? 'inventory'
    : 'other';
}

/** Unlike `project.files`, with templates, and with the `files` folders of tests, which often hold variables. */
export const searchedFiles = perObject((project: Project): readonly string[] => {
  const enter = (folder: string): boolean => baseName(folder) !== 'venv' && project.mayRead(folder);
  const own = project.configPath === undefined ? [] : [project.configPath];
  return [...new Set([...project.files, ...filesBelow(project.workspace, project.root, enter), ...own])].filter(
    (path) => kindOf(project, path) !== 'other',
  );
});

/** Only these need parsing. */
export function filesMentioning(project: Project, text: string | RegExp): SourceFile[] {
  const files = searchedFiles(project).flatMap((path) => project.read(path) ?? []);
  return files.filter((file) => (typeof text === 'string' ? file.text.includes(text) : text.test(file.text)));
}

export function wordPattern(name: string): RegExp {
  return new RegExp(`(?<!\\w)${name.replace(/[^\w]/g, '\\$&')}(?!\\w)`, 'g');
}

/** Undefined for a file that is not Ansible's, where Rolecast stays silent. */
export function ansibleProjectOf(session: Session, path: string): Project | undefined {
  const project = projectFor(session.workspace, path);
  const kind = kindOf(project, path);
  if (kind === 'other' || kind === 'code') return undefined;
  if (session.targetFor(path) ?? /\/(group|host)_vars\//.test(path)) return project;
  const root = kind === 'yaml' ? session.workspace.document(path)?.root : undefined;
  if (isPlaybook(root)) return project;
  const isAnsibleProject = project.roles.length > 0 || project.playbooks.length > 0;
  const isUsed = (): boolean =>
    kind !== 'yaml' || path.includes('inventor') || filesMentioning(project, baseName(path)).some((file) => file.path !== path);
  return isAnsibleProject && isUsed() ? project : undefined;
}
