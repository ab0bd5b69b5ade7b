// chrony: {groups: [time], os: {families: [RedHat]}}      ->      chrony: ["{{ ... == 'RedHat' }}", "{{ 'time' in group_names }}"]
// The task that takes the map changes with it, and a task that checks it against a schema goes.
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { fileAndLine } from '../../base/paths';
import { touches, type Location, type SourceFile, type TextEdit } from '../../base/source';
import { wordPattern } from '../../base/words';
import { singleQuoted } from '../../jinja/literals';
import { soleExpression } from '../../model/expressions';
import type { PackageMap } from '../../model/package-map';
import { taskTitle, type Task } from '../../model/tasks';
import { itemsOf, mapOf, templateOf, textOf } from '../../model/values';
import type { Analysis } from '../../plan/query/analysis';
import { consumerOf } from '../../plan/query/explain-package';
import type { Project } from '../../project/project';
import { factReference } from '../../rules/fixes/host-condition';
import { together } from '../../rules/fixes/task-edits';
import { blockSpan, formatScalar, indentOf, removeEntry, removeItem } from '../../yaml/edit';
import type { YamlEntry, YamlMap, YamlNode } from '../../yaml/nodes';
import { commentsIn } from '../../yaml/query';
import { occurrencesOf, tasksIn } from '../../semantic/occurrences';
import { conditionsValue, listIndentOf, mapAt, selectionOf } from './map-text';
import type { Proposal, Refactoring } from './refactoring';
import { isWithin } from './task-text';

const VERSION_FACTS = new Map([
  ['major_versions', 'distribution_major_version'],
  ['versions', 'distribution_version'],
  ['releases', 'distribution_release'],
]);

/** A number stays one, since it never matched a fact before either. */
function literal(node: YamlNode): string {
  const text = textOf(node);
  if (text === undefined || text.includes('{{')) {
    throw new InputError(`Line ${node.file.positionAt(node.start).line + 1} holds something other than a plain name or version.`);
  }
  return node.kind === 'scalar' && typeof node.value === 'string' ? singleQuoted(text) : text;
}

function onlyKeys(node: YamlNode | undefined, keys: readonly string[]): YamlMap | undefined {
  const odd = mapOf(node)?.entries.find(({ key }) => !keys.includes(String(key.value)));
  if (odd) {
    throw new InputError(
      `\`${textOf(odd.key)}\` on line ${odd.key.file.positionAt(odd.key.start).line + 1} is no key of the structured form, and would be lost.`,
    );
  }
  return mapOf(node);
}

function osConditions(node: YamlNode | undefined, style: SourceFile): string[] {
  const os = onlyKeys(node, ['families', 'distributions']);
  const oneOf = (fact: string, values: readonly YamlNode[]): string[] =>
    values.length === 0
      ? []
      : [
          `${factReference(fact, style)} ${values.length === 1 ? `== ${values.map(literal).join()}` : `in [${values.map(literal).join(', ')}]`}`,
        ];
  const distributions = (mapOf(os?.get('distributions'))?.entries ?? []).map(({ key, value }) => ({
    key,
    versions: (onlyKeys(value, [...VERSION_FACTS.keys()])?.entries ?? []).flatMap((each) =>
      oneOf(VERSION_FACTS.get(String(each.key.value)) ?? '', itemsOf(each.value)),
    ),
  }));
  const alternatives = [
    oneOf('os_family', itemsOf(os?.get('families'))),
    oneOf(
      'distribution',
      distributions.filter(({ versions }) => versions.length === 0).map(({ key }) => key),
    ),
    ...distributions
      .filter(({ versions }) => versions.length > 0)
      .map(({ key, versions }) => [...oneOf('distribution', [key]), versions.join(' or ')]),
  ].filter((each) => each.length > 0);
  if (alternatives.length <= 1) return alternatives.flat();
  return [
    alternatives
      .map((parts) =>
        parts.length > 1 ? `(${parts.map((part) => (part.includes(' or ') ? `(${part})` : part)).join(' and ')})` : parts.join(),
      )
      .join(' or '),
  ];
}

function conditionsOf({ value }: YamlEntry, style: SourceFile): string[] {
  const entry = onlyKeys(value, ['enabled', 'groups', 'os']);
  const enabled = entry?.get('enabled');
  const groups = itemsOf(entry?.get('groups'))
    .map((group) => `${literal(group)} in group_names`)
    .join(' or ');
  const conditions = [...osConditions(entry?.get('os'), style), ...(groups ? [groups] : [])];
  if (enabled?.kind !== 'scalar' || enabled.value === null || enabled.value === true) return conditions;
  const expression = enabled.value === false ? undefined : soleExpression(templateOf(enabled), false);
  if (!expression && enabled.value !== false) {
    throw new InputError(`\`enabled\` on line ${enabled.file.positionAt(enabled.start).line + 1} is not one expression.`);
  }
  return [expression ? String(enabled.value).slice(expression.start, expression.end) : 'false', ...conditions];
}

function entryEdit(entry: YamlEntry, conditions: readonly string[], indent: string): TextEdit {
  const { key, value, span } = entry;
  const { file } = key;
  const lineEnd = (offset: number): number => file.lineSpan(file.positionAt(offset).line).end;
  const replaced = { start: key.end, end: lineEnd(span.end) };
  const comments = commentsIn(file, replaced, [value]);
  const [beside] = comments.filter(({ start }) => start < lineEnd(key.end));
  const gap = beside ? (/\s*$/.exec(file.text.slice(key.end, beside.start))?.[0] ?? '') + beside.text : '';
  const below = comments
    .filter((each) => each !== beside)
    .map(({ text }) => `\n${indent}${text}`)
    .join('');
  const text = conditions.length === 0 ? `: []${gap}${below}` : `:${gap}${below}${conditionsValue(conditions, indent)}`;
  return { ...replaced, text: text.replaceAll('\n', file.eol + indentOf(key)) };
}

/** Sets the packages of the task, and drops the loop and variables that served the old query. Also gives what it takes out. */
function consumerEdit(task: Task, name: string): { edit: FileEdit; gone: Location[] } {
  const { node } = task;
  const { file } = node;
  const target = ['name', 'pkg', 'package'].map((key) => task.arguments.get(key)).find(Boolean)?.node;
  if (target?.kind !== 'scalar') throw new InputError(`"${taskTitle(task)}" does not name its packages in one expression under \`name\`.`);
  const mentions = (where: Location, word: string): boolean => file.slice(where).search(wordPattern(word)) >= 0;
  const { loop } = task;
  const loopEntries =
    loop && mentions(target, loop.variable)
      ? node.written.filter(({ key, value }) => value === loop.node || key.value === 'loop_control')
      : [];
  const when = node.entry('when');
  const ofItem = loop && loopEntries.length > 0 ? itemsOf(when?.value).filter((each) => mentions(each, loop.variable)) : [];
  const vars = mapOf(node.get('vars'));
  const gone: Location[] = [target, ...ofItem, ...loopEntries.map(({ value }) => value)];
  const usesOf = (word: string): number[] => [...file.slice(node).matchAll(wordPattern(word))].map(({ index }) => node.start + index);
  const unused: YamlEntry[] = [];
  for (let more = true; more;) {
    const next = vars?.written.find(
      (entry) =>
        !unused.includes(entry) &&
        usesOf(String(entry.key.value)).every(
          (at) =>
            [entry.span, ...gone].some((span) => touches(span, at)) || commentsIn(file, node, [node]).some((span) => touches(span, at)),
        ),
    );
    if (next) {
      unused.push(next);
      gone.push({ file, ...next.span });
    }
    more = next !== undefined;
  }
  const drops = (map: YamlMap | undefined, entries: readonly (YamlEntry | undefined)[]): TextEdit[] =>
    entries.flatMap((entry) => (map && entry ? removeEntry(map, entry) : []));
  const edits = [
    { start: target.start, end: target.end, text: formatScalar(`{{ ${selectionOf(name)} }}`, 'double') },
    ...drops(node, loopEntries),
    ...(ofItem.length > 0 && ofItem.length === itemsOf(when?.value).length
      ? drops(node, [when])
      : ofItem.flatMap((item) => (when?.value.kind === 'seq' ? removeItem(when.value, item) : []))),
    ...(unused.length === vars?.written.length ? drops(node, [node.entry('vars')]) : drops(vars, unused)),
  ];
  return { edit: { path: file.path, edits }, gone };
}

function taskRemoval({ node }: Task): FileEdit {
  const { file } = node;
  const { start, end } = blockSpan(file, node);
  return { path: file.path, edits: [{ start, end: end + (/^\r?\n/.exec(file.text.slice(end))?.[0].length ?? 0), text: '' }] };
}

function propose(project: Project, map: PackageMap, analysis: Analysis): Proposal {
  const {
    node,
    definition: { name },
  } = map;
  const consumers = [...new Set(analysis.plans.flatMap((plan) => consumerOf(plan, map)?.task ?? []))];
  const [consumer] = consumers;
  if (!consumer) throw new InputError(`No task that installs \`${name}\` was found, so it cannot be changed along with the map.`);
  const unknown = analysis.plans
    .map((plan) => consumerOf(plan, map)?.runs.find((run) => run.unknownPackages)?.unknownPackages)
    .find(Boolean);
  if (unknown) throw new InputError(`What "${taskTitle(consumer)}" installs depends on ${unknown.text}, so nothing can be proved.`);
  const changes = consumers.map((task) => consumerEdit(task, name));
  const checks = new Set<Task>();
  for (const use of occurrencesOf(project, name).filter((each) => !isWithin(map.definition.location ?? node, each))) {
    const readsKeysOnly = /^\s*(\.keys\(\)|\|\s*(list|length|sort)\b)/.test(use.file.text.slice(use.end, use.end + 40));
    if (use.access === 'read' && (readsKeysOnly || changes.some(({ gone }) => gone.some((each) => isWithin(each, use))))) continue;
    // Another role may well have a variable of its own by this name.
    const role = project.roleOf(use.file.path);
    if (role && role !== project.roleOf(node.file.path) && role.variables('vars').has(name)) continue;
    const task = tasksIn(project, use.file).find((each) => isWithin(each.node, use));
    if (task && /(^|\.)validate$/.test(task.module) && !task.register) checks.add(task);
    else
      throw new InputError(
        `${fileAndLine(project.root, use)} also ${use.access === 'read' ? 'reads' : 'defines'} \`${name}\`, and expects the structured form.`,
      );
  }
  const converted = node.written.map((entry) => ({ entry, conditions: conditionsOf(entry, consumer.node.file) }));
  const edits = converted.map(({ entry, conditions }) => entryEdit(entry, conditions, listIndentOf(node)));
  return {
    edits: together({ path: node.file.path, edits }, ...changes.map(({ edit }) => edit), ...[...checks].map(taskRemoval)) ?? [],
    conditions: converted.flatMap(({ conditions }) => conditions),
    changesMap: true,
    // Without its loop, the task also runs on a host that has no packages to get.
    allowsTask: ({ before, after }) =>
      before ? checks.has(before.task) && !after : consumers.some((task) => task.name === after?.task.name) && after?.verdict === 'runs',
    note:
      checks.size > 0
        ? `${[...checks].map((task) => `"${taskTitle(task)}"`).join(', ')} checked the structured form and was removed. Its schema is no longer needed.`
        : undefined,
  };
}

export const structuredToConditions: Refactoring = {
  id: 'structured-to-conditions',
  kind: 'rewrite',
  offer(place) {
    const map = mapAt(place)?.map;
    if (map?.form !== 'structured' || map.node.flow || map.node.entries.length !== map.node.written.length) return undefined;
    return {
      title: `Turn ${map.definition.name} into lists of conditions`,
      propose: ({ analysis }) => propose(place.project, map, analysis),
    };
  },
};
