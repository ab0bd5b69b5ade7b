import type { Rule } from '../rule';

export const VERSION_RULES: readonly Rule[] = [];
