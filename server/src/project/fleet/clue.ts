import type { SourceFile } from '../../base/source';
import type { Mention } from '../../catalog/host-mentions';
import type { Host } from '../../catalog/hosts';
import type { Evidence } from './fleet';

/** A piece of evidence, with the hosts that it allows. */
export interface Clue extends Pick<Mention, 'hosts' | 'exact' | 'missing'> {
  readonly evidence: Evidence;
}

/** `offset` is where the text that was searched starts in the file. */
export function clueFrom({ start, end, hosts, exact, missing }: Mention, file: SourceFile, offset: number, text: string): Clue {
  return { hosts, exact, missing, evidence: { location: { file, start: offset + start, end: offset + end }, text } };
}

export function overlap(a: readonly Host[], b: readonly Host[]): Host[] {
  return a.filter((host) => b.includes(host));
}

/** A system with no simulated host counts as a family of its own. */
export function familiesOf(clues: readonly Clue[]): Set<unknown> {
  return new Set(clues.flatMap(({ hosts, missing }) => (hosts.length > 0 ? hosts.map(({ facts }) => facts.os_family) : missing)));
}

/** The first of each set of clues that say the same. */
export function distinct(clues: readonly Clue[]): Clue[] {
  const seen = new Set<string>();
  return clues.filter(({ hosts, missing }) => {
    const key = missing ?? hosts.map(({ id }) => id).join();
    return !seen.has(key) && seen.add(key);
  });
}
