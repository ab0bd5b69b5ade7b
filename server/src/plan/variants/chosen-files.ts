import { perObject } from '../../base/cache';
import { productHosts } from '../../catalog/host-claims';
import type { Expr } from '../../jinja/ast';
import { parseTemplate } from '../../jinja/parser';
import { Template } from '../../jinja/template';
import type { Value } from '../../jinja/values';
import { soleExpression } from '../../model/expressions';
import type { Task } from '../../model/tasks';
import { filesOnlyFor } from '../../project/entry-points';
import type { Scope } from '../scope/scope';
import type { Step } from '../walk/steps';
import type { Assumption } from './assumptions';
import { isOption, withoutConversions } from './solver';

// An option may choose a task file or a role by its name, as in `install-{{ method }}.yml`.

const computedPart = perObject((name: Template): Expr | undefined => {
  const [part, more] = parseTemplate(name.source).body.filter(({ kind }) => kind !== 'text');
  return part?.kind === 'output' && !more ? part.expression : undefined;
});

/** The option that the one computed part of a name prints, also through a variable that only repeats it. */
export function optionInName(scope: Scope, written: Value | undefined): string | undefined {
  const seen = new Set<string>();
  for (let part = written instanceof Template ? computedPart(written) : undefined; part;) {
    const node = withoutConversions(part);
    if (node.kind !== 'name' || seen.has(node.name)) return undefined;
    if (isOption(scope, node.name) || scope.bindings(node.name)[0]?.level === 'assumed') return node.name;
    seen.add(node.name);
    const raw = scope.find(node.name);
    part = raw instanceof Template ? soleExpression(raw, false) : undefined;
  }
  return undefined;
}

export interface ChosenFile {
  readonly path: string;
  readonly assumption: Assumption;
}

const writtenName = ({ arguments: given, inclusion }: Task): Value | undefined =>
  inclusion?.of === 'tasks' ? given.get(inclusion.argument)?.value : undefined;

/** The files of its role that an include takes with the other values of an option. One that is named after a system is for that alone. */
export function filesByOption({ task, frame, scope }: Step): ChosenFile[] {
  const [role] = frame.roles;
  const name = role && optionInName(scope, writtenName(task));
  if (!role || name === undefined) return [];
  const files = filesOnlyFor(role, task).filter(({ path, written }) => {
    const found = scope.hostScope.context.findTaskFile(written, task, frame);
    return typeof found === 'object' && found.path === path;
  });
  const areOfSystems = files.some(({ value }) => productHosts(value).length > 0);
  return files
    .filter(({ value }) => !areOfSystems || productHosts(value).some(({ product }) => product === scope.host.product))
    .map(({ path, value }) => ({ path, assumption: { kind: 'variable', name, value } }));
}
