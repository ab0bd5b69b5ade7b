import type { Rule } from '../rule';
import { yamlSyntax } from './yaml-syntax';

export const SYNTAX_RULES: readonly Rule[] = [yamlSyntax];
