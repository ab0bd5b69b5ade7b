import { Dict, type Value } from '../../jinja/values';
import { Float } from '../../base/scalars';
import { Template } from '../../jinja/template';
import { tableOf, type Definition } from '../../model/variables';
import type { Scope } from '../../plan/query/scope';
import { floatText } from '../../yaml/write';
import { isSecretName } from '../../base/secret-patterns';
import { SECRET_MARK } from '../../base/secrets';
import { secretsBehind } from '../../plan/query/secrets';

/** A value as YAML on one line. Undefined for one that is not plain data, such as a vaulted one. */
export function yamlText(value: Value): string | undefined {
  if (typeof value === 'string')
    return /^[a-z_/][\w./-]*$/i.test(value) && !/^(true|false|yes|no|on|off|null)$/i.test(value) ? value : JSON.stringify(value);
  if (value instanceof Float) return floatText(value.value);
  if (value instanceof Template) return JSON.stringify(value.source);
  if (value === null || typeof value !== 'object') return String(value);
  const members = Array.isArray(value)
    ? value.map(yamlText)
    : value instanceof Dict
      ? value.entries().map((entry) => entry.map(yamlText))
      : undefined;
  if (!members || members.flat().includes(undefined)) return undefined;
  return Array.isArray(value)
    ? `[${members.join(', ')}]`
    : `{${members.map((entry) => (Array.isArray(entry) ? entry.join(': ') : entry)).join(', ')}}`;
}

/** A definition's value for people, with a mark in place of each secret. */
export function shownYaml(scope: Scope, definition: Definition): string | undefined {
  const secrets = secretsBehind(scope.with(tableOf([definition])), (templar) => templar.variable(definition.name));
  const text = yamlText(definition.value);
  return (
    text &&
    (definition.secret || (isSecretName(definition.name) && typeof definition.value !== 'boolean') ? SECRET_MARK : secrets.mask(text))
  );
}
