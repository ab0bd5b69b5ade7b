import { accessPath } from '../../jinja/access-paths';
import { isGlobal } from '../../jinja/globals';
import type { RuleContext } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { finderOf } from '../expressions/subexpressions';

/** Jinja gives these to a macro, a block or a loop, or with an extension. */
const GIVEN_BY_JINJA = /^(caller|super|loop|_|n?p?gettext)$/;

const callsIn = finderOf(['call'], ({ callee }) => callee.kind === 'name' && !isGlobal(callee.name) && !GIVEN_BY_JINJA.test(callee.name));

/** Reports a call such as `len(users)`. No variable can hold a function, so only a macro answers to one. `filterFor` names its filter. */
export function checkFunctions(context: RuleContext, filterFor: (name: string) => string | undefined): void {
  for (const expr of context.sites.find(callsIn)) {
    const { callee } = expr.node;
    const expressions = expressionsOf(context);
    if (callee.kind !== 'name' || !expressions.isUndefined(expr.at(callee))) continue;
    // What is given to `undef` only words a failure that is meant.
    if (expr.parent?.kind === 'call' && accessPath(expr.parent.callee)?.join() === 'undef') continue;
    const filter = filterFor(callee.name);
    // A template may get a macro from one that includes it, or be meant for another program.
    const isMacro = (): boolean =>
      context.templates.some(({ text }) => new RegExp(`\\b(macro|import)\\b.*\\b${callee.name}\\b`).test(text));
    if (!expr.site.scalar && (filter === undefined || isMacro())) continue;
    const advice =
      filter === undefined ? 'Python’s own functions are not there.' : `It is a filter: write \`| ${filter}\` after the value.`;
    context.report({
      location: expr.locate(callee),
      severity: expressions.severityOfFailure(expr),
      message: `Jinja has no function \`${callee.name}\`, so the expression fails. ${advice}`,
    });
    expressions.explain(expr.location);
  }
}
