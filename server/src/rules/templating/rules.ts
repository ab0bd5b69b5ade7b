import type { Rule } from '../rule';

export const TEMPLATING_RULES: readonly Rule[] = [];
