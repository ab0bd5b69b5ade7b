import { cached, perObject } from '../../base/cache';
import { isInside, joinPath } from '../../base/paths';
import { HOSTS, textFact, type Host } from '../../catalog/hosts';
import type { Play } from '../../model/playbook';
import { playsIn, isUnconditional, callSitesOf, playOf, type CallSite } from '../../project/call-sites';
import { familiesOf, overlap, type Clue } from '../../project/fleet/clue';
import { branchesOfPlay, branchesOfRole, filesOfRole, mainBranchesOfRole, platformsOf } from '../../project/fleet/code-clues';
import type { Fleet, HostSource, Member, Unsimulated } from '../../project/fleet/fleet';
import { eachOf, asMember, ANY_HOST, anyOf, fromPool, guessed, narrow, NO_POOL, releasesOf, standIns } from '../../project/fleet/infer';
import { imagesOfRole } from '../../project/fleet/project-clues';
import { isTestFile, type Project } from '../../project/project';
import type { Role } from '../../project/role';
import { isCopiedIn, isPublished } from '../../project/third-party';
import { fleetsOf, type Fleets } from './fleets';
import { isOnController } from './play-pattern';

// The systems of one role or playbook, where the user has chosen no hosts.

export interface FleetChoice {
  readonly fleet: Fleet;
  readonly source: HostSource;
  /** By host id, the first call through which it gets the role. It is named, since the choice outlives edits. */
  readonly callSites?: ReadonlyMap<string, Pick<CallSite, 'id' | 'playbook'>>;
}

const choicesOf = perObject<Fleets, Map<string, FleetChoice>>(() => new Map());

const CONTROLLER = 'the machine that runs Ansible';

/** In the catalog's order, and then the user's own. */
export function hostsOf(members: readonly Member[]): Host[] {
  const byId = new Map(members.flatMap(({ hosts }) => hosts.map((host) => [host.id, host] as const)));
  return [...new Set([...HOSTS.flatMap(({ id }) => byId.get(id) ?? []), ...byId.values()])];
}

function unsimulatedIn(members: readonly Member[]): Unsimulated[] {
  const all = members.flatMap(({ standsInFor: name, evidence: [first] }) =>
    name !== undefined && first ? [{ name, location: first.location }] : [],
  );
  return [...new Map(all.map((each) => [each.name, each])).values()];
}

/** A stand-in is of use only where no system is simulated. */
function withoutSpareStandIns(members: readonly Member[]): readonly Member[] {
  const real = members.filter(({ standsInFor }) => standsInFor === undefined);
  return real.length > 0 ? real : members.slice(0, 1);
}

function sourceOf(members: readonly Member[], fleets: Fleets): HostSource {
  if (members.every(({ basis }) => basis === 'guessed')) return 'mainstream releases';
  if (members.some(({ basis }) => basis !== 'declared')) return 'the systems that the project names';
  return fleets.project.config.fleet.length > 0 ? '.rolecast.yml' : 'gathered facts';
}

function choiceOf(fleets: Fleets, all: readonly Member[], source?: HostSource): FleetChoice {
  const members = withoutSpareStandIns(all);
  return {
    fleet: { members, unsimulated: unsimulatedIn(all), isDeployment: fleets.isDeployment },
    source: source ?? sourceOf(members, fleets),
  };
}

/**
 * Code that has a branch for a system claims it. Where `isOpen`, that adds the system; otherwise it singles out those of the machines'
 * systems that the branch is for.
 */
function withBranches(members: readonly Member[], branches: readonly Clue[], isOpen: boolean): Member[] {
  const claims = branches.flatMap((clue): Member[] => {
    if (clue.missing !== undefined) return [];
    const within = members.flatMap((member) => {
      const hosts = member.basis === 'inferred' && member.standsInFor === undefined ? overlap(member.hosts, clue.hosts) : [];
      return hosts.length > 0 ? [{ ...member, hosts }] : [];
    });
    if (within.length > 0 || !isOpen) return within;
    // A file for a release that has ended is a leftover.
    const hosts = releasesOf(clue).filter(({ supported }) => supported || !clue.exact);
    return hosts.length === 0 ? [] : [asMember({ hosts, basis: 'inferred', evidence: [clue.evidence] })];
  });
  const isKnown = (claim: Member): boolean =>
    members.some(
      ({ basis, hosts }) =>
        basis !== 'guessed' && hosts.length === claim.hosts.length && overlap(hosts, claim.hosts).length === hosts.length,
    );
  return [...members, ...claims.filter((claim) => !isKnown(claim)).map((claim) => ({ ...claim, isBranch: true }))];
}

/** Each release that a role lists is a member. Those that are not simulated are listed, and stood in for only if there is no other. */
function byPlatforms(fleets: Fleets, platforms: readonly Clue[], basis: Member['basis']): FleetChoice {
  const members = platforms.flatMap((clue): Member[] => {
    const evidence = [clue.evidence];
    if (clue.missing !== undefined) return [asMember(anyOf([clue]) ?? standIns(clue.missing, evidence))];
    // `GenericLinux` does not claim each system that it allows.
    return clue.exact
      ? clue.hosts.map((host) => asMember({ hosts: [host], basis, evidence }))
      : [asMember({ hosts: clue.hosts, basis: 'inferred', evidence })];
  });
  return choiceOf(fleets, members, 'galaxy_info.platforms');
}

/** What a collection supports, not each of its roles need: one that has files for some families is for those. */
function claimsFor(role: Role, ofProject: readonly Clue[]): readonly Clue[] {
  const own = role.path === role.project.root ? [] : filesOfRole(role);
  const families = familiesOf([...own, ...mainBranchesOfRole(role)]);
  return own.length === 0 ? ofProject : ofProject.filter((clue) => [...familiesOf([clue])].some((family) => families.has(family)));
}

/** A role by what it says of itself. */
function ofRoleAlone(fleets: Fleets, role: Role, tasksFrom: string | undefined): FleetChoice {
  const { evidence, isDeployment } = fleets;
  const platforms = platformsOf(role);
  const unused = (choice: FleetChoice, isUnused: boolean): FleetChoice => ({ ...choice, fleet: { ...choice.fleet, isUnused } });
  const { root } = fleets.project;
  // A collection ships only what is under `roles`. Other roles help its tests, on some of its systems.
  const isHelper = isPublished(fleets.project) && role.path !== root && !isInside(joinPath(root, 'roles'), role.path);
  const isOthers = isHelper || (isDeployment ? evidence.isBorrowed(role) : isCopiedIn(role));
  if (platforms.length > 0) return unused(byPlatforms(fleets, platforms, isDeployment || isOthers ? 'inferred' : 'declared'), isOthers);
  const needs = narrow(ANY_HOST, fleets.needs.ofRole(role, tasksFrom));
  const tests = evidence.testsOf(role);
  const branches = branchesOfRole(role);
  // One of a collection's roles that never asks for the system is for the family whose modules it uses.
  const isOfOneFamily = tests.length === 0 && role.path !== root && branches.length === 0;
  const tested = eachOf(
    tests.length > 0 || isDeployment || isHelper ? tests : claimsFor(role, [...evidence.readme.supported, ...evidence.sharedImages]),
    isDeployment || isOfOneFamily ? needs : ANY_HOST,
  );
  if (tested.length > 0)
    return choiceOf(fleets, tested, tested[0]?.evidence[0]?.location.file.path.includes('/molecule/') ? 'Molecule images' : undefined);
  const pool = isDeployment ? { ...NO_POOL, used: branches, releases: evidence.pool.releases } : evidence.poolFor(role);
  const choice = choiceOf(fleets, withBranches([asMember(fromPool(pool, needs))], branches, true));
  return { ...choice, fleet: { ...choice.fleet, isUnused: isDeployment || isHelper, namesNoSystem: branches.length === 0 } };
}

/** A README has newer releases than a role's `platforms`, but it does not widen them to other families. Machines do. */
function withinFamilies(families: ReadonlySet<unknown>, members: readonly Member[]): readonly Member[] {
  const within = members.filter(({ hosts }) => hosts.some(({ facts }) => families.has(textFact(facts, 'os_family'))));
  return within.length > 0 ? within : members;
}

function ofCalledRole(fleets: Fleets, role: Role, sites: readonly CallSite[]): FleetChoice {
  const isBorrowed = fleets.evidence.isBorrowed(role);
  const platforms = isBorrowed ? [] : platformsOf(role);
  const families = familiesOf(fleets.isDeployment ? [] : platforms);
  const ofSite = (site: CallSite): readonly Member[] => {
    const play = playOf(site);
    return play ? withinFamilies(families, fleets.ofPlay(play, site.playbook)) : [];
  };
  const callSites = new Map<string, Pick<CallSite, 'id' | 'playbook'>>();
  for (const site of sites)
    for (const { id } of hostsOf(ofSite(site))) if (!callSites.has(id)) callSites.set(id, { id: site.id, playbook: site.playbook });
  const members = [...new Set(sites.flatMap(ofSite))];
  const branches = isBorrowed ? [] : [...mainBranchesOfRole(role), ...platforms.filter(({ exact }) => exact)];
  const isOpen = fleets.hasMachines ? members.every(({ basis }) => basis === 'guessed') : fleets.evidence.readme.supported.length === 0;
  return { ...choiceOf(fleets, withBranches(members, branches, isOpen)), callSites };
}

/** `isPinned`: the user chose the call site, so no other counts. */
export function fleetOfRole(
  fleets: Fleets,
  role: Role,
  tasksFrom: string | undefined,
  callSite: CallSite | undefined,
  isPinned: boolean,
): FleetChoice {
  return cached(choicesOf(fleets), `role ${role.path}#${tasksFrom ?? ''} ${callSite?.id ?? ''} ${isPinned}`, (): FleetChoice => {
    const { project, isDeployment } = fleets;
    const hasOwnClaim = (): boolean =>
      (role.path === project.root && isPublished(project)) ||
      (!fleets.evidence.isBorrowed(role) && fleets.evidence.readme.supported.length === 0 && platformsOf(role).length > 0);
    if (!callSite || isTestFile(project, callSite.playbook) || (!isDeployment && hasOwnClaim()))
      return ofRoleAlone(fleets, role, tasksFrom);
    const isAnother = (site: CallSite): boolean => {
      const play = playOf(site);
      const isReal = play !== undefined && !isOnController(play) && !isTestFile(project, site.playbook);
      return isReal && site.id !== callSite.id && site.tasksFrom === callSite.tasksFrom;
    };
    const others = isDeployment && !isPinned ? callSitesOf(role).filter(isAnother) : [];
    return ofCalledRole(fleets, role, [callSite, ...others.filter(isUnconditional), ...others.filter((site) => !isUnconditional(site))]);
  });
}

/** The fleet's hosts stand in for the controller, which saves planning it on every mainstream release. */
function controllerOn(hosts: readonly Host[]): Member[] {
  return [asMember({ hosts, basis: 'guessed', evidence: [], standsInFor: CONTROLLER })];
}

/** The hosts that a project lists are those that it manages, so they do not tell what runs its plays on `localhost`. */
export function besideListedHosts(project: Project, playbook: string, hosts: readonly Host[]): Fleet['ofPlay'] {
  const plays = playsIn(project, playbook);
  const local = plays.filter(isOnController);
  return local.length === 0 || local.length === plays.length ? undefined : new Map(local.map((play) => [play, controllerOn(hosts)]));
}

export function fleetOfPlaybook(fleets: Fleets, path: string): FleetChoice {
  return cached(choicesOf(fleets), `playbook ${path}`, (): FleetChoice => {
    const plays = playsIn(fleets.project, path);
    const isOpen = !fleets.hasMachines && fleets.evidence.readme.supported.length === 0;
    const membersOf = (play: Play): readonly Member[] => {
      const members = fleets.ofPlay(play, path);
      return withBranches(members, branchesOfPlay(play), isOpen || members.every(({ basis }) => basis === 'guessed'));
    };
    const isAside = (play: Play): boolean =>
      isOnController(play) && !plays.every(isOnController) && !fleets.ofPlay(play, path).some(({ basis }) => basis === 'declared');
    const all = new Map(plays.filter((play) => !isAside(play)).map((play) => [play, membersOf(play)]));
    const ofPlay = new Map([...all].map(([play, members]) => [play, withoutSpareStandIns(members)]));
    const members = [...new Set([...ofPlay.values()].flat())];
    if (members.length === 0) members.push(asMember(guessed()));
    for (const play of plays.filter(isAside)) ofPlay.set(play, controllerOn(hostsOf(members)));
    const fleet = { members, ofPlay, unsimulated: unsimulatedIn([...all.values()].flat()), isDeployment: fleets.isDeployment };
    return { fleet, source: sourceOf(members, fleets) };
  });
}

/** What a role says that it supports, and what its Molecule scenarios or CI matrix run it on. */
export function claimsOf(role: Role): { claimed: readonly Member[]; tested: readonly Member[] } {
  const platforms = platformsOf(role);
  return {
    claimed: platforms.length > 0 ? byPlatforms(fleetsOf(role.project, undefined), platforms, 'declared').fleet.members : [],
    tested: eachOf(imagesOfRole(role.project, role.path)),
  };
}
