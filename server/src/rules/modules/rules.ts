import type { Rule } from '../engine/rule';
import { needsShell } from './needs-shell';
import { percentInCronJob } from './percent-in-cron-job';
import { rejectedOption } from './rejected-option';
import { deprecatedInAnsible, removedFromAnsible } from './removed-from-ansible';

export const MODULE_RULES: readonly Rule[] = [rejectedOption, needsShell, percentInCronJob, removedFromAnsible, deprecatedInAnsible];
