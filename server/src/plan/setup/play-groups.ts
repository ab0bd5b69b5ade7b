import { NEWEST_ANSIBLE, semanticsFor } from '../../catalog/semantics';
import { TemplateError } from '../../jinja/errors';
import { Templar } from '../../jinja/templar';
import type { Value } from '../../jinja/values';
import type { Play } from '../../model/playbook';
import { hasTemplates, parseYamlValue } from '../../model/values';
import { mergeTables, NO_VARS } from '../../model/variables';
import { groupsNamedIn } from './play-pattern';
import type { Scenario } from './scenario';

/** As `groupsNamedIn`, also for `hosts: "{{ target | default('web') }}"`. Only the play's and the extra variables are known this early. */
export function groupsOfPlay({ hosts, vars }: Play, scenario: Scenario): string[] {
  if (!hasTemplates(hosts)) return groupsNamedIn(hosts);
  const table = mergeTables([vars, scenario.vars ?? NO_VARS]);
  const templar = new Templar(
    { find: (name) => table.get(name)?.value, names: () => table.keys() },
    { dialect: semanticsFor(scenario.ansible ?? NEWEST_ANSIBLE).dialect, parseYaml: parseYamlValue },
  );
  const expanded = (raw: Value): Value => {
    try {
      return templar.expand(raw);
    } catch (error) {
      if (error instanceof TemplateError) return [];
      throw error;
    }
  };
  const terms = [hosts].flat().flatMap(expanded);
  return groupsNamedIn(terms.filter((term) => typeof term === 'string'));
}
