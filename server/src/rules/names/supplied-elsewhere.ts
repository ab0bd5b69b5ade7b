import { cached, perObject } from '../../base/cache';
import { isInside, joinPath } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { effectsIn } from '../../plan/query/effects';
import { yamlPaths } from '../../project/project';
import type { RuleContext } from '../engine/context';
import type { Use } from './uses';

// Whether the repository of a package is left to the role's users, or to another playbook. No plan leads there, so their text is searched.

const EPEL = /\bepel\b/i;
const CODE_READY = /\bcrb\b|powertools|codeready/i;
const ANY_REPOSITORY = /\b((apt|deb822|yum|zypper)_repository|add-apt-repository|sources\.list|repos\.d)\b/;

const answersOf = perObject<SourceFile, Map<string, boolean>>(() => new Map());

function holds(file: SourceFile | undefined, pattern: RegExp): boolean {
  return file !== undefined && cached(answersOf(file), pattern.source, () => pattern.test(file.text));
}

function isInOtherTasks({ project, setup }: RuleContext, pattern: RegExp): boolean {
  return yamlPaths(project).some((path) => !isInside(setup.path, path) && holds(project.read(path), pattern));
}

function isInReadme({ role, project }: RuleContext, pattern: RegExp): boolean {
  return ['README.md', 'README.rst', 'README'].some((name) => holds(project.read(joinPath(role?.path ?? project.root, name)), pattern));
}

/** Whether the host gets a repository with other options, so that users who leave it out bring their own. */
function isOptional({ plans, variants }: RuleContext, { plan }: Use): boolean {
  const added = ({ log }: typeof plan): number => effectsIn(log, 'repository').filter(({ action }) => action === 'add').length;
  return [...plans, ...variants].some((other) => other.host.id === plan.host.id && other !== plan && added(other) > added(plan));
}

export function mayHaveOtherSources(context: RuleContext, use: Use): boolean {
  return isOptional(context, use) || isInOtherTasks(context, ANY_REPOSITORY);
}

export function isSuppliedElsewhere(context: RuleContext, use: Use): boolean {
  const { needsRepository, maker, isUnheardOf } = use.status;
  if (needsRepository !== undefined) {
    const repository = needsRepository === 'epel' ? EPEL : CODE_READY;
    return (
      isInReadme(context, repository) || ((!context.role || context.setup.callSite !== undefined) && isInOtherTasks(context, repository))
    );
  }
  if (maker !== undefined) return isOptional(context, use) || isInOtherTasks(context, new RegExp(maker.replaceAll('.', '\\.')));
  if (isUnheardOf) return mayHaveOtherSources(context, use);
  // Vendors offer each major version on every release, as `postgresql-15` from `apt.postgresql.org`.
  const product = /^(?!python|lib)([a-z]{4,})-?\d/.exec(use.name)?.[1];
  return product !== undefined && isInOtherTasks(context, new RegExp(`https?://(apt|yum|deb|rpm|repo|download|packages)\\.${product}\\.`));
}
