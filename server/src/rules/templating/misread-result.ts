import { Float } from '../../base/scalars';
import { moduleName } from '../../catalog/modules';
import { resultFields } from '../../catalog/results';
import { accessOf, accessPath } from '../../jinja/access-paths';
import type { NameExpr } from '../../jinja/ast';
import { stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import { meantBy } from '../../model/spelling';
import { builtinName } from '../../model/task-action';
import type { Rule } from '../engine/rule';
import { comparisonsIn, type Comparison } from '../expressions/comparisons';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import type { Flow } from '../expressions/flow';
import { finderOf, freeNamesIn, type Subexpression } from '../expressions/subexpressions';
import { findingsAt } from '../findings-at';
import { filesNaming, isKnownToProject } from '../os-names/project-words';
import { isOrdinary } from '../os-names/variable-names';
import { isNumber } from '../versions/version-tests';
import { placeOfRegister } from '../visits/arguments';
import { typeOfRegistered } from './result-types';

const fieldsIn = finderOf(['attribute', 'item'], (node) => {
  const path = accessPath(node);
  return path?.length === 2 || (path?.length === 3 && path[1] === 'stat');
});

/** The modules whose results have no keys but those of the catalog. */
const OF_FIXED_SHAPE = new Set(['command', 'shell', 'stat', 'slurp', 'find']);
const OF_OTHER_MODULES = /^(stdout(_lines)?|stat|files|content|results)$/;

/** What people expect of `stat`, with what it returns for that. */
const OF_STAT = new Map([
  ['present', 'exists'],
  ['isfile', 'isreg'],
  ['is_file', 'isreg'],
  ['directory', 'isdir'],
  ['owner', 'pw_name'],
  ['group', 'gr_name'],
  ['md5', 'checksum'],
]);

/** `result.stout`, or `result.stdout` of a `stat` */
function checkField({ context, flow }: ExpressionIndex, expr: Subexpression): void {
  const [name = '', ...keys] = accessPath(expr.node) ?? [];
  const tasks = flow.registrarsOf(name);
  const [module = '', ...others] = new Set(tasks.map((task) => moduleName(task.module, context.setup.semantics)));
  if (others.length > 0 || !OF_FIXED_SHAPE.has(module) || tasks.some(({ loop, node }) => loop ?? node.get('async'))) return;
  const fields = keys.length === 1 ? resultFields(module) : resultFields(module).get('stat')?.fields;
  const key = keys.at(-1) ?? '';
  if (!fields || (fields.has(key) && key !== 'results') || findingsAt(context, expr.location).length > 0) return;
  const isOfOther = keys.length === 1 && OF_OTHER_MODULES.test(key);
  const meant = isOfOther ? undefined : ((keys.length > 1 ? OF_STAT.get(key) : undefined) ?? meantBy(key, fields.keys()));
  if (meant === undefined && !isOfOther) return;
  const start = expr.site.template.source.lastIndexOf(key, expr.node.end - key.length);
  const advice = meant === undefined ? 'Check which task registers it.' : `Did you mean \`${meant}\`?`;
  context.report({
    location: expr.location,
    severity: expr.hasFallback && meant === undefined ? 'hint' : 'warning',
    message: `The result of \`${module}\` has no \`${keys.join('.')}\`, so this ${expr.hasFallback ? 'is never defined' : 'fails'}. ${advice}`,
    related: tasks.slice(0, 1).map((task) => ({ location: placeOfRegister(task), message: 'It is registered here' })),
    fixes: () => (meant === undefined ? [] : expr.changeTo(meant, { start, end: start + key.length })),
  });
}

/** `result.exists` for `result.stat.exists` */
function checkStat(expressions: ExpressionIndex, expr: Subexpression): void {
  const [name = '', key = ''] = accessPath(expr.node) ?? [];
  const object = accessOf(expr.node)?.object;
  if (!object || !typeOfRegistered(expressions, [name, 'stat', key]) || typeOfRegistered(expressions, [name, key])) return;
  const message = `The result of \`stat\` has no \`${key}\`, so this ${expr.hasFallback ? 'is never defined' : 'fails'}. Write \`${name}.stat.${key}\`.`;
  const fixes = expr.replace('Add `.stat`', '.stat', { start: object.end, end: object.end });
  expressions.context.report({ location: expr.location, severity: 'warning', message, fixes });
}

function checkTypes(expressions: ExpressionIndex, { expr, subject, other, relation, byVersion }: Comparison): void {
  const path = other.node.kind === 'literal' && !byVersion && /^[=<>]/.test(relation) ? accessPath(subject.node) : undefined;
  if (other.node.kind !== 'literal' || path?.length !== 2 || !/^(rc|stdout|status)$/.test(path[1] ?? '')) return;
  const { value } = other.node;
  const type = typeOfRegistered(expressions, path);
  const isText = type === 'str' && isNumber(value);
  const isMismatch = isText || (type === 'int' && typeof value === 'string' && /^\d+$/.test(value));
  if (!isMismatch || findingsAt(expressions.context, expr.location).length > 0) return;
  const fixes = isText ? subject.append(value instanceof Float ? '| float' : '| int') : other.replace('Remove the quotes', String(value));
  const clash = `${relation === '==' ? 'never equals' : 'cannot be ordered against'} ${isText ? 'a number' : 'text'}`;
  const message = `\`${subject.source}\` is ${isText ? 'text' : 'a number'}, and ${clash}. ${fixes[0]?.title ?? ''}.`;
  expressions.context.report({ location: expr.location, severity: 'warning', message, fixes });
}

/** What the `service` module takes, with what `service_facts` reports for it. */
const REPORTED_AS = new Map([
  ['started', 'running'],
  ['restarted', 'running'],
]);

/** `services['a.service'].state == 'started'` */
function checkServiceState({ context }: ExpressionIndex, { subject, other, relation }: Comparison): void {
  const written = relation === '==' ? stringIn(other.node) : undefined;
  const reported = REPORTED_AS.get(written ?? '');
  if (reported === undefined || !/^ansible_facts\.services\..+\.state$/.test(accessPath(subject.node)?.join('.') ?? '')) return;
  const message = `\`service_facts\` never reports \`${written ?? ''}\`: such a service is \`${reported}\`. So this never matches.`;
  context.report({ location: other.location, severity: 'warning', message, fixes: () => other.changeTo(other.quoted(reported)) });
}

const RESULT_KEYWORDS = new Set(['until', 'changed_when', 'failed_when']);

function isReadAsResult({ parent, node }: Subexpression): boolean {
  if (parent?.kind === 'test') return /^(succe(ss|eded)|fail(ed|ure)|changed?)$/.test(builtinName(parent.name));
  const access = parent?.kind === 'attribute' || parent?.kind === 'item' ? accessOf(parent) : undefined;
  return access?.object === node && /^(rc|std(out|err)(_lines)?)$/.test(access.key ?? '');
}

/** A task sees its own result only under the name in its `register`. To wait for another task's is to wait for what cannot change. */
function checkOwnResult(expressions: ExpressionIndex, site: ExpressionSite): void {
  const task = RESULT_KEYWORDS.has(site.keyword) && site.owner?.kind === 'task' ? site.owner : undefined;
  const expr = task && freeNamesIn(site).find(isReadAsResult);
  if (!task || !expr || expr.hasFallback || expr.node.name === task.register || task.projections.size > 0) return;
  // An import hands these keywords down to its tasks.
  if (task.inclusion) return;
  const { name } = expr.node;
  const { flow, reach } = expressions;
  const isUndefined = expressions.isUndefined(expr);
  const readsOwn = reach.usesOf(task.register ?? '').some((use) => use.site.owner === task && use.site.keyword === 'until');
  // What is written somewhere may stand for this task's result.
  const isOfOtherTask = flow.definitionsOf(name).every((each) => !each.node && each.task?.loop?.variable !== name);
  const isWrong = isUndefined || (site.keyword === 'until' && !readsOwn && isOfOtherTask);
  if (!isWrong || name === 'item' || name === '_task') return;
  const outcome = isUndefined ? 'is not defined, so the task fails' : 'is the result of another task, which no retry changes';
  if (findingsAt(expressions.context, expr.location).length > 0) return;
  expressions.context.report({
    location: expr.location,
    severity: 'warning',
    message: `\`${name}\` ${outcome}. ${task.register ? `This task registers \`${task.register}\`` : `Add \`register: ${name}\``}.`,
    fixes: () => (task.register ? expr.changeTo(task.register) : []),
  });
}

const readsResultKey = ({ parent, node }: Subexpression): boolean =>
  parent?.kind === 'attribute' && parent.object === node && /^(stat|changed|results|json)$/.test(parent.name);

const resultsIn = (site: ExpressionSite): Subexpression<NameExpr>[] =>
  freeNamesIn(site).filter((expr) => (isReadAsResult(expr) || readsResultKey(expr)) && isOrdinary(expr.node.name));

/** The one result whose name differs by a prefix. Linters ask for the role's, and a use is then easily left behind. */
function registeredAs(flow: Flow, name: string): string | undefined {
  const registered = [...flow.assignments.keys()].filter((each) => flow.registrarsOf(each).length > 0);
  const prefixed = registered.filter((each) => each.endsWith(`_${name}`));
  const byUnderscores = registered.find((each) => each.replace(/^_+/, '') === name.replace(/^_+/, ''));
  return byUnderscores ?? (prefixed.length === 1 ? prefixed[0] : undefined);
}

/** Nobody gives a role a task's result as an input, without a word of it anywhere in the project. */
function checkRegistered(expressions: ExpressionIndex, expr: Subexpression<NameExpr>): void {
  const { context, flow, reach } = expressions;
  const { name } = expr.node;
  if (!expressions.isUndefined(expr)) return;
  if (reach.usesOf(name).some(({ hasFallback }) => hasFallback) || findingsAt(context, expr.location).length > 0) return;
  const files = filesNaming(context.project, name);
  // As in `result_var: reply`, for a `set_fact` with a templated key.
  const asValue = new RegExp(`[:=] *["']?${name}["']? *$`, 'm');
  if (files.some(({ text }) => asValue.test(text)) || isKnownToProject(context.project, name, files)) return;
  const meant = registeredAs(flow, name);
  const mayBeOfAbsentRole = !meant && context.plans.some(({ scope }) => scope.hostScope.uncertain?.kind === 'include');
  const advice = meant ? `Did you mean \`${meant}\`?` : `Add \`register: ${name}\` to the task whose result is meant.`;
  context.report({
    location: expr.location,
    severity: mayBeOfAbsentRole || !expr.site.scalar ? 'hint' : 'warning',
    message: `No task registers \`${name}\`, so reading it fails. ${advice}`,
    fixes: () => (meant ? expr.changeTo(meant) : []),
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
    summary:
      'A registered result is misread: `rc` as text, `stdout` as a number, a key that it lacks, or under a name that no task registers.',
    why: 'Text never equals a number, so the test always comes out the same way, and ordering the two fails.',
    bad: example('count.stdout == 0'),
    good: example('count.stdout | int == 0'),
  },
  check(context) {
    const expressions = expressionsOf(context);
    const { sites } = context;
    for (const site of sites.all) checkOwnResult(expressions, site);
    for (const expr of sites.find(resultsIn)) checkRegistered(expressions, expr);
    for (const expr of sites.find(fieldsIn)) {
      checkStat(expressions, expr);
      checkField(expressions, expr);
    }
    for (const comparison of sites.find(comparisonsIn)) {
      checkTypes(expressions, comparison);
      checkServiceState(expressions, comparison);
    }
  },
};
