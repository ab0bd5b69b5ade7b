import type { Location } from '../../base/source';
import type { Expr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { toBoolean } from '../../jinja/python';
import { compileRegex } from '../../jinja/regex';
import { stringIn } from '../../jinja/walk';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import type { Rule, RuleContext, Severity } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { NAMING } from '../expressions/plugin-calls';
import { finderOf } from '../expressions/subexpressions';
import { wantedTasks } from '../modules/refusals';

const TESTS = /^(match|search|regex)$/;
const FILTERS = /^regex_(replace|search|findall)$/;

/** By module, the options that are patterns. */
const PATTERN_OPTIONS = new Map([
  ['lineinfile', ['regexp', 'regex', 'insertafter', 'insertbefore']],
  ['blockinfile', ['insertafter', 'insertbefore']],
  ['replace', ['regexp']],
]);

const REPLACEMENTS = new Map([
  ['lineinfile', 'line'],
  ['replace', 'replace'],
]);

/** The argument of a filter or test that is a pattern, as in `is match(...)` and `| select('match', ...)`. */
function patternOf(node: Expr): Expr | undefined {
  if (node.kind !== 'filter' && node.kind !== 'test') return undefined;
  const name = builtinName(node.name);
  if ((node.kind === 'test' ? TESTS : FILTERS).test(name)) return node.args[0];
  const [kind, at = 0] = NAMING.get(name) ?? [];
  return kind === 'test' && TESTS.test(builtinName(stringIn(node.args[at]) ?? '')) ? node.args[at + 1] : undefined;
}

const usesIn = finderOf(['filter', 'test'], (node) => stringIn(patternOf(node)) !== undefined);

function faultOf(pattern: string, replacement = ''): string | undefined {
  try {
    // The Pythons before 3.11 take flags anywhere.
    if (!/.\(\?[a-zA-Z]+\)/s.test(pattern)) compileRegex(pattern).expander(replacement);
    return undefined;
  } catch (error) {
    if (error instanceof TemplateError) return error.message;
    throw error;
  }
}

function report(context: RuleContext, location: Location, severity: Severity, fault: string): void {
  context.report({ location, severity, message: `The task fails once it uses this: ${fault}. Escape a sign that is meant as it is.` });
}

/** A line with a group of its own holds a pattern for some other program. */
const BACKREFERENCE = /^[^(]*?(\\[1-9]|\\g<\w+>)/;

/** The text that `lineinfile` or `replace` puts in the place of a match. */
function checkReplacement(context: RuleContext, { module, args, arguments: written }: Task): void {
  const option = REPLACEMENTS.get(builtinName(module)) ?? '';
  const [pattern, text, argument] = [args.get('regexp'), args.get(option), written.get(option)];
  if (typeof pattern !== 'string' || typeof text !== 'string' || !argument || faultOf(pattern) !== undefined) return;
  const { location } = argument;
  const fault = faultOf(pattern, text);
  if (option === 'replace' || args.has('backrefs')) {
    const isExpanded = option === 'replace' || toBoolean(args.get('backrefs') ?? false);
    if (isExpanded && fault !== undefined) report(context, location, 'warning', fault);
    return;
  }
  const reference = BACKREFERENCE.exec(text)?.[1];
  if (reference === undefined || fault !== undefined) return;
  const message = `The file gets \`${reference}\` as it stands. Add \`backrefs: true\` to put in what the group has matched.`;
  context.report({ location, severity: 'warning', message });
}

export const invalidRegex: Rule = {
  id: 'invalid-regex',
  manual: {
    summary: 'A regular expression that Python refuses, in a filter, a test or an option of `lineinfile`, `blockinfile` or `replace`.',
    why: 'Python reads a pattern only when it is used, so the task fails on just the hosts that get there. A replacement fails if it names a group that the pattern lacks. Without `backrefs`, `lineinfile` writes `\\1` into the file.',
    bad: `
      - name: List the system's mounts
        debug:
          msg: "{{ ansible_facts.mounts | selectattr('mount', 'match', '/(boot|var') }}"`,
    good: `
      - name: List the system's mounts
        debug:
          msg: "{{ ansible_facts.mounts | selectattr('mount', 'match', '/(boot|var)') }}"`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const expr of context.sites.find(usesIn)) {
      const pattern = patternOf(expr.node);
      const written = pattern && expr.site.template.source.slice(pattern.start + 1, pattern.end - 1);
      // Ansible keeps a text's backslashes in some places and not in others, and templates a condition first.
      const fault = written?.includes('{{') || faultOf(stringIn(pattern) ?? '') === undefined ? undefined : faultOf(written ?? '');
      if (!pattern || fault === undefined) continue;
      const expressions = expressionsOf(context);
      report(context, expr.locate(pattern), expressions.severityOfFailure(expr), fault);
      expressions.explain(expr.location);
    }
    for (const task of wantedTasks(context)) {
      for (const option of PATTERN_OPTIONS.get(builtinName(task.module)) ?? []) {
        const [pattern, argument] = [task.args.get(option), task.arguments.get(option)];
        const fault = typeof pattern === 'string' ? faultOf(pattern) : undefined;
        if (argument && fault !== undefined) report(context, argument.location, 'warning', fault);
      }
      checkReplacement(context, task);
    }
  },
};
