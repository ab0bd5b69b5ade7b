import { baseName, isInside, joinPath } from '../base/paths';
import type { Project } from './project';
import { hasJinjaExtension } from './template-files';
import { filesBelow, isHiddenEntry } from './yaml-files';

/** Of git, editors and file managers, and the empty files that keep a folder in git. */
const CLUTTER = /^\.(git|gitignore|gitkeep|keep|empty|DS_Store|.*\.sw[a-p]|.*~)$/;
const IN_SOURCE_FOLDER = /\/(templates|files)\//;

/** The files below a folder, with the dotfiles that a task may render or copy, such as `.bashrc.j2`. */
export function sourcesBelow(project: Project, folder: string, enter?: (folder: string) => boolean): string[] {
  const isDotfile = (path: string): boolean =>
    baseName(path).startsWith('.') &&
    !CLUTTER.test(baseName(path)) &&
    (hasJinjaExtension(path) || IN_SOURCE_FOLDER.test(project.fromRoot(path)));
  return filesBelow(project.workspace, folder, enter, (path) => isHiddenEntry(path) && !isDotfile(path));
}

/** Folders that link to each other are reached in more ways than any project means. */
const MAX_LINKED_FOLDERS = 1_000;

/**
 * All that an action finds below a folder: hidden files too, and a linked folder under each of its names, unless it leads back up.
 * A folder that the project may not read is listed like a file.
 */
export function walkFolder(project: Project, top: string, followsLinks: boolean): string[] {
  const { workspace } = project;
  let linksLeft = followsLinks ? MAX_LINKED_FOLDERS : 0;
  const visit = (folder: string, around: readonly string[]): string[] =>
    workspace.list(folder).flatMap((name) => {
      const path = joinPath(folder, name);
      if (!workspace.isDirectory(path)) return workspace.isFile(path) ? path : [];
      const real = workspace.realPath(path);
      const isLink = real !== joinPath(workspace.realPath(folder), name);
      if (isLink && (around.some((each) => isInside(real, each)) || linksLeft-- <= 0)) return [];
      return project.mayRead(path) ? visit(path, [...around, real]) : path;
    });
  return visit(top, [workspace.realPath(top)]);
}
