import { baseName, dirName, fileAndLine, isInside, relativePath } from '../../base/paths';
import { lineOf, type SourceFile, type Span } from '../../base/source';
import { wordPattern } from '../../base/words';
import type { AnyNode, Expr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { Templar } from '../../jinja/templar';
import { isTemplated, JINJA_TAGS, Template } from '../../jinja/template';
import { argumentsOf, stringIn, walk } from '../../jinja/walk';
import { soleExpression, templateFileSite, type ExpressionSite } from '../../model/expressions';
import { fitsParts, literalParts } from '../../model/name-pattern';
import { builtinName } from '../../model/task-action';
import { locate, parseYamlValue, rawValue } from '../../model/values';
import { NEWEST_ANSIBLE, semanticsFor } from '../../catalog/semantics';
import type { Project } from '../../project/project';
import { scalarsOf } from '../../yaml/query';
import { fittingTargets, literalTarget } from '../../semantic/file-references';
import { candidatesMentioning, fileReferencesIn, filesMentioning, kindOf } from '../../semantic/files';
import { isListOfTables, isVariableTable, usesIn, type ComputedUse } from '../../semantic/jinja-uses';
import {
  filesWithWord,
  occurrencesIn,
  occurrencesInDocument,
  occurrencesInIni,
  sitesIn,
  tasksIn,
  type Occurrence,
} from '../../semantic/occurrences';
import { localsOf, type Local } from '../../semantic/template-locals';
import { mayLoad, namespacesOf, usesOfNamespace } from '../../semantic/namespaces';
import { isTemplateFile } from '../../project/template-files';
import { hasYamlExtension } from '../../project/yaml-files';
import { useByAbsentRole } from './outside-uses';
import { useInPastedCode } from './pasted-code';

// Why a rename may miss a use of a variable. Each reason reads after "cannot be renamed: ".

/** Like `literalParts`, for an expression that builds a name. */
function partsOf(node: Expr): string[] {
  const text = stringIn(node);
  if (text !== undefined) return text.split(JINJA_TAGS);
  const format =
    node.kind === 'binary' && node.operator === '%'
      ? node.left
      : node.kind === 'filter' && node.name === 'format'
        ? node.input
        : node.kind === 'call' && node.callee.kind === 'attribute' && node.callee.name === 'format'
          ? node.callee.object
          : undefined;
  if (format) return stringIn(format)?.split(/%[sd]|\{\w*\}/) ?? ['', ''];
  if (node.kind !== 'binary' || !'~+'.includes(node.operator)) return ['', ''];
  const [left, right] = [partsOf(node.left), partsOf(node.right)];
  return [...left.slice(0, -1), `${left.at(-1)}${right[0]}`, ...right.slice(1)];
}

const SEARCH = new Template('{{ "yes" if name is search(pattern) else "no" }}');

function matchesPattern(pattern: string, name: string): boolean {
  const values = new Map([
    ['name', name],
    ['pattern', pattern],
  ]);
  const { dialect } = semanticsFor(NEWEST_ANSIBLE);
  try {
    return (
      new Templar({ find: (each) => values.get(each), names: () => values.keys() }, { dialect, parseYaml: parseYamlValue }).render(
        SEARCH,
      ) !== 'no'
    );
  } catch (error) {
    if (error instanceof TemplateError) return true;
    throw error;
  }
}

/** The values of the variable of a `for` over strings that are written out. */
function listedFor(site: ExpressionSite, { writes }: Local): (string | undefined)[] | undefined {
  let values: (string | undefined)[] | undefined;
  walk(site.nodes, (node) => {
    if (node.kind === 'for' && writes.length === 1 && writes[0] === node.target && 'items' in node.iterable)
      values = node.iterable.items.map(stringIn);
  });
  return values?.includes(undefined) ? undefined : values;
}

/** Undefined where nothing in the text narrows down what the name is. */
function couldYield({ key, byPattern }: ComputedUse, site: ExpressionSite, name: string): boolean | undefined {
  const { owner } = site;
  const parts = partsOf(key);
  if (byPattern) return parts.length > 1 && !/\w/.test(parts.join('')) ? undefined : matchesPattern(parts.join('.*'), name);
  if (parts.join('') !== '') return fitsParts(parts, name);
  const local = localsOf(site).find(({ reads }) => reads.includes(key));
  if (local) return listedFor(site, local)?.includes(name);
  const loop = owner?.kind === 'task' ? owner.loop : undefined;
  const source = key.kind !== 'name' ? undefined : key.name === loop?.variable ? loop.node : owner?.vars.get(key.name)?.node;
  const candidates = scalarsOf(source).map((scalar) => literalParts(rawValue(scalar)));
  return candidates.length === 0 || candidates.some((each) => each.join('') === '')
    ? undefined
    : candidates.some((each) => fitsParts(each, name));
}

/** Whether the name stands anywhere as a piece of data, from where it could reach a computed lookup. */
function isSpelledAsText(project: Project, name: string, occurrences: readonly Occurrence[]): boolean {
  const asData = new RegExp(`(?<=['"]|[-:,] |\\[)${name}(?=['",\\]]|[ \\t]*(#.*)?\\r?$)`, 'gm');
  return filesWithWord(project, name).some((file) =>
    [...file.text.matchAll(asData)].some(({ index }) => !occurrences.some((each) => each.file === file && each.start === index)),
  );
}

function computedUse(project: Project, names: readonly string[], occurrences: readonly Occurrence[]): string | undefined {
  const owner = (path: string): string => project.roleOf(path)?.path ?? path;
  const owners = new Set(occurrences.map(({ file }) => owner(file.path)));
  const asData = names.filter((name) => isSpelledAsText(project, name, occurrences));
  for (const file of filesMentioning(project, /hostvars|varnames|\bvars\s*[[.'"})]|\bin\s+vars\b/)) {
    for (const site of sitesIn(project, file)) {
      for (const use of usesIn(site).computed) {
        const name = names.find((each) => couldYield(use, site, each) ?? (asData.includes(each) || owners.has(owner(file.path))));
        const text = site.template.source.slice(use.start, use.end).replace(/\s+/g, ' ');
        if (name)
          return `\`${text}\` in ${fileAndLine(project.root, locate(site.template, use) ?? site.location)} computes a variable's name, which could be \`${name}\``;
      }
    }
  }
  return undefined;
}

/** A file that holds the text, or may, and that cannot be searched. */
export function unreadableMention(project: Project, text: string, isVariable: boolean): string | undefined {
  for (const file of candidatesMentioning(project, '')) {
    const { path } = file;
    if (!file.text.includes(text) && !file.text.startsWith('$ANSIBLE_VAULT;') && !project.workspace.isTooLarge(path)) continue;
    const [kind, shown] = [kindOf(project, path), relativePath(project.root, path)];
    if (kind === 'other' || (kind !== 'yaml' && !isVariable)) continue;
    if (project.workspace.isTooLarge(path) && kind !== 'inventory') return `${shown} is too large to be searched`;
    if (file.text.startsWith('$ANSIBLE_VAULT;') && (isVariable || /\/(tasks|handlers)\//.test(path)))
      return `${shown} is vaulted, and may use it`;
    const start = file.text.includes(text) ? file.text.search(wordPattern(text)) : -1;
    if (start < 0) continue;
    const place = (at: number): string => fileAndLine(project.root, { file, start: at, end: at });
    if (kind === 'code') return `the plugin ${place(start)} mentions it`;
    if (kind === 'inventory' && !occurrencesInIni(file)) return `${shown} mentions it, and is no valid inventory`;
    if (kind === 'template' && /^#jinja2:.*_string/.test(file.text)) return `${shown} mentions it, and has delimiters of its own`;
    const [problem] = (kind === 'yaml' && project.workspace.document(path)?.problems) || [];
    if (problem) return `${shown} mentions it, and has a syntax error on line ${lineOf({ file, ...problem })}`;
    const broken = isVariable
      ? sitesIn(project, file).find((site) => site.errors.length > 0 && site.template.source.includes(text))
      : undefined;
    if (broken?.errors[0]?.limit) return `${shown} mentions it, and its Jinja is too large to be searched`;
    if (broken)
      return `the Jinja at ${fileAndLine(project.root, locate(broken.template, broken.errors[0]) ?? broken.location)} mentions it, and has a syntax error`;
  }
  return undefined;
}

/** The variables that stand for all of a host's, as `node: "{{ hostvars[first] }}"` does. */
function tableAliases(project: Project): Set<string> {
  const isTable = (site: ExpressionSite): boolean => {
    const expression = soleExpression(site.template, false);
    return expression !== undefined && (isVariableTable(expression) || isListOfTables(expression));
  };
  return new Set(
    filesMentioning(project, 'hostvars').flatMap((file) => {
      const tables = sitesIn(project, file).filter((site) => site.template.source.includes('hostvars') && isTable(site));
      return occurrencesIn(project, file)
        .filter(({ value }) => tables.some(({ scalar }) => scalar === value))
        .map(({ name }) => name);
    }),
  );
}

/** What a site does with a name besides reading it plainly. It reads after the place. */
function oddUseIn(site: ExpressionSite, name: string, aliases: ReadonlySet<string>): { span: Span; what: string } | undefined {
  const {
    owner,
    template: { source },
  } = site;
  const [conditional] = localsOf(site).find((each) => each.name === name && each.conditional)?.writes ?? [];
  if (conditional) return { span: conditional, what: 'sets it only in some cases, so a later use may be either' };
  const { names } = usesIn(site);
  const loop = owner?.kind === 'task' ? owner.loop : undefined;
  const loopsOverTables = loop !== undefined && /\bhostvars\b(?!\s*\[[^\]]*\]+\s*[.[]|\s*,\s*['"[])/.test(loop.node.file.slice(loop.node));
  const mayBeTable = (node: Expr): boolean => {
    if (node.kind === 'item')
      return node.object.kind === 'name' ? aliases.has(node.object.name) : node.object.kind === 'filter' && mayBeTable(node.object);
    if (node.kind === 'attribute') return node.name === 'value' && mayBeTable(node.object);
    if (node.kind === 'filter') return isListOfTables(node.input) || isVariableTable(node.input) || mayBeTable(node.input);
    if (node.kind !== 'name') return false;
    const isFree = names.some(({ start }) => start === node.start);
    return (
      node.name === 'hostvars' ||
      (isFree ? aliases.has(node.name) || (loopsOverTables && node.name === loop.variable) : source.includes('hostvars'))
    );
  };
  const inBraces = new RegExp(`\\{\\{[^}]*\\b${name}\\b`);
  const holdsName = (node: Expr): boolean =>
    (stringIn(node) ?? '').search(wordPattern(name)) >= 0 && !names.some(({ start }) => start === node.start + 1);
  const whatOf = (node: AnyNode): string | undefined => {
    if (node.kind === 'literal' && inBraces.test(stringIn(node) ?? '')) return 'uses it in a template inside a string';
    const isPassed =
      node.kind === 'call' ? node.keywords.some((each) => each.name === name) : node.kind === 'literal' && node.value === name;
    if (isPassed && source.includes('template_vars')) return 'passes it in `template_vars`';
    const reads =
      node.kind === 'attribute'
        ? node.name === name && mayBeTable(node.object)
        : node.kind === 'item'
          ? holdsName(node.index) && mayBeTable(node.object)
          : node.kind === 'filter'
            ? argumentsOf(node).some(holdsName) && mayBeTable(node.input)
            : node.kind === 'call' && node.callee.kind === 'attribute' && node.args.some(holdsName) && mayBeTable(node.callee.object);
    return reads ? 'may read it from `hostvars`' : undefined;
  };
  let found: ReturnType<typeof oddUseIn>;
  walk(site.nodes, (node) => {
    const what = whatOf(node);
    if (what) found ??= { span: node, what };
  });
  return found;
}

function oddUse(project: Project, name: string): string | undefined {
  for (const site of filesWithWord(project, name)
    .flatMap((file) => sitesIn(project, file))
    .filter(({ template }) => template.source.includes(name))) {
    const odd = oddUseIn(site, name, project.derive(tableAliases));
    if (odd) return `${fileAndLine(project.root, locate(site.template, odd.span) ?? site.location)} ${odd.what}`;
  }
  return undefined;
}

/** A `set_fact` whose key is built from parts that fit the name. */
function computedDefinition(project: Project, name: string): string | undefined {
  const tasks = filesMentioning(project, /\}\}\w*["']\s*:|\}\}\w*=/)
    .filter(({ text }) => text.includes('set_fact'))
    .flatMap((file) => tasksIn(project, file));
  for (const task of tasks.filter(({ module }) => builtinName(module) === 'set_fact')) {
    const fitting = [...task.arguments.keys()].filter(isTemplated).find((key) => {
      const parts = literalParts(new Template(key));
      return parts.join('') === ''
        ? task.node.file.slice(task.loop?.node ?? task.node).search(wordPattern(name)) >= 0
        : fitsParts(parts, name);
    });
    if (fitting)
      return `\`${fitting}\` in ${fileAndLine(project.root, task.node)} sets a variable whose name is computed, and could be this one`;
  }
  return undefined;
}

/** The files that are not known to be Ansible's, and that would define or read the variable if they were. */
export function strayFiles(project: Project, name: string): SourceFile[] {
  return candidatesMentioning(project, name).filter((file) => {
    if (kindOf(project, file.path) !== 'other') return false;
    if (isTemplateFile(file.path)) return usesIn(templateFileSite(file)).names.some((each) => each.name === name);
    const document = hasYamlExtension(file.path) ? project.workspace.document(file.path) : undefined;
    return document !== undefined && occurrencesInDocument(document).some((each) => each.name === name);
  });
}

/** A stray file that a computed name could load. A name that fits files in the usual folder is taken to mean those. */
function maybeLoaded(project: Project, name: string): string | undefined {
  const strays = strayFiles(project, name);
  if (strays.length === 0) return undefined;
  const computed = filesMentioning(project, /include|vars_files|template/)
    .flatMap((file) => fileReferencesIn(project, file))
    .filter((each) => each.name instanceof Template && literalTarget(project, each) === undefined);
  for (const { path } of strays) {
    const loader = computed.find((each) => {
      const parts = literalParts(each.name);
      const base = project.roleOf(each.file.path)?.path ?? dirName(each.file.path);
      if (!(isTemplateFile(path) ? ['templates'] : ['vars', 'tasks']).includes(each.kind) || !isInside(base, path)) return false;
      if (parts.join('') === '') return isTemplateFile(path);
      const names = [relativePath(base, path), ...(parts[0] === '' ? [path] : [])];
      const isNear = parts.join('').includes('/') || names[0] === baseName(path);
      return isNear && names.some((each) => fitsParts(parts, each)) && fittingTargets(project, each).length === 0;
    });
    if (loader)
      return `${relativePath(project.root, path)} mentions it, and the computed name in ${fileAndLine(project.root, loader)} may load that file`;
  }
  return undefined;
}

/** A file that defines the variable is loaded under a name, and that is used other than key by key. */
function namespaceUse(project: Project, name: string, occurrences: readonly Occurrence[]): string | undefined {
  for (const namespace of namespacesOf(project)) {
    const { keys, others } = usesOfNamespace(project, namespace.name);
    const holdsIt = occurrences.some(({ file, access }) => access === 'write' && mayLoad(project, namespace, file.path));
    if (others[0] && (holdsIt || keys.some((key) => key.name === name)))
      return `it is a key of \`${namespace.name}\`, which ${fileAndLine(project.root, others[0])} takes as a whole`;
  }
  return undefined;
}

export function unseenUse(
  project: Project,
  name: string,
  newName: string | undefined,
  occurrences: readonly Occurrence[],
): string | undefined {
  return (
    unreadableMention(project, name, true) ??
    useByAbsentRole(project, name, occurrences) ??
    oddUse(project, name) ??
    maybeLoaded(project, name) ??
    namespaceUse(project, name, occurrences) ??
    computedDefinition(project, name) ??
    useInPastedCode(project, name, occurrences) ??
    computedUse(project, newName === undefined ? [name] : [name, newName], occurrences)
  );
}
