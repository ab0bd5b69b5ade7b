import { FILE_RULES } from './files/rules';
import { HOST_RULES } from './hosts/rules';
import { MODULE_RULES } from './modules/rules';
import { NAME_RULES } from './names/rules';
import { OS_NAME_RULES } from './os-names/rules';
import { PACKAGE_MAP_RULES } from './package-maps/rules';
import type { Rule } from './engine/rule';
import { SETTING_RULES } from './settings/rules';
import { SYNTAX_RULES } from './syntax/rules';
import { TEMPLATING_RULES } from './templating/rules';
import { UPGRADE_RULES } from './upgrades/rules';
import { VERSION_RULES } from './versions/rules';

export const RULE_KINDS: readonly { readonly title: string; readonly rules: readonly Rule[] }[] = [
  { title: 'Syntax', rules: SYNTAX_RULES },
  { title: 'Package maps', rules: PACKAGE_MAP_RULES },
  { title: 'Names of systems, facts and variables', rules: OS_NAME_RULES },
  { title: 'Versions', rules: VERSION_RULES },
  { title: 'Modules and plugins', rules: MODULE_RULES },
  { title: 'What a host cannot do', rules: HOST_RULES },
  { title: 'Names that differ between systems', rules: NAME_RULES },
  { title: 'Rendered files', rules: FILE_RULES },
  { title: 'Settings of programs', rules: SETTING_RULES },
  { title: 'Templating', rules: TEMPLATING_RULES },
  { title: 'Upgrades', rules: UPGRADE_RULES },
];

/** In the order in which they run. */
export const RULES: readonly Rule[] = RULE_KINDS.flatMap(({ rules }) => rules).sort(
  (a, b) => Number(a.isFallback ?? false) - Number(b.isFallback ?? false),
);
