import { baseName } from '../base/paths';
import type { Project } from './project';
import { filesBelow, isHiddenEntry } from './yaml-files';

/** Of git, editors and file managers, and the empty files that keep a folder in git. */
const CLUTTER = /^\.(git|gitignore|gitkeep|keep|empty|DS_Store|.*\.sw[a-p]|.*~)$/;
const IS_RENDERED_OR_COPIED = /\/(templates|files)\/|\.(j2|jinja2?)$/;

/** The files below a folder, with the dotfiles that a task may render or copy, such as `.bashrc.j2`. */
export function sourcesBelow(project: Project, folder: string, enter?: (folder: string) => boolean): string[] {
  const isDotfile = (path: string): boolean =>
    baseName(path).startsWith('.') && !CLUTTER.test(baseName(path)) && IS_RENDERED_OR_COPIED.test(project.fromRoot(path));
  return filesBelow(project.workspace, folder, enter, (path) => isHiddenEntry(path) && !isDotfile(path));
}
