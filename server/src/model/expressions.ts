import { perObject } from '../base/cache';
import { touches, type Location, type SourceFile } from '../base/source';
import { untilSwept } from '../base/sweep';
import type { AnyNode, Expr, SyntaxProblem } from '../jinja/ast';
import { parseCondition, parseTemplate, parseTemplateFile } from '../jinja/parser';
import { isTemplated, Template } from '../jinja/template';
import type { YamlMap, YamlNode, YamlScalar } from '../yaml/nodes';
import { CONDITION_KEYWORDS } from './keywords';
import { isPlaybook } from './playbook';
import { builtinName } from './task-action';
import { lowerItem, type TaskItem } from './tasks';
import { fileTemplate, itemsOf, templateOf, textOf } from './values';

/** A piece of Jinja as written in a file. Spans of its nodes are into `template.source`; `locate` maps them to the file. */
export interface ExpressionSite {
  readonly template: Template;
  /** A bare condition (`when`, `that`), or text with `{{ }}`. A condition written with braces is text. */
  readonly mode: 'condition' | 'text';
  /** Whether its result is used as a condition. */
  readonly isCondition: boolean;
  readonly nodes: readonly AnyNode[];
  readonly errors: readonly SyntaxProblem[];
  readonly location: Location;
  /** Absent in a template file. */
  readonly scalar: YamlScalar | undefined;
  /** The innermost task or block that holds it. */
  readonly owner: TaskItem | undefined;
  /** The key of its task, block or play that it is under (`when`, `loop`, the module); in a vars file, the variable. */
  readonly keyword: string;
}

type Place = Pick<ExpressionSite, 'owner' | 'keyword'>;

const TASK_LISTS = new Set(['block', 'rescue', 'always', 'pre_tasks', 'tasks', 'post_tasks', 'handlers']);
const ROLE_LISTS = new Set(['roles', 'dependencies']);

class SiteCollector {
  readonly sites: ExpressionSite[] = [];
  /** An alias is the node that it names, and must not be listed twice. */
  private readonly seen = new Set<YamlNode>();

  data(node: YamlNode, place: Place): void {
    if (node.kind === 'scalar') this.scalar(node, place, false);
    else if (!this.seen.has(node)) {
      this.seen.add(node);
      for (const child of node.kind === 'seq' ? node.items : node.entries.map((entry) => entry.value)) this.data(child, place);
    }
  }

  /** Tasks, plays or role entries. */
  list(node: YamlNode, areTasks: boolean, place: Place): void {
    for (const item of itemsOf(node)) {
      if (item.kind === 'map') this.keywords(item, areTasks ? lowerItem(item) : undefined);
      else this.data(item, place);
    }
  }

  keywords(map: YamlMap, owner: TaskItem | undefined): void {
    if (this.seen.has(map)) return;
    this.seen.add(map);
    for (const { key, value } of map.entries) {
      const place = { owner, keyword: textOf(key) ?? '' };
      if (CONDITION_KEYWORDS.has(place.keyword)) this.conditions(value, place);
      else if (place.keyword === 'register' && owner && value.kind === 'map') this.projections(value, place);
      else if (TASK_LISTS.has(place.keyword) || (!owner && ROLE_LISTS.has(place.keyword)))
        this.list(value, TASK_LISTS.has(place.keyword), place);
      else {
        if (value.kind === 'map') this.conditions(value.get(bareArgument(place.keyword, owner)), place);
        this.data(value, place);
      }
    }
  }

  private projections({ entries }: YamlMap, place: Place): void {
    for (const { value } of entries) if (value.kind === 'scalar') this.scalar(value, place, 'value');
  }

  private conditions(node: YamlNode | undefined, place: Place): void {
    for (const item of itemsOf(node))
      if (item.kind === 'scalar') this.scalar(item, place, place.keyword.endsWith('debug') ? 'value' : true);
  }

  private scalar(scalar: YamlScalar, place: Place, bare: boolean | 'value'): void {
    if (typeof scalar.value !== 'string' || scalar.tag || this.seen.has(scalar) || !(bare || isTemplated(scalar.value))) return;
    this.seen.add(scalar);
    const template = templateOf(scalar);
    this.sites.push({ template, ...parseSite(template, bare !== false), isCondition: bare === true, location: scalar, scalar, ...place });
  }
}

/** The option, of this keyword or module, that takes a bare expression. */
function bareArgument(keyword: string, owner: TaskItem | undefined): string {
  if (keyword === 'loop_control') return 'break_when';
  if (owner?.kind !== 'task' || keyword !== owner.module) return '';
  const module = builtinName(keyword);
  return module === 'assert' ? 'that' : module === 'debug' ? 'var' : '';
}

export function parseSite({ source }: Template, bare: boolean): Pick<ExpressionSite, 'mode' | 'nodes' | 'errors'> {
  if (bare) {
    const { expression, errors } = parseCondition(source);
    if (errors.length === 0 || !isTemplated(source)) return { mode: 'condition', nodes: [expression], errors: source.trim() ? errors : [] };
  }
  const { body, errors } = parseTemplate(source);
  return { mode: 'text', nodes: body, errors };
}

/** The syntax errors that a site would have with another source. */
export function errorsWithSource({ scalar, mode, isCondition }: ExpressionSite, source: string): readonly SyntaxProblem[] {
  return (scalar ? parseSite(new Template(source), isCondition || mode === 'condition') : parseTemplateFile(source)).errors;
}

/** All the Jinja in a YAML file. A list is read as tasks or plays, and a map as variables or role metadata. */
export const sitesOf = perObject((root: YamlNode): readonly ExpressionSite[] => {
  const collector = new SiteCollector();
  if (root.kind === 'seq') collector.list(root, !isPlaybook(root), { owner: undefined, keyword: '' });
  else if (root.kind === 'map' && /\/meta\/[^/]+$/.test(root.file.path)) {
    const dependencies = root.get('dependencies');
    if (dependencies) collector.list(dependencies, false, { owner: undefined, keyword: 'dependencies' });
  } else if (root.kind === 'map')
    for (const { key, value } of root.entries) collector.data(value, { owner: undefined, keyword: textOf(key) ?? '' });
  return collector.sites;
});

export const templateFileSite = untilSwept((file: SourceFile): ExpressionSite => {
  const template = fileTemplate(file);
  const location = { file, start: 0, end: file.text.length };
  const { body: nodes, errors } = parseTemplateFile(file.text);
  return { template, mode: 'text', nodes, errors, isCondition: false, location, scalar: undefined, owner: undefined, keyword: '' };
});

export function siteAt(root: YamlNode | undefined, offset: number): ExpressionSite | undefined {
  return root && sitesOf(root).find((site) => touches(site.location, offset));
}

/** The expression of a bare condition, or of a text that is exactly one `{{ }}`. */
export function soleExpression(template: Template, bare: boolean): Expr | undefined {
  const { mode, nodes, errors } = parseSite(template, bare);
  const parts = nodes.length === 1 ? nodes : nodes.filter((node) => node.kind !== 'text' || node.text !== '\n');
  const first = parts[0];
  if (errors.length > 0 || !first || parts.length > 1) return undefined;
  return mode === 'condition' ? (first as Expr) : first.kind === 'output' ? first.expression : undefined;
}

export function isDefaultFilter(name: string): boolean {
  return /^(default|d)$/.test(builtinName(name));
}
