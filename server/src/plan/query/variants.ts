// What other layers may use to read the options that a variant changed.

export {
  assumedIn,
  assumptionsFor,
  describeAssumption,
  groupTested,
  isCompatible,
  isOption,
  isSameAssumption,
  merge,
  withoutConversions,
  type Assumption,
} from '../variants/assumptions';
export { isOwnStep } from '../variants/option-search';
export { branchesOf } from '../variants/template-branches';
