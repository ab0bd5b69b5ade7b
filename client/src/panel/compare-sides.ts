import type { Comparison, OptionsView, PlanView } from '../../../server/src/ide/panel/messages';

export function sidesOf(of: string, { hosts, ansibleVersions, entryPoints }: OptionsView): readonly string[] {
  return of === 'hosts' ? hosts.map(({ id }) => id) : of === 'ansible' ? ansibleVersions : entryPoints;
}

/** A move starts from the newest planned release of a product, and leads to the next numbered release, or else to it from the one before. */
export function startingPoint(of: string, view: PlanView, options: OptionsView): Comparison {
  const sides = sidesOf(of, options);
  if (of === 'git') return { of, before: 'HEAD' };
  if (of === 'entryPoints') return { of, before: sides[0] ?? 'main', after: sides[1] ?? 'main' };
  if (of === 'ansible') return { of, before: view.ansible === sides[0] ? (sides[1] ?? '') : view.ansible, after: sides[0] ?? '' };
  const productOf = (id: string): string => id.replace(/-[^-]*$/, '');
  const planned = view.hosts.map(({ system }) => system).filter((id) => sides.includes(id));
  const isNumbered = (id: string): boolean => /\d$/.test(id);
  const first = planned.find(isNumbered) ?? planned[0] ?? sides[0] ?? '';
  const releases = sides.filter((id) => productOf(id) === productOf(first) && isNumbered(id));
  const newest = releases.findLastIndex((id) => planned.includes(id));
  const at = Math.max(0, Math.min(newest, releases.length - 2));
  const before = releases[at] ?? first;
  return { of: 'hosts', before, after: releases[at + 1] ?? sides[sides.indexOf(before) + 1] ?? before };
}
