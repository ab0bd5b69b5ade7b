import { baseName } from '../base/paths';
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
