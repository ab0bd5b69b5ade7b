/** Which release of ansible-core and of each collection a project is checked for, and what a name means there. */
import { cached, perObject } from '../../base/cache';
import { compareVersions } from '../../base/versions';
import { collectionTable, CORE, findPlugin, type Life, type Plugin } from '../../catalog/module-specs';
import { NEWEST_ANSIBLE } from '../../catalog/semantics';
import { ANY_PART, requiredCollections, type VersionRange } from '../../project/collection-versions';
import { hasOwnPlugin } from '../../project/own-plugins';
import type { RuleContext } from '../engine/context';
import type { Related, Severity } from '../engine/rule';

export interface Release {
  /** `ansible-core`, `community.general` */
  readonly product: string;
  readonly version: string;
  /** The oldest that the project may have. */
  readonly least: string;
  /** The project or the user has said that it is no newer. Otherwise `version` is what Rolecast assumes. */
  readonly isStated: boolean;
  /** It may be newer than the tables, and so take options that they lack. */
  readonly mayBeNewer: boolean;
  /** Where the project names the version. */
  readonly related: readonly Related[];
}

/** Otherwise the newest is only assumed. */
export const isAnsibleStated = ({ setup }: RuleContext): boolean =>
  setup.scenario.ansible !== undefined || setup.semantics.version !== NEWEST_ANSIBLE;

function coreRelease(context: RuleContext): Release {
  const { older } = context.setup.ansible;
  // The tables tell what it still had, and not all that it lacked.
  if (older) return { product: 'ansible-core', version: older, least: older, isStated: false, mayBeNewer: false, related: [] };
  const { version } = context.setup.semantics;
  const isStated = isAnsibleStated(context);
  return { product: 'ansible-core', version, least: isStated ? version : '2.14', isStated, mayBeNewer: false, related: [] };
}

/** ansible-galaxy installs the newest version that a range allows. With no limit, it is that of the `ansible` package with this core. */
function collectionRelease(context: RuleContext, product: string, range: VersionRange | undefined): Release {
  const { newest = '0', bundled = {} } = collectionTable(product) ?? {};
  const { least = '0', most } = range ?? {};
  const usual = context.setup.ansible.older ? '0' : (bundled[context.setup.semantics.minor] ?? newest);
  const isCapped = most !== undefined && compareVersions(most, `${Number.parseInt(newest, 10) + 1}`) < 0;
  const version = isCapped ? most : compareVersions(least, usual) > 0 ? least : usual;
  return {
    product,
    version,
    least: isCapped ? version : least,
    isStated: isCapped,
    mayBeNewer: !isCapped || compareVersions(version, newest) > 0,
    related: range ? [{ location: range.location, message: `The version of ${product} is set here.` }] : [],
  };
}

const releasesOf = perObject<RuleContext, Map<string, Release>>(() => new Map());

export function releaseOf(context: RuleContext, collection: string): Release {
  return cached(releasesOf(context), collection, () =>
    collection === CORE
      ? coreRelease(context)
      : collectionRelease(context, collection, context.project.derive(requiredCollections).get(collection)),
  );
}

/** `ansible-core 2.19`, `community.general 12` */
export function wordRelease({ product }: Release, version: string): string {
  const parts = version.split('.').filter((part) => part !== ANY_PART);
  return `${product} ${parts.join('.').replace(/(\.0)+$/, '')}`;
}

/** An error if no version that the project allows still has it. */
export function severityOfRemoval({ least }: Release, { until = '0' }: Life): Severity {
  return compareVersions(least, until) >= 0 ? 'error' : 'warning';
}

/** A deprecation is news only to someone who has named a version, as one does to prepare an upgrade. */
export function wantsDeprecations(context: RuleContext, release: Release): boolean {
  return release.isStated || isAnsibleStated(context);
}

const pluginsOf = perObject<RuleContext, Map<string, Plugin | undefined>>(() => new Map());

export function pluginCalled(context: RuleContext, kind: string, written: string): Plugin | undefined {
  return cached(pluginsOf(context), `${kind} ${written}`, () => {
    const isOwn = hasOwnPlugin(context.project, written.replace(/^ansible\.legacy\./, ''));
    return isOwn ? undefined : findPlugin(kind, written, (collection) => releaseOf(context, collection).version);
  });
}
