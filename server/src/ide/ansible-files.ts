import { projectFor, type Project } from '../project/project';
import { kindOf } from '../semantic/files';
import type { Session } from './session';

/** Undefined for a file that is not Ansible's, where Rolecast stays silent. */
export function ansibleProjectOf({ workspace }: Session, path: string): Project | undefined {
  const project = projectFor(workspace, path);
  const kind = kindOf(project, path);
  return kind === 'other' || kind === 'code' ? undefined : project;
}
