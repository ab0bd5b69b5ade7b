import { baseName } from '../../base/paths';
import { bareName } from '../../catalog/names/lookup';
import { indexFor } from '../../package-index/host-index';
import { packagesShipping, packageStatus } from '../../package-index/lookup';
import { gapIn, mayBeNamed, UNKNOWN_PART } from '../../plan/query/effects';
import type { Project } from '../../project/project';
import type { RuleContext } from '../engine/rule';
import { effectsUpTo, installersUpTo } from '../visits/provided';
import { hasUnknownSource, sourcesAt } from './repositories';
import { mayHaveOtherSources } from './supplied-elsewhere';
import type { Use } from './uses';

// Whether a service, account, program or path that a stock host lacks has been put there.

/** Nothing tells what a package from elsewhere ships, but makers name its units, accounts and folders after it: `php8.2-fpm` has /etc/php. */
function isNamesake(installed: string, name: string): boolean {
  const [stem] = /^[a-z]{3,}/.exec(baseName(installed).toLowerCase()) ?? [];
  return stem !== undefined && (name.toLowerCase().includes(stem) || stem.startsWith(name.replace(/d$/, '')));
}

function isBroughtByPackage(project: Project, use: Use, listed: string): boolean {
  const { kind, name, status, plan } = use;
  const installs = effectsUpTo(use, 'package').filter(({ action }) => action === 'install');
  if (installs.length === 0) return false;
  const { indexes } = sourcesAt(project, use);
  const index = indexFor(project, plan.host);
  const shipping = [...(index ? [index] : []), ...indexes].flatMap((each) => packagesShipping(each, kind, name));
  const providers = [...(status.providedBy ?? []), ...shipping, ...(kind === 'program' ? [name] : [])];
  const hasOtherSources = indexes.length > 0 || hasUnknownSource(project, use);
  return installs.some(({ name: given, manager }) => {
    if (given === UNKNOWN_PART) return status.providedBy !== undefined || hasOtherSources;
    const installed = bareName(given, manager);
    if (providers.some((provider) => mayBeNamed({ name: installed ?? given }, provider))) return true;
    // The missing package is the finding.
    if (installed === name && packageStatus(project, plan.host, name).status === 'missing') return true;
    const isForeign =
      hasOtherSources || manager === 'pip' || installed === undefined || packageStatus(project, plan.host, installed).status === 'unknown';
    return isForeign && isNamesake(installed ?? given, listed);
  });
}

/** Whether a package, or something that cannot be followed, may have brought it. `listed` is the part of the name that the catalog knows. */
export function isProvided(context: RuleContext, use: Use, listed = use.name): boolean {
  const { project } = context;
  if (use.status.isOfOtherVersion && (hasUnknownSource(project, use) || mayHaveOtherSources(context, use))) return true;
  return gapIn(use.step.before) !== undefined || installersUpTo(use).length > 0 || isBroughtByPackage(project, use, listed);
}
