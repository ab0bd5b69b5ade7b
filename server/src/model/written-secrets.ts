import { perObject } from '../base/cache';
import { isSecretName, mayBeSecret, NAMING_KEYS } from '../base/secret-patterns';
import type { Secrets } from '../base/secrets';
import { meet, type Span } from '../base/source';
import { toBoolean } from '../jinja/python';
import { walk } from '../jinja/walk';
import type { YamlDocument, YamlMap, YamlNode, YamlScalar } from '../yaml/nodes';
import { sitesOf } from './expressions';
import { TASK_KEYWORDS } from './keywords';
import { textOf } from './values';

/** The keywords that hold a task's data. Any key that is no keyword is the module. */
const DATA_KEYWORDS = new Set(['action', 'local_action', 'args', 'environment', 'loop', 'vars']);
const TASK_LISTS = new Set(['block', 'rescue', 'always', 'pre_tasks', 'tasks', 'post_tasks', 'handlers', 'roles']);

function hasNoLog(map: YamlMap): boolean | undefined {
  const text = textOf(map.get('no_log'));
  return text === undefined ? undefined : toBoolean(text) !== false;
}

/** Its text, both as it is written and as it is read, without the Jinja in it. */
function addLiterals(scalar: YamlScalar, secrets: Secrets): void {
  const written = scalar.file.slice(scalar);
  const body = scalar.style === 'plain' ? written : /^["']/.test(written) ? written.slice(1, -1) : written.replace(/.*/, '');
  for (const text of [body, textOf(scalar) ?? ''])
    for (const piece of text.split(/\{[{%#][^]*?[}%#]\}|\r?\n/)) if (/\w/.test(piece) && mayBeSecret(piece)) secrets.add(piece);
}

/** Adds the secrets that are written in a part of a YAML file: values under a secret's name, and the data of `no_log` tasks. */
export function addWrittenSecrets(root: YamlNode | undefined, span: Span, secrets: Secrets): void {
  const visit = (node: YamlNode, isSecret: boolean, inherited: boolean): void => {
    if (!meet(node, span)) return;
    if (node.kind === 'scalar') return isSecret ? addLiterals(node, secrets) : undefined;
    if (node.kind === 'seq') return node.items.forEach((item) => visit(item, isSecret, inherited));
    const noLog = hasNoLog(node) ?? inherited;
    const isSetting = NAMING_KEYS.some((key) => isSecretName(textOf(node.get(key)) ?? ''));
    for (const { key, value } of node.written) {
      const name = textOf(key) ?? '';
      const isData = noLog && !TASK_LISTS.has(name) && name !== 'hosts' && (DATA_KEYWORDS.has(name) || !TASK_KEYWORDS.has(name));
      if (meet(value, span))
        visit(value, isSecret || isData || isSecretName(name) || (isSetting && name === 'value'), noLog && TASK_LISTS.has(name));
    }
  };
  if (root) visit(root, false, false);
}

/** The variables that the arguments and loops of a file's `no_log` tasks name. */
export const namesUnderNoLog = perObject(({ file, root }: YamlDocument): ReadonlySet<string> => {
  const names = new Set<string>();
  for (const { owner, isCondition, nodes } of root && file.text.includes('no_log') ? sitesOf(root) : []) {
    if (!isCondition && owner && hasNoLog(owner.node)) walk(nodes, (node) => void (node.kind === 'name' && names.add(node.name)));
  }
  return names;
});
