import { joinPath } from '../base/paths';
import { canManage, type Host } from '../catalog/hosts';
import { ANSIBLE_VERSIONS, NEWEST_ANSIBLE, semanticsFor } from '../catalog/semantics';
import { foldersAround } from './fleet/project-clues';
import type { Project } from './project';

export interface VersionChoice {
  readonly version: string;
  /** What decided it, to show to the user. */
  readonly source: string;
  /** To say once, if the project requires a version that is newer than any that Rolecast knows. */
  readonly note?: string;
}

const UNSTATED: VersionChoice = { version: NEWEST_ANSIBLE, source: 'the newest' };

/** The `ansible` package of major version N holds ansible-core 2.(N + 7). */
const PACKAGE_TO_CORE = 7;

/** The oldest and the newest minor version that a list of constraints allows. Patch releases share semantics, so they do not count. */
function allowedRange(constraints: string, isPackage: boolean): { oldest: number; newest: number } | undefined {
  const ranges = [...constraints.matchAll(/(===?|~=|<=|<|>=|>)\s*(\d+)(?:\.(\d+))?(?:\.(\d+))?/g)].map(
    ([, operator = '', major, minor, patch]) => {
      const line = isPackage && Number(major) > 2 ? Number(major) + PACKAGE_TO_CORE : Number(major) > 2 ? Infinity : Number(minor ?? 0);
      const isFirstOfLine = !Number(patch) && (!isPackage || !Number(minor));
      if (operator.startsWith('<')) return { oldest: 0, newest: operator === '<' && isFirstOfLine ? line - 1 : line };
      const isOpen = operator.startsWith('>') || (operator === '~=' && !isPackage && patch === undefined);
      return { oldest: line, newest: isOpen ? Infinity : line };
    },
  );
  if (ranges.length === 0) return undefined;
  return { oldest: Math.max(...ranges.map(({ oldest }) => oldest)), newest: Math.min(...ranges.map(({ newest }) => newest)) };
}

/** How each kind of file names ansible-core or the `ansible` package, and its constraint. A lock file says what is really run. */
const PINS: readonly (readonly [file: string, pin: RegExp])[] = [
  ['requirements.txt', /^ansible([-_]core)?\s*([=<>~][^#;\n]*)/gm],
  ['poetry.lock', /^name = "ansible([-_]core)?"\r?\nversion = "([\d.]+)/gm],
  ['uv.lock', /^name = "ansible([-_]core)?"\r?\nversion = "([\d.]+)/gm],
  ['Pipfile.lock', /"ansible([-_]core)?": \{[^{}]*?"version": "([^"]+)"/g],
  ['pyproject.toml', /["']ansible([-_]core)?\s*\(?([=<>~][^"';]*)/g],
];

/** The newest that a file's pins allow. A lock file has several where Python versions differ. */
function pinnedIn(text: string, pin: RegExp): ReturnType<typeof allowedRange> {
  const pins = [...text.matchAll(pin)];
  const ofCore = pins.filter(([, core]) => core);
  const ranges = (ofCore.length > 0 ? ofCore : pins).flatMap(
    ([, core, text = '']) => allowedRange(/^\d/.test(text) ? `==${text}` : text, !core) ?? [],
  );
  return ranges.toSorted((a, b) => Math.sign(b.newest - a.newest) || 0)[0];
}

/** What a README tells people to install is often out of date, so it counts only where no other file says. */
const README_PIN = ['README.md', /\bpip[3x]? install\b.*?[\s"']ansible([-_]core)?(==\d[\d.]*)/g] as const;

interface Requirement {
  readonly source: string;
  readonly oldest: number;
  readonly newest: number;
}

function findRequirements(project: Project): Requirement[] {
  const textOf = (folder: string, name: string): string => project.read(joinPath(folder, name))?.text ?? '';
  const runtime = allowedRange(/^requires_ansible:(.*)$/m.exec(textOf(project.root, 'meta/runtime.yml'))?.[1] ?? '', false);
  const nearest = (pins: typeof PINS): Requirement[] =>
    foldersAround(project)
      .map((folder, depth) =>
        pins.flatMap(([name, pin]) => {
          const range = pinnedIn(textOf(folder, name), pin);
          return range ? [{ source: '../'.repeat(depth) + name, ...range }] : [];
        }),
      )
      .find((found) => found.length > 0) ?? [];
  const stated = [...(runtime ? [{ source: 'meta/runtime.yml', ...runtime }] : []), ...nearest(PINS)];
  return stated.length > 0 ? stated : nearest([README_PIN]);
}

const minorOf = (version: string): number => semanticsFor(version).minor;

/** The newest ansible-core that the project's own files allow. */
export function requiredAnsible(project: Project): VersionChoice {
  const requirements = project.derive(findRequirements);
  const strictest = requirements.toSorted((a, b) => Math.sign(a.newest - b.newest) || 0)[0];
  if (!strictest) return UNSTATED;
  const version = ANSIBLE_VERSIONS.findLast((each) => minorOf(each) <= strictest.newest) ?? ANSIBLE_VERSIONS[0] ?? NEWEST_ANSIBLE;
  const unmet = version === NEWEST_ANSIBLE ? requirements.find(({ oldest }) => oldest > minorOf(NEWEST_ANSIBLE)) : undefined;
  if (!unmet) return { version, source: strictest.source };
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
  return version === undefined || version === required.version ? required : { version, source: 'the newest that can manage its hosts' };
}
