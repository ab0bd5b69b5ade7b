import { wordPattern } from '../../base/words';
import { extentOf } from '../../jinja/ast';
import { findPlugin, isKnownPlugin, tablesOf } from '../../jinja/registry';
import type { ExpressionSite } from '../../model/expressions';
import { meantBy } from '../../model/spelling';
import { builtinName } from '../../model/task-action';
import { mayHavePlugin, namesPlugin } from '../../project/own-plugins';
import type { Fix, Rule, RuleContext } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { pluginCallsIn, type PluginCall } from '../expressions/plugin-calls';
import { checkModuleNames } from './misspelt-module';
import { filesNaming } from './project-words';
import { checkFunctions } from './unknown-function';

/** Names from other languages. Model-labelled. */
const EXPECTED = new Map([
  ['filter len', 'length'],
  ['filter size', 'length'],
  ['filter str', 'string'],
  ['filter strip', 'trim'],
  ['filter lowercase', 'lower'],
  ['filter uppercase', 'upper'],
  ['filter boolean', 'bool'],
  ['filter integer', 'int'],
  ['filter sorted', 'sort'],
  ['test bool', 'boolean'],
  ['test int', 'integer'],
  ['test dict', 'mapping'],
  ['test str', 'string'],
  ['test equal', 'equalto'],
  ['test equals', 'equalto'],
  ['test null', 'none'],
  ['test matches', 'match'],
]);

const MIN_SLIP_LENGTH = 6;
const MIN_FILES_IN_USE = 3;

/** Those that some supported version lacks. */
const doubtfulCallsIn = (site: ExpressionSite): PluginCall[] =>
  pluginCallsIn(site).filter(({ kind, name }) => name !== '' && !isKnownPlugin(kind, name, 0));

/** `result | failed` becomes `result is failed`. */
function asTest({ expr, name, span }: PluginCall): Fix[] {
  const { site, node } = expr;
  if (node.kind !== 'filter' || node.nameSpan !== span) return [];
  const { source } = site.template;
  const input = extentOf(node.input);
  const text = `${source.slice(node.start, input.end)} is ${source.slice(span.start, node.end)}`;
  // Until 2.9, Ansible took its own tests as filters too. With one of Jinja's, another filter may have been meant.
  const safe = tablesOf('test').ansible.has(builtinName(name));
  return expr.replace(`Change to \`is ${name}\``, expr.needsParentheses ? `(${text})` : text, node, safe);
}

function pluginNear(kind: PluginCall['kind'], name: string, maxEdits: number): string | undefined {
  const { jinja, ansible } = tablesOf(kind);
  return meantBy(name, [...jinja.keys(), ...ansible.keys()], maxEdits);
}

function adviceFor(call: PluginCall, version: string): { advice: string; fixes: Fix[] } | undefined {
  const { expr, kind, name, span } = call;
  const bare = builtinName(name);
  const change = (right: string): { advice: string; fixes: Fix[] } => ({
    advice: `Did you mean \`${right}\`?`,
    fixes: expr.changeTo(right, span),
  });
  const since = findPlugin(kind, name)?.since;
  if (since !== undefined)
    return { advice: `It came with ansible-core 2.${since}, and this project is checked for ${version}.`, fixes: [] };
  if (findPlugin(kind, name)) return change(bare);
  const expected = EXPECTED.get(`${kind} ${bare}`);
  if (expected) return change(expected);
  if (kind === 'filter' && findPlugin('test', name)) return { advice: `It is a test: write \`is ${name}\`.`, fixes: asTest(call) };
  if (kind === 'test' && findPlugin('filter', name)) return { advice: `It is a filter: write \`| ${name}\`.`, fixes: [] };
  const [, first = '', member] = /^(\w+)\.(\w+)$/.exec(bare) ?? [];
  if (kind === 'filter' && findPlugin(kind, first))
    return { advice: `Put what comes before \`.${member ?? ''}\` in parentheses.`, fixes: [] };
  const near = pluginNear(kind, bare, bare.length > 7 ? 2 : 1);
  return near === undefined ? undefined : change(name.slice(0, -bare.length) + near);
}

/** A role that is not installed may bring any plugin, but hardly one that is a letter away from Jinja's or Ansible's. */
function isSlip({ project }: RuleContext, { kind, name }: PluginCall): boolean {
  const isNear = name.length >= MIN_SLIP_LENGTH && !name.includes('.') && pluginNear(kind, name, 1) !== undefined;
  return isNear && !findPlugin(kind, name) && !namesPlugin(project, kind, name);
}

/** A role that is not published is written for playbooks that are kept elsewhere, with plugins beside them. */
function isOfUnseenPlaybook({ role, setup }: RuleContext): boolean {
  return role !== undefined && !setup.callSite && role.entryFiles('meta').length === 0;
}

/** Nobody writes a name into file after file that has never worked: the program that runs Ansible brings it. */
function isInCommonUse({ project }: RuleContext, name: string): boolean {
  const call = new RegExp(`(\\||\\bis( not)? |\\(['"])\\s*${wordPattern(name).source}`);
  return filesNaming(project, name).filter(({ text }) => call.test(text)).length >= MIN_FILES_IN_USE;
}

export const unknownPlugin: Rule = {
  id: 'unknown-plugin',
  manual: {
    summary:
      'A filter, test, lookup or function that does not exist, a test that is used as a filter, or a misspelt module of ansible-core.',
    why: 'Ansible finds out only when it gets to the expression, which may be on one OS only. The plugins of the project and of other collections count as existing.',
    falseAlarms:
      'A plugin that is installed on the controller, or comes with a role that is not in the project, and is called by its short name. It is a hint where three files use it.',
    bad: `
      - name: Look for the settings
        command: test -f /etc/app.conf
        register: settings
        ignore_errors: true
      - name: Say that they are missing
        debug:
          msg: No settings
        when: settings | failed`,
    good: `
      - name: Look for the settings
        command: test -f /etc/app.conf
        register: settings
        ignore_errors: true
      - name: Say that they are missing
        debug:
          msg: No settings
        when: settings is failed`,
  },
  check(context) {
    const { semantics } = context.setup;
    checkModuleNames(context);
    checkFunctions(context, (name) => EXPECTED.get(`filter ${name}`) ?? (findPlugin('filter', name) && name));
    for (const call of context.sites.find(doubtfulCallsIn)) {
      const { expr, kind, name, span } = call;
      if (findPlugin(kind, name, semantics.minor)) continue;
      const mayExist = mayHavePlugin(context.project, kind, builtinName(name));
      if (mayExist && !isSlip(context, call)) continue;
      const expressions = expressionsOf(context);
      const found = adviceFor(call, semantics.version);
      const hits = expressions.hits(expr, 'evaluated');
      // A template that no task renders may be meant for another program, and an unresolved role may bring any plugin.
      const isDoubtful =
        isOfUnseenPlaybook(context) ||
        isInCommonUse(context, name) ||
        (hits.length === 0 && !expr.site.scalar) ||
        hits.some(({ scope }) => scope.hostScope.uncertain);
      context.report({
        location: expr.locate(span),
        severity: !found ? (isDoubtful ? 'hint' : 'warning') : mayExist ? 'warning' : expressions.severityOfFailure(expr),
        message: `There is no ${kind} \`${name}\`, so the expression fails. ${found?.advice ?? 'If a collection brings it, write its full name.'}`,
        fixes: found?.fixes,
      });
      expressions.explain(expr.site.location);
    }
  },
};
