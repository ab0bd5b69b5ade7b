import type { CallExpr } from '../../jinja/ast';
import { shortName } from '../../jinja/registry';
import { Dict } from '../../jinja/values';
import { stringIn } from '../../jinja/walk';
import type { Rule, Severity } from '../engine/rule';
import { expressionsOf, valueAt, type ExpressionIndex } from '../expressions/expression-index';
import { isSubexpression } from '../expressions/flow';
import { finderOf, type Subexpression } from '../expressions/subexpressions';
import { listUsesIn, onlyTestsEmptiness, type ListUse } from './list-uses';

/** The lookups that give any number of texts, and those that give any number of lists or mappings. */
const OF_TEXTS = new Set(['inventory_hostnames', 'fileglob', 'lines', 'sequence', 'varnames', 'url']);
const OF_DATA = new Set([
  'dict',
  'subelements',
  'nested',
  'together',
  'cartesian',
  'indexed_items',
  'filetree',
  'items',
  'list',
  'flattened',
]);
/** These give one text for each of their terms. */
const OF_EACH_TERM = /^(env|file|vars|pipe|template)$/;

const lookupsIn = finderOf(['call'], ({ callee, args, keywords, spreadArgs }) => {
  const name = shortName(stringIn(args[0]) ?? '');
  if (callee.kind !== 'name' || callee.name !== 'lookup' || keywords.some((each) => /^(wantlist|split_lines)$/.test(each.name)))
    return false;
  return OF_TEXTS.has(name) || OF_DATA.has(name) || (OF_EACH_TERM.test(name) && (args.length > 2 || spreadArgs !== undefined));
});

function severityOf(expressions: ExpressionIndex, call: Subexpression<CallExpr>, use: ListUse): Severity | undefined {
  const name = shortName(stringIn(call.node.args[0]) ?? '');
  if (OF_TEXTS.has(name)) return name === 'url' && !/^(loop|for|with_\w+)$/.test(use.by) ? undefined : 'warning';
  const isNoList = (visit: Parameters<typeof valueAt>[0]): boolean => {
    const value = valueAt(visit, use.expr);
    return typeof value === 'string' || (value instanceof Dict && !use.by.startsWith('with_'));
  };
  if (expressions.hits(use.expr, 'evaluated', undefined, isNoList).length > 0) return 'warning';
  return use.by.startsWith('with_') ? undefined : 'hint';
}

export const lookupAsList: Rule = {
  id: 'lookup-as-list',
  manual: {
    summary: 'The result of `lookup` is used as a list.',
    why:
      '`lookup` joins several texts with commas, and unwraps a single result. A list filter then works on characters without any error, and `loop` fails. ' +
      '`query` always gives a list.',
    bad: `
      - name: Name the hosts that are no workers
        debug:
          msg: "{{ groups['all'] | difference(lookup('inventory_hostnames', 'workers')) }}"`,
    good: `
      - name: Name the hosts that are no workers
        debug:
          msg: "{{ groups['all'] | difference(query('inventory_hostnames', 'workers')) }}"`,
  },
  check(context) {
    const expressions = expressionsOf(context);
    const calls = new Set(expressions.sites.find(lookupsIn).map(({ node }) => node));
    if (calls.size === 0) return;
    const reported = new Set<string>();
    for (const use of expressions.sites.find(listUsesIn).filter((each) => !onlyTestsEmptiness(each))) {
      for (const value of expressions.flow.values(use.expr)) {
        if (!isSubexpression(value) || value.node.kind !== 'call' || !calls.has(value.node)) continue;
        const call = value.at(value.node);
        const location = call.location;
        const severity = severityOf(expressions, call, use);
        if (!severity || reported.has(`${location.start} ${location.file.path}`)) continue;
        reported.add(`${location.start} ${location.file.path}`);
        const isDirect = call.site === use.expr.site;
        const effect = use.by === 'loop' ? 'fails' : use.by.startsWith('with_') ? 'runs once for all of them' : 'gets no list';
        context.report({
          location,
          severity,
          message: `\`lookup\` joins several texts into one and unwraps a single result, and \`${use.by}\` then ${effect}. Use \`query\`, which always gives a list.`,
          related: isDirect ? [] : [{ location: use.expr.location, message: 'It is used as a list here' }],
          fixes: () => call.changeTo('query', call.node.callee),
        });
        if (severity !== 'hint') expressions.explainTask(use.expr.site, 'loop');
      }
    }
  },
};
