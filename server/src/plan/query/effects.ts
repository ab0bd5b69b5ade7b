// What other layers may use to ask what has been done to a host.

export { mayChange } from '../effects/changes';
export { commandsIn, operandsOf, optionValues } from '../effects/command-changes';
export { mayBeNamed, UNKNOWN_PART, type Change, type Effect } from '../effects/effect';
export { effectsBefore, effectsIn, effectsOf, effectsOfEarlierItems, gapIn, hasEffect, hasEffectBefore } from '../effects/effects';
export { argumentTexts, scriptText } from '../effects/known-text';
