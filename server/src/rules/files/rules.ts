import type { Rule } from '../engine/rule';
import { invalidRenderedFile } from './invalid-rendered-file';
import { misplacedFile } from './misplaced-file';

export const FILE_RULES: readonly Rule[] = [invalidRenderedFile, misplacedFile];
