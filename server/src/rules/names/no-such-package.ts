import { cached, KeyedCache, perObject } from '../../base/cache';
import { joined } from '../../base/lists';
import type { Location } from '../../base/source';
import { bareName, swapsOf, type NameStatus } from '../../catalog/names/lookup';
import { indexFor } from '../../package-index/host-index';
import { findPackage, nearestPackage } from '../../package-index/lookup';
import type { PackageAction } from '../../plan/query/steps';
import type { Project } from '../../project/project';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { packageFix } from '../fixes/package-task';
import { packageVisits, mayBeOn, placeOfPackages } from '../visits/arguments';
import { scriptOf } from '../visits/commands';
import { hasEffectUpTo } from '../visits/provided';
import { reportMissing } from './report';
import { hasUnknownSource, sourcesAt, type Sources } from './repositories';
import { isSuppliedElsewhere } from './supplied-elsewhere';
import { statusOf, usesOf, type Need, type Use } from './uses';

/** By module or program, the program that a host must have for it to work. */
const MANAGERS = new Map([
  ...['apt', 'apt-get', 'aptitude'].map((manager) => [manager, 'apt-get'] as const),
  ...['yum', 'dnf', 'dnf5', 'microdnf', 'rpm-ostree', 'rpm_ostree_pkg'].map((manager) => [manager, 'yum'] as const),
  ...['zypper', 'apk', 'pacman'].map((manager) => [manager, manager] as const),
  ['pkgng', 'pkg'],
]);

const PLAIN_NAME = /^[a-z][a-z\d]*(-[a-z][a-z\d]*)*$/;

/** By the program that would install them. Hosts share their lists of packages. */
const needsByProgram = perObject<readonly PackageAction[], KeyedCache<[string, Need[]][]>>(() => new KeyedCache());

/** Whether it is to be installed, given only what the user supplies. */
export function isWanted({ state, doubt }: PackageAction): boolean {
  return (state === 'present' || state === 'latest') && (!doubt || doubt.kind === 'input' || doubt.kind === 'inventory');
}

function needsIn(packages: readonly PackageAction[], through: Location): [string, Need[]][] {
  const byProgram = new Map<string, Need[]>();
  for (const { name: written, manager } of packages.filter(isWanted)) {
    const program = MANAGERS.get(manager);
    if (program === undefined) continue;
    const name = PLAIN_NAME.test(written) ? written : bareName(written, program.replace('-get', ''));
    if (name !== undefined) cached(byProgram, program, () => []).push({ name, written, through });
  }
  return [...byProgram];
}

/** The packages that the host's own package manager is asked to install. */
export function packagesNeeded({ plan, step, run: { packages } }: Visit): readonly Need[] {
  if (!packages) return [];
  const all = needsByProgram(packages).get([step.task], () => needsIn(packages, placeOfPackages(step)));
  return all.reduce<readonly Need[]>(
    (needs, [program, more]) => (statusOf('program', program, plan.host).status === 'missing' ? needs : joined(needs, more)),
    [],
  );
}

/** Every package that a host's own manager is asked to install. */
export const packageUses = perObject((context: RuleContext) => usesOf(context, 'package', packagesNeeded, packageVisits(context)));

/** Whether a repository that is known to be enabled has it, or may. */
function isOffered(project: Project, { name, status, plan: { host } }: Use, { extras, indexes }: Sources): boolean {
  if (indexes.some((index) => findPackage(index, host, name))) return true;
  if (status.needsRepository) return extras.has(status.needsRepository === 'epel' ? 'epel' : 'crb');
  if (status.maker) return false;
  // The tables say what EPEL has only for EL.
  const index = indexFor(project, host);
  return [...extras].some((extra) => (index ? !index.covers(extra) : host.like === 'amazon-2'));
}

export function isForgiven({ step, run }: Visit): boolean {
  if (run.packages?.[0]?.byCommand) return /--skip-(broken|unavailable)|--ignore-unknown|strict=(0|false)/i.test(scriptOf({ step, run }));
  return mayBeOn(run, 'skip_broken') || mayBeOn(run, 'update_only');
}

/** Where an input chooses between a name and the host's own for it, that input tells the system. */
function isAlternativeToOwnName({ run: { packages = [] }, written, status }: Use): boolean {
  const doubt = packages.find(({ name }) => name === written)?.doubt;
  return doubt !== undefined && packages.some((other) => other.doubt === doubt && status.instead.includes(other.name));
}

/** A maker's package file mostly adds the maker's repository, as Chrome's does. */
function followsMakersFile(use: Use): boolean {
  const { maker } = use.status;
  return maker !== undefined && hasEffectUpTo(use, 'package', ({ action, name }) => action === 'install' && name.includes(`://${maker}/`));
}

/** apt then also finds the packages that only that architecture has, such as `wine32`. An index lists one architecture. */
function hasForeignArchitecture(use: Use): boolean {
  return (
    hasEffectUpTo(use, 'program', ({ name, words }) => name === 'dpkg' && words.includes('--add-architecture')) ||
    hasEffectUpTo(use, 'file', ({ name }) => name === '/var/lib/dpkg/arch')
  );
}

function adviceFor({ maker, isUnheardOf, isByPattern }: NameStatus): string {
  if (maker) return 'add that repository first';
  if (isUnheardOf) return 'check its spelling, or add its repository first';
  return isByPattern ? 'use the name that it has there, if any' : 'leave it out there';
}

function addEpel(context: RuleContext, all: readonly Use[]): Fix[] {
  const [first] = all;
  const canHaveIt = ({ step, plan, status }: Use): boolean =>
    step.task === first?.step.task &&
    status.needsRepository === 'epel' &&
    statusOf('package', 'epel-release', plan.host).status === 'present';
  return all.every(canHaveIt)
    ? packageFix(context, 'Install `epel-release` first', [all, { title: 'Add EPEL', name: 'epel-release' }])
    : [];
}

export const noSuchPackage: Rule = {
  id: 'no-such-package',
  manual: {
    summary: 'A package that has another name on a host, or that its release no longer has.',
    why:
      'The package manager refuses the whole task, so the other packages in it are not installed either. A name is reported only where ' +
      '[the tables or a package index](../package-names.md) say that it is missing, and never after a task has added a repository that ' +
      'could have it, unless `index update --project-repositories` has read that repository. A package that only EPEL or CodeReady Builder has ' +
      'is a hint if the role’s README mentions that repository, if Molecule’s `prepare` enables it, or if the role belongs to a project that enables it elsewhere. ' +
      'So is a package that a repository of another role may have. A maker’s package, such as `docker-ce`, needs its repository. After `dpkg --add-architecture`, a name that the index has never had may be of that architecture.\n\n' +
      'The fixes write the host’s own name or the nearest one, or add a condition.',
    falseAlarms: 'Hosts that come with further repositories. Give Rolecast their indexes with `rolecast index add --extra`.',
    bad: `
      - name: Install the web server
        package:
          name: apache2`,
    good: `
      - name: Install the web server
        package:
          name: "{{ 'httpd' if ansible_facts.os_family == 'RedHat' else 'apache2' }}"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const { project } = context;
    reportMissing(context, packageUses(context), (use) => {
      const { name, status, plan } = use;
      if (isForgiven(use) || isAlternativeToOwnName(use) || followsMakersFile(use)) return undefined;
      const isOpen = hasUnknownSource(project, use) || (status.isUnheardOf === true && hasForeignArchitecture(use));
      if (isOpen && !status.isUnheardOf) return undefined;
      const nearest =
        status.instead[0] ?? ((status.maker ?? status.needsRepository) ? undefined : nearestPackage(project, plan.host, name));
      // No repository is likely to have a known name with two letters swapped.
      const isSlip = status.isUnheardOf && nearest !== undefined && swapsOf(name).includes(nearest);
      if ((isOpen && !isSlip) || isOffered(project, use, sourcesAt(project, use))) return undefined;
      const isCertain = !isOpen && status.needsRepository === undefined;
      return {
        lack: `there is no package \`${name}\``,
        instead: nearest,
        otherwise: adviceFor(status),
        canDoWithout: true,
        atMost: !isSlip && isSuppliedElsewhere(context, use) ? 'hint' : isCertain ? 'error' : 'warning',
        extraFixes: (all) => addEpel(context, all),
      };
    });
  },
};
