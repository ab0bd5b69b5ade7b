import { KeyedCache } from '../../base/cache';
import { sharedName, TextCache } from '../../jinja/cache';
import { matchHosts } from '../../jinja/host-pattern';
import { str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import type { Value } from '../../jinja/values';
import type { Play } from '../../model/playbook';

const CONTROLLER = /^(localhost|127\.0\.0\.1)$/;

export function patternText(hosts: Value): string {
  return Array.isArray(hosts) ? hosts.map(str).join(',') : str(hosts);
}

const knownTerms = new TextCache(
  (pattern) =>
    pattern
      .split(/[:,](?![^[]*\])/)
      .map((term) => term.trim())
      .filter(Boolean),
  100_000,
);
const termsOf = (pattern: string): readonly string[] => knownTerms.get(pattern);

/** The groups that a play's `hosts` asks a host to be in. */
export function groupsNamedIn(hosts: Value): string[] {
  if (hosts instanceof Template) return [];
  const names = termsOf(patternText(hosts)).map((term) => term.replace(/^&|\[.*\]$/g, ''));
  return names.filter((name) => /^[\w.-]+$/.test(name) && name !== 'all' && !CONTROLLER.test(name));
}

/** The groups that every host of a play is in: its only one, and those after `&`. */
export function certainGroupsIn(hosts: Value): string[] {
  const terms = hosts instanceof Template ? [] : termsOf(patternText(hosts));
  const added = terms.filter((term) => !/^[&!]/.test(term));
  return groupsNamedIn([...(added.length === 1 ? added : []), ...terms.filter((term) => term.startsWith('&'))]);
}

export function isControllerOnly(pattern: string): boolean {
  return termsOf(pattern).every((term) => CONTROLLER.test(term));
}

export const isOnController = (play: Play): boolean => isControllerOnly(patternText(play.hosts));

const MATCHES_KEPT = 5000;
const knownMatches = new KeyedCache<boolean | 'maybe'>(MATCHES_KEPT);

/** Whether a play runs on a host. `maybe`: it picks hosts by position (`etcd[0]`), and the host's is not known. */
export function playMatches(pattern: string, name: string, groups: readonly string[]): boolean | 'maybe' {
  return knownMatches.get([sharedName(pattern), ...groups, name], () => matchPlay(pattern, name, groups));
}

function matchPlay(pattern: string, name: string, groups: readonly string[]): boolean | 'maybe' {
  const members = new Map(['all', ...groups].map((group) => [group, [name]]));
  const terms = termsOf(pattern);
  const isPositional = (term: string): boolean => /\[-?\d*(:-?\d*)?\]$/.test(term) && !term.startsWith('~');
  const matches = (kept: string[]): boolean => kept.length > 0 && matchHosts(kept.join(','), members).includes(name);
  const whole = (term: string): string => term.replace(/\[[^\]]*\]$/, '');
  // At best the host is in every slice that adds hosts and in none that takes them away; at worst the reverse.
  const atBest = terms.flatMap((term) => (!isPositional(term) ? term : term.startsWith('!') ? [] : whole(term)));
  const atWorst = terms.map((term) =>
    !isPositional(term) ? term : term.startsWith('!') ? whole(term) : `${term.startsWith('&') ? '&' : ''}\0none`,
  );
  return matches(atWorst) || (matches(atBest) && 'maybe');
}
