import { firstFew } from '../../base/words';
import type { Play } from '../../model/playbook';
import { playsIn } from '../../project/call-sites';
import { patternText } from '../setup/play-pattern';
import type { Setup } from '../setup/setup';
import type { HostPlan } from '../walk/steps';

const MAX_LISTED = 3;

/** Of a playbook, those that none of the plans' hosts is in, such as the plays on `localhost`, on `web*`, or on `db:!web`. */
export function playsLeftOut({ project, path, role }: Setup, plans: readonly HostPlan[]): Play[] {
  return role || plans.length === 0 ? [] : playsIn(project, path).filter((play) => !plans.some(({ plays }) => plays.has(play)));
}

/** Undefined if there are none, or if the user has chosen the plays by choosing groups or machines. */
export function describePlaysLeftOut(setup: Setup, plans: readonly HostPlan[]): string | undefined {
  const patterns = new Set((setup.groupsFromPlays ? playsLeftOut(setup, plans) : []).map(({ hosts }) => patternText(hosts)));
  return patterns.size > 0 ? `the plays on ${firstFew([...patterns], MAX_LISTED)}` : undefined;
}
