/** The versions of collections that a project asks for. */
import { perObject } from '../base/cache';
import { baseName } from '../base/paths';
import type { Location } from '../base/source';
import { compareVersions } from '../base/versions';
import { mapOf, textOf } from '../model/values';
import type { YamlDocument, YamlNode } from '../yaml/nodes';
import { isTestFile, type Project } from './project';
import { requirementFiles, requirementsIn } from './requirements';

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

function rangesIn(document: YamlDocument): [string, VersionRange][] {
  const installed = mapOf(mapOf(document.root)?.get('collection_info'));
  const collections = installed
    ? [{ name: `${textOf(installed.get('namespace'))}.${textOf(installed.get('name'))}`, version: installed.get('version') }]
    : requirementsIn(document).filter(({ kind }) => kind === 'collection');
  return collections.flatMap(({ name, version }) => (version ? [[name, rangeOf(version)]] : []));
}

const manifestsAmong = perObject((paths: readonly string[]) => paths.filter((path) => baseName(path) === 'MANIFEST.json'));

/** By collection. A copy that is installed in the project counts first, then the requirements file that is nearest to its root. */
export function requiredCollections(project: Project): ReadonlyMap<string, VersionRange> {
  const depthOf = ({ file }: YamlDocument): number => file.path.split('/').length;
  const manifests = manifestsAmong(project.files).flatMap((path) => project.load(path) ?? []);
  const ranked = [...requirementFiles(project).sort((a, b) => depthOf(b) - depthOf(a)), ...manifests];
  return new Map(ranked.filter(({ file }) => !isTestFile(project, file.path)).flatMap(rangesIn));
}
