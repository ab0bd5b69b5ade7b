import type { HostSource } from './fleet/fleet';

/** Whether nobody has listed the hosts. */
export function isGuess(source: HostSource): boolean {
  return source === 'mainstream releases' || source === 'the systems that the project names';
}
