import type { Rule } from '../engine/rule';
import { bracesInCondition } from './braces-in-condition';
import { deadOption } from './dead-option';
import { groupMayBeAbsent } from './group-may-be-absent';
import { hostvarsAsCluster } from './hostvars-as-cluster';
import { invalidRegex } from './invalid-regex';
import { lookupAsList } from './lookup-as-list';
import { loopedResult } from './looped-result';
import { mappingAsList } from './mapping-as-list';
import { membershipByGroups } from './membership-by-groups';
import { missingBraces } from './missing-braces';
import { misreadResult } from './misread-result';
import { nonBooleanCondition } from './non-boolean-condition';
import { overwrittenResult } from './overwritten-result';
import { skippedResult } from './skipped-result';
import { textAsBoolean } from './text-as-boolean';

export const TEMPLATING_RULES: readonly Rule[] = [
  lookupAsList,
  mappingAsList,
  hostvarsAsCluster,
  membershipByGroups,
  groupMayBeAbsent,
  skippedResult,
  overwrittenResult,
  loopedResult,
  misreadResult,
  nonBooleanCondition,
  textAsBoolean,
  bracesInCondition,
  missingBraces,
  invalidRegex,
  deadOption,
];
