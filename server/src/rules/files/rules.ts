import type { Rule } from '../engine/rule';
import { invalidRenderedFile } from './invalid-rendered-file';

export const FILE_RULES: readonly Rule[] = [invalidRenderedFile];
