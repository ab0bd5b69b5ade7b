// What other layers may use to choose what to plan.

export { basisOf, hostInfo, mayRun, type Basis, type Evidence, type Fleet, type HostInfo, type Member } from '../../project/fleet/fleet';
export { availableHosts, customHost, hostVariant, resolveHosts } from '../setup/host-choice';
export { groupsNamedIn, isControllerOnly, isOnController, patternText } from '../setup/play-pattern';
export { amend, configuredScenario, didYouMean, resultFrom, withConfig, type Scenario } from '../setup/scenario';
export { distinctCalls, replacesDefault } from '../setup/distinct-calls';
export { claimsOf } from '../setup/fleet-choice';
export { surveyFleet, type Survey, type SurveyEntry } from '../setup/fleet-survey';
export { setUp } from './machine-kinds';
export { machineOf, renamedMachine, systemIdOf } from '../setup/machine-hosts';
export {
  hostsOfOldFamilies,
  isChecked,
  isUncalledEntry,
  mayComeFromCaller,
  ownInventory,
  rosterOf,
  targetAt,
  targetHolding,
  type Setup,
  type Target,
} from '../setup/setup';
