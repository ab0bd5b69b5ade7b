import { productHosts } from '../../catalog/host-claims';
import type { Expr, Statement } from '../../jinja/ast';
import { parseTemplate } from '../../jinja/parser';
import { Template } from '../../jinja/template';
import type { Value } from '../../jinja/values';
import { soleExpression } from '../../model/expressions';
import { valuesNamingFiles } from '../../project/entry-points';
import { valueOf } from '../scope/evaluation';
import type { Scope } from '../scope/scope';
import type { Step } from '../walk/steps';
import type { Assumption } from './assumptions';
import { isOption, withoutConversions } from './solver';

// An option may choose a task file or a role by its name, as in `install-{{ method }}.yml`.

/** The option that an expression prints, also through variables that only repeat it. */
function optionPrinted(scope: Scope, expression: Expr | undefined, seen: readonly string[] = []): string | undefined {
  const node = expression && withoutConversions(expression);
  if (node?.kind !== 'name' || seen.includes(node.name)) return undefined;
  // An earlier include of the same unknown name has left every name in doubt.
  if (isOption(scope.withUncertainty(undefined), node.name) || scope.binding(node.name)?.level === 'assumed') return node.name;
  const raw = scope.find(node.name);
  return raw instanceof Template ? optionPrinted(scope, soleExpression(raw, false), [...seen, node.name]) : undefined;
}

function printed(scope: Scope, template: Template, parts: readonly Statement[]): string | undefined {
  const texts = parts.map((part) =>
    part.kind === 'text' ? part.text : part.kind === 'output' && valueOf(scope, part.expression, template),
  );
  return texts.every((text) => typeof text === 'string') ? texts.join('') : undefined;
}

/** An option in a name, with what the rest of the name comes to. */
export interface Slot {
  readonly start: string;
  readonly name: string;
  readonly end: string;
}

export function slotsIn(scope: Scope, written: Value | undefined): Slot[] {
  if (!(written instanceof Template)) return [];
  const { body } = parseTemplate(written.source);
  return body.flatMap((part, at) => {
    const name = part.kind === 'output' ? optionPrinted(scope, part.expression) : undefined;
    if (name === undefined) return [];
    const [start, end] = [printed(scope, written, body.slice(0, at)), printed(scope, written, body.slice(at + 1))];
    return start === undefined || end === undefined ? [] : { start, name, end };
  });
}

export interface ChosenFile {
  readonly path: string;
  readonly assumption: Assumption;
}

/** The files of its role that an include takes with the other values of an option. One that is named after a system is for that alone. */
export function filesByOption({ task, frame, scope }: Step): ChosenFile[] {
  const [role] = frame.roles;
  if (!role || task.inclusion?.of !== 'tasks') return [];
  return slotsIn(scope, task.arguments.get(task.inclusion.argument)?.value).flatMap(({ start, name, end }) => {
    const files = [...valuesNamingFiles(role, task, start, end)].filter(([path, value]) => {
      const found = scope.hostScope.context.findTaskFile(`${start}${value}${end}`, task, frame);
      return typeof found === 'object' && found.path === path;
    });
    const areOfSystems = files.some(([, value]) => productHosts(value).length > 0);
    return files
      .filter(([, value]) => !areOfSystems || productHosts(value).some(({ product }) => product === scope.host.product))
      .map(([path, value]): ChosenFile => ({ path, assumption: { kind: 'variable', name, value } }));
  });
}
