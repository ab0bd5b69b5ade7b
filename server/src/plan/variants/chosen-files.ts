import { escapeRegExp, wordPattern } from '../../base/words';
import { productHosts } from '../../catalog/host-claims';
import type { Expr, NameExpr } from '../../jinja/ast';
import { parseTemplate } from '../../jinja/parser';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import { soleExpression } from '../../model/expressions';
import { filesFitting } from '../../project/entry-points';
import { provenanceOfVariable } from '../query/provenance';
import type { Role } from '../../project/role';
import { valueOf } from '../scope/evaluation';
import { isOptionLevel } from '../scope/layers';
import type { Scope } from '../scope/scope';
import type { Step } from '../walk/steps';
import { merge, type Assumption } from './assumptions';
import { isChangeable, withoutConversions } from './solver';

// An option may choose a task file or a role by its name, as in `install-{{ method }}.yml`.

/** A default that only a real run can work out, as from the environment, is the user's to replace all the same. */
function isOpenSetting(scope: Scope, node: NameExpr, template: Template): boolean {
  if (!isOptionLevel(scope.binding(node.name)?.level) || !(valueOf(scope, node, template) instanceof Unknown)) return false;
  const { facts, traits } = provenanceOfVariable(scope, node.name);
  return facts.size === 0 && traits.size === 0;
}

/** The option that an expression prints, also through variables that only repeat it. */
function optionPrinted(scope: Scope, expression: Expr | undefined, template: Template, seen: readonly string[] = []): string | undefined {
  const node = expression && withoutConversions(expression);
  if (node?.kind !== 'name' || seen.includes(node.name)) return undefined;
  // An earlier include of the same unknown name has left every name in doubt.
  if (isChangeable(scope.withUncertainty(undefined), node.name)) return node.name;
  const raw = scope.find(node.name);
  if (!(raw instanceof Template)) return undefined;
  const repeated = optionPrinted(scope, soleExpression(raw, false), raw, [...seen, node.name]);
  return repeated ?? (isOpenSetting(scope, node, template) ? node.name : undefined);
}

/** A name with gaps that options fill. `parts` is the text before, between and after them. */
export interface NamePattern {
  readonly options: readonly string[];
  readonly parts: readonly string[];
}

/** One for each option in a name. The options whose values are unknown must be chosen too, so they are gaps in all. */
export function patternsOf(scope: Scope, written: Value | undefined): NamePattern[] {
  if (!(written instanceof Template)) return [];
  const pieces = parseTemplate(written.source).body.map((part) => {
    if (part.kind !== 'output') return { text: part.kind === 'text' ? part.text : undefined, option: undefined };
    const value = valueOf(scope, part.expression, written);
    return { text: typeof value === 'string' ? value : undefined, option: optionPrinted(scope, part.expression, written) };
  });
  if (pieces.some(({ text, option }) => text === undefined && option === undefined)) return [];
  const firstUnknown = pieces.find(({ text }) => text === undefined);
  return pieces
    .filter((piece) => piece.option !== undefined && (piece.text !== undefined || piece === firstUnknown))
    .map((varied) => {
      const [options, parts]: [string[], string[]] = [[], ['']];
      for (const piece of pieces) {
        if (piece.option !== undefined && (piece === varied || piece.text === undefined)) {
          options.push(piece.option);
          parts.push('');
        } else parts[parts.length - 1] += piece.text ?? '';
      }
      return { options, parts };
    });
}

/** As in `action in ['install', 'remove']`, which shows that the option takes the value. */
function isWrittenBeside({ project, yamlFiles }: Role, option: string, value: string): boolean {
  const beside = new RegExp(`${wordPattern(option).source}.*['"]${escapeRegExp(value)}['"]`);
  return project.readAll(yamlFiles).some(({ text }) => beside.test(text));
}

export interface ChosenFile {
  readonly path: string;
  readonly assumptions: readonly Assumption[];
}

/** The files of its role that an include takes with other values of options. One that is named after a system is for that alone. */
export function filesByOption({ task, frame, scope }: Step): ChosenFile[] {
  const [role] = frame.roles;
  if (!role || task.inclusion?.of !== 'tasks') return [];
  return patternsOf(scope, task.arguments.get(task.inclusion.argument)?.value).flatMap(({ options, parts }) => {
    const files = filesFitting(role, task, parts).filter(({ path, values, isShared }) => {
      if (isShared && !isWrittenBeside(role, options.at(-1) ?? '', values.at(-1) ?? '')) return false;
      const found = scope.hostScope.context.findTaskFile(parts.map((part, at) => part + (values[at] ?? '')).join(''), task, frame);
      return typeof found === 'object' && found.path === path;
    });
    const isForHost = (value: string, at: number): boolean =>
      files.every(({ values }) => productHosts(values[at] ?? '').length === 0) ||
      productHosts(value).some(({ product }) => product === scope.host.product);
    return files.flatMap(({ path, values }) => {
      const given = options.map((name, at): Assumption => ({ kind: 'variable', name, value: values[at] ?? '' }));
      const assumptions = values.every(isForHost) ? merge(given, []) : undefined;
      return assumptions ? [{ path, assumptions }] : [];
    });
  });
}
