import { counted, firstFew } from '../base/words';
import type { Member } from '../plan/query/setup';

const MAX_NAMES = 3;

/** The groups or machines that a member stands for: `web (12 machines)`, `db1`. */
export function whoOf({ groups, machines }: Pick<Member, 'groups' | 'machines'>, isShort = false): string {
  const named = groups.filter((group) => group !== 'ungrouped' && group !== 'all');
  if (machines.length === 1 || named.length === 0) return firstFew(machines.length > 0 ? machines : named, MAX_NAMES);
  return firstFew(named, MAX_NAMES) + (machines.length > 1 ? ` (${isShort ? machines.length : counted(machines.length, 'machine')})` : '');
}
