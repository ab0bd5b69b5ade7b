/** The versions of collections that a project asks for. */
import { perObject } from '../base/cache';
import { baseName } from '../base/paths';
import type { Location } from '../base/source';
import { compareVersions } from '../base/versions';
import { itemsOf, mapOf, textOf } from '../model/values';
import type { YamlNode } from '../yaml/nodes';
import { isTestFile, type Project } from './project';

export interface VersionRange {
  readonly least: string;
  /** The newest that it allows, if it has a limit. A part that may be any number is `ANY_PART`. */
  readonly most: string | undefined;
  readonly location: Location;
}

export const ANY_PART = '999';

/** The version just before this one. */
function justBelow(version: string): string {
  const parts = [...version.split('.'), '0', '0'].slice(0, 3).map((part) => Number.parseInt(part, 10));
  const last = parts.findLastIndex((part) => part > 0);
  return parts.map((part, index) => (index < last ? part : index === last ? part - 1 : ANY_PART)).join('.');
}

/** Reads ansible-galaxy's constraints: `>=3.0.0,<4.0.0`, `3.1.0`, `*`. */
function rangeOf(node: YamlNode): VersionRange {
  let least = '0';
  let most: string | undefined;
  for (const constraint of node.file.slice(node).replace(/["']/g, '').split(',')) {
    const [, operator = '=', version] = /^\s*([<>=]=?)?\s*v?(\d+(?:\.\d+)*)\s*$/.exec(constraint) ?? [];
    if (version === undefined) continue;
    if (!operator.startsWith('<') && compareVersions(version, least) > 0) least = version;
    const limit = operator === '<' ? justBelow(version) : version;
    if (!operator.startsWith('>') && (most === undefined || compareVersions(limit, most) < 0)) most = limit;
  }
  return { least, most, location: node };
}

function rangesIn(project: Project, path: string): [string, VersionRange][] {
  const root = mapOf(project.load(path)?.root);
  const entry = (name: string | undefined, version: YamlNode | undefined): [string, VersionRange][] =>
    name !== undefined && version ? [[name, rangeOf(version)]] : [];
  // A collection that is checked out of git is named by its URL.
  const nameOf = (node: YamlNode | undefined): string | undefined => /(\w+\.\w+?)(?:\.git)?\/?$/.exec(textOf(node) ?? '')?.[1];
  const installed = mapOf(root?.get('collection_info'));
  if (installed) return entry(`${textOf(installed.get('namespace'))}.${textOf(installed.get('name'))}`, installed.get('version'));
  const dependencies = baseName(path) === 'galaxy.yml' ? (mapOf(root?.get('dependencies'))?.entries ?? []) : [];
  return [
    ...dependencies.flatMap(({ key, value }) => entry(textOf(key), value)),
    ...itemsOf(root?.get('collections')).flatMap((item) => entry(nameOf(mapOf(item)?.get('name')), mapOf(item)?.get('version'))),
  ];
}

const requirementFiles = perObject((paths: readonly string[]) =>
  paths.filter((path) => /(requirements[^/]*\.ya?ml|\/galaxy\.yml|\/MANIFEST\.json)$/.test(path)),
);

/** By collection. A copy that is installed in the project counts first, then the requirements file that is nearest to its root. */
export function requiredCollections(project: Project): ReadonlyMap<string, VersionRange> {
  const rank = (path: string): number => (baseName(path) === 'MANIFEST.json' ? 0 : path.split('/').length);
  const ranked = requirementFiles(project.files)
    .filter((path) => !isTestFile(project, path))
    .sort((a, b) => rank(b) - rank(a));
  return new Map(ranked.flatMap((path) => rangesIn(project, path)));
}
