import { cached } from '../../base/cache';
import { isInside, joinPath } from '../../base/paths';
import { yamlPaths } from '../../project/project';
import type { RuleContext } from '../engine/context';
import { isGuessed } from '../hosts/claims';
import type { Use } from './uses';

// Whether the repository of a package is left to the role's users, or to another playbook.

const EPEL = /\bepel\b/i;
const CODE_READY = /\bcrb\b|powertools|codeready/i;

const filesByPattern = (): Map<string, string[]> => new Map();

function isInOtherTasks({ project, setup }: RuleContext, pattern: RegExp): boolean {
  const paths = cached(project.derive(filesByPattern), pattern.source, () =>
    yamlPaths(project).filter((path) => pattern.test(project.read(path)?.text ?? '')),
  );
  return paths.some((path) => !isInside(setup.path, path));
}

function isInReadme({ role, project }: RuleContext, pattern: RegExp): boolean {
  const folder = role?.path ?? project.root;
  return ['README.md', 'README.rst', 'README'].some((name) => pattern.test(project.read(joinPath(folder, name))?.text ?? ''));
}

export function isSuppliedElsewhere(context: RuleContext, { name, status: { needsRepository } }: Use): boolean {
  if (needsRepository !== undefined) {
    const repository = needsRepository === 'epel' ? EPEL : CODE_READY;
    return isInReadme(context, repository) || (isGuessed(context) && isInOtherTasks(context, repository));
  }
  // Vendors offer each major version on every release, as `postgresql-15` from `apt.postgresql.org`.
  const product = /^(?!python|lib)([a-z]{4,})-?\d/.exec(name)?.[1];
  return product !== undefined && isInOtherTasks(context, new RegExp(`https?://(apt|yum|deb|rpm|repo|download|packages)\\.${product}\\.`));
}
