import type { Rule } from '../engine/rule';
import { noSuchBoolean } from './no-such-boolean';
import { settingForOtherVersion } from './setting-for-other-version';

export const SETTING_RULES: readonly Rule[] = [settingForOtherVersion, noSuchBoolean];
