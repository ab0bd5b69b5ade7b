import { identical } from '../../jinja/join';
import { repr } from '../../jinja/python';
import { Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';

/** A change that a user could make: to an option, the host's groups, the run's tags or the host. An unknown `value` means "set to something else". */
export type Assumption =
  | { readonly kind: 'variable'; readonly name: string; readonly value: Value }
  | { readonly kind: 'group'; readonly name: string }
  | { readonly kind: 'tag'; readonly name: string }
  | { readonly kind: 'selinux'; readonly name: 'disabled' }
  | { readonly kind: 'arch'; readonly name: string };

/** Reads after "with". */
export function describeAssumption(assumption: Assumption): string {
  const { kind, name } = assumption;
  if (kind === 'group') return `the host in the group \`${name}\``;
  if (kind === 'tag') return `the tag \`${name}\``;
  if (kind !== 'variable') return kind === 'selinux' ? 'SELinux disabled' : `the architecture ${name}`;
  const { value } = assumption;
  return value instanceof Unknown ? `\`${name}\` set` : `\`${name}: ${typeof value === 'string' ? value : repr(value).toLowerCase()}\``;
}

/** Equal for assumptions about the same thing. */
export const keyOf = ({ kind, name }: { readonly kind: Assumption['kind']; readonly name: string }): string => `${kind} ${name}`;

export function isSameAssumption(a: Assumption, b: Assumption): boolean {
  if (a.kind !== b.kind || a.name !== b.name) return false;
  return (
    a.kind !== 'variable' ||
    b.kind !== 'variable' ||
    (a.value instanceof Unknown && b.value instanceof Unknown) ||
    identical(a.value, b.value)
  );
}

/** Of the machine itself, which no option or group can change. */
export const isHostChange = ({ kind }: Assumption): boolean => kind === 'selinux' || kind === 'arch';

export const isTag = ({ kind }: Assumption): boolean => kind === 'tag';

export const isVague = (each: Assumption): boolean => each.kind === 'variable' && each.value instanceof Unknown;

export function isCompatible(some: readonly Assumption[], others: readonly Assumption[]): boolean {
  return some.every((a) => others.every((b) => a.kind !== b.kind || a.name !== b.name || isSameAssumption(a, b)));
}

/** A definite value refines "set to something". */
export function merge(some: readonly Assumption[], others: readonly Assumption[]): Assumption[] | undefined {
  const kept = new Map<string, Assumption>();
  for (const each of [...some, ...others]) {
    const key = keyOf(each);
    const earlier = kept.get(key);
    if (earlier && (isVague(each) || isSameAssumption(each, earlier))) continue;
    if (earlier && !isVague(earlier)) return undefined;
    kept.delete(key);
    kept.set(key, each);
  }
  return [...kept.values()];
}

/** What any of the plans assumes, in words, each once. */
export function assumedIn(plans: readonly { readonly assumptions: readonly Assumption[] }[]): string[] {
  return [...new Set(plans.flatMap(({ assumptions }) => assumptions.map(describeAssumption)))];
}
