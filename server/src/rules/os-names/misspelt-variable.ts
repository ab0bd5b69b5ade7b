import { groupBy } from '../../base/cache';
import { contains, encloses } from '../../base/source';
import { extentOf } from '../../jinja/ast';
import { isDefaultFilter } from '../../model/expressions';
import { meantBy } from '../../model/spelling';
import { builtinName } from '../../model/task-action';
import { varsOf } from '../../model/variables';
import type { Rule } from '../engine/rule';
import type { Sites } from '../engine/sites';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import type { Assignment } from '../expressions/flow';
import { freeNamesIn, type Subexpression } from '../expressions/subexpressions';
import { respell } from '../fixes/fix';
import { checkItem } from './item-without-loop';
import { filesNaming, isKnownToProject, isSetByProject } from './project-words';
import { isOrdinary, isOtherWord, keyOfItem, stemOf, variableMeantBy } from './variable-names';

/** A typo is copied once, perhaps. A name that is used more often is an input. */
const MAX_REPEATS = 2;

/** A role that has renamed a variable may stop if the old name is set. */
function refusesIt({ site, parent: test }: Subexpression): boolean {
  if (test?.kind !== 'test' || site.owner?.kind !== 'task' || !/^(un)?defined$/.test(test.name)) return false;
  const holdsIfSet = (test.name === 'defined') !== test.negated;
  return builtinName(site.owner.module) === (holdsIfSet ? 'fail' : 'assert');
}

/** In `new_name | default(old_name)`, the author means two names. */
function isFallbackFor(name: string, { site, node, parent }: Subexpression): boolean {
  if (parent?.kind !== 'filter' || parent.input === node || !isDefaultFilter(parent.name)) return false;
  return freeNamesIn(site).some((each) => each.node.name === name && contains(extentOf(parent.input), each.node));
}

/** So it is in `user in users`. */
function isSoughtIn(name: string, { site, node, parent }: Subexpression): boolean {
  if (parent?.kind !== 'compare' || parent.left !== node || !parent.operator.endsWith('in')) return false;
  return freeNamesIn(site).some((each) => each.node.name === name && contains(extentOf(parent), each.node));
}

/** What a `for` goes through is no slip for its singular. */
function isListOf(name: string, { node, parent }: Subexpression): boolean {
  return parent?.kind === 'for' && parent.iterable === node && node.kind === 'name' && node.name === `${name}s`;
}

function undefinedIn(expressions: ExpressionIndex, sites: Sites): Map<string, Subexpression[]> {
  const uses = sites.find(freeNamesIn).filter((expr) => isOrdinary(expr.node.name) && expressions.isUndefined(expr));
  return groupBy(uses, ({ node }) => node.name);
}

function isInput({ context, reach }: ExpressionIndex, name: string): boolean {
  if (reach.usesOf(name).length > MAX_REPEATS) return true;
  const files = filesNaming(context.project, name);
  return files.length > 1 || isKnownToProject(context.project, name, files);
}

function checkUses(expressions: ExpressionIndex, name: string, exprs: readonly Subexpression[]): void {
  const { context, flow, reach } = expressions;
  const uses = reach.usesOf(name);
  const ofItem = uses.some(({ hasFallback }) => hasFallback) ? undefined : keyOfItem(expressions, name, uses);
  const right = ofItem ?? (uses.length > MAX_REPEATS ? undefined : variableMeantBy(expressions, name, exprs));
  // In `url: "{{ URL }}"`, the other name cannot be meant; nor can a loop's own variable in its list.
  const isDefinedFromIt = ({ task, node = task?.loop?.node }: Assignment): boolean =>
    node !== undefined && exprs.some(({ site }) => encloses(node, site.location));
  if (right === undefined || flow.definitionsOf(right).some(isDefinedFromIt)) return;
  // A key such as `name` stands in many files, which says nothing.
  if (uses.every(refusesIt) || (ofItem === undefined ? isInput(expressions, name) : isSetByProject(context.project, name))) return;
  if (uses.every((use) => isFallbackFor(right, use)) || uses.some((use) => isSoughtIn(right, use) || isListOf(right, use))) return;
  // A template may be that of a vars file.
  if (context.templates.some(({ text }) => `\n${text}`.includes(`\n${name}:`))) return;
  const isOptional = uses.some(({ hasFallback }) => hasFallback);
  const [definition] = flow.definitionsOf(right);
  // An optional name that differs only in form is mostly an older name that is still honoured. A task's own variable has none.
  if (isOptional && !definition?.task && reach.usesOf(right).length > 0 && stemOf(name) === stemOf(right)) return;
  // A template may be given its variables by another that includes it, and the singular of a list is a likely name for its item.
  const isWeak = !exprs[0]?.site.scalar && right === `${name}s`;
  for (const expr of exprs) {
    const isTitle = expr.site.keyword === 'name' && expr.site.owner !== undefined;
    const outcome = isOptional ? 'it always counts as unset' : isTitle ? 'the task’s name is not filled in' : 'reading it fails';
    context.report({
      location: expr.location,
      severity: isWeak ? 'hint' : 'warning',
      message: `Nothing defines \`${name}\`, so ${outcome}. Did you mean \`${right}\`?`,
      related: definition?.location ? [{ location: definition.location, message: `\`${right}\` is defined here` }] : [],
      fixes: () => expr.changeTo(right),
    });
  }
}

/** Where several uses or the README agree on a name, the typo is likelier to be in its default. */
function checkDefaults(expressions: ExpressionIndex): void {
  const { context, reach, sites } = expressions;
  const documents = context.files.filter(({ file }) => context.role?.files('defaults').includes(file.path));
  const unread = documents
    .flatMap(({ document }) => [...varsOf(document?.root).values()])
    .filter(({ name }) => reach.usesOf(name).length === 0);
  if (unread.length === 0) return;
  const inputs = undefinedIn(expressions, sites);
  for (const { name, location } of unread) {
    const right = meantBy(name, inputs.keys());
    if (!location || right === undefined || stemOf(name) === stemOf(right)) continue;
    if (isOtherWord(expressions, right, name) || !isInput(expressions, right)) continue;
    if (filesNaming(context.project, name).some((file) => file !== location.file && !/\.(md|rst)$/.test(file.path))) continue;
    context.report({
      location,
      severity: 'warning',
      message: `Nothing reads \`${name}\`, and nothing defines \`${right}\`, which the role reads. Give both one name.`,
      related: inputs
        .get(right)
        ?.slice(0, 1)
        .map((use) => ({ location: use.location, message: `\`${right}\` is read here` })),
      fixes: () => respell(location, name, right),
    });
  }
}

export const misspeltVariable: Rule = {
  id: 'misspelt-variable',
  manual: {
    summary:
      'A variable that nothing defines, a letter, a word, the role’s prefix or `item.` away from one that is defined; or `item` without a loop.',
    why:
      'The task fails where the name is read, which may be on one OS only. Any other undefined name counts as an input of the role, ' +
      'as does a name that a README, a comment, an inventory or `argument_specs` mentions, or that is read three times or in two files. ' +
      'If such an input is one letter away from a default that nothing reads, the default is reported.',
    falseAlarms: "An input that the project does not document, with a name very like another variable's.",
    bad: `
      - name: Install the web server
        package:
          name: "{{ web_pakcage }}"
      #- defaults/main.yml
      web_package: nginx`,
    good: `
      - name: Install the web server
        package:
          name: "{{ web_package }}"
      #- defaults/main.yml
      web_package: nginx`,
  },
  check(context) {
    const expressions = expressionsOf(context);
    if (context.wantsHostless) {
      for (const [name, exprs] of undefinedIn(expressions, context.sites)) checkUses(expressions, name, exprs);
      checkDefaults(expressions);
    }
    checkItem(expressions);
  },
};
