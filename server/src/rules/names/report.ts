import { cached, groupBy, KeyedCache } from '../../base/cache';
import { encloses, type Location } from '../../base/source';
import { wordList } from '../../base/words';
import { rawValue } from '../../model/values';
import { provenanceOf, provenanceOfGuards } from '../../plan/query/provenance';
import { isReached, type Run } from '../../plan/query/steps';
import type { YamlNode } from '../../yaml/nodes';
import { needsAssumption, wordHosts } from '../engine/host-wording';
import type { RuleContext } from '../engine/context';
import { reportAt } from '../hosts/reach';
import type { Fix, Related, Severity } from '../engine/rule';
import { nameFixes } from './fixes';
import { originOf } from './origin';
import { statusOf, type Use } from './uses';

export interface Wording {
  /** Opens the message, and reads before "on HOSTS". */
  readonly outcome?: string;
  /** Reads after the colon: "there is no package `ntp`". */
  readonly lack: string;
  /** The way out where the host has nothing in its place. */
  readonly otherwise: string;
  /** The name to use, if the catalog has none. */
  readonly instead?: string | undefined;
  readonly atMost?: Severity;
  readonly extraFixes?: (all: readonly Use[]) => Fix[];
}

/** Of one task on one host. Each takes a look at all that went before it, which in nested loops would take minutes. */
const MAX_RUNS_JUDGED = 50;

/** A task reads all of a package map, but one of its entries does not need the options of the others. */
function withOwnOptions({ role }: RuleContext, use: Use, origin: Location): Use {
  const map =
    use.plan.assumptions.length > 0
      ? role?.packageMaps.find(({ node }) => node.entries.some(({ key }) => key === origin))?.node
      : undefined;
  const entry = map?.entries.find(({ key }) => key === origin);
  if (!map || !entry) return use;
  const readBy = (node: YamlNode): ReadonlySet<string> =>
    provenanceOf(use.run.scope, (templar) => templar.expand(rawValue(node))).variables;
  const [own, guards, all] = [readBy(entry.value), provenanceOfGuards(use.step, use.run).variables, readBy(map)];
  const assumptions = use.plan.assumptions.filter(({ name }) => own.has(name) || guards.has(name) || !all.has(name));
  return assumptions.length > 0 ? { ...use, plan: { ...use.plan, assumptions } } : use;
}

/** Whether a task waits on a look at the host, which may well be for this very name. */
function isLookedUpFirst({ step, run }: Use): boolean {
  return (
    run.doubt !== undefined &&
    [...provenanceOfGuards(step, run).probes].some(({ subjects }) => subjects.some(({ kind }) => kind !== 'package'))
  );
}

/** Whether it takes an option that is the name itself, or by which users say that they have some optional software. */
function isOptedInto({ analysis }: RuleContext, use: Use): boolean {
  const isOptional = use.kind === 'package' ? use.name.endsWith('-release') : use.status.providedBy !== undefined;
  return needsAssumption(analysis, use, (option) => option.kind === 'variable' && (isOptional || option.value === use.name));
}

function wayOut(context: RuleContext, all: readonly Use[], { otherwise }: Wording): string {
  const groups = [
    ...groupBy(all, ({ status }) =>
      status.needsRepository
        ? 'enable that repository first'
        : (status.advice ?? (status.instead[0] ? `use \`${status.instead[0]}\`` : otherwise)),
    ),
  ];
  const text = groups
    .map(([advice, some]) =>
      groups.length > 1
        ? `on ${wordHosts(
            some.map(({ plan }) => plan.host.id),
            context.setup.hosts,
          )}, ${advice}`
        : advice,
    )
    .join('; ');
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

function tasksOf(all: readonly Use[]): Related[] {
  return [...groupBy(all, ({ step }) => step.task).keys()].map((task) => ({
    location: task.moduleLocation,
    message: 'The task that uses it',
  }));
}

/** Reports the uses whose name the host lacks, each where the name is written. `judge` returns undefined for one that is fine after all. */
export function reportMissing(context: RuleContext, uses: readonly Use[], judge: (use: Use) => Wording | undefined): void {
  const reported = new Map<object, Set<string>>();
  const composed = new Map<Run, Set<string | undefined>>();
  const judged = new KeyedCache<Set<Run>>();
  for (const use of uses) {
    if (use.status.status !== 'missing') continue;
    const runs = judged.get([use.plan, use.step.task], () => new Set());
    if (runs.size >= MAX_RUNS_JUDGED && !runs.has(use.run)) continue;
    runs.add(use.run);
    const identity = `${use.plan.host.id} ${use.name}`;
    const told = cached(reported, use.step.task, () => new Set<string>());
    // Options add nothing to what is wrong without them.
    if ((use.plan.assumptions.length > 0 && told.has(identity)) || (use.kind !== 'package' && isLookedUpFirst(use))) continue;
    const wording = judge(use);
    if (!wording || isOptedInto(context, use)) continue;
    const origin = originOf(context.project, use);
    // Names that are put together from parts share a place, and mostly a cause.
    const cause = use.status.isUnheardOf ? use.name : use.status.note;
    const causes = origin ? undefined : cached(composed, use.run, () => new Set());
    if (causes?.has(cause)) continue;
    causes?.add(cause);
    if (isReached(use.run)) told.add(identity);
    const location = origin ?? use.through;
    const { node } = use.step.task;
    const isInTask = encloses(node, location);
    const advised = wording.instead === undefined ? use : { ...use, status: { ...use.status, instead: [wording.instead] } };
    reportAt(context, origin ? withOwnOptions(context, advised, origin) : advised, {
      key: `${wording.outcome ?? ''} ${wording.lack}`,
      location,
      modelLabelled: use.status.modelLabelled,
      severity: wording.atMost ?? 'error',
      message(hosts, all) {
        const notes = [...new Set(all.flatMap(({ status }) => status.note ?? []))].slice(0, 2);
        return `${wording.outcome ?? 'Fails'} on ${hosts}: ${wording.lack}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}. ${wayOut(context, all, wording)}`;
      },
      related: isInTask ? undefined : tasksOf,
      fixes: (all) => [
        ...(wording.extraFixes?.(all) ?? []),
        ...nameFixes(
          context,
          all,
          uses.filter(({ name }) => name === use.name),
        ),
      ],
    });
  }
}

/** For a name that a package would bring. */
export function installOr({ status: { providedBy = [] }, plan: { host } }: Use, advice: string): string {
  const packages = providedBy.filter((name) => statusOf('package', name, host).status === 'present').slice(0, 2);
  return packages.length > 0
    ? `install ${wordList(
        packages.map((name) => `\`${name}\``),
        'or',
      )} first, or ${advice}`
    : advice;
}
