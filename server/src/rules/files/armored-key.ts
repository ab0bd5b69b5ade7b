import { isInside } from '../../base/paths';
import { isOn } from '../../catalog/programs/versions';
import { argumentTexts, effectsIn, hasEffect, type Effect } from '../../plan/query/effects';
import { sourceOf } from '../../plan/query/sources';
import type { RuleContext, Visit } from '../engine/rule';
import { PATH_KEYS, placeOfArgument, textArgument } from '../visits/arguments';
import { textWrittenBy } from '../visits/provided';
import { reportFailure } from '../visits/report';

// apt takes a key named `.gpg` to be binary. Tried on Debian 11 to 13: only apt 3 looks inside, and only at a key that `signed-by` names.

const BEFORE_APT_3 = ['debian<=12', 'raspbian<=12', 'ubuntu<=24.04'];

/** The names under which makers serve a key as text. Model-labelled. */
const ARMORED_URL = /\.(asc|key)$|\/gpg$|\/RPM-GPG-KEY[^/]*$|\/vks\/v1\/|\/pks\/lookup\?/;

function isArmored({ project }: RuleContext, { step, run }: Visit): boolean {
  if (step.module === 'get_url') return ARMORED_URL.test(textArgument(run, 'url') ?? '');
  const path = sourceOf(step, run)?.path;
  const text = path === undefined ? textArgument(run, 'content') : project.read(path)?.text;
  return text?.trimStart().startsWith('-----BEGIN PGP PUBLIC KEY') === true;
}

function isSignedBy(path: string, effect: Effect<'repository'>): boolean {
  const texts = [effect.name, ...argumentTexts(effect.step, effect.run, 'signed_by'), textWrittenBy(effect) ?? ''];
  return effect.action === 'add' && texts.some((text) => text.includes(path));
}

export function checkArmoredKey(context: RuleContext, visit: Visit, path: string): void {
  const { host, log } = visit.plan;
  if (!path.endsWith('.gpg') || host.facts.os_family !== 'Debian' || !isArmored(context, visit)) return;
  const isRead =
    isInside('/etc/apt/trusted.gpg.d', path) ||
    (BEFORE_APT_3.some((selector) => isOn(host, selector)) && hasEffect(log, 'repository', (effect) => isSignedBy(path, effect)));
  // A later command may turn it into the binary form.
  if (!isRead || effectsIn(log, 'program').some(({ words }) => words.some((word) => word.includes(path)))) return;
  reportFailure(
    context,
    visit,
    'warning',
    'this key is ASCII-armored, and apt reads a file that ends in `.gpg` as binary. Name it `.asc`',
    {
      outcome: 'Does not work',
      location: placeOfArgument(visit.step, ...PATH_KEYS),
      evenIfHandled: true,
      modelLabelled: visit.step.module === 'get_url',
    },
  );
}
