import { cached, KeyedCache, perObject } from '../../base/cache';
import { joined } from '../../base/lists';
import { nearest } from '../../base/nearest';
import type { Location } from '../../base/source';
import type { PackageIndex } from '../../catalog/names/index-format';
import { bareName } from '../../catalog/names/lookup';
import type { PackageAction } from '../../plan/query/steps';
import { packageIndexOf } from '../../project/package-index';
import type { RuleContext, Visit } from '../engine/context';
import { hostCondition } from '../fixes/host-condition';
import { addTask } from '../fixes/task-edits';
import { hostsOf } from '../hosts/peers';
import type { Fix, Rule } from '../engine/rule';
import { addedBy, enabledFor } from './added-repositories';
import { deedsBefore, followsTheUnknown, textOfDeed } from './past';
import { reportMissing } from './report';
import { isSuppliedElsewhere } from './supplied-elsewhere';
import { mayBeOn, placeOfPackages, statusOf, usesOf, type Need, type Use } from './uses';

/** By module or program, the program that a host must have for it to work. */
const MANAGERS = new Map([
  ...['apt', 'apt-get', 'aptitude'].map((manager) => [manager, 'apt-get'] as const),
  ...['yum', 'dnf', 'dnf5', 'microdnf', 'rpm-ostree', 'rpm_ostree_pkg'].map((manager) => [manager, 'yum'] as const),
  ...['zypper', 'apk', 'pacman'].map((manager) => [manager, manager] as const),
]);

const PLAIN_NAME = /^[a-z][a-z\d]*(-[a-z][a-z\d]*)*$/;

/** By the program that would install them. Hosts share their lists of packages. */
const needsByProgram = perObject<readonly PackageAction[], KeyedCache<[string, Need[]][]>>(() => new KeyedCache());

function needsIn(packages: readonly PackageAction[], through: Location): [string, Need[]][] {
  const byProgram = new Map<string, Need[]>();
  for (const { name: written, state, manager, doubt } of packages) {
    const program = MANAGERS.get(manager);
    if (
      program === undefined ||
      (state !== 'present' && state !== 'latest') ||
      (doubt && doubt.kind !== 'input' && doubt.kind !== 'inventory')
    )
      continue;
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
export const packageUses = perObject((context: RuleContext) => usesOf(context, 'package', packagesNeeded));

const nearestNames = perObject<PackageIndex, Map<string, string | undefined>>(() => new Map());

/** A user's index knows better than the tables. */
function withIndex(use: Use, index: PackageIndex): Use {
  const { name, status } = use;
  const known = { source: 'the stored package index', modelLabelled: false };
  // To dnf, `name-1.2` is a version of `name`.
  if (index.names.has(name) || index.names.has(name.replace(/-\d.*/, '')))
    return { ...use, status: { ...known, status: 'present', instead: [] } };
  const instead = status.instead.filter((other) => index.names.has(other));
  const near = cached(nearestNames(index), name, () =>
    instead.length > 0 ? undefined : nearest(name, index.names, name.length > 5 ? 2 : 1),
  );
  const note = status.needsRepository ? status.note : 'it is not in the host’s package index';
  return {
    ...use,
    status: {
      ...status,
      ...known,
      status: 'missing',
      instead: instead.length > 0 || near === undefined ? instead : [near],
      ...(note && { note }),
    },
  };
}

function mayComeFromElsewhere(use: Use, isIndexed: boolean): boolean {
  const deeds = deedsBefore(use);
  const added = new Set([...deeds.flatMap(addedBy), ...enabledFor(use), ...(use.run.packages?.[0]?.byCommand ? addedBy(use) : [])]);
  if (added.has('other') || followsTheUnknown(use, deeds)) return true;
  const { needsRepository } = use.status;
  if (needsRepository) return added.has(needsRepository === 'epel' ? 'epel' : 'crb');
  // The tables say what EPEL has only for EL.
  return added.size > 0 && (isIndexed || use.plan.host.like === 'amazon-2');
}

function isForgiven(use: Use): boolean {
  return (
    mayBeOn(use.run, 'skip_broken') ||
    mayBeOn(use.run, 'update_only') ||
    /--skip-(broken|unavailable)|--ignore-unknown|strict=(0|false)/i.test(textOfDeed(use))
  );
}

function addEpel({ setup }: RuleContext, all: readonly Use[]): Fix[] {
  const [first] = all;
  const canHaveIt = ({ step, plan, status }: Use): boolean =>
    step.task === first?.step.task &&
    status.needsRepository === 'epel' &&
    statusOf('package', 'epel-release', plan.host).status === 'present';
  if (!first || first.step.frame.inHandlers || !all.every(canHaveIt)) return [];
  const { node, module } = first.step.task;
  const wanted = hostsOf(all);
  const others = setup.hosts.filter(({ id }) => !wanted.some((host) => host.id === id));
  const condition = hostCondition(wanted, others, { file: node.file, semantics: setup.semantics });
  const lines = [
    'name: Add EPEL',
    `${module.includes('.') ? 'ansible.builtin.' : ''}package:`,
    '  name: epel-release',
    ...(condition ? [`when: ${condition}`] : []),
  ];
  const edit = condition !== undefined || others.length === 0 ? addTask(node, lines.join('\n'), 'before') : undefined;
  return edit ? [{ title: 'Install `epel-release` first', safe: false, edits: [edit] }] : [];
}

export const noSuchPackage: Rule = {
  id: 'no-such-package',
  manual: {
    summary: 'A package that has another name on a host, or that its release no longer has.',
    why:
      'The package manager refuses the whole task, so the other packages in it are not installed either. A name is reported only where ' +
      '[the tables or your own package index](../package-names.md) say that it is missing, and never after a task has added a repository that ' +
      'could have it. A package that only EPEL or CodeReady Builder has is a hint if the role’s README mentions that repository, or, where the hosts are guessed, ' +
      'if another part of the project enables it. So is a package whose vendor’s repository another role adds.\n\n' +
      'The fixes write the host’s own name, or add a condition. Only another spelling of the same package, in a place that no other system ' +
      'reads, is safe.',
    falseAlarms: 'Hosts that come with further repositories. Give Rolecast their indexes with `rolecast index add`.',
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
    const indexes = new Map(context.setup.hosts.map(({ id }) => [id, packageIndexOf(context.project, id)]));
    const indexed = (use: Use): Use => {
      const index = indexes.get(use.plan.host.id);
      return index ? withIndex(use, index) : use;
    };
    const uses = [...indexes.values()].some(Boolean) ? packageUses(context).map(indexed) : packageUses(context);
    reportMissing(context, uses, (use) => {
      if (isForgiven(use) || mayComeFromElsewhere(use, indexes.get(use.plan.host.id) !== undefined)) return undefined;
      const { needsRepository } = use.status;
      return {
        lack: `there is no package \`${use.name}\``,
        otherwise: 'leave it out there',
        atMost: isSuppliedElsewhere(context, use) ? 'hint' : needsRepository === undefined ? 'error' : 'warning',
        extraFixes: (all) => addEpel(context, all),
      };
    });
  },
};
