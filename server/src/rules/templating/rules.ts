import type { Rule } from '../rule';
import { bracesInCondition } from './braces-in-condition';
import { deadOption } from './dead-option';
import { hostvarsAsCluster } from './hostvars-as-cluster';
import { lookupAsList } from './lookup-as-list';
import { mappingAsList } from './mapping-as-list';
import { membershipByGroups } from './membership-by-groups';
import { nonBooleanCondition } from './non-boolean-condition';
import { skippedResult } from './skipped-result';

export const TEMPLATING_RULES: readonly Rule[] = [
  lookupAsList, mappingAsList, hostvarsAsCluster, membershipByGroups, skippedResult, nonBooleanCondition, bracesInCondition, deadOption,
];
