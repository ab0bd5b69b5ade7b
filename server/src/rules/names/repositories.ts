import { perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { baseName } from '../../base/paths';
import type { Location } from '../../base/source';
import { textFact, type Host } from '../../catalog/hosts';
import { Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import { hasRepositories, repositoryIndex, type PackageIndex } from '../../package-index/host-index';
import {
  architectureOf,
  baseUrlsIn,
  withRpmVariables,
  type Architecture,
  type Extra,
  type Repository,
} from '../../package-index/repository';
import { argumentTexts, commandsIn, effectsOf, gapIn, mayChange, optionValues, UNKNOWN_PART, type Effect } from '../../plan/query/effects';
import { COMMAND_MODULES, type HostPlan, type Step } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import type { RuleContext, Visit } from '../engine/rule';
import { actingVisits, byArguments, placeOfArgument, SCRIPT_KEYS, wordsIn } from '../visits/arguments';
import { scriptOf } from '../visits/commands';
import { effectsUpTo, hasEffectUpTo, installersUpTo, textWrittenBy } from '../visits/provided';

// The repositories that tasks add to a host, and what they may offer.

/** Parts of the distribution that hosts have enabled from the start. */
const STOCK =
  /^(base(os)?|appstream|extras(-common)?|updates|rhel-(\d+|\*)-(server-rpms|server-extras-rpms|for-.*-(baseos|appstream)-.*))$/i;

const MAY_HOLD_SOURCES = /^\/(etc(\/(apt|zypp|apk))?\/?)?$/;

/** Undefined for one whose packages the tables do not know. */
function extraNamed(name: string): Extra | undefined {
  // Other makers keep their packages for EL in a folder named `epel`.
  if (/^(oracle-|ol\d+_developer_)?epel/i.test(baseName(name))) return 'epel';
  return /\bcrb\b|powertools|codeready|optional-rpms/i.test(name) ? 'crb' : undefined;
}

type Found = (Repository | undefined)[];

function fromAptLine(line: string, codeName: string, architecture: Architecture): Found {
  const [, owner, archive = 'ppa'] = /^ppa:([\w.-]+)(?:\/([\w.-]+))?$/.exec(line) ?? [];
  if (owner !== undefined)
    return fromAptLine(`deb https://ppa.launchpadcontent.net/${owner}/${archive}/ubuntu ${codeName} main`, '', architecture);
  const [type, url, suite, ...components] = line
    .replace(/\[.*?\]|#.*/g, '')
    .trim()
    .split(/\s+/);
  if (type === '' || type === 'deb-src') return [];
  return [type === 'deb' && url && suite ? { kind: 'apt', url, suite, components, architecture } : undefined];
}

function fromDeb822(field: (name: string) => string[], architecture: Architecture): Found {
  const [urls, suites, components] = [field('uris'), field('suites'), field('components')];
  if (/^(no|false)$/i.test(field('enabled').join())) return [];
  return urls.flatMap((url) => suites.map((suite) => ({ kind: 'apt', url, suite, components, architecture })));
}

function fromRpmUrl(given: string | undefined, { facts }: Host, architecture: Architecture): Repository | undefined {
  const releasever = textFact(facts, facts.os_family === 'Suse' ? 'distribution_version' : 'distribution_major_version');
  const url = given && withRpmVariables(given, releasever, architecture);
  if (!url?.includes('://')) return undefined;
  return url.endsWith('.repo') ? { kind: 'repo-file', url, releasever, architecture } : { kind: 'rpm', url };
}

function fromEffect({ name, step, run }: Effect<'repository'>, host: Host, architecture: Architecture): Found {
  const texts = (key: string): string[] => argumentTexts(step, run, key);
  const codeName = texts('codename')[0] ?? textFact(host.facts, 'distribution_release');
  const rpm = (url: string | undefined): Repository | undefined => fromRpmUrl(url, host, architecture);
  if (step.module === 'deb822_repository') return fromDeb822((key) => texts(key).flatMap((text) => text.split(/[\s,]+/)), architecture);
  if (step.module === 'yum_repository')
    return /^(no|false|0)$/i.test(texts('enabled').join()) ? [] : [rpm(texts('baseurl')[0]?.split(/\s/)[0])];
  if (/^(deb |ppa:)/.test(name)) return fromAptLine(name, codeName, architecture);
  if (step.module === 'get_url') return [name.endsWith('.repo') && texts('url')[0]?.endsWith('.repo') ? rpm(texts('url')[0]) : undefined];
  const content = textWrittenBy({ step, run });
  if (content === undefined) return [rpm(name)];
  if (name.endsWith('.repo')) return baseUrlsIn(content).map(rpm);
  if (!name.endsWith('.sources')) return content.split('\n').flatMap((line) => fromAptLine(line, codeName, architecture));
  const field = (stanza: string, key: string): string[] => new RegExp(`^${key}:(.*)`, 'im').exec(stanza)?.[1]?.trim().split(/\s+/) ?? [];
  return content.split(/\n\s*\n/).flatMap((stanza) => fromDeb822((key) => field(stanza, key), architecture));
}

/** Where the added repositories are. Undefined stands for one that only a real run can find. */
export function repositoriesOf(effect: Effect<'repository'>, plan: HostPlan): Found {
  const architecture = architectureOf(plan.host);
  const found = architecture ? fromEffect(effect, plan.host, architecture) : [];
  const isKnown = (each: Repository | undefined): boolean => each !== undefined && !JSON.stringify(each).includes(UNKNOWN_PART);
  return found.length === 0 ? [undefined] : found.map((each) => (isKnown(each) ? each : undefined));
}

/** The repositories that a run adds for good. */
export function repositoriesAddedBy({ step, run }: Pick<Visit, 'step' | 'run'>): Effect<'repository'>[] {
  return effectsOf(step).filter(
    (each): each is Effect<'repository'> => each.kind === 'repository' && each.action === 'add' && each.run === run,
  );
}

function mayNameRepository(value: Value): boolean {
  if (Array.isArray(value)) return value.some(mayNameRepository);
  return typeof value === 'string' ? /:\/\/|ppa:|\.(repo|list|sources)\b|\.d\/?$/.test(value) : value instanceof Unknown;
}

/** The repositories with a known address that the wanted tasks add. */
export const addedRepositories = perObject((context: RuleContext): readonly { visit: Visit; repository: Repository }[] => {
  // It spares working out the effects of every task.
  const mayAddOne = byArguments(
    ({ step: { task }, run: { args } }) =>
      context.wants(task.node.file.path) && mayChange(task, 'repository') && (args?.values().some(mayNameRepository) ?? true),
  );
  return collect(actingVisits(context).filter(mayAddOne), (visit) => {
    const found = collect(repositoriesAddedBy(visit), (effect) => repositoriesOf(effect, visit.plan));
    return collect(found, (repository) => (repository ? [{ visit, repository }] : []));
  });
});

export const placeOfRepository = (step: Step): Location =>
  placeOfArgument(step, 'suites', 'repo', 'baseurl', 'url', 'content', 'src', 'line', ...SCRIPT_KEYS, 'name');

/** Those that a task enables for itself alone. */
function enabledFor({ step, run }: Visit): string[] {
  if (!COMMAND_MODULES.has(step.module))
    return ['enablerepo', 'default_release', 'repository', 'conf_file'].flatMap((key) => wordsIn(argumentTexts(step, run, key)));
  const option = /^(--enablerepo|--repo(sitory|frompath)?|--from|--target-release|-[tX])$/;
  return commandsIn.get(scriptOf({ step, run })).flatMap((words) => wordsIn(optionValues(words, option)));
}

/** Where a host gets packages from, besides its distribution's default repositories. */
export interface Sources {
  readonly extras: ReadonlySet<Extra>;
  /** Of the repositories that `index update --project-repositories` has read. */
  readonly indexes: readonly PackageIndex[];
}

const isAdded = ({ action }: Effect): boolean => action === 'add';
const isThirdParty = (name: string): boolean => !STOCK.test(name) && !extraNamed(name);

/** Undefined stands for a repository that has not been read. */
function indexesOf(project: Project, effect: Effect<'repository'>, plan: HostPlan): (PackageIndex | undefined)[] {
  if (!isAdded(effect) || !isThirdParty(effect.name)) return [];
  return hasRepositories(project) ? repositoriesOf(effect, plan).map((each) => each && repositoryIndex(project, each)) : [undefined];
}

export function sourcesAt(project: Project, visit: Visit): Sources {
  const added = effectsUpTo(visit, 'repository').filter(isAdded);
  const names = [...added.map(({ name }) => name), ...enabledFor(visit).filter((name) => !STOCK.test(name))];
  return {
    extras: new Set(names.flatMap((name) => extraNamed(name) ?? [])),
    indexes: added.flatMap((effect) => indexesOf(project, effect, visit.plan)).filter((index) => index !== undefined),
  };
}

/** Whether there is, or may be, a repository whose packages are not known. Ask this first: it seldom needs the whole log. */
export function hasUnknownSource(project: Project, visit: Visit): boolean {
  // One that does not exist has its own finding.
  const isUnread = (effect: Effect<'repository'>): boolean =>
    indexesOf(project, effect, visit.plan).some((index) => !index || index.isEmpty);
  return (
    enabledFor(visit).some(isThirdParty) ||
    gapIn(visit.step.before) !== undefined ||
    hasEffectUpTo(visit, 'repository', isUnread) ||
    installersUpTo(visit).some(({ name }) => name !== 'make') ||
    hasEffectUpTo(visit, 'file', ({ action, name }) => action === 'unpack' && MAY_HOLD_SOURCES.test(name))
  );
}
