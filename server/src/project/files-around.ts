import { perObject } from '../base/cache';
import { joinPath } from '../base/paths';
import type { Project } from './project';
import { ancestorsOf } from './project-root';
import { filesBelow } from './yaml-files';

// What lies around a project in its checkout.

const FOLDERS_ABOVE = 2;
const DEPTH_AROUND = 3;

/** The project's root, then the folders of its repository above that: Ansible often lives beside Terraform. */
export const foldersAround = perObject((project: Project) =>
  ancestorsOf(project.workspace, project.root)
    .slice(0, 1 + FOLDERS_ABOVE)
    .filter((folder) => project.mayConsult(folder)),
);

/** The files of those folders that lie outside the project, and not far down. */
export const filesAround = perObject((project: Project): string[] => {
  const { workspace, root } = project;
  const top = foldersAround(project).at(-1) ?? root;
  const isNear = (folder: string): boolean => folder.slice(top.length).split('/').length - 1 <= DEPTH_AROUND;
  const isEntered = (folder: string): boolean =>
    folder !== root && (isNear(folder) || /\/(group|host)_vars(\/|$)/.test(folder)) && project.mayConsult(folder);
  return top === root ? [] : filesBelow(workspace, top, isEntered);
});

/** Where CI is set up: right in the folders around the project, and in their workflows. */
export function ciFilesAround(project: Project): string[] {
  const withWorkflows = (folder: string): string[] => [
    folder,
    ...['.github', '.gitea', '.forgejo'].map((name) => joinPath(folder, name, 'workflows')),
  ];
  return foldersAround(project)
    .flatMap(withWorkflows)
    .flatMap((folder) => project.workspace.list(folder).map((name) => joinPath(folder, name)));
}
