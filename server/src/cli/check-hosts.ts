import { groupBy } from '../base/cache';
import { InputError } from '../base/errors';
import type { Host } from '../catalog/hosts';
import { indexFor, type Edition } from '../package-index/host-index';
import { hostInfo, isChecked, systemIdOf, type Basis, type Evidence, type Setup } from '../plan/query/setup';
import { BASES } from '../project/fleet/fleet';
import type { Outcome } from './check-run';

/** A system that some role or play was checked on. */
export interface CheckedHost {
  readonly id: string;
  /** The strongest, where several roles or plays run it. */
  readonly basis: Basis;
  readonly evidence: readonly Evidence[];
  /** Of its package names. */
  readonly index: Edition | undefined;
}

function editionFor({ project }: Setup, host: Host): Edition | undefined {
  try {
    return indexFor(project, host)?.edition;
  } catch (error) {
    // A rule that needs a damaged index has said so.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** A host that only stands in for another system is left out. */
export function hostsOf(outcomes: readonly Outcome[]): CheckedHost[] {
  const uses = outcomes
    .flatMap(({ setup }) => (setup ? setup.hosts.map((host) => ({ setup, host, ...hostInfo(setup, host) })) : []))
    .filter(({ setup, host, standsInFor }) => isChecked(setup, host) && standsInFor === undefined);
  return [...groupBy(uses, ({ host }) => systemIdOf(host))].map(([id, all]) => {
    const basis = BASES.findLast((each) => all.some((use) => use.basis === each)) ?? 'guessed';
    const evidence = all.flatMap((use) => (use.basis === basis ? use.evidence : []));
    const distinct = new Map(evidence.map((each) => [`${each.location.file.path}\0${each.location.start}`, each]));
    return { id, basis, evidence: [...distinct.values()], index: all[0] && editionFor(all[0].setup, all[0].host) };
  });
}
