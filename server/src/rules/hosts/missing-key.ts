import { nearest } from '../../base/nearest';
import { textFact, type Host } from '../../catalog/hosts';
import type { AnyNode, Expr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { parseTemplateFile } from '../../jinja/parser';
import { str } from '../../jinja/python';
import type { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { walk } from '../../jinja/walk';
import { parseSite } from '../../model/expressions';
import { mapOf, originOf, textOf } from '../../model/values';
import { namesReadBy, valueOf, type Scope } from '../../plan/query/scope';
import { addEntry } from '../../yaml/edit';
import type { YamlEntry, YamlMap } from '../../yaml/nodes';
import { fixIn } from '../engine/findings';
import type { Fix } from '../engine/rule';
import { editorOnly } from '../fixes/fix';
import { entryText } from '../fixes/task-edits';
import { closestRelease, isForOtherFamily, releaseNumber } from './file-names';

// The map behind a look-up that found nothing.

export interface Lookup {
  /** The map, as the expression names it. */
  readonly subject: string;
  /** Undefined where it is computed. */
  readonly map: YamlMap | undefined;
  /** The variables that the key is made of. */
  readonly keyNames: ReadonlySet<string>;
}

function writtenMap(scope: Scope, node: Expr, template: Template): YamlMap | undefined {
  if (node.kind === 'name') return mapOf(scope.binding(node.name)?.definition.node);
  if (node.kind !== 'attribute' && node.kind !== 'item') return undefined;
  const key = node.kind === 'attribute' ? node.name : valueOf(scope, node.index, template);
  return key instanceof TemplateError || key instanceof Unknown
    ? undefined
    : mapOf(writtenMap(scope, node.object, template)?.get(str(key)));
}

export function lookupBehind(scope: Scope, { template, span }: TemplateError): Lookup | undefined {
  if (!template || !span) return undefined;
  const found: AnyNode[] = [];
  const { source } = template;
  const nodes = originOf(template)?.isWholeFile ? parseTemplateFile(source).body : parseSite(template, !/\{[{%]/.test(source)).nodes;
  walk(nodes, (node) => void (node.start === span.start && node.end === span.end && found.push(node)));
  const node = found.find((each) => each.kind === 'item' || each.kind === 'attribute');
  if (!node) return undefined;
  return {
    subject: source.slice(node.object.start, node.object.end).replace(/\s+/g, ' '),
    map: writtenMap(scope, node.object, template),
    keyNames: node.kind === 'item' ? namesReadBy(scope, (templar) => templar.evaluate(node.index, template)) : new Set(),
  };
}

function nearestEntry(map: YamlMap, key: string, family: string): YamlEntry | undefined {
  const keys = map.entries.map((entry) => textOf(entry.key) ?? '');
  const best =
    keys.find((each) => each.toLowerCase() === family.toLowerCase()) ??
    closestRelease(releaseNumber(key), keys, (each) => each) ??
    nearest(key, keys);
  return map.entries[keys.indexOf(best ?? '')];
}

/** An entry's value as `addEntry` takes it. An anchor cannot be written twice. */
export function valueText(entry: YamlEntry): string | undefined {
  const text = entryText(entry)
    .slice(entry.key.end - entry.key.start)
    .replace(/^\s*: */, '');
  return /(^|[:-] +)&\w/.test(text) ? undefined : text;
}

/** `keys` gives each missing key a host that wants it. */
export function keyFixes(map: YamlMap | undefined, keys: ReadonlyMap<string, Host>): Fix[] {
  if (!map || keys.size === 0) return [];
  const copies = [...keys].flatMap(([key, host]) => {
    const entry = nearestEntry(map, key, textFact(host.facts, 'os_family'));
    const model = textOf(entry?.key) ?? '';
    const text = entry && valueText(entry);
    return entry && text !== undefined
      ? [{ title: `\`${key}\` as a copy of \`${model}\``, edits: addEntry(map, key, text), isForeign: isForOtherFamily(host, model) }]
      : [];
  });
  if (copies.length < keys.size) return [];
  const edits = copies.flatMap((copy) => copy.edits);
  const fixes = [fixIn(map, `Add ${copies.map(({ title }) => title).join(', ')}`, false, edits)];
  return copies.some(({ isForeign }) => isForeign) ? editorOnly(fixes) : fixes;
}
