import { cached, KeyedCache, perObject } from '../../base/cache';
import type { Host } from '../../catalog/hosts';
import { repr } from '../../jinja/python';
import type { Cause } from '../../jinja/unknown';
import type { Play } from '../../model/playbook';
import { hasTemplates } from '../../model/values';
import { playOf, type CallSite, type Hop } from '../../project/call-sites';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import type { PlanContext } from './context';
import { HostRun, initialState } from './host-run';
import type { HostState } from './host-state';
import { groupsNamedIn, isControllerOnly, patternText, playMatches } from '../setup/play-pattern';
import { walkPlaybook } from './plays';
import { callSiteOn, type Setup } from '../setup/setup';
import type { Reads } from '../scope/host-scope';
import { footingOf, isStale, type Footing } from './stale-reads';
import { Walker, type Observer } from './walker';

// The way from a playbook's start to a role's call site. It is walked for what it leaves behind, and kept while what it read is unchanged.

interface Arrival extends Footing {
  readonly state: HostState;
}

const ARRIVED = new Error('every call site has been reached');
const MAX_CACHED_SITES = 400;

const passagesTo = perObject<CallSite, (play: Play) => Map<string, boolean>>(() => perObject(() => new Map()));
const doubtAbout = perObject((play: Play): Cause => ({ kind: 'inventory', text: `whether the host is one of ${patternText(play.hosts)}` }));

/** Forks the host's state at each call site; or, if the host never gets that far, where it leaves the way. */
class Arrivals implements Observer {
  readonly states = new Map<CallSite, HostState>();
  /** The sites, by the next hop that each waits for and the last that it passed. */
  private readonly waiting = new Map<object, { site: CallSite; next: number }[]>();
  /** Every play is walked as if it ran. What those for other groups have set is put in doubt on arrival. */
  private readonly plays: { play: Play; since: number; until: number }[] = [];
  private playStart = 0;

  constructor(
    private readonly sites: readonly CallSite[],
    private readonly state: HostState,
  ) {
    for (const site of sites) {
      const progress = { site, next: 0 };
      for (const { item } of site.hops) cached(this.waiting, item, (): (typeof progress)[] => []).push(progress);
    }
  }

  private arrive(site: CallSite): void {
    if (this.states.has(site)) return;
    const { state } = this;
    const groups = [...state.groups].flatMap(([name, doubt]) => (doubt ? [] : [name]));
    const key = groups.join();
    const others = this.plays.filter(({ play }) => !cached(passagesTo(site)(play), key, () => hasBeenThrough(play, playOf(site), groups)));
    this.states.set(site, state.fork(others.map(({ play, since, until }) => ({ since, until, doubt: doubtAbout(play) }))));
    if (this.states.size === this.sites.length) throw ARRIVED;
  }

  enter(item: Hop['item'], role?: Role): void {
    if (item.kind === 'play') this.playStart = this.state.time;
    for (const progress of this.waiting.get(item) ?? []) {
      const hop = progress.site.hops[progress.next];
      if (hop?.item !== item || (hop.kind === 'role' && hop.role !== role)) continue;
      if (++progress.next === progress.site.hops.length) this.arrive(progress.site);
    }
  }

  leave(item: Hop['item']): void {
    if (item.kind === 'play') this.plays.push({ play: item, since: this.playStart, until: this.state.time });
    for (const { site, next } of this.waiting.get(item) ?? [])
      if (site.hops[next]?.item === item || site.hops[next - 1]?.item === item) this.arrive(site);
  }
}

/** The sites must share their playbook. */
function walkTo(context: PlanContext, host: Host, sites: readonly CallSite[]): Map<CallSite, Arrival> {
  const state = initialState(context, host);
  const reads = context.approachReads;
  const arrivals = new Arrivals(sites, state);
  const called = new Set(sites.map(playOf));
  const isWalked = (play: Play): boolean => called.has(play) || !isControllerOnly(patternText(play.hosts));
  try {
    walkPlaybook(new Walker(new HostRun(context, host, state, reads), arrivals), sites[0]?.playbook ?? '', isWalked);
  } catch (error) {
    if (error !== ARRIVED) throw error;
  }
  const footing = footingOf(context.setup, reads);
  return new Map(sites.map((site) => [site, { state: arrivals.states.get(site) ?? state, ...footing }]));
}

/** Whether a host that gets to one play has been through an earlier one. */
function hasBeenThrough(earlier: Play, play: Play | undefined, groups: readonly string[]): boolean {
  const hostsOf = (each: Play | undefined): string => (each ? each.node.file.slice(each.node.get('hosts') ?? each.node) : '');
  if (hostsOf(earlier) === hostsOf(play)) return true;
  const possible = play && !hasTemplates(earlier.hosts) ? groupsNamedIn(play.hosts) : [];
  const matches = (more: readonly string[]): boolean => playMatches(patternText(earlier.hosts), 'host', [...groups, ...more]) === true;
  return matches([]) || (possible.length > 0 && possible.every((group) => matches([group])));
}

const signatureOf = perObject(({ scenario, semantics, groups, inventory, varsFrom }: Setup) => {
  const vars = [...(scenario.vars?.values() ?? [])].map(({ name, value, node }) => [name, node ? node.file.slice(node) : repr(value)]);
  return JSON.stringify([
    semantics.version,
    groups,
    inventory?.path,
    scenario.inventoryHost,
    scenario.tags,
    scenario.skipTags,
    varsFrom.map(({ path }) => path),
    vars,
    [...(scenario.assume ?? [])],
    [...(scenario.results ?? [])].map(([name, result]) => [name, repr(result)]),
    scenario.limit,
  ]);
});

function placeOf({ item: { node } }: Hop): string {
  const { line, character } = node.file.positionAt(node.start);
  return `${node.file.path}:${line}:${character}`;
}

const routeOf = perObject(({ hops, role }: CallSite) => `${role.path} ${hops.map(placeOf).join(' ')}`);

const arrivalsOf = perObject<Project | PlanContext, KeyedCache<WeakMap<Host, Arrival>>>(() => new KeyedCache(MAX_CACHED_SITES));

function storeFor(context: PlanContext, site: CallSite): WeakMap<Host, Arrival> {
  const { setup, options } = context;
  return arrivalsOf(options.once ? context : setup.project).get([signatureOf(setup), routeOf(site)], () => new WeakMap<Host, Arrival>());
}

const footingsOf = perObject<PlanContext, Map<Reads, Footing>>(() => new Map());

/** A task on the way is evaluated only when a rule asks, and may then turn out to read a variable that has been edited since. */
export function restsOnStaleWalk(context: PlanContext): boolean {
  return [...footingsOf(context).values()].some((footing) => isStale(context.setup, footing));
}

/** Roles that are planned in turn. */
interface Queue {
  /** Those that have not begun. */
  readonly waiting: PlanContext[];
  /** The hosts that a variant or a rule has asked for. */
  readonly extras: Set<Host>;
}

const queues = new WeakMap<PlanContext, Queue>();

/** For roles that are planned one after the other: a host then walks each playbook once for all of them, rather than once for each. */
export function shareWalks(contexts: readonly PlanContext[]): void {
  const queue = { waiting: contexts.filter(({ setup }) => setup.callSite), extras: new Set<Host>() };
  for (const context of contexts) queues.set(context, queue);
}

function freshArrival(context: PlanContext, host: Host, site: CallSite): Arrival | undefined {
  const arrival = context.memo && storeFor(context, site).get(host);
  return arrival && !isStale(context.setup, arrival) ? arrival : undefined;
}

/** Walks to a call site, and on to those of the roles that are waiting. */
function arrive(context: PlanContext, host: Host, site: CallSite): Arrival | undefined {
  const { setup } = context;
  const queue = queues.get(context);
  // Nobody knows beforehand which roles will ask for a further host. Once two have, any may.
  const isInDemand = queue?.extras.has(host);
  if (!setup.hosts.includes(host)) queue?.extras.add(host);
  const others = (queue?.waiting ?? []).flatMap((other) => {
    const theirs = isInDemand || other.setup.hosts.includes(host) ? callSiteOn(other.setup, host) : undefined;
    const isOnWay = theirs?.playbook === site.playbook && signatureOf(other.setup) === signatureOf(setup);
    return isOnWay && !freshArrival(other, host, theirs) ? [{ context: other, site: theirs }] : [];
  });
  const callers = [{ context, site }, ...others];
  const arrivals = walkTo(context, host, [...new Set(callers.map((each) => each.site))]);
  for (const each of context.memo ? callers : []) {
    const arrival = arrivals.get(each.site);
    if (arrival) storeFor(each.context, each.site).set(host, arrival);
  }
  return arrivals.get(site);
}

/** What the playbook has done to a host by the time it calls the role. The caller may change the result. */
export function stateAtCallSite(context: PlanContext, host: Host, site: CallSite): HostState {
  // Those before it are done, and must not be kept in memory.
  const waiting = queues.get(context)?.waiting;
  waiting?.splice(0, waiting.indexOf(context) + 1);
  const arrival = freshArrival(context, host, site) ?? arrive(context, host, site);
  if (!arrival) return initialState(context, host);
  footingsOf(context).set(arrival.reads, arrival);
  return arrival.state.fork();
}
