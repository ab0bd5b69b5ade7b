import { cached, groupBy, KeyedCache } from '../../base/cache';
import { encloses, type Location } from '../../base/source';
import { HOSTS, textFact, type Host } from '../../catalog/hosts';
import { providersOn } from '../../catalog/names/lookup';
import { rawValue } from '../../model/values';
import { provenanceOf, provenanceOfConditions } from '../../plan/query/provenance';
import { allConditions, isReached, type Run } from '../../plan/query/steps';
import type { Assumption } from '../../plan/query/variants';
import { inDoubt } from '../engine/findings';
import { needsOption, wordHosts } from '../engine/host-wording';
import type { Fix, Related, RuleContext, Severity } from '../engine/rule';
import { installFix } from '../fixes/package-task';
import { reportFailure } from '../visits/report';
import { codeList } from '../wording';
import { nameFixes } from './fixes';
import { afterFailedTry, isLookedUpFirst } from './looked-up';
import { originOf } from './origin';
import { isPrerequisite } from './supplied-elsewhere';
import { statusOf, type Use } from './uses';

export interface Wording {
  /** Opens the message, and reads before "on HOSTS". */
  readonly outcome?: string;
  /** Reads after the colon: "there is no package `ntp`". */
  readonly lack: string;
  /** The way out where the host has nothing in its place. */
  readonly otherwise: string;
  /** That way is to leave it out. */
  readonly canDoWithout?: boolean;
  /** The name to use, if the catalog has none. */
  readonly instead?: string | undefined;
  readonly atMost?: Severity;
  readonly extraFixes?: (all: readonly Use[]) => Fix[];
}

/** Of one task on one host. Each takes a look at all that went before it, which in nested loops would take minutes. */
const MAX_RUNS_JUDGED = 50;

const OLDEST = ['debian-10', 'centos-7'];

const BEYOND_GUESS = HOSTS.filter(({ facts }) => !HOSTS.some((other) => other.mainstream && other.facts.os_family === facts.os_family));

/** A task reads all of a package map, but one of its entries does not need the options of the others. */
function withOwnOptions({ role }: RuleContext, use: Use, origin: Location): Use {
  if (use.plan.assumptions.length === 0) return use;
  const entry = role?.packageMaps.flatMap(({ node }) => node.entries).find(({ key }) => key === origin)?.value;
  if (!entry) return use;
  const own = provenanceOf(use.run.scope, (templar) => templar.expand(rawValue(entry))).variables;
  const read = allConditions(use.step).map((condition) => provenanceOfConditions(use.run.scope, [condition]).variables);
  // A condition on the loop's item has read the whole map.
  const guards = new Set(read.flatMap((names) => (names.has(use.step.task.loop?.variable ?? '') ? [] : [...names])));
  const isNeeded = ({ kind, name }: Assumption): boolean =>
    kind === 'group'
      ? entry.file.slice(entry).includes(name) || guards.has('group_names')
      : kind !== 'variable' || own.has(name) || guards.has(name);
  const assumptions = use.plan.assumptions.filter(isNeeded);
  return assumptions.length > 0 ? { ...use, plan: { ...use.plan, assumptions } } : use;
}

/** Whether it takes an option that is the name itself, or by which users say that they have some optional software. */
function isOptedInto({ analysis }: RuleContext, use: Use): boolean {
  const isOptional = use.kind === 'package' ? use.name.endsWith('-release') : use.status.providedBy !== undefined;
  return needsOption(analysis, use, (value) => isOptional || value === use.name);
}

/** Whether an earlier release of the host's system may have had the name. The tables go back furthest for Debian and CentOS. */
function mayHaveExisted({ kind, name, status, plan: { host } }: Use): boolean {
  if (status.needsRepository ?? status.maker) return false;
  const hasIt = (other: Host): boolean => statusOf(kind, name, other).status === 'present';
  // The digit of `apache2` is no version.
  const isOfOtherFamily = (other: Host): boolean => other.mainstream && other.facts.os_family !== host.facts.os_family && hasIt(other);
  if (status.isOfOtherVersion === true || (kind === 'package' && /\d/.test(name) && !HOSTS.some(isOfOtherFamily))) return true;
  // The libraries of Python 2 went with it, and the tables list few of them.
  if (kind === 'package' && name.startsWith('python-') && host.facts.os_family === 'Debian') return true;
  const version = ({ facts }: Host): number => parseFloat(textFact(facts, 'distribution_version'));
  const isOlder = (other: Host): boolean =>
    other.facts.distribution === host.facts.distribution
      ? version(other) < version(host)
      : other.facts.os_family === host.facts.os_family && OLDEST.includes(other.id);
  return HOSTS.some((other) => isOlder(other) && hasIt(other));
}

function adviceFor({ status: { needsRepository, advice, instead } }: Use, { otherwise }: Wording): string {
  return needsRepository ? 'enable that repository first' : (advice ?? (instead[0] ? `use \`${instead[0]}\`` : otherwise));
}

function explanation({ setup }: RuleContext, all: readonly Use[], wording: Wording): string {
  const notes = [...new Set(all.flatMap(({ status }) => status.note ?? []))].slice(0, 2);
  const index = all.find(({ status }) => status.unlistedIn)?.status.unlistedIn;
  const why = notes.length > 0 ? ` (${notes.join('; ')})` : index === undefined ? '' : ` (not in ${index})`;
  const groups = [...groupBy(all, (use) => adviceFor(use, wording))];
  const idsOf = (some: readonly Use[]): string[] => some.map(({ plan }) => plan.host.id);
  const advice = groups.map(([text, some]) => (groups.length > 1 ? `on ${wordHosts(idsOf(some), setup.hosts)}, ${text}` : text)).join('; ');
  return `${wording.lack}${why}. ${advice.charAt(0).toUpperCase()}${advice.slice(1)}`;
}

function tasksOf(all: readonly Use[]): Related[] {
  const places = new Set(all.map(({ step }) => step.task.moduleLocation));
  return [...places].map((location) => ({ location, message: 'The task that uses it' }));
}

/** Reports the uses whose name the host lacks, each where the name is written. `judge` returns undefined for one that is fine after all. */
export function reportMissing(context: RuleContext, uses: readonly Use[], judge: (use: Use) => Wording | undefined): void {
  const reported = new Map<object, Set<string>>();
  const composed = new Map<Run, Set<string | undefined>>();
  const judged = new KeyedCache<Set<Run>>();
  const { files } = context;
  const mayBeWanted = ({ through, name, written = name }: Use): boolean =>
    context.wants(through.file.path) || files.some(({ file }) => file.text.includes(written));
  for (const use of uses.filter((each) => each.status.status === 'missing' && mayBeWanted(each)).map(afterFailedTry)) {
    const runs = judged.get([use.plan, use.step.task], () => new Set());
    if (runs.size >= MAX_RUNS_JUDGED && !runs.has(use.run)) continue;
    runs.add(use.run);
    const identity = `${use.plan.host.id} ${use.name}`;
    const told = cached(reported, use.step.task, () => new Set<string>());
    // Options add nothing to what is wrong without them.
    if ((use.plan.assumptions.length > 0 && told.has(identity)) || (use.kind !== 'package' && isLookedUpFirst(use))) continue;
    const wording = judge(use);
    if (!wording || isOptedInto(context, use) || context.readsClaimedVariable(use)) continue;
    const atMost = use.kind !== 'package' && isPrerequisite(context, use) ? 'hint' : (wording.atMost ?? 'error');
    if (atMost === 'hint' && use.step.onFailure !== 'stops') continue;
    const origin = originOf(context.project, use);
    // Names that are put together from parts share a place, and mostly a cause.
    const cause = use.status.isUnheardOf ? use.name : use.status.note;
    const causes = origin ? undefined : cached(composed, use.run, () => new Set());
    if (causes?.has(cause)) continue;
    causes?.add(cause);
    if (isReached(use.run)) told.add(identity);
    const location = origin ?? use.through;
    const advised = wording.instead === undefined ? use : { ...use, status: { ...use.status, instead: [wording.instead] } };
    const why = (all: readonly Use[]): string => explanation(context, all, wording);
    reportFailure(context, origin ? withOwnOptions(context, advised, origin) : advised, atMost, why, {
      outcome: wording.outcome,
      key: `${wording.outcome ?? ''} ${wording.lack}`,
      location,
      modelLabelled: use.status.modelLabelled,
      workedOnOlderRelease: mayHaveExisted(use),
      worksBeyondGuess: BEYOND_GUESS.some((host) => statusOf(use.kind, use.name, host).status === 'present'),
      related: encloses(use.step.task.node, location) ? undefined : tasksOf,
      fixes: (all) => {
        const fixes = [...(wording.extraFixes?.(all) ?? []), ...nameFixes(context, all, uses, wording.canDoWithout === true)];
        return atMost === 'hint' ? inDoubt(fixes) : fixes;
      },
    });
  }
}

/** For a name that a package would bring. */
export function installOr(
  context: RuleContext,
  { status, plan: { host } }: Use,
  advice: string,
): Pick<Wording, 'otherwise' | 'extraFixes' | 'canDoWithout'> {
  const packages = status.advice ? [] : providersOn(status, host).slice(0, 2);
  if (packages.length === 0) return { otherwise: advice, canDoWithout: true };
  const packageOf = (use: Use): string | undefined => (use.status.instead[0] ? undefined : providersOn(use.status, use.plan.host)[0]);
  return {
    otherwise: `install ${codeList(packages, 'or')} first, or ${advice}`,
    extraFixes: (all) => installFix(context, all, codeList(new Set(all.flatMap((use) => packageOf(use) ?? [])), 'or'), packageOf),
  };
}
