import { cached, perObject } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import { selinuxStatus, textFact, type Host } from '../../catalog/hosts';
import type { Task } from '../../model/tasks';
import type { Setup } from '../setup/setup';
import type { Assumption } from './assumptions';

// A reusable role may meet the same system with SELinux disabled, or on another architecture.

const FEW_HOSTS = 6;
const USES_SELINUX =
  /ansible_selinux|facts\W+(get\W+)?selinux|\b(selinux_permissive|seboolean|sefcontext|seport|selogin|semanage|semodule|[sg]etsebool|setenforce|chcon)\b|[\s.]selinux:/;
const READS_ARCHITECTURE = /ansible_(architecture|machine)\b|facts\W+(architecture|machine)\b/;

const mentionsIn = perObject<SourceFile, Map<RegExp, boolean>>(() => new Map());

const isIntel = ({ facts }: Host): boolean => textFact(facts, 'architecture') === 'x86_64';

/** The changes to a host that some `files` could notice. */
export function hostChanges({ scenario, fleet }: Setup, files: readonly SourceFile[], host: Host): Assumption[] {
  const mentions = (pattern: RegExp): boolean => files.some((file) => cached(mentionsIn(file), pattern, () => pattern.test(file.text)));
  if (host.real || fleet.isDeployment) return [];
  const changes: Assumption[] = [];
  if (!scenario.selinux && selinuxStatus(host) === 'enabled' && mentions(USES_SELINUX)) {
    changes.push({ kind: 'selinux', name: 'disabled' });
  }
  if (!scenario.arch && isIntel(host) && mentions(READS_ARCHITECTURE)) changes.push({ kind: 'arch', name: 'aarch64' });
  return changes;
}

/** A map by architecture seldom differs between the releases of a family, so a check lets one of them stand for all. */
export function standsForFamily({ hosts }: Setup, host: Host): boolean {
  return (
    hosts.length <= FEW_HOSTS ||
    hosts.findLast((each) => each.mainstream && isIntel(each) && each.facts.os_family === host.facts.os_family) === host
  );
}

export const usesSelinux = perObject(({ node }: Task) => USES_SELINUX.test(node.file.slice(node)));
