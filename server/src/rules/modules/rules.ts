import type { Rule } from '../engine/rule';
import { rejectedOption } from './rejected-option';
import { deprecatedInAnsible, removedFromAnsible } from './removed-from-ansible';

export const MODULE_RULES: readonly Rule[] = [rejectedOption, removedFromAnsible, deprecatedInAnsible];
