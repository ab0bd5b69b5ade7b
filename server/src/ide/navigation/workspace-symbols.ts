import { relativePath } from '../../base/paths';
import type { Location } from '../../base/source';
import { isTestFile, type Project } from '../../project/project';
import { frontFile } from '../../semantic/file-references';
import { filesMentioning, kindOf } from '../../semantic/files';
import { outlineOf, type OutlineSymbol } from './outline';

export interface WorkspaceSymbol {
  readonly name: string;
  readonly kind: OutlineSymbol['kind'];
  /** The role, or else the file. */
  readonly container: string;
  readonly location: Location;
}

const MAX_SYMBOLS = 200;

/** Roles, plays, tasks, handlers, variables and packages whose names hold each word of the query. An empty query gives the roles. */
export function workspaceSymbols(project: Project, query: string): WorkspaceSymbol[] {
  if (project.roles.length === 0 && project.playbooks.length === 0) return [];
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = project.roles
    .filter(({ name }) => matches(name))
    .flatMap((role): WorkspaceSymbol[] => {
      const file = project.read(frontFile(role) ?? '');
      return file ? [{ name: role.name, kind: 'role', container: '', location: { file, start: 0, end: 0 } }] : [];
    });
  const files =
    words.length === 0 ? [] : filesMentioning(project, '').filter(({ path, text }) => kindOf(project, path) === 'yaml' && matches(text));
  for (const file of files.sort((a, b) => Number(isTestFile(project, a.path)) - Number(isTestFile(project, b.path)))) {
    if (found.length >= MAX_SYMBOLS) break;
    const container = project.roleOf(file.path)?.name ?? relativePath(project.root, file.path);
    const add = ({ name, kind, nameSpan: { start, end }, children }: OutlineSymbol): void => {
      if (kind !== 'section' && kind !== 'role' && matches(name)) found.push({ name, kind, container, location: { file, start, end } });
      children.forEach(add);
    };
    outlineOf(project, file.path).forEach(add);
  }
  return found.slice(0, MAX_SYMBOLS);
}
