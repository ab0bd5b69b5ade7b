import { cached, groupBy, perObject } from '../../base/cache';
import { baseName, dirName, resolvePath } from '../../base/paths';
import { encloses, lineOf, type SourceFile } from '../../base/source';
import { squeezed } from '../../base/words';
import { galaxyPlatformHosts, isGenericPlatform, productHosts } from '../../catalog/host-claims';
import { codeNamesIn, familyHosts, systemInName, usualReleases } from '../../catalog/host-mentions';
import { hasOnlyYum, HOSTS, textFact, type Host } from '../../catalog/hosts';
import { withoutCollection } from '../../catalog/module-names';
import { itemsIn, type Play } from '../../model/playbook';
import { builtinName, FREE_FORM } from '../../model/task-action';
import { flattenTasks, literalArgument, tasksOf, type Task, type TaskItem } from '../../model/tasks';
import { itemsOf, mapOf, textOf, textsOf } from '../../model/values';
import type { YamlDocument } from '../../yaml/nodes';
import type { Project } from '../project';
import type { Role } from '../role';
import { clueFrom, distinct, familiesOf, type Clue } from './clue';

// What a project's own tasks say of its systems. Text is searched first, so that most files need not be parsed.

const hostsByFact = new Map<string, Map<string, Host[]>>();

function hostsWith(fact: 'os_family' | 'distribution', name: string): Host[] | undefined {
  const byName = cached(hostsByFact, fact, () =>
    groupBy(HOSTS, (host) => squeezed(host.ostree && fact === 'distribution' ? host.product : textFact(host.facts, fact))),
  );
  return byName.get(squeezed(name));
}

/** `Debian` and `RedHat` are both a family and a distribution. */
function hostsCalled(name: string, asFamily: boolean): Host[] | undefined {
  const [first, second] = asFamily ? (['os_family', 'distribution'] as const) : (['distribution', 'os_family'] as const);
  return hostsWith(first, name) ?? hostsWith(second, name);
}

const TESTS_SYSTEM = /os_family|distribution|pkg_mgr|ansible_system\b|ansible_lsb/;

/** The systems that are quoted on lines that test the OS. */
const testedIn = perObject((file: SourceFile): Clue[] => {
  if (!TESTS_SYSTEM.test(file.text)) return [];
  return [...file.text.matchAll(/^[^#\n]*(?:os_family|distribution)\b.*$/gm)].flatMap(({ 0: line, index }) =>
    [...line.matchAll(/["']([A-Za-z][A-Za-z ]*)["']/g)].flatMap(({ 0: quoted, 1: name = '', index: start }) => {
      const before = line.slice(0, start);
      const hosts = hostsCalled(name, before.lastIndexOf('os_family') > before.lastIndexOf('distribution'));
      return hosts ? [clueFrom({ start, end: start + quoted.length, hosts, exact: false }, file, index, `a test for ${name}`)] : [];
    }),
  );
});

/** `RedHat.yml`, `setup-debian-12.yml` and `fedora-coreos.yml` name systems too. */
const namedBy = perObject((file: SourceFile): Clue[] => {
  if (!/\/(tasks|vars|defaults)\//.test(file.path)) return [];
  const words = baseName(file.path)
    .replace(/\.\w+$/, '')
    .split(/[-_. ]/);
  const pairs = words.slice(1).map((word, index) => `${words[index] ?? ''}${word}`);
  const hosts = [...pairs.filter((pair) => !/\d/.test(pair)), ...words].map((name) => hostsCalled(name, true)).find(Boolean);
  // `Ubuntu-16.yml` is for that release alone. `Debian-22.yml` and `RedHat-9.yml` give the release of any member of the family.
  const release =
    hosts && [systemInName(words.join('-'))].find((mention) => mention?.missing ?? (mention?.exact && /\d/.test(words.join(''))));
  const major = /\d+/.exec(words.join('-'))?.[0];
  const members = release?.exact
    ? hosts?.filter((host) => release.hosts.includes(host) || host.facts.distribution_major_version === major)
    : [];
  const ofFamily = members && members.length > 1 ? usualReleases(members) : members;
  const system = ofFamily?.length ? { hosts: ofFamily, exact: true } : release?.missing ? release : hosts && { hosts, exact: false };
  return system ? [clueFrom({ ...system, start: 0, end: 0 }, file, 0, `the file ${baseName(file.path)}`)] : [];
});

export const branchesIn = perObject((file: SourceFile): Clue[] => distinct([...testedIn(file), ...namedBy(file)]));

/** The systems for which a role has conditions or files. */
export function branchesOfRole(role: Role): Clue[] {
  return distinct(role.project.readAll(role.yamlFiles).flatMap(branchesIn));
}

/** The systems that a role has files for. */
export function filesOfRole(role: Role): Clue[] {
  return distinct(role.project.readAll(role.yamlFiles).flatMap(namedBy));
}

/** The families that a role tests for, and the systems that it has files for. A test for one distribution may be a passing exception. */
export function mainBranchesOfRole(role: Role): Clue[] {
  const isFamily = ({ hosts }: Clue): boolean => hosts === hostsWith('os_family', textFact(hosts[0]?.facts ?? {}, 'os_family'));
  return distinct(role.project.readAll(role.yamlFiles).flatMap((file) => [...testedIn(file).filter(isFamily), ...namedBy(file)]));
}

export function branchesOfPlay({ node }: Play): Clue[] {
  return distinct(testedIn(node.file).filter(({ evidence }) => encloses(node, evidence.location)));
}

/** A role that is called `ubuntu`, `install/redhat` or `base-bookworm` is for that system. */
export function nameOfRole(role: Role): Clue[] {
  const name = baseName(role.path);
  const release = [systemInName(name)].find((mention) => mention?.exact && productHosts(mention.hosts[0]?.product ?? '').length > 1);
  const hosts = release?.hosts ?? hostsCalled(name, true);
  const [file] = role.project.readAll(role.yamlFiles);
  return hosts && file ? [clueFrom({ start: 0, end: 0, hosts, exact: release !== undefined }, file, 0, 'the name of the role')] : [];
}

/** A clue for each release under `galaxy_info.platforms`. One of a system that is not simulated allows no host. */
export function platformsOf(role: Role): Clue[] {
  const [path] = role.entryFiles('meta');
  const galaxy = mapOf(mapOf(path === undefined ? undefined : role.project.load(path)?.root)?.get('galaxy_info'));
  return itemsOf(galaxy?.get('platforms')).flatMap((item) => {
    const name = textOf(mapOf(item)?.get('name'));
    const versions = textsOf(mapOf(item)?.get('versions'));
    if (name === undefined) return [];
    return (versions.length > 0 ? versions : ['all']).map((version): Clue => {
      const hosts = galaxyPlatformHosts(name, [version]);
      const title = /^(all|any)$/i.test(version) ? name : `${name} ${version}`;
      const evidence = { location: item, text: `the platform ${title}` };
      return hosts.length > 0
        ? { hosts, exact: !isGenericPlatform(name), evidence }
        : { hosts: productHosts(name), exact: false, missing: title, evidence };
    });
  });
}

/** The modules that work in one family only. Those from Gentoo on have no simulated host. */
const FAMILY_OF_MODULE = new Map(
  Object.entries({
    Debian: 'apt apt_key apt_repository deb822_repository debconf dpkg_selections',
    RedHat: 'yum dnf dnf5 yum_repository redhat_subscription rhsm_repository',
    Suse: 'zypper zypper_repository',
    Archlinux: 'pacman pacman_key',
    Alpine: 'apk',
    FreeBSD: 'pkgng portinstall sysrc',
    Darwin: 'homebrew_cask osx_defaults launchd mas',
    Gentoo: 'portage layman',
    Void: 'xbps',
    Slackware: 'slackpkg',
    Mageia: 'urpmi',
    ALT: 'apt_rpm apt_repo',
    OpenWrt: 'opkg openwrt_init',
    OpenBSD: 'openbsd_pkg syspatch sysupgrade',
    NetBSD: 'pkgin',
    Solaris: 'pkg5 pkg5_publisher svr4pkg pkgutil solaris_zone',
    AIX: 'installp aix_devices aix_filesystem aix_inittab aix_lvg aix_lvol',
  }).flatMap(([family, modules]) => modules.split(' ').map((module) => [module, family] as const)),
);
/** A command that starts with a package manager needs its family as the module of that name does. */
const MANAGER = `["']?(?:sudo )?(apt|dnf|yum|zypper|pacman|apk)(?:-get)? `;
const RUNS_MANAGER = new RegExp(`^${MANAGER}`);
const USES_MODULE = new RegExp(
  `^[ \\t-]*(?:\\w+\\.\\w+\\.)?(?:(${[...FAMILY_OF_MODULE.keys()].join('|')}):|(?:command|shell|cmd): +${MANAGER})`,
  'gm',
);

type System = Omit<Clue, 'evidence'>;

const systemByModule = new Map<string, System>();

function systemOfFamily(family: string, module: string): System {
  const hosts = familyHosts(family).filter((host) => !host.ostree && !(module.startsWith('dnf') && hasOnlyYum(host)));
  return { hosts, exact: false, missing: hosts.length === 0 ? family : undefined };
}

function systemOfModule(written: string): System | undefined {
  const module = withoutCollection(written);
  const family = FAMILY_OF_MODULE.get(module);
  return family === undefined ? undefined : cached(systemByModule, module, () => systemOfFamily(family, module));
}

/** The family modules that a file uses, guarded or not. */
export const modulesIn = perObject((file: SourceFile): Clue[] =>
  distinct(
    [...file.text.matchAll(USES_MODULE)].flatMap(({ 0: line, 1: module, 2: program = '', index }) => {
      const system = systemOfModule(module ?? program);
      const text = module === undefined ? `a command of \`${program}\`` : `the module \`${module}\``;
      return system ? [clueFrom({ ...system, start: 0, end: line.length }, file, index, text)] : [];
    }),
  ),
);

const REPOSITORY =
  /^[^#\n]*?(\bppa:[\w~]|\bdeb (?:\[[^\]\n]*\] )?https?:.*|\bsuites:.*|https?:\S*\b(?:el|epel|rhel|centos)\b\S*|https?:\S*\.el\d+\b)/gm;

function systemOfRepository(text: string): System | undefined {
  // A code name that is part of a longer word, as in `kubernetes-xenial`, is a vendor's name for all releases.
  const release = codeNamesIn(text).find(({ start, exact }) => exact && /[\s["']/.test(text.charAt(start - 1)));
  if (release) return release;
  if (/^ppa:|^deb .*\/ubuntu\b/.test(text)) return { hosts: productHosts('Ubuntu'), exact: false };
  const major = /(?:\.el|\b(?:el|epel|rhel|centos|epel-release-latest)[/-]?)(\d+)\b/.exec(text)?.[1];
  const hosts = major === undefined || text.startsWith('deb') ? [] : galaxyPlatformHosts('EL', [major]);
  return hosts.length > 0 ? { hosts, exact: true } : undefined;
}

/** The systems and releases that the addresses of package repositories are for. */
export const repositoriesIn = perObject((file: SourceFile): Clue[] =>
  [...(/ppa:|deb |suites:|https?:/.test(file.text) ? file.text.matchAll(REPOSITORY) : [])].flatMap(({ 0: line, 1: text = '', index }) => {
    const system = systemOfRepository(text);
    const span = { start: line.length - text.length, end: line.length };
    return system ? [clueFrom({ ...system, ...span }, file, index, 'the address of a repository')] : [];
  }),
);

/** The code names that a file's guards test for, and the releases that its name and its repositories are for. */
export const releasesIn = perObject((file: SourceFile): Clue[] => {
  const lines = /distribution_release|codename/.test(file.text)
    ? file.text.matchAll(/^[^#\n]*(?:distribution_release|codename)\b.*$/gm)
    : [];
  const tested = [...lines].flatMap(({ 0: line, index }) =>
    codeNamesIn(line).map((mention) => clueFrom(mention, file, index, `a test for ${line.slice(mention.start, mention.end)}`)),
  );
  return distinct([
    ...tested,
    ...[...namedBy(file), ...repositoriesIn(file)].filter(({ exact, missing }) => exact || missing !== undefined),
  ]);
});

function unguardedTasks(items: readonly TaskItem[], anyCondition: boolean): Task[] {
  return items.flatMap((item) => {
    if ((item.when.length > 0 && !anyCondition) || item.delegateTo !== undefined || item.ignoreErrors) return [];
    return item.kind === 'task' ? [item] : item.rescue.length > 0 ? [] : unguardedTasks(item.body, anyCondition);
  });
}

/** Its module, or the package manager that its command starts with. */
function toolOf(task: Task): string {
  const command = /^(command|shell)$/.test(builtinName(task.module))
    ? (task.arguments.get(FREE_FORM) ?? task.arguments.get('cmd'))
    : undefined;
  return RUNS_MANAGER.exec(textOf(command?.node) ?? '')?.[1] ?? task.module;
}

function cluesOfTask(task: Task): Clue[] {
  const { node, moduleLocation } = task;
  const module = toolOf(task);
  const system = systemOfModule(module);
  if (!system) return [];
  const evidence = { location: moduleLocation, text: `\`${module}\` with no guard` };
  return [{ ...system, evidence }, ...repositoriesIn(node.file).filter((clue) => encloses(node, clue.evidence.location))];
}

/** The family modules that some tasks use with no guard, through the files that they include by a fixed name. */
function unguardedIn(project: Project, items: readonly TaskItem[], folder: string, anyCondition: boolean, seen: Set<string>): Clue[] {
  return unguardedTasks(items, anyCondition).flatMap((task) => {
    const name = task.inclusion?.of === 'tasks' ? literalArgument(task, task.inclusion.argument) : undefined;
    if (name === undefined) return cluesOfTask(task);
    const path = [dirName(task.node.file.path), folder]
      .map((base) => resolvePath(base, name))
      .find((each) => project.workspace.isFile(each));
    if (path === undefined || seen.has(path)) return [];
    return unguardedIn(project, tasksOf(project.load(path)?.root), folder, anyCondition, seen.add(path));
  });
}

/** Code that has a branch for another family means to run there, so its unguarded module is a slip and no evidence. */
function unlessMeantForMore(clues: readonly Clue[], meant: readonly Clue[]): Clue[] {
  const used = familiesOf(clues);
  return [...familiesOf(meant)].every((family) => used.has(family)) ? [...clues] : [];
}

/** What a role needs of its host. Where it never tests the OS and uses one family's modules, no condition is a guard. */
export function needsOfRole(role: Role, tasksFrom: string | undefined): Clue[] {
  const { project } = role;
  const files = project.readAll(role.yamlFiles);
  const modules = files.flatMap(modulesIn);
  const meant = [...branchesOfRole(role), ...platformsOf(role)];
  if (unlessMeantForMore(modules, meant).length === 0) return [];
  const anyCondition = familiesOf(modules).size === 1 && !files.some(({ text }) => TESTS_SYSTEM.test(text));
  const items = role.entryFiles('tasks', tasksFrom).flatMap((path) => tasksOf(project.load(path)?.root));
  return unlessMeantForMore(unguardedIn(project, items, `${role.path}/tasks`, anyCondition, new Set()), meant);
}

/** What a play's own tasks need of its hosts. */
export function needsOfPlay(project: Project, play: Play): Clue[] {
  const { file } = play.node;
  const items = [...play.preTasks, ...play.tasks, ...play.postTasks];
  const included = new Set<string>();
  const all = unguardedIn(project, items, dirName(file.path), true, included);
  const files = project.readAll([...included]);
  const texts = [file.slice(play.node), ...files.map(({ text }) => text)];
  const anyCondition = familiesOf([file, ...files].flatMap(modulesIn)).size === 1 && !texts.some((text) => TESTS_SYSTEM.test(text));
  return unlessMeantForMore(anyCondition ? all : unguardedIn(project, items, dirName(file.path), false, new Set()), branchesOfPlay(play));
}

/** Equal for two versions of a role's file that give the same evidence and call the same roles. */
export function evidenceDigest(document: YamlDocument): string {
  const { file } = document;
  const items = document.root?.kind === 'seq' ? itemsIn(document) : [];
  const matters = (task: Task): boolean => task.inclusion !== undefined || systemOfModule(toolOf(task)) !== undefined;
  const tasks = [flattenTasks(items), unguardedTasks(items, true), unguardedTasks(items, false)].map((some) =>
    some.filter(matters).map((task) => [lineOf(task.moduleLocation), task.inclusion && file.slice(task.node)]),
  );
  const clues = [...branchesIn(file), ...modulesIn(file), ...repositoriesIn(file), ...releasesIn(file)];
  const places = clues.map(({ hosts, evidence }) => [lineOf(evidence.location), evidence.text, hosts.map(({ id }) => id)]);
  return JSON.stringify([tasks, places, TESTS_SYSTEM.test(file.text)]);
}
