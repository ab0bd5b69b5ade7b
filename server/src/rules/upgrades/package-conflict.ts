import { cached, groupBy, KeyedCache, perObject } from '../../base/cache';
import type { Conflict } from '../../catalog/names/lookup';
import { textOf } from '../../model/values';
import { indexFor } from '../../package-index/host-index';
import { indexedConflicts } from '../../package-index/lookup';
import { effectsBefore, gapIn, hasEffectBefore, type Effect } from '../../plan/query/effects';
import type { PackageAction, Run } from '../../plan/query/steps';
import { isEntry } from '../../yaml/query';
import type { Fix, Rule, RuleContext, Severity, Visit } from '../engine/rule';
import { guess } from '../fixes/fix';
import { packageFix } from '../fixes/package-task';
import { packageUses } from '../names/no-such-package';
import { originOf, pathTo } from '../names/origin';
import { statusOf, type Use } from '../names/uses';
import { scriptOf } from '../visits/commands';
import { constantsIn } from '../visits/provided';
import { reportAt } from '../visits/report';
import { allowErasing, covers, mayErase, nameOf, rivalsOf, takesErasing, usesDnf, withoutNumbers } from './swapping';

const wordsOf = perObject(({ documents }: RuleContext) => [
  ...new Set(
    documents
      .map(constantsIn)
      .join('\n')
      .match(/[a-z][\w.+-]*/gi),
  ),
]);

function removeFirst(context: RuleContext, all: readonly Visit[], rival: string): Fix[] {
  return packageFix(context, `Remove \`${rival}\` first`, [all, { title: `Remove ${rival}`, name: rival, state: 'absent' }]);
}

interface Clash {
  readonly rival: string;
  readonly severity: Severity;
  message(hosts: string): string;
  /** `erase`: only a swap in one transaction is harmless. */
  readonly remedy?: 'erase' | 'erase-or-remove';
  readonly installer?: Effect | undefined;
}

function report(context: RuleContext, use: Use, { rival, severity, message, remedy, installer }: Clash): void {
  reportAt(context, use, {
    key: `${use.name} ${rival}`,
    location: originOf(context.project, use) ?? use.through,
    severity,
    message,
    related: [
      { location: use.step.task.moduleLocation, message: `The task that installs \`${use.name}\`` },
      ...(installer ? [{ location: installer.step.task.moduleLocation, message: `The task that installs \`${rival}\`` }] : []),
    ],
    fixes: (all) => [
      ...guess('Let dnf swap them, with `allowerasing`', remedy && allowErasing(context, use)),
      ...(remedy === 'erase-or-remove' ? removeFirst(context, all, rival) : []),
    ],
  });
}

/** Whether the rival has been taken out of the way, or this package is there already. */
function isResolved(use: Use, rival: string, earlier: readonly Effect<'package'>[]): boolean {
  const last = earlier.findLastIndex((effect) => effect.action === 'install' && nameOf(effect) === rival);
  const isErased = ({ name, words }: Effect<'program'>): boolean =>
    words.includes(rival) && (words.includes('swap') || (name === 'rpm' && words.some((word) => word === '-e' || word === '--erase')));
  return (
    earlier.slice(last + 1).some((effect) => (effect.action === 'remove' ? covers(nameOf(effect), rival) : nameOf(effect) === use.name)) ||
    hasEffectBefore(use, 'program', isErased)
  );
}

/** Hosts share their lists of packages. */
const certainAmong = perObject((packages: readonly PackageAction[]) =>
  packages.filter(({ state, doubt }) => state !== 'absent' && !doubt).map(nameOf),
);
const certainIn = ({ packages }: Run): readonly string[] => (packages ? certainAmong(packages) : []);

function withCompanion(use: Use, rival: string): Clash | undefined {
  const { name, run, plan } = use;
  const names = certainIn(run);
  const isFirst = names.includes(rival) && names.indexOf(rival) < names.indexOf(name);
  if (!isFirst || statusOf('package', rival, plan.host).status === 'missing' || /[;&\n]/.test(scriptOf(use).trim())) return undefined;
  const message = (hosts: string): string =>
    `Fails on ${hosts}: \`${name}\` and \`${rival}\` conflict, so they cannot be installed together. Keep one.`;
  return { rival, severity: 'warning', message };
}

function withInstalled(use: Use, { with: rival, why }: Conflict, earlier: readonly Effect<'package'>[]): Clash | undefined {
  const installer = earlier.findLast((effect) => !effect.run.doubt && effect.action === 'install' && nameOf(effect) === rival);
  if (!installer || statusOf('package', rival, use.plan.host).status === 'missing') return undefined;
  const { name } = use;
  if (use.plan.host.facts.pkg_mgr === 'apt') {
    const message = (hosts: string): string =>
      `On ${hosts}, installing \`${name}\` removes \`${rival}\`, which an earlier task installs. Keep one.`;
    return { rival, installer, severity: 'hint', message };
  }
  return {
    rival,
    installer,
    severity: use.plan.assumptions.length > 0 ? 'hint' : 'warning',
    remedy: why === 'versioned' ? 'erase' : 'erase-or-remove',
    message: (hosts) =>
      `Fails on ${hosts}: \`${name}\` conflicts with \`${rival}\`, which an earlier task installs. Keep one, or allow erasing.`,
  };
}

function withPreinstalled(context: RuleContext, use: Use, { with: rival, modelLabelled }: Conflict): Clash {
  const way = takesErasing(context, use) ? 'Add `allowerasing: true`' : 'Install it with `dnf` and `allowerasing: true`';
  return {
    rival,
    remedy: 'erase',
    severity: modelLabelled ? 'hint' : 'warning',
    message: (hosts) =>
      `${modelLabelled ? 'May fail' : 'Fails'} on ${hosts}: \`${use.name}\` conflicts with \`${rival}\`, which the host comes with. ${way}, or leave it out there.`,
  };
}

function withPredecessor({ name }: Use, rival: string, isVersion: boolean): Clash {
  return {
    rival,
    severity: 'hint',
    remedy: isVersion ? 'erase' : 'erase-or-remove',
    message: (hosts) =>
      `On ${hosts}, an upgrade may find \`${rival}\` installed, and fails if \`${name}\` conflicts with it. ` +
      (isVersion ? 'With `allowerasing: true`, dnf swaps them in one step.' : 'Remove it first, or allow erasing.'),
  };
}

/** The name that a table by release has for the release before, as in `{ "4.15": old, "4.16": new }`. */
function formerName({ project }: RuleContext, use: Use): string | undefined {
  const place = originOf(project, use);
  const [map, entry] = place ? pathTo(project, place).slice(-3) : [];
  if (!map || !entry || isEntry(map) || map.kind !== 'map' || !isEntry(entry)) return undefined;
  const isByRelease = map.entries.every(({ key }) => /^v?\d+\.\d+/.test(textOf(key) ?? ''));
  if (!isByRelease || textOf(entry.key) === use.plan.host.facts.distribution_version) return undefined;
  const names = map.entries.slice(0, map.entries.indexOf(entry)).flatMap(({ value }) => textOf(value) ?? []);
  return names.findLast((name) => /^[\w.+-]+$/.test(name) && withoutNumbers(name) !== withoutNumbers(use.name));
}

/** Another version in the same family of names that the target also has, such as `agent2` beside `agent3`. */
function otherVersion(context: RuleContext, { name, run }: Use): string | undefined {
  if (!/\d/.test(name) || /^(python|lib|java|kernel|gcc)/.test(name)) return undefined;
  const isOther = (word: string): boolean =>
    word !== name && /\d/.test(word) && withoutNumbers(word) === withoutNumbers(name) && !run.packages?.some((each) => each.name === word);
  return wordsOf(context).find(isOther);
}

/** Whether a task expects an earlier installation: it asks for the latest version, or is in a role's second entry point. */
function isForInstalledHosts({ role, setup }: RuleContext, { run }: Visit): boolean {
  return run.packages?.[0]?.state === 'latest' || (setup.tasksFrom !== undefined && role?.entryFiles('tasks').length !== 0);
}

function inUpgrade(context: RuleContext, use: Use, conflicts: readonly Conflict[]): Clash | undefined {
  const renamed =
    conflicts.find(({ why, with: rival }) => why === 'renamed' && wordsOf(context).includes(rival))?.with ?? formerName(context, use);
  if (renamed !== undefined) return withPredecessor(use, renamed, false);
  const older = conflicts.filter(
    ({ why, with: rival }) => why === 'versioned' && rival.localeCompare(use.name, 'en', { numeric: true }) < 0,
  );
  const version = otherVersion(context, use) ?? older.at(-1)?.with;
  return version === undefined ? undefined : withPredecessor(use, version, true);
}

const beforeRun = new WeakMap<Run, readonly Effect<'package'>[]>();
const packagesBefore = (use: Use): readonly Effect<'package'>[] => cached(beforeRun, use.run, () => effectsBefore(use, 'package'));

function clashOf(context: RuleContext, use: Use, conflicts: readonly Conflict[], isUpgrade: boolean): Clash | undefined {
  if (mayErase(use)) return undefined;
  const earlier = packagesBefore(use);
  const clashes = [
    ...conflicts.map((conflict) =>
      conflict.why === 'preinstalled' ? withPreinstalled(context, use, conflict) : withInstalled(use, conflict, earlier),
    ),
    isUpgrade ? inUpgrade(context, use, conflicts) : undefined,
  ];
  const clash = clashes.find((each) => each && !isResolved(use, each.rival, earlier));
  return clash && !gapIn(use.step.before) ? clash : undefined;
}

/** `uses` are the packages of one run. `judged` has those that were met before, by task and host. */
function checkRun(context: RuleContext, uses: readonly Use[], judged: KeyedCache<Set<string>>): void {
  const [first] = uses;
  if (!first) return;
  const { plan, step, run } = first;
  const isUpgrade = usesDnf(first) && isForInstalledHosts(context, first);
  const index = certainIn(run).length > 1 ? indexFor(context.project, plan.host) : undefined;
  for (const use of uses) {
    const { name, status } = use;
    const conflicts = rivalsOf(name, plan.host);
    const indexed = index ? indexedConflicts(index, name) : [];
    if ((conflicts.length + indexed.length === 0 && !isUpgrade) || status.status === 'missing') continue;
    const met = judged.get([step.task, plan.host.id], () => new Set());
    // Looking at earlier tasks is costly, so a variant does it only for the packages that it adds.
    const isNew = plan.assumptions.length === 0 || !met.has(name);
    const together = [...conflicts.map((conflict) => conflict.with), ...indexed].map((rival) => withCompanion(use, rival)).find(Boolean);
    const clash = together ?? (isNew && (conflicts.length > 0 || isUpgrade) ? clashOf(context, use, conflicts, isUpgrade) : undefined);
    met.add(name);
    if (clash) report(context, use, clash);
  }
}

export const packageConflict: Rule = {
  id: 'package-conflict',
  manual: {
    summary: 'A package that conflicts with one that the host comes with, that the role installs too, or that an upgrade will find.',
    why:
      'dnf refuses to remove a package to make room for another, unless `allowerasing` is set. So `curl` fails on Amazon Linux 2023, which ' +
      'comes with `curl-minimal`. An upgrade fails likewise where a package has changed its name, or carries its version in it; since ' +
      'nothing shows what the host has, that is a hint. A task counts as part of an upgrade if it asks for `latest`, or is in an entry point other than `main`.\n\nThe fixes add `allowerasing`, or a task that removes the old package.',
    falseAlarms: 'A new package that declares that it replaces the old one, or that can be installed beside it.',
    bad: `
      - name: Install the download tool
        dnf:
          name: curl`,
    good: `
      - name: Install the download tool
        dnf:
          name: curl
          allowerasing: true`,
    scenario: { hosts: ['amazon-2023', 'fedora-42'] },
  },
  check(context) {
    const judged = new KeyedCache<Set<string>>();
    for (const uses of groupBy(packageUses(context), ({ run }) => run).values()) checkRun(context, uses, judged);
  },
};
