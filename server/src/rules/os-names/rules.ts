import type { Rule } from '../rule';

export const OS_NAME_RULES: readonly Rule[] = [];
