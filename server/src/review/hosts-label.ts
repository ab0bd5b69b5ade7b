import { firstFew } from '../base/words';
import { describeHosts } from '../catalog/host-groups';
import type { Host } from '../catalog/hosts';
import { machineOf } from '../plan/query/setup';

const MAX_LISTED_HOSTS = 4;

/** A few hosts by their ids, and more in words. */
export function hostsLabel(ids: readonly string[], among: readonly Host[]): string {
  if (ids.length === among.length && ids.length > 1) return 'all hosts';
  if (among.some((host) => machineOf(host) !== undefined)) return firstFew(ids, MAX_LISTED_HOSTS);
  return ids.length <= MAX_LISTED_HOSTS ? ids.join(', ') : describeHosts(ids, among);
}
