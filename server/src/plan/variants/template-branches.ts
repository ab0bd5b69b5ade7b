import { perObject } from '../../base/cache';
import { collect, joined } from '../../base/lists';
import type { Location } from '../../base/source';
import { untilSwept } from '../../base/sweep';
import type { AnyNode, Expr, Statement } from '../../jinja/ast';
import { parseTemplateFile } from '../../jinja/parser';
import type { Template } from '../../jinja/template';
import { children, freeNames, stringIn, walk } from '../../jinja/walk';
import { locateBody } from '../../model/values';
import type { TemplateCall } from '../files/templates';

/** The test of an `if` or `elif`, with the outcome that leads on; or what a `for` needs items of. */
export interface Gate {
  readonly template: Template;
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
  readonly location: Location;
  /** Outermost first. A test that reads a name of the template's own is left out, since no scope has that. */
  readonly gates: readonly Gate[];
}

/** An `include` whose file is written out. */
interface Inclusion {
  readonly name: string;
  /** A branch of that file, behind the gates around the `include` too. */
  readonly lead: (branch: Branch) => Branch;
}

const partsOf = untilSwept((template: Template): { branches: readonly Branch[]; inclusions: readonly Inclusion[] } => {
  const parsed = parseTemplateFile(template.source);
  const free = new Set<AnyNode>(parsed.errors.length === 0 ? freeNames(parsed) : []);
  const branches: Branch[] = [];
  const inclusions: Inclusion[] = [];
  const gated = (gates: readonly Gate[], gate: Omit<Gate, 'template'>): readonly Gate[] => {
    let isFree = true;
    walk(gate.test, (node) => (isFree &&= node.kind !== 'name' || free.has(node)));
    return isFree ? [...gates, { ...gate, template }] : gates;
  };
  const enter = (body: readonly Statement[], gates: readonly Gate[], outer: readonly Gate[]): void => {
    const location = gates === outer ? undefined : locateBody(template, body);
    if (location) branches.push({ location, gates });
    for (const node of body) visit(node, gates);
  };
  const visit = (node: AnyNode, outer: readonly Gate[]): void => {
    const name = node.kind === 'include' ? stringIn(node.template) : undefined;
    if (name !== undefined)
      inclusions.push({ name, lead: perObject(({ location, gates }: Branch) => ({ location, gates: [...outer, ...gates] })) });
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
  if (parsed.errors.length === 0) for (const node of parsed.body) visit(node, []);
  return { branches, inclusions };
});

/** Those of the templates that it includes too. A file that is included twice counts where it is first met. */
export function branchesOf({ template, included }: TemplateCall): readonly Branch[] {
  const met = new Set<Template>();
  const below = (each: Template | undefined): readonly Branch[] => {
    if (!each || met.has(each)) return [];
    met.add(each);
    const { branches, inclusions } = partsOf(each);
    return joined(
      branches,
      collect(inclusions, ({ name, lead }) => below(included(name)).map(lead)),
    );
  };
  return below(template);
}
