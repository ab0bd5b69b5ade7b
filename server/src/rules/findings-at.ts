import type { Location } from '../base/source';
import type { RuleContext } from './engine/context';
import { overlaps } from './engine/findings';
import type { Finding } from './engine/rule';

/** The findings of earlier rules that touch a place. */
export function findingsAt({ findings }: RuleContext, place: Location): Finding[] {
  return findings.filter(({ location }) => location.file.path === place.file.path && overlaps(location, place));
}
