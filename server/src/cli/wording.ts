import { describeHosts } from '../catalog/host-groups';
import type { Host } from '../catalog/hosts';

const MAX_LISTED_HOSTS = 4;

/** A few hosts by their ids, and more in words. */
export function hostsLabel(ids: readonly string[], among: readonly Host[]): string {
  if (ids.length === among.length && ids.length > 1) return 'all hosts';
  return ids.length <= MAX_LISTED_HOSTS ? ids.join(', ') : describeHosts(ids, among);
}
