import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { joinPath } from '../../base/paths';
import { touches } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import { extentOf } from '../../jinja/ast';
import { parseCondition } from '../../jinja/parser';
import type { PackageMap } from '../../model/package-map';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import { addEntry, formatScalar, indentOf } from '../../yaml/edit';
import type { YamlEntry, YamlMap } from '../../yaml/nodes';
import { occurrencesOf } from '../../semantic/occurrences';
import { factOf } from './host-choices';
import type { Place } from './refactoring';

/** The package map whose name or entries hold the cursor. */
export function mapAt({ role, cursor }: Place): { map: PackageMap; entry: YamlEntry | undefined } | undefined {
  const { document, offset, file } = cursor;
  if (document?.root?.kind !== 'map') return undefined;
  const line = file.lineSpan(file.positionAt(offset).line);
  const at = Math.max(offset, line.start + file.slice(line).search(/\S|$/));
  const holder = document.root.entries.findLast(({ span }) => span.start <= at && line.start <= span.end + file.eol.length);
  const map = holder?.value.kind === 'map' ? role?.packageMaps.find(({ node }) => node === holder.value) : undefined;
  return map && { map, entry: map.node.written.findLast(({ span }) => touches(span, at) || touches(line, span.end)) };
}

/** The expression that gives the packages of a map whose conditions all hold. */
export function selectionOf(name: string): string {
  return `${name} | dict2items | selectattr('value', 'all') | map(attribute='key') | list`;
}

export function conditionItem(condition: string): string {
  // Single quotes need no escape inside YAML's double ones.
  const text = condition.replace(/'(?:\\.|[^'\\])*'|"((?:\\.|[^"\\])*)"/g, (string, inner?: string) =>
    inner === undefined || /['\\]/.test(inner) ? string : `'${inner}'`,
  );
  return formatScalar(`{{ ${text} }}`, 'double');
}

/** An entry's value, for `addEntry`. `indent` is how far its dashes stand right of its key. */
export function conditionsValue(conditions: readonly string[], indent = '  ', flow = false): string {
  const items = conditions.map(conditionItem);
  return items.length === 0 || flow ? `[${items.join(', ')}]` : items.map((item) => `\n${indent}- ${item}`).join('');
}

/** How far the lists in a map are indented. */
export function listIndentOf(map: YamlMap): string {
  for (const { key, value } of map.written) {
    if (value.kind === 'seq' && !value.flow && value.start > key.start) return indentOf(value).slice(indentOf(key).length);
    if (value.kind === 'map' && !value.flow && value.start > key.start && value.written.some((each) => each.value.kind === 'seq'))
      return listIndentOf(value);
  }
  return '  ';
}

/** As Jinja's `sort` has it, which is what a role would check its map with. */
export function compareNames(a: string, b: string): number {
  const [first, second] = [a.toLowerCase(), b.toLowerCase()];
  return first < second ? -1 : Number(first > second);
}

export interface NewEntry {
  readonly name: string;
  readonly conditions: readonly string[];
  /** Whole comments, with their `#`. */
  readonly comments: readonly string[];
}

/** The value of a new map, for `addEntry`. */
export function mapValue(entries: readonly NewEntry[], isSorted = true): string {
  return (isSorted ? entries.toSorted((a, b) => compareNames(a.name, b.name)) : entries)
    .map(
      ({ name, conditions, comments }) =>
        [...new Set(comments)].map((comment) => `\n  ${comment}`).join('') +
        `\n  ${formatScalar(name)}:${conditions.length > 0 ? '' : ' '}${conditionsValue(conditions, '    ')}`,
    )
    .join('');
}

/** `pkgs`, unless the project has that already. */
export function freeMapName(project: Project, hints: readonly string[]): string {
  const stems = ['pkgs', ...hints.map((hint) => `${hint.replace(/\W/g, '_').replace(/^(?=\d)/, '_')}_pkgs`)];
  for (let number = 1; ; number++) {
    const free = stems.map((stem) => (number === 1 ? stem : `${stem}_${number}`)).find((name) => occurrencesOf(project, name).length === 0);
    if (free) return free;
  }
}

export function mainVarsPath(role: Role): string {
  return role.entryFiles('vars').at(-1) ?? joinPath(role.path, 'vars/main.yml');
}

/** Adds variables at the end of the role's `vars/main.yml`, which is made if there is none. */
export function addRoleVariables(role: Role, variables: readonly (readonly [name: string, value: string])[]): FileEdit {
  const path = mainVarsPath(role);
  const document = role.project.workspace.document(path);
  const text = variables.map(([name, value]) => `${name}:${value.startsWith('\n') ? '' : ' '}${value}\n`).join('');
  if (!document) return { path, create: `---\n${text}`.replaceAll('\n', role.project.read(role.files('tasks')[0] ?? '')?.eol ?? '\n') };
  const { root, file } = document;
  if (root?.kind === 'map' && !root.flow) {
    const edits = variables.flatMap(([name, value]) => addEntry(root, name, value));
    return { path, edits: edits.map((edit, index) => (index === 0 ? { ...edit, text: file.eol + edit.text } : edit)) };
  }
  if (root?.kind === 'map' && root.entries.length === 0)
    return { path, edits: [{ start: root.start, end: root.end, text: text.trimEnd().replaceAll('\n', file.eol) }] };
  if (root && (root.kind !== 'scalar' || root.value !== null))
    throw new InputError('vars/main.yml is not written as a block of variables.');
  const end = /^\.\.\.\s*$/m.exec(file.text)?.index ?? file.text.length;
  return {
    path,
    edits: [{ start: end, end, text: (/(^|\n)$/.test(file.text.slice(0, end)) ? text : `\n${text}`).replaceAll('\n', file.eol) }],
  };
}

/** The `os` of the structured form for exactly the `wanted` hosts. */
export function structuredOs(wanted: readonly Host[], among: readonly Host[]): Record<string, unknown> {
  const isWhole = (fact: string, value: string): boolean => among.every((host) => factOf(fact)(host) !== value || wanted.includes(host));
  const families = [...new Set(wanted.map(factOf('os_family')))].filter((family) => isWhole('os_family', family));
  const rest = groupBy(
    wanted.filter((host) => !families.includes(factOf('os_family')(host))),
    factOf('distribution'),
  );
  const distributions = [...rest].map(([name, hosts]) => {
    const majors = [...new Set(hosts.map(factOf('distribution_major_version')))];
    const isShared = among.some(
      (host) =>
        !wanted.includes(host) && factOf('distribution')(host) === name && majors.includes(factOf('distribution_major_version')(host)),
    );
    return [
      name,
      isWhole('distribution', name)
        ? {}
        : isShared
          ? { versions: [...new Set(hosts.map(factOf('distribution_version')))] }
          : { major_versions: majors },
    ];
  });
  return {
    families: families.length > 0 ? families : undefined,
    distributions: distributions.length > 0 ? Object.fromEntries(distributions) : undefined,
  };
}

/** In parentheses where `and` would bind tighter than it does. */
export function asOperand(condition: string): string {
  const { expression } = parseCondition(condition);
  const isLoose = expression.kind === 'conditional' || (expression.kind === 'logical' && expression.operator === 'or');
  return isLoose && extentOf(expression) === expression ? `(${condition})` : condition;
}
