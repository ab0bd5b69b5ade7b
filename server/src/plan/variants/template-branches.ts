import { perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { AnyNode, Expr, Statement } from '../../jinja/ast';
import { parseTemplateFile } from '../../jinja/parser';
import type { Template } from '../../jinja/template';
import { children, freeNames, walk } from '../../jinja/walk';
import { locateBody } from '../../model/values';

/** The test of an `if` or `elif`, with the outcome that leads on; or what a `for` needs items of. */
export interface Gate {
  readonly test: Expr;
  readonly want: boolean | 'items';
  readonly body: readonly Statement[];
}

/** Whether what a gate leads to reads a name other than in a test. Its default may be `false`, but it is then no switch. */
export function usesValueOf({ body }: Gate, name: string): boolean {
  let isUsed = false;
  walk(body, (node, parent) => {
    if (parent?.kind === 'if' && parent.branches.some(({ test }) => test === node)) return false;
    isUsed ||= node.kind === 'name' && node.name === name;
    return !isUsed;
  });
  return isUsed;
}

/** The body of an `if`, `elif`, `else` or `for` in a template file. */
export interface Branch {
  readonly template: Template;
  readonly location: Location;
  /** Outermost first. A test that reads a name of the template's own is left out, since no scope has that. */
  readonly gates: readonly Gate[];
}

export const branchesOf = perObject((template: Template): readonly Branch[] => {
  const parsed = parseTemplateFile(template.source);
  const free = new Set<AnyNode>(parsed.errors.length === 0 ? freeNames(parsed) : []);
  const branches: Branch[] = [];
  const gated = (gates: readonly Gate[], gate: Gate): readonly Gate[] => {
    let isFree = true;
    walk(gate.test, (node) => (isFree &&= node.kind !== 'name' || free.has(node)));
    return isFree ? [...gates, gate] : gates;
  };
  const enter = (body: readonly Statement[], gates: readonly Gate[], outer: readonly Gate[]): void => {
    const location = gates === outer ? undefined : locateBody(template, body);
    if (location) branches.push({ template, location, gates });
    for (const node of body) visit(node, gates);
  };
  const visit = (node: AnyNode, outer: readonly Gate[]): void => {
    if (node.kind === 'for' && !node.filter) {
      enter(node.body, gated(outer, { test: node.iterable, want: 'items', body: node.body }), outer);
      return node.otherwise.forEach((child) => visit(child, outer));
    }
    if (node.kind !== 'if') return node.kind === 'output' ? undefined : children(node).forEach((child) => visit(child, outer));
    let rest = outer;
    for (const { test, body } of node.branches) {
      enter(body, gated(rest, { test, want: true, body }), outer);
      rest = gated(rest, { test, want: false, body: node.otherwise });
    }
    enter(node.otherwise, rest, outer);
  };
  if (free.size > 0) for (const node of parsed.body) visit(node, []);
  return branches;
});
