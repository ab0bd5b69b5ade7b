import { accessPath } from '../../jinja/access-paths';
import { parseSite, type ExpressionSite } from '../../model/expressions';
import type { Scope } from '../../plan/query/scope';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, valueAt, type ExpressionIndex } from '../expressions/expression-index';
import { Subexpression, wholeOf } from '../expressions/subexpressions';
import { reportFailure } from '../visits/report';

/** Undefined unless the site is plain text and `{{ }}`. */
function firstInBraces(site: ExpressionSite): Subexpression | undefined {
  const first = site.nodes.find((node) => node.kind === 'output');
  return first && site.nodes.every(({ kind }) => kind === 'text' || kind === 'output')
    ? new Subexpression(site, first.expression)
    : undefined;
}

const NAME = /^(?!(true|false)$)[a-z_]\w*$/i;
const CODE = /[=<>|[(]|\s(is|in|and|or)\s|^not\s/;

/** What braces print is read as code, so a text there may name a variable. Undefined where only the writer can say what is meant. */
function meaningOf(expressions: ExpressionIndex, expr: Subexpression, rest: string): string | undefined {
  const { owner } = expr.site;
  const isItem = owner?.kind === 'task' && owner.loop !== undefined && accessPath(expr.node)?.[0] === owner.loop.variable;
  const isTested = /^\s*is\s+(not\s+)?(un)?defined\b/.test(rest);
  const printsText = (isIt: (text: string, scope: Scope) => boolean): boolean =>
    expressions.hits(expr, 'evaluated', undefined, (visit) => {
      const value = valueAt(visit, expr);
      return typeof value === 'string' && isIt(value, visit.scope);
    }).length > 0;
  if (printsText((text) => CODE.test(text) || (isItem && /^[a-z_]\w*\./i.test(text)))) return undefined;
  if (!(isItem && isTested) && !printsText((text, scope) => NAME.test(text) && (isItem || scope.defines(text))))
    return expr.node.kind === 'filter' ? `(${expr.source})` : expr.operand;
  // Before 2.19 the lookup fails on a name that is not defined.
  return isTested && !expressions.context.setup.semantics.dialect.native ? undefined : `lookup('vars', ${expr.source})`;
}

/** None where the braces build a name, or a part of a string. */
function withoutBraces(expressions: ExpressionIndex, site: ExpressionSite): Fix[] {
  const first = firstInBraces(site);
  if (!first) return [];
  const { source } = site.template;
  let [text, at] = ['', 0];
  for (const node of site.nodes) {
    if (node.kind !== 'output') continue;
    const [before = '', after = ''] = [source[node.start - 1], source[node.end]];
    const isQuoted = /['"]/.test(before) && before === after;
    const prefix = text + source.slice(at, node.start - Number(isQuoted));
    if (/['"]/.test(prefix.replace(/'[^']*'|"[^"]*"/g, '')) || (!isQuoted && /[\w.]/.test(before + after))) return [];
    const expr = first.at(node.expression);
    const meaning = isQuoted ? `${expr.operand} | string` : meaningOf(expressions, expr, source.slice(node.end));
    if (meaning === undefined) return [];
    text = prefix + meaning;
    at = node.end + Number(isQuoted);
  }
  return first.replace('Remove the braces', text, { start: 0, end: at });
}

/** Before 2.19 braces work, unless what they print comes from a host or a lookup. Returns the conditions that fail. */
function checkUnsafeText(expressions: ExpressionIndex, sites: readonly ExpressionSite[]): Set<ExpressionSite> {
  const { context, faults } = expressions;
  const failing = new Set<ExpressionSite>();
  for (const visit of faults) {
    const { error, condition } = visit.run.fault ?? {};
    const site = error?.cause === 'unsafe-condition' ? sites.find(({ scalar }) => scalar === condition?.node) : undefined;
    if (!error || !site) continue;
    failing.add(site);
    reportFailure(context, visit, 'error', `${error.message}. Write the variables without braces`, {
      location: site.location,
      fixes: () => withoutBraces(expressions, { ...site, ...parseSite(site.template, false) }),
    });
  }
  return failing;
}

export const bracesInCondition: Rule = {
  id: 'braces-in-condition',
  manual: {
    summary: 'A part of a condition is in `{{ }}`.',
    why:
      'A condition is already an expression. From ansible-core 2.19 on the task fails, unless the braces are around the whole condition or inside a string. ' +
      'Up to 2.18 they are filled in first, but the task fails if that gives text and they read a fact, a result, a lookup or an item of a `with_` loop. ' +
      'Releases before 2.14.12, 2.15.7 and 2.16.1 take that too.',
    bad: `
      - name: Say that there are many workers
        debug:
          msg: Many
        when: "{{ workers }} > 2"
      #- defaults/main.yml
      workers: 4`,
    good: `
      - name: Say that there are many workers
        debug:
          msg: Many
        when: workers > 2
      #- defaults/main.yml
      workers: 4`,
  },
  check(context) {
    const { dialect, version } = context.setup.semantics;
    const { native } = dialect;
    const hasBraces = ({ isCondition, template }: ExpressionSite): boolean => isCondition && template.source.includes('{{');
    const sites = context.sites.all.filter(hasBraces);
    const failing = native || sites.length === 0 ? undefined : checkUnsafeText(expressionsOf(context), sites);
    for (const site of sites) {
      const expr = site.mode === 'text' && site.errors.length === 0 && !wholeOf(site) ? firstInBraces(site) : undefined;
      if (!expr || failing?.has(site)) continue;
      context.report({
        location: site.location,
        severity: native ? expressionsOf(context).severityOfFailure(expr) : 'hint',
        message: `${native ? `ansible-core ${version} fails` : 'From 2.19 on, ansible-core fails'} on \`{{ }}\` around a part of a condition. Write the variables without braces.`,
        fixes: () => withoutBraces(expressionsOf(context), site),
      });
    }
  },
};
