import { perObject } from '../../base/cache';
import { joinPath } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { untilSwept } from '../../base/sweep';
import type { AnyNode, Expr } from '../../jinja/ast';
import { Unknown } from '../../jinja/unknown';
import { walk } from '../../jinja/walk';
import { isDefaultFilter, sitesOf, soleExpression, templateFileSite, type ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { filesBelow } from '../../project/yaml-files';
import type { YamlDocument } from '../../yaml/nodes';
import type { Scope } from '../scope/scope';
import type { Assumption } from './assumptions';

// An option that is unset or `false` may be a switch, or wait for a list or a mapping. Its uses tell which.

const NEEDS_A_CONTAINER =
  /^(length|count|join|list|map|(select|reject)(attr)?|dict2items|items2dict|first|last|sort|unique|flatten|combine|union|difference|intersect|subelements)$/;

/** The operand of a node for which no boolean would do. */
function containerIn(node: AnyNode): Expr | undefined {
  if (node.kind === 'attribute' || node.kind === 'item') return node.object;
  if (node.kind === 'for') return node.iterable;
  if (node.kind === 'compare') return node.operator.endsWith('in') ? node.right : undefined;
  if (node.kind !== 'filter') return undefined;
  const fallback = isDefaultFilter(node.name) ? node.args[0]?.kind : undefined;
  return fallback === 'list' || fallback === 'dict' || NEEDS_A_CONTAINER.test(builtinName(node.name)) ? node.input : undefined;
}

function containersIn(sites: readonly ExpressionSite[]): ReadonlySet<string> {
  const names = new Set<string>();
  const add = (node: Expr | undefined): void => {
    if (node?.kind === 'filter' && isDefaultFilter(node.name)) add(node.input);
    else if (node?.kind === 'name') names.add(node.name);
  };
  for (const { nodes, template, scalar, owner } of sites) {
    walk(nodes, (node) => add(containerIn(node)));
    if (owner?.kind === 'task' && owner.loop && owner.loop.node === scalar) add(soleExpression(template, false));
  }
  return names;
}

const containersInDocument = perObject(({ root }: YamlDocument) => containersIn(root ? sitesOf(root) : []));
const containersInTemplate = untilSwept((file: SourceFile) => containersIn([templateFileSite(file)]));

/** The files of the role or the play that a scope is in. */
function codeAround({ frame: { roles, play, playbookFolder }, hostScope }: Scope): Record<'yaml' | 'templates', readonly string[]> {
  const [role] = roles;
  if (role) return { yaml: role.yamlFiles, templates: role.templateFiles };
  const below = (name: string): string[] =>
    playbookFolder === undefined ? [] : filesBelow(hostScope.context.setup.project.workspace, joinPath(playbookFolder, name));
  return { yaml: [...(play ? [play.node.file.path] : []), ...below('tasks')], templates: below('templates') };
}

function isContainer(scope: Scope, name: string): boolean {
  const { project } = scope.hostScope.context.setup;
  const { yaml, templates } = codeAround(scope);
  const naming = (paths: readonly string[]): SourceFile[] => project.readAll(paths).filter(({ text }) => text.includes(name));
  return (
    naming(yaml)
      .flatMap(({ path }) => project.load(path) ?? [])
      .some((document) => containersInDocument(document).has(name)) ||
    naming(templates).some((file) => containersInTemplate(file).has(name))
  );
}

export function anyValue(name: string): Assumption {
  return { kind: 'variable', name, value: new Unknown({ kind: 'input', text: `the value of ${name}`, variable: name }) };
}

/** An option that looks like a switch, turned on or off. */
export function switched(scope: Scope, name: string, isOn: boolean): Assumption {
  return isOn && isContainer(scope, name) ? anyValue(name) : { kind: 'variable', name, value: isOn };
}
