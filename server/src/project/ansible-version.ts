import { perObject } from '../base/cache';
import { joinPath, relativePath } from '../base/paths';
import { canManage, type Host } from '../catalog/hosts';
import { ANSIBLE_VERSIONS, NEWEST_ANSIBLE, semanticsFor } from '../catalog/semantics';
import { yamlPaths, type Project } from './project';
import { ancestorsOf } from './project-root';
import { isPublished, isThirdParty } from './third-party';

export interface VersionChoice {
  readonly version: string;
  /** What decided it, to show to the user. */
  readonly source: string;
  /** To say once, where the choice would surprise. */
  readonly note?: string;
  /** The version that is really run, where that is older than any that Rolecast knows. */
  readonly older?: string;
  /** The last patch release of `version` that the project allows, where it rules out later ones. */
  readonly patch?: number;
  /** Nothing names the version: it follows from the hosts. */
  readonly isByHosts?: boolean;
  /** It follows from forms that newer versions refuse. Such code has seldom been moved to new releases of its systems either. */
  readonly isByOldForms?: boolean;
}

const RUNTIME = 'meta/runtime.yml';

const UNSTATED: VersionChoice = { version: NEWEST_ANSIBLE, source: 'the newest' };

/** The `ansible` package of major version N holds ansible-core 2.(N + 7). */
const PACKAGE_TO_CORE = 7;

/** The oldest and the newest minor version that a list of constraints allows, and the last patch release of the newest. */
interface Range {
  readonly oldest: number;
  readonly newest: number;
  readonly patch: number;
}

function allowedRange(constraints: string, isPackage: boolean): Range | undefined {
  const ranges = [...constraints.matchAll(/(===?|~=|<=|<|>=|>)\s*(\d+)(?:\.(\d+))?(?:\.(\d+))?/g)].map(
    ([, operator = '', major, minor, patch]): Range => {
      const line = isPackage && Number(major) > 2 ? Number(major) + PACKAGE_TO_CORE : Number(major) > 2 ? Infinity : Number(minor ?? 0);
      const isFirstOfLine = !Number(patch) && (!isPackage || !Number(minor));
      if (operator === '<' && isFirstOfLine) return { oldest: 0, newest: line - 1, patch: Infinity };
      // The `ansible` package takes any later patch release of its ansible-core.
      const last = isPackage || patch === undefined || /[>~]/.test(operator) ? Infinity : Number(patch) - Number(operator === '<');
      if (operator.startsWith('<')) return { oldest: 0, newest: line, patch: last };
      const isOpen = operator.startsWith('>') || (operator === '~=' && !isPackage && patch === undefined);
      return { oldest: line, newest: isOpen ? Infinity : line, patch: last };
    },
  );
  if (ranges.length === 0) return undefined;
  const newest = Math.min(...ranges.map((range) => range.newest));
  const patch = Math.min(...ranges.filter((range) => range.newest === newest).map((range) => range.patch));
  return { oldest: Math.max(...ranges.map(({ oldest }) => oldest)), newest, patch };
}

type Pin = readonly [file: RegExp, pin: RegExp];

const PIP_REQUIREMENT = /^ansible([-_]core|[-_]base)?\s*([=<>~][^#;\n]*)/gm;

/** How each kind of file names ansible-core or the `ansible` package, and its constraint. A lock file says what is really run. */
const PINS: readonly Pin[] = [
  [/^(?!.*(dev|test|lint|doc))(.*requirements.*\.txt|requirements\/.*)$/, PIP_REQUIREMENT],
  [/^poetry\.lock$/, /^name = "ansible([-_]core)?"\r?\nversion = "([\d.]+)/gm],
  [/^uv\.lock$/, /^name = "ansible([-_]core)?"\r?\nversion = "([\d.]+)/gm],
  [/^Pipfile\.lock$/, /"ansible([-_]core)?": \{[^{}]*?"version": "([^"]+)"/g],
  [/^pyproject\.toml$/, /["']ansible([-_]core)?\s*\(?([=<>~][^"';]*)/g],
  [/^(pyproject\.toml|Pipfile|\.?mise\.toml)$/, /^"?(?:pipx:)?ansible([-_]core)?"?\s*=\s*["']([^"']+)/gm],
  [/^\.tool-versions$/, /^ansible([-_]core|[-_]base)?\s+(\d\S*)/gm],
  [/^execution-environment\.ya?ml$/, /\bansible([-_]core)?([=<>~]=?\d[^"'\s]*)/g],
];

/** Poetry's `^` keeps the major version, and its `~` the minor one. */
function inPipSyntax(constraint: string, isPackage: boolean): string {
  return constraint.replace(/^(\^|~(?!=)|(?=\d))/, (operator) =>
    operator === '^' && (!isPackage || constraint.startsWith('^2.')) ? '>=' : '==',
  );
}

/** The newest that a file's pins allow. A lock file has several where Python versions differ. */
function pinnedIn(text: string, pin: RegExp): Range | undefined {
  const pins = [...text.matchAll(pin)];
  const ofCore = pins.filter(([, core]) => core);
  const ranges = (ofCore.length > 0 ? ofCore : pins).flatMap(([, core, text = '']) => allowedRange(inPipSyntax(text, !core), !core) ?? []);
  return ranges.toSorted((a, b) => Math.sign(b.newest - a.newest) || 0)[0];
}

const PIP_INSTALL = /\bpip[3x]? install\b.*?[\s"']ansible([-_]core)?((?:[=~]=|<=?)\d[\d.]*)/g;

/** What a README tells people to install is often out of date, so it counts only where no other file says. */
const README_PIN: Pin = [/^README\.md$/, PIP_INSTALL];

/** What a project's scripts install. A role's or collection's only install it for their tests. */
const SCRIPT = /^(Makefile|Dockerfile|Containerfile|.*\.sh|\.(gitlab-ci|travis)\.yml|\.github\/workflows\/.*)$/;
const SCRIPT_PINS: readonly Pin[] = [
  [SCRIPT, PIP_INSTALL],
  [SCRIPT, /\bANSIBLE(_CORE)?_VERSION *[:?]?[:=] *["']?(?:\$\{\w+:-)?(\d+\.[\d.]+)/g],
];

const FOLDERS_WITH_PINS = ['', 'requirements/', 'scripts/', 'bin/', '.github/workflows/'];

/** By folder around the project, the nearest first: the files that may hold a pin. */
const filesWithPins = perObject((project: Project) =>
  ancestorsOf(project.workspace, project.root)
    .filter((folder) => project.mayConsult(folder))
    .map((folder) => {
      const names = FOLDERS_WITH_PINS.flatMap((below) => project.workspace.list(joinPath(folder, below)).map((name) => below + name));
      return { folder, names: names.filter((name) => [...PINS, README_PIN, ...SCRIPT_PINS].some(([file]) => file.test(name))) };
    }),
);

interface Requirement extends Range {
  readonly source: string;
}

/** The tool that runs the playbooks may have a folder of its own beside them. */
const requirementsBeside = perObject((project: Project): string[] => {
  const { workspace, root } = project;
  const top = filesWithPins(project).at(-1)?.folder ?? root;
  return workspace
    .list(top)
    .map((name) => joinPath(top, name, 'requirements.txt'))
    .filter((path) => !/\/(tests?|molecule|docs?)\/[^/]*$/.test(path) && workspace.isFile(path));
});

function pinnedBeside(project: Project): Requirement[] {
  return requirementsBeside(project).flatMap((path) => {
    const range = pinnedIn(project.consult(path)?.text ?? '', PIP_REQUIREMENT);
    return range ? [{ source: relativePath(project.root, path), ...range }] : [];
  });
}

function findRequirements(project: Project): Requirement[] {
  const textOf = (folder: string, name: string): string => project.consult(joinPath(folder, name))?.text ?? '';
  const runtime = allowedRange(/^requires_ansible:(.*)$/m.exec(textOf(project.root, RUNTIME))?.[1] ?? '', false);
  const nearest = (pins: typeof PINS): Requirement[] =>
    filesWithPins(project)
      .map(({ folder, names }, depth) =>
        pins.flatMap(([file, pin]) =>
          names.flatMap((name) => {
            const range = file.test(name) ? pinnedIn(textOf(folder, name), pin) : undefined;
            return range ? [{ source: '../'.repeat(depth) + name, ...range }] : [];
          }),
        ),
      )
      .find((found) => found.length > 0) ?? [];
  const stated = [...(runtime ? [{ source: RUNTIME, ...runtime }] : []), ...nearest(PINS)];
  if (stated.length > 0) return stated;
  // Of the versions that a README and some scripts name, the older ones are leftovers or tests.
  const mentioned = nearest(isPublished(project) ? [README_PIN] : [README_PIN, ...SCRIPT_PINS]);
  return (mentioned.length > 0 || isPublished(project) ? mentioned : pinnedBeside(project)).sort((a, b) => b.newest - a.newest).slice(0, 1);
}

const minorOf = (version: string): number => semanticsFor(version).minor;

/** A form that newer versions refuse. In more than `leftovers` files, it is no slip. */
interface OldForm {
  readonly name: string;
  readonly pattern: RegExp;
  /** The last minor version that takes it. */
  readonly until: number;
  readonly leftovers: number;
}

const OLD_FORMS: readonly OldForm[] = [
  { name: '`warn`', pattern: /^[ \t]+warn:[ \t]+(no|false)\b/im, until: 13, leftovers: 3 },
  { name: '`include`', pattern: /^[ \t]*(?:-[ \t]+)?(?:ansible\.builtin\.)?include:[ \t]+\S+\.ya?ml\b/m, until: 15, leftovers: 1 },
  { name: 'a list under `vars`', pattern: /^[ \t]+vars:[ \t]*\r?\n[ \t]+- \w+:/m, until: 17, leftovers: 3 },
];

/** In a large project, as many files as this may be out of use. */
const LEFTOVER_SHARE = 0.02;

/** Searched once: a file that gains such a form later has a slip, and is no evidence. */
const filesByForm = perObject((project: Project) => {
  const paths = isPublished(project) ? [] : yamlPaths(project);
  const isTasks = (path: string): boolean => /\/(tasks|handlers)\//.test(path) || project.mayBePlaybook(path);
  const isOwn = (path: string): boolean => ((role) => !role || !isThirdParty(role))(project.roleOf(path));
  return OLD_FORMS.map((form) => ({ form, paths: paths.filter((path) => hasForm(project, path, form) && isTasks(path) && isOwn(path)) }));
});

function hasForm(project: Project, path: string, { pattern }: OldForm): boolean {
  return pattern.test(project.read(path)?.text ?? '');
}

/** Playbooks that rest on an old form work for whoever runs them, and so are run with an Ansible that takes it. */
function byOldForms(project: Project): VersionChoice | undefined {
  for (const { form, paths } of filesByForm(project)) {
    const { length } = paths.filter((path) => hasForm(project, path, form));
    if (length <= Math.max(form.leftovers, LEFTOVER_SHARE * yamlPaths(project).length)) continue;
    const note =
      `${length} files use ${form.name}, which works only up to ansible-core 2.${form.until}, so they are checked for that. ` +
      `\`--ansible ${NEWEST_ANSIBLE}\` shows what an upgrade breaks.`;
    return { ...upTo(form.until, `${length} files use ${form.name}`), note, isByOldForms: true };
  }
  return undefined;
}

function upTo(minor: number, source: string): VersionChoice {
  const version = ANSIBLE_VERSIONS.findLast((each) => minorOf(each) <= minor);
  return version === undefined ? { version: ANSIBLE_VERSIONS[0] ?? NEWEST_ANSIBLE, source, older: `2.${minor}` } : { version, source };
}

/** The newest ansible-core that the project's own files allow. */
export function requiredAnsible(project: Project): VersionChoice {
  const requirements = project.derive(findRequirements);
  const strictest = requirements.toSorted((a, b) => Math.sign(a.newest - b.newest) || Math.sign(a.patch - b.patch) || 0)[0];
  if (!strictest) return project.derive(byOldForms) ?? UNSTATED;
  const choice = upTo(strictest.newest, strictest.source);
  const { version } = choice;
  const unmet = version === NEWEST_ANSIBLE ? requirements.find(({ oldest }) => oldest > minorOf(NEWEST_ANSIBLE)) : undefined;
  if (!unmet)
    return Number.isFinite(strictest.patch) && minorOf(version) === strictest.newest ? { ...choice, patch: strictest.patch } : choice;
  const required = Number.isFinite(unmet.oldest) ? `ansible-core 2.${unmet.oldest}` : 'a later ansible-core';
  return {
    version,
    source: `the newest that Rolecast knows; ${unmet.source} requires ${required}`,
    note: `${unmet.source} requires ${required}, which Rolecast does not know yet. It follows ${version}.`,
  };
}

/** If a project names no version and the newest can manage none of the hosts that it claims, its users must be running an older one. */
export function ansibleFor(project: Project, claimed: readonly Host[]): VersionChoice {
  const required = requiredAnsible(project);
  const managesAny = (version: string): boolean => claimed.some((host) => canManage(host, semanticsFor(version)));
  const version = required === UNSTATED ? ANSIBLE_VERSIONS.findLast(managesAny) : undefined;
  return version === undefined || version === required.version
    ? required
    : { version, source: 'the newest that can manage its hosts', isByHosts: true };
}

/** A version that the user gave, perhaps with its patch release. */
export function namedAnsible(version: string, source: string): VersionChoice {
  const patch = Number(version.split('.')[2]);
  return Number.isInteger(patch) ? { version, source, patch } : { version, source };
}
