import { overlaps, type Location } from '../base/source';
import type { RuleContext } from './engine/context';
import type { Finding } from './engine/rule';

/** The findings of earlier rules that touch a place. */
export function findingsAt({ findings }: RuleContext, place: Location): Finding[] {
  return findings.filter(({ location }) => overlaps(location, place));
}
