// What other layers may use to choose what to plan.

export { availableHosts, hostVariant, resolveHosts } from '../setup/host-choice';
export { groupsNamedIn, isControllerOnly, patternText } from '../setup/play-pattern';
export { amend, configuredScenario, didYouMean, withConfig, type Scenario } from '../setup/scenario';
export { isChecked, setUp, targetAt, targetHolding, type Setup, type Target } from '../setup/setup';
