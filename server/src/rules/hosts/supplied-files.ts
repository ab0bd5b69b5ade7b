import { readmesIn } from '../../project/readmes';
import { isIgnoredByGit } from '../../project/third-party';
import type { RuleContext } from '../engine/rule';

/** Whether users are to bring a file: git ignores it, or the role's README names it. */
export function isLeftToUsers({ project, role }: RuleContext, name: string): boolean {
  return isIgnoredByGit(project, name) || (role !== undefined && readmesIn(project, role.path).some(({ text }) => text.includes(name)));
}
