// What other layers may use to read the options that a variant changed.

export {
  assumedIn,
  describeAssumption,
  isCompatible,
  isHostChange,
  isSameAssumption,
  merge,
  type Assumption,
} from '../variants/assumptions';
export { assumptionsFor, groupTested, isOption, withoutConversions } from '../variants/solver';
export { switched } from '../variants/option-types';
export { branchesOf } from '../variants/template-branches';
export { filesByOption } from '../variants/chosen-files';
export { assumptionsForTags, isBehindTag } from '../variants/opening-tags';
export { hostChanges } from '../variants/host-changes';
