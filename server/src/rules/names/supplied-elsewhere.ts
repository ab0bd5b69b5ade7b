import { perObject } from '../../base/cache';
import { dirName } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { escapeRegExp } from '../../base/words';
import { effectsIn } from '../../plan/query/effects';
import { runnersOf } from '../../project/command-lines';
import type { Project } from '../../project/project';
import { readmesIn } from '../../project/readmes';
import { isPublished } from '../../project/third-party';
import type { RuleContext } from '../engine/rule';
import { isGivenElsewhere } from '../visits/provided';
import type { Use } from './uses';

// Whether what a task lacks, or the repository that has it, is left to the role's users, or to another playbook.

const EPEL = /\bepel\b/i;
const CODE_READY = /\bcrb\b|powertools|codeready/i;
const ANY_REPOSITORY = /\b((apt|deb822|yum|zypper)_repository|add-apt-repository|sources\.list|repos\.d)\b/;

function asksUsersFor({ role, project }: RuleContext, repository: RegExp): boolean {
  return readmesIn(project, role?.path ?? project.root).some(({ text }) => repository.test(text));
}

const preparations = perObject((project: Project) => project.files.filter((path) => /\/molecule\/.*\/prepare\b.*\.ya?ml$/.test(path)));

/** What Molecule's `prepare` does to a host is what the role expects of its users. */
function isPrepared(project: Project, sign: RegExp): boolean {
  return project.readAll(preparations(project)).some(({ text }) => sign.test(text));
}

/** A script that runs Ansible may first prepare the host. */
const scriptsOf = (project: Project): SourceFile[] => runnersOf(project, project.files).filter(({ path }) => /\.(ba)?sh$/.test(path));

/** Whether the host gets a repository with other options, so that users who leave it out bring their own. */
function isOptional({ plans, variants }: RuleContext, { plan }: Use): boolean {
  const added = ({ log }: typeof plan): number => effectsIn(log, 'repository').filter(({ action }) => action === 'add').length;
  return [...plans, ...variants].some((other) => other.host.id === plan.host.id && other !== plan && added(other) > added(plan));
}

export function mayHaveOtherSources(context: RuleContext, use: Use): boolean {
  return isOptional(context, use) || isGivenElsewhere(context, ANY_REPOSITORY);
}

/** Users put a collection's roles together with others, which may add a repository. */
function isBuildingBlock({ role, project, setup }: RuleContext): boolean {
  return role !== undefined && role.path !== project.root && setup.callSite === undefined && isPublished(project);
}

export function isSuppliedElsewhere(context: RuleContext, use: Use): boolean {
  const { needsRepository, maker, isUnheardOf } = use.status;
  if (needsRepository !== undefined) {
    const repository = needsRepository === 'epel' ? EPEL : CODE_READY;
    const { project, setup } = context;
    const isLeftToUsers = asksUsersFor(context, repository) || (!setup.callSite && isPrepared(project, repository));
    return isLeftToUsers || isGivenElsewhere(context, repository) || project.derive(scriptsOf).some(({ text }) => repository.test(text));
  }
  if (maker !== undefined)
    return isBuildingBlock(context) || isOptional(context, use) || isGivenElsewhere(context, new RegExp(escapeRegExp(maker)));
  if (isUnheardOf) return mayHaveOtherSources(context, use);
  // A maker offers its packages for every release, as `postgresql-15` at `apt.postgresql.org`.
  const product = /^(?!python|lib)[a-z]{4,5}/.exec(use.name)?.[0];
  return (
    product !== undefined && isGivenElsewhere(context, new RegExp(`https?://(apt|yum|deb|rpm|repo|dl|download|packages)\\.${product}`))
  );
}

const anyOf = (names: readonly string[]): RegExp => new RegExp(`(?<![\\w./-])(${names.map(escapeRegExp).join('|')})(?![\\w./-])`);

/** Where no playbook shows what comes before a role, the set-up of its tests or another role may install a service, or make a folder. */
export function isPrerequisite(context: RuleContext, { kind, name, status: { providedBy = [], instead } }: Use): boolean {
  const { role, project, setup } = context;
  const signs = [...providedBy, ...(kind === 'path' && instead.length === 0 ? [dirName(name)] : [])];
  if (!role || setup.callSite || signs.length === 0) return false;
  const sign = anyOf(signs);
  return isPrepared(project, sign) || isGivenElsewhere(context, sign);
}

/** Whether a later role or another playbook may bring it: by a package, or as an account that it names too. */
export function mayBeProvidedElsewhere(context: RuleContext, { kind, name, status: { providedBy = [] } }: Use): boolean {
  const signs = context.setup.callSite && (kind === 'user' || kind === 'group') ? [name, ...providedBy] : providedBy;
  return signs.length > 0 && isGivenElsewhere(context, anyOf(signs));
}
