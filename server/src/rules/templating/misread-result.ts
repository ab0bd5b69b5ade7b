import { Float } from '../../base/scalars';
import { moduleName } from '../../catalog/modules';
import { resultFields, type ResultField } from '../../catalog/results';
import type { Rule } from '../engine/rule';
import { comparisonsIn, type Comparison } from '../expressions/comparisons';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { accessOf, beside, finderOf, hasFallback, locationOf, rewrite, sourceOf, type Subexpression } from '../expressions/subexpressions';
import { findingsAt } from '../findings-at';

const fieldsIn = finderOf(['attribute', 'item'], (node) => accessOf(node)?.object.kind === 'name');

/** The fields of the result that `name.key` reads, if one kind of module registers the name and nothing else sets it. */
function fieldsBehind({ flow, context }: ExpressionIndex, { node }: Subexpression): ReadonlyMap<string, ResultField> | undefined {
  const object = accessOf(node)?.object;
  if (object?.kind !== 'name') return undefined;
  const tasks = (flow.assignments.get(object.name) ?? []).map(({ task }) => task);
  const [first] = tasks;
  const isPlain = tasks.every((task) => task?.register === object.name && !task.loop && task.module === first?.module);
  return first && isPlain ? resultFields(moduleName(first.module, context.setup.semantics)) : undefined;
}

/** `result.exists` for `result.stat.exists` */
function checkStat(expressions: ExpressionIndex, expr: Subexpression): void {
  const { object, key = '' } = accessOf(expr.node) ?? {};
  const fields = fieldsBehind(expressions, expr);
  if (!object || !fields || fields.has(key) || !fields.get('stat')?.fields?.has(key)) return;
  const name = sourceOf(beside(expr, object));
  expressions.context.report({
    location: locationOf(expr),
    severity: 'warning',
    message: `The result of \`stat\` has no \`${key}\`, so this ${hasFallback(expr) ? 'is never defined' : 'fails'}. Write \`${name}.stat.${key}\`.`,
    fixes: () => [{ title: 'Add `.stat`', safe: false, edits: rewrite(expr.site, { start: object.end, end: object.end }, '.stat') }],
  });
}

function checkTypes(expressions: ExpressionIndex, { expr, subject, other, relation, byVersion }: Comparison): void {
  const key = accessOf(subject.node)?.key ?? '';
  if (other.node.kind !== 'literal' || byVersion || !/^(rc|stdout|status)$/.test(key) || !/^[=<>]/.test(relation)) return;
  const { value } = other.node;
  const type = fieldsBehind(expressions, subject)?.get(key)?.type;
  const isText = type === 'str' && (typeof value === 'number' || value instanceof Float);
  const isNumber = type === 'int' && typeof value === 'string' && /^\d+$/.test(value);
  const location = locationOf(expr);
  if ((!isText && !isNumber) || findingsAt(expressions.context, location).length > 0) return;
  const { end } = subject.node;
  const conversion = value instanceof Float ? '| float' : '| int';
  const fix = isText
    ? { title: `Add \`${conversion}\``, safe: false, edits: rewrite(expr.site, { start: end, end }, ` ${conversion}`) }
    : { title: 'Remove the quotes', safe: false, edits: rewrite(expr.site, other.node, String(value)) };
  const clash = `${relation === '==' ? 'never equals' : 'cannot be ordered against'} ${isText ? 'a number' : 'text'}`;
  expressions.context.report({
    location,
    severity: 'warning',
    message: `\`${sourceOf(subject)}\` is ${isText ? 'text' : 'a number'}, and ${clash}. ${fix.title}.`,
    fixes: () => [fix],
  });
}

const example = (condition: string): string => `
      - name: Count the repositories
        shell: ls /opt/repos | wc -l
        register: count
      - name: Say so
        debug:
        when: ${condition}`;

export const misreadResult: Rule = {
  id: 'misread-result',
  manual: {
    summary: 'A registered result is misread: `rc` as text, `stdout` as a number, or `exists` without `.stat`.',
    why: 'Text never equals a number, so the test always comes out the same way, and ordering the two fails.',
    bad: example('count.stdout == 0'),
    good: example('count.stdout | int == 0'),
  },
  check(context) {
    const expressions = expressionsOf(context);
    for (const site of context.sites) {
      for (const expr of fieldsIn(site)) checkStat(expressions, expr);
      for (const comparison of comparisonsIn(site)) checkTypes(expressions, comparison);
    }
  },
};
