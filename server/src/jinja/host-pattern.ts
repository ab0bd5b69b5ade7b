import { escapeRegExp } from '../base/words';
import { compileRegex } from './regex';

type Groups = ReadonlyMap<string, readonly string[]>;

export function splitPattern(pattern: string): string[] {
  // A colon inside brackets belongs to a subscript, and a lone IPv6 address is one host.
  const isAddress = /^[\da-f:]+$/i.test(pattern) && pattern.includes('::');
  const terms = pattern.includes(',') || isAddress ? pattern.split(',') : (pattern.match(/(?:[^\s:[\]]|\[[^\]]*\])+/g) ?? []);
  return terms.map((term) => term.trim()).filter((term) => term !== '');
}

/** A shell wildcard as a Python pattern. */
export function globPattern(glob: string): string {
  const translate = (part: string): string => {
    if (part === '*' || part === '?') return part === '*' ? '.*' : '.';
    return part.length > 1 ? part.replace(/^\[!/, '[^') : escapeRegExp(part);
  };
  return `${(glob.match(/\[!?[^\]]+\]|[^]/g) ?? []).map(translate).join('')}\\Z`;
}

function matcher(term: string): (name: string) => boolean {
  if (!/^~|[*?[]/.test(term)) return (name) => name === term;
  try {
    const regex = compileRegex(term.startsWith('~') ? term.slice(1) : globPattern(term));
    return (name) => regex.find(name, 'match') !== undefined;
  } catch {
    return () => false;
  }
}

function allHosts(groups: Groups): string[] {
  return [...new Set([...(groups.get('all') ?? []), ...[...groups.values()].flat()])];
}

function hostsOf(term: string, groups: Groups): string[] {
  const [, name = term, single, from, to] = term.startsWith('~') ? [] : (/^(.+)\[(?:(-?\d+)|(\d*)[:-](\d*))\]$/.exec(term) ?? []);
  const matches = matcher(name);
  const named = [...groups].filter(([group]) => matches(group));
  const direct = named.length === 0 || /^~|[.*?[]/.test(name) ? allHosts(groups).filter(matches) : [];
  const hosts = name === 'all' ? allHosts(groups) : [...new Set([...named.flatMap(([, members]) => members), ...direct])];
  if (single !== undefined) return hosts.slice(Number(single), Number(single) + 1 || undefined);
  return from === undefined ? hosts : hosts.slice(Number(from), to ? Number(to) + 1 : undefined);
}

/** The hosts that an inventory pattern selects. Plain terms add up first; then `&` narrows, and `!` takes away. */
export function matchHosts(pattern: string, groups: Groups): string[] {
  const terms = splitPattern(pattern);
  const plain = terms.filter((term) => !/^[&!]/.test(term));
  if (plain.length === 0 && terms.length > 0) plain.push('all');
  let hosts = [...new Set(plain.flatMap((term) => hostsOf(term, groups)))];
  for (const term of terms.filter((one) => /^[&!]/.test(one))) {
    const others = new Set(hostsOf(term.slice(1), groups));
    hosts = hosts.filter((host) => others.has(host) === term.startsWith('&'));
  }
  return hosts;
}
