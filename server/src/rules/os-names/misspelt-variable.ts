import { groupBy } from '../../base/cache';
import { encloses } from '../../base/source';
import { MAGIC_VARIABLES } from '../../catalog/facts';
import { isGlobal } from '../../jinja/globals';
import { builtinName } from '../../model/task-action';
import type { Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import type { Assignment } from '../expressions/flow';
import { meantBy } from '../expressions/spelling';
import { freeNamesIn, type Subexpression } from '../expressions/subexpressions';
import { filesNaming, isKnownToProject } from './project-words';

const MIN_WORD = 4;
/** A typo is copied once, perhaps. A name that is used more often is an input. */
const MAX_REPEATS = 2;

const stemOf = (name: string): string => name.replace(/s?(_+|$)/g, '');

/** Variables come in families that differ by a short word, as `app_uid` and `app_gid` do. Those are no typos. */
function isOtherWord(name: string, known: string, vocabulary: ReadonlySet<string>): boolean {
  const [words, others] = [name.toLowerCase().split('_'), known.toLowerCase().split('_')];
  const at = words.findIndex((word, index) => word !== others[index]);
  const [word = '', other = ''] = [words[at], others[at]];
  // `_name` is by custom a private relative of `name`.
  if (words.length !== others.length) return name.startsWith('_') || known.startsWith('_');
  if (at < 0) return false;
  // `var1` is one of a series.
  if (/\d$/.test(word) !== /\d$/.test(other)) return true;
  const isPlural = word === `${other}s` || other === `${word}s`;
  const isShort = Math.max(word.length, other.length) < MIN_WORD;
  return isShort || (!isPlural && vocabulary.has(word)) || /^(https?|[dsu]?(tls|ssl|key))$/.test(word);
}

/** A role that has renamed a variable may stop if the old name is set. */
function refusesIt({ site, parent: test }: Subexpression): boolean {
  if (test?.kind !== 'test' || site.owner?.kind !== 'task' || !/^(un)?defined$/.test(test.name)) return false;
  const holdsIfSet = (test.name === 'defined') !== test.negated;
  return builtinName(site.owner.module) === (holdsIfSet ? 'fail' : 'assert');
}

function knownNames({ context, flow }: ExpressionIndex): Set<string> {
  const inScope = [...(context.plans[0]?.scope.names() ?? []), ...MAGIC_VARIABLES.keys()].filter((name) => !name.startsWith('ansible_'));
  return new Set([...flow.assignments.keys(), ...inScope]);
}

export const misspeltVariable: Rule = {
  id: 'misspelt-variable',
  manual: {
    summary: 'A variable that nothing defines, one letter away from one that is defined.',
    why:
      'The task fails where the name is read, which may be on one OS only. Any other undefined name counts as an input of the role, ' +
      'as does a name that a README, a comment, an inventory or `argument_specs` mentions, or that is read three times or in two files.',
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
    const isOrdinary = (name: string): boolean =>
      !name.startsWith('ansible_') && !MAGIC_VARIABLES.has(name) && !isGlobal(name) && name !== 'item';
    const unknown = context.sites.flatMap(freeNamesIn).filter((expr) => isOrdinary(expr.node.name) && expressions.isUndefined(expr));
    if (unknown.length === 0) return;
    const known = knownNames(expressions);
    let vocabulary: Set<string> | undefined;
    for (const [name, exprs] of groupBy(unknown, ({ node }) => node.name)) {
      const right = meantBy(name, known);
      // In `url: "{{ URL }}"`, the other name cannot be meant.
      const isDefinedFromIt = ({ node }: Assignment): boolean =>
        node !== undefined && exprs.some(({ site }) => encloses(node, site.location));
      if (right === undefined || expressions.flow.definitionsOf(right).some(isDefinedFromIt)) continue;
      vocabulary ??= new Set([...known].flatMap((each) => each.toLowerCase().split('_')));
      if (isOtherWord(name, right, vocabulary)) continue;
      const uses = expressions.reach.usesOf(name);
      if (uses.length > MAX_REPEATS || uses.every(refusesIt)) continue;
      const files = filesNaming(context.project, name);
      if (files.length > 1 || isKnownToProject(context.project, name, files)) continue;
      // A template may be that of a vars file.
      if (context.templates.some(({ text }) => `\n${text}`.includes(`\n${name}:`))) continue;
      const isOptional = uses.some(({ hasFallback }) => hasFallback);
      const [definition] = expressions.flow.definitionsOf(right);
      const isRightUsed = expressions.reach.usesOf(right).length > 0;
      // An optional name that differs only in form is mostly an older name that is still honoured.
      if (isOptional && isRightUsed && stemOf(name) === stemOf(right)) continue;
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
  },
};
