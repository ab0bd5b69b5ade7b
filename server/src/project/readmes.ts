import { joinPath } from '../base/paths';
import type { SourceFile } from '../base/source';
import type { Project } from './project';

/** Ansible has no way but prose for a role to say what its users must provide. */
export function readmesIn(project: Project, folder: string): SourceFile[] {
  const names = project.workspace.list(folder).filter((name) => /^readme(\.(md|rst|txt|adoc))?$/i.test(name));
  return project.consultAll(names.map((name) => joinPath(folder, name)));
}
