import { perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import { extentOf, type Expr, type Statement } from '../../jinja/ast';
import { parseTemplateFile } from '../../jinja/parser';
import { findDeep, repr, toBoolean } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Dict, type Value } from '../../jinja/values';
import { fitsParts } from '../../model/name-pattern';
import { entryConditions } from '../../model/package-map';
import { rawValue } from '../../model/values';
import type { TemplateCall } from '../../plan/query/files';
import type { Scope } from '../../plan/query/scope';
import { conditionsOf, type Step } from '../../plan/query/steps';
import { assumptionsFor, assumptionsForTags, isOption, merge, switched, type Assumption } from '../../plan/query/variants';
import type { Pair } from '../align';
import type { Divergence } from '../residuals/equivalence';
import { residualOfValue } from '../residuals/partial-evaluation';
import { optionsIn, residualText, type Residual } from '../residuals/residual';

// Which options could make a difference in the code show in a plan.

export type Options = readonly Assumption[];

const MAX_GUESSES = 3;

export function openingOptions(step: Step): Options {
  if (step.deciding.skippedBy === 'tags') return assumptionsForTags(step) ?? [];
  return (typeof step.deciding.skippedBy === 'object' ? assumptionsFor(step.deciding.scope, conditionsOf(step)) : undefined) ?? [];
}

/** Each switch among the variables, turned the other way. */
export function flips(scope: Scope, variables: readonly string[]): Options[] {
  return variables
    .flatMap((name): Options[] => {
      const raw = isOption(scope, name) ? scope.find(name) : null;
      const isOn = raw === undefined ? false : typeof raw === 'boolean' || typeof raw === 'string' ? toBoolean(raw) : undefined;
      return isOn === undefined ? [] : [[switched(scope, name, !isOn)]];
    })
    .slice(0, MAX_GUESSES);
}

/** The variables in and just before the part in which two residuals differ. */
export function variablesAround({ before, after }: Divergence): string[] {
  const isSame = (a: Residual[number] | undefined, b: typeof a): boolean =>
    a !== undefined && b !== undefined && residualText([a]) === residualText([b]);
  let [head, tail] = [0, 0];
  while (isSame(before[head], after[head])) head++;
  while (head + tail < Math.min(before.length, after.length) && isSame(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  return [after, before].flatMap((each) => optionsIn(each.slice(Math.max(0, head - 1), each.length - tail + 1)));
}

function templatesIn(raw: Value): Template[] {
  const found: Template[] = [];
  findDeep(raw, (part) => void (part instanceof Template && found.push(part)));
  return found;
}

const textOfData = perObject((data: Value & object) => repr(data));
const writtenText = (raw: Value): string => (typeof raw === 'object' && raw !== null ? textOfData(raw) : repr(raw));

/** The members of a mapping that the two versions write differently, each with a scope of its version. */
function changedMembers({ before, after }: Pair<Step>, name: string): { scope: Scope; key: Value; member: Value }[] {
  const sides = [after, before].flatMap((step) =>
    ((raw) => (step && raw instanceof Dict ? [{ scope: step.scope, raw }] : []))(step?.scope.find(name)),
  );
  return sides.flatMap(({ scope, raw }) =>
    raw
      .entries()
      .flatMap(([key, member]) =>
        sides.every((side) => side.raw.has(key) && writtenText(side.raw.get(key) ?? null) === writtenText(member))
          ? []
          : [{ scope, key, member }],
      ),
  );
}

/** Whether a package map has changed only in entries that the host's facts rule out. */
export function isIdleMapChange(pair: Pair<Step>, name: string): boolean {
  const members = changedMembers(pair, name);
  const isRuledOut = ({ scope, key }: (typeof members)[number]): boolean => {
    const map = scope.frame.roles[0]?.packageMaps.find(({ node }) => node === scope.binding(name)?.definition.node);
    const entry = map?.node.entries.find((each) => each.key.value === key);
    return (
      !!map &&
      !!entry &&
      entryConditions(map, entry).some((node) => residualText(residualOfValue(scope, 'fixed', rawValue(node))) === 'False')
    );
  };
  return members.length > 0 && members.every(isRuledOut);
}

export function optionsOfMembers(pair: Pair<Step>, name: string): Options[] {
  return changedMembers(pair, name).map(
    ({ scope, member }) =>
      merge(
        [],
        templatesIn(member).flatMap((value) => assumptionsFor(scope, [{ value }], false) ?? []),
      ) ?? [],
  );
}

/** Each statement of a template that holds no other, with the tests that lead to it. */
function guardedStatements({ source }: Template): { text: string; tests: string[] }[] {
  const sourceOf = (test: Expr): string => ((span) => source.slice(span.start, span.end))(extentOf(test));
  const visit = (body: readonly Statement[], tests: string[]): { text: string; tests: string[] }[] =>
    body.flatMap((node) => {
      if (node.kind !== 'if')
        return 'body' in node && node.body ? visit(node.body, tests) : [{ text: source.slice(node.start, node.end), tests }];
      const failed = (count: number): string[] => [...tests, ...node.branches.slice(0, count).map(({ test }) => `not (${sourceOf(test)})`)];
      return [
        ...node.branches.flatMap((branch, at) => visit(branch.body, [...failed(at), sourceOf(branch.test)])),
        ...visit(node.otherwise, failed(node.branches.length)),
      ];
    });
  return visit(parseTemplateFile(source).body, []);
}

/** The options that lead into the branches which have changed, or which print `variable`. */
export function optionsOfBranches(calls: readonly TemplateCall[], variable: string | undefined): Options[] {
  const sides = calls.map(({ scope, template }) => ({ scope, statements: guardedStatements(template) }));
  const keys = sides.map(({ statements }) => new Set(statements.map((each) => JSON.stringify(each))));
  return sides.flatMap(({ scope, statements }) => {
    const wanted = statements.filter((each) =>
      variable === undefined ? !keys.every((known) => known.has(JSON.stringify(each))) : each.text.includes(variable),
    );
    const chains = new Map(wanted.map(({ tests }) => [tests.join('\0'), tests]));
    return [...chains.values()].flatMap((tests) => [
      assumptionsFor(
        scope,
        tests.map((test) => ({ value: new Template(test) })),
      ) ?? [],
    ]);
  });
}

/** For `{{ mode }}.yml` and the file `fast.yml`, `mode: fast`. */
export function optionsThatName(scope: Scope, [name, other]: readonly string[], parts: readonly string[], path: string): Options[] {
  const [start = '', end = '', more] = parts.map(baseName);
  const file = baseName(path);
  if (name === undefined || (other ?? more) !== undefined || !isOption(scope, name) || !fitsParts([start, end], file)) return [];
  return [[{ kind: 'variable', name, value: file.slice(start.length, file.length - end.length) }]];
}
