import type { Semantics } from '../catalog/semantics';
import { isNumeric, parseReal } from '../jinja/numbers';
import { brief, toBoolean } from '../jinja/python';
import { Template } from '../jinja/template';
import { Unknown } from '../jinja/unknown';
import { OMIT, type Value } from '../jinja/values';
import type { YamlMap, YamlNode } from '../yaml/nodes';
import { hasTemplates, itemsOf, rawValue, splitAtCommas, templateOf } from './values';
import { variableNameFault } from './variable-names';
import { varsOf, type VarTable } from './variables';

/** One item of `when`, `failed_when`, `until` or the like. */
export interface Condition {
  readonly node: YamlNode;
  /** A `Template` that holds the bare condition, unless the item is no string. */
  readonly value: Value;
}

/** What a play, role, block or import hands down to its tasks. */
export interface Keywords {
  readonly node: YamlMap;
  readonly when: readonly Condition[];
  readonly tags: readonly Value[];
  readonly vars: VarTable;
  readonly ignoreErrors: Value | undefined;
  readonly delegateTo: Value | undefined;
  readonly delegateFacts: Value | undefined;
  readonly runOnce: Value | undefined;
  readonly noLog: Value | undefined;
  readonly environment: Value | undefined;
  readonly moduleDefaults: Value | undefined;
  readonly notify: readonly Value[] | undefined;
  readonly settings: readonly Setting[];
}

/** A keyword such as `become_user` or `retries`, which matters only because its template or its type can fail the task. */
export interface Setting {
  readonly name: string;
  readonly value: Value;
  readonly node: YamlNode;
}

/** The keywords that plays, roles, blocks and tasks all take. */
export const COMMON_KEYWORDS: ReadonlySet<string> = new Set([
  'any_errors_fatal',
  'become',
  'become_exe',
  'become_flags',
  'become_method',
  'become_user',
  'check_mode',
  'collections',
  'connection',
  'debugger',
  'delegate_facts',
  'delegate_to',
  'diff',
  'environment',
  'ignore_errors',
  'ignore_unreachable',
  'module_defaults',
  'name',
  'no_log',
  'port',
  'remote_user',
  'run_once',
  'tags',
  'throttle',
  'timeout',
  'vars',
  'when',
]);

export const TASK_KEYWORDS: ReadonlySet<string> = new Set([
  ...COMMON_KEYWORDS,
  'action',
  'args',
  'async',
  'changed_when',
  'delay',
  'failed_when',
  'listen',
  'local_action',
  'loop',
  'loop_control',
  'notify',
  'poll',
  'register',
  'retries',
  'until',
  // Gone from Ansible, but still no module names.
  'always_run',
  'static',
  'sudo',
  'sudo_user',
  'su',
  'su_user',
]);

export const CONDITION_KEYWORDS: ReadonlySet<string> = new Set(['when', 'changed_when', 'failed_when', 'until', 'break_when']);

const SETTINGS = new Set([
  'any_errors_fatal',
  'async',
  'become',
  'become_exe',
  'become_flags',
  'become_method',
  'become_user',
  'check_mode',
  'connection',
  'delay',
  'delegate_facts',
  'diff',
  'environment',
  'ignore_errors',
  'ignore_unreachable',
  'no_log',
  'notify',
  'poll',
  'port',
  'remote_user',
  'retries',
  'run_once',
  'throttle',
  'timeout',
]);

const BOOLEAN_KEYWORDS = new Set(
  `any_errors_fatal become check_mode delegate_facts diff extended extended_allitems force_handlers gather_facts ignore_errors
  ignore_unreachable no_log run_once`.split(/\s+/),
);
const NUMBER_KEYWORDS = new Set('async delay gather_timeout pause poll port retries throttle timeout'.split(' '));

/** Why Ansible cannot convert a keyword's value to the type that it needs. */
export function keywordTypeFault(name: string, value: Value): string | undefined {
  if (value === null || value === OMIT || value instanceof Unknown || value instanceof Template) return undefined;
  const isNumber = isNumeric(value) || (typeof value === 'string' && parseReal(value) !== undefined);
  const wanted =
    BOOLEAN_KEYWORDS.has(name) && toBoolean(value) === undefined
      ? 'true or false'
      : NUMBER_KEYWORDS.has(name) && !isNumber
        ? 'a number'
        : '';
  return wanted === '' ? undefined : `\`${name}\` must be ${wanted}, and is ${brief(value)}`;
}

/** Why an option of `loop_control` fails its task, before the first item. */
export function loopControlFault(name: string, value: Value, semantics: Semantics): string | undefined {
  const isName = name === 'loop_var' && typeof value === 'string' && semantics.checksLoopName;
  return isName ? variableNameFault(value, semantics) : keywordTypeFault(name, value);
}

function settingsOf(map: YamlMap): Setting[] {
  return map.entries.flatMap(({ key, value: node }) => {
    const name = String(key.value);
    const isTyped = TASK_KEYWORDS.has(name) && (BOOLEAN_KEYWORDS.has(name) || NUMBER_KEYWORDS.has(name));
    if (!isTyped && !SETTINGS.has(name)) return [];
    const value = rawValue(node);
    const mayFail = hasTemplates(value) ? SETTINGS.has(name) : node.kind === 'scalar' && keywordTypeFault(name, value) !== undefined;
    return mayFail ? [{ name, value, node }] : [];
  });
}

export function conditionsOf(node: YamlNode | undefined): Condition[] {
  return itemsOf(node).map((item) => ({
    node: item,
    value: item.kind === 'scalar' && typeof item.value === 'string' && item.tag !== 'vault' ? templateOf(item) : rawValue(item),
  }));
}

export function rawOf(map: YamlMap, key: string): Value | undefined {
  const node = map.get(key);
  return node && rawValue(node);
}

export function tagsOf(node: YamlNode | undefined): Value[] {
  const tags = itemsOf(node).map(rawValue);
  return node?.kind === 'scalar' ? splitAtCommas(tags) : tags;
}

export function keywordsOf(node: YamlMap): Keywords {
  return {
    node,
    when: conditionsOf(node.get('when')),
    tags: tagsOf(node.get('tags')),
    vars: varsOf(node.get('vars')),
    ignoreErrors: rawOf(node, 'ignore_errors'),
    delegateTo: node.get('local_action') ? 'localhost' : (rawOf(node, 'delegate_to') ?? undefined),
    delegateFacts: rawOf(node, 'delegate_facts'),
    runOnce: rawOf(node, 'run_once'),
    noLog: rawOf(node, 'no_log'),
    environment: rawOf(node, 'environment'),
    moduleDefaults: rawOf(node, 'module_defaults'),
    notify: node.get('notify') && itemsOf(node.get('notify')).map(rawValue),
    settings: settingsOf(node),
  };
}
