import { cached } from '../base/cache';
import { InputError } from '../base/errors';
import { NEWEST_ANSIBLE } from '../catalog/semantics';
import { setUp, targetHolding, type Target } from '../plan/query/setup';
import { requiredAnsible } from '../project/ansible-version';
import { isTestFile, projectFor, type Project } from '../project/project';
import type { Workspace } from '../project/workspace';
import { playbookLoading } from './own-files';

const firstPlaybook = (project: Project): string | undefined =>
  project.playbooks.filter((each) => !isTestFile(project, each)).sort((a, b) => a.split('/').length - b.split('/').length)[0];

/** The role or playbook that holds or loads a file. Variables of an inventory are seen through the project's first playbook. */
export function targetFor(workspace: Workspace, path: string): Target | undefined {
  const holder = targetHolding(workspace, path);
  if (holder) return holder;
  const project = projectFor(workspace, path);
  const isPlaced = /\/(group_vars|host_vars|vars|tasks|templates)\//.test(path);
  const playbook = playbookLoading(project, path) ?? (isPlaced ? project.derive(firstPlaybook) : undefined);
  return playbook === undefined ? undefined : { project, path: playbook, role: undefined };
}

/** What `ansible.cfg` is checked with, since the findings in it go by a target's Ansible. Undefined for any other file. */
export function targetOfConfig(workspace: Workspace, path: string): string | undefined {
  const project = projectFor(workspace, path);
  if (project.ansibleConfig?.file?.path !== path) return undefined;
  return project.derive(firstPlaybook) ?? project.roles.flatMap((role) => role.entryFiles('tasks'))[0];
}

const versionsOfTargets = (): Map<string, string> => new Map();

/** The ansible-core for a file that is checked without a plan: that of its target, since old hosts may call for an old one. */
export function ansibleOfFile(project: Project, path: string): string {
  const required = project.config.ansible ?? requiredAnsible(project).version;
  // An inventory has thousands of such files, and the search for what loads one reads the whole project.
  const standIn = /\/(group|host)_vars\//.test(path) && !project.roleOf(path) ? project.derive(firstPlaybook) : undefined;
  const target = required === NEWEST_ANSIBLE ? targetFor(project.workspace, standIn ?? path) : undefined;
  if (!target) return required;
  return cached(project.derive(versionsOfTargets), target.path, () => {
    try {
      return setUp(target, {}).semantics.version;
    } catch (error) {
      // `invalid-config` says what is wrong with it.
      if (error instanceof InputError) return required;
      throw error;
    }
  });
}
