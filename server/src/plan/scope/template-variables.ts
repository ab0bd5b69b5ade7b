import { KeyedCache, perObject } from '../../base/cache';
import { isTemplated, Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import { valuesTable, type VarTable } from '../../model/variables';
import type { AnsibleConfig } from '../../project/ansible-config';
import type { PlanContext } from '../walk/context';
import type { Scope } from './scope';

const ofController = (name: string): [string, Value] => [name, new Unknown({ kind: 'inventory', text: `how Ansible is run (${name})` })];
const OF_CONTROLLER = ['template_host', 'template_uid', 'template_mtime', 'template_run_date', 'template_fullpath'].map(ofController);
const DATED = new Unknown({ kind: 'inventory', text: "the template's date (ansible_managed)" }, { type: 'str' });
const PLACEHOLDERS: Record<string, string> = {
  '{file}': '{{ template_path }}',
  '{host}': '{{ template_host }}',
  '{uid}': '{{ template_uid }}',
  '{{': '{',
  '}}': '}',
};

/** The setting is a Python format, then a date format, then a template. */
const configuredManaged = perObject(({ ansibleManaged: format }: AnsibleConfig): Value | undefined => {
  if (format === undefined) return undefined;
  if (/%[a-zA-Z]/.test(format)) return DATED;
  const text = format.replace(/\{(file|host|uid)\}|\{\{|\}\}/g, (part) => PLACEHOLDERS[part] ?? part);
  return isTemplated(text) ? new Template(text) : text;
});

const tablesOf = perObject<PlanContext, KeyedCache<VarTable>>(() => new KeyedCache());

/** What the `template` module and lookup add to a template's variables. */
export function templateVariables(scope: Scope, source: Value, destination: Value): VarTable {
  const { context } = scope.hostScope;
  const { project, semantics } = context.setup;
  // From 2.19 a variable of the user's wins over the setting.
  const keepsOwn = semantics.dialect.native && scope.defines('ansible_managed');
  const managed = (project.ansibleConfig && configuredManaged(project.ansibleConfig)) ?? 'Ansible managed';
  return tablesOf(context).get([source, destination, keepsOwn], () =>
    valuesTable([
      ...OF_CONTROLLER,
      ['template_path', source],
      ['template_destpath', destination],
      ...(keepsOwn ? [] : [['ansible_managed', managed] as const]),
    ]),
  );
}
