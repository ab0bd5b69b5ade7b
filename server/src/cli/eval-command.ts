import { groupBy } from '../base/cache';
import { InputError } from '../base/errors';
import { NEWEST_ANSIBLE, semanticsFor } from '../catalog/semantics';
import { TemplateError } from '../jinja/errors';
import { firstUnknown, repr } from '../jinja/python';
import { isTemplated, Template } from '../jinja/template';
import { analyse } from '../plan/query/analysis';
import { Evaluation, type Scope } from '../plan/query/scope';
import { maskedValue, secretsBehind } from '../plan/query/secrets';
import { targetHolding } from '../plan/query/setup';
import { projectFor } from '../project/project';
import { parseFlags, type Command } from './command';
import { evalLine } from './eval-lines';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';
import { printable } from './terminal-text';

function answerOn(scope: Scope, template: Template, isCondition: boolean): { text: string; failed: boolean } {
  const evaluation = new Evaluation(scope);
  const value = isCondition ? evaluation.attempt((templar) => templar.condition(template)) : evaluation.expand(template);
  const secrets = secretsBehind(scope, (templar) => (isCondition ? templar.condition(template) : templar.expand(template)));
  if (value instanceof TemplateError) return { text: `error: ${secrets.mask(value.message)}`, failed: true };
  const cause = evaluation.input ?? firstUnknown(value)?.cause;
  return {
    text: cause ? `depends on ${secrets.mask(cause.text)}` : typeof value === 'boolean' ? String(value) : repr(maskedValue(value, secrets)),
    failed: false,
  };
}

export const evaluate: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, {
    ...SCENARIO_FLAGS,
    when: { type: 'boolean', default: false },
    jsonl: { type: 'boolean' },
  });
  if (values.jsonl) {
    const { dialect } = semanticsFor(values.ansible ?? NEWEST_ANSIBLE);
    const lines = (await terminal.readInput())
      .replace(/^\ufeff/, '')
      .split(/\r?\n/)
      .filter((line) => line.trim() !== '');
    terminal.out(lines.map((line) => `${evalLine(line, dialect)}\n`).join(''));
    return 0;
  }
  const [source, extra] = positionals;
  if (source === undefined || extra !== undefined) throw new InputError('Give one SOURCE, in quotes, or --jsonl.');
  const { workspace, scenario } = openWorkspace(values, [terminal.cwd], terminal);
  // In a role's folder, the role's variables are in scope.
  const target = targetHolding(workspace, terminal.cwd) ?? {
    project: projectFor(workspace, terminal.cwd),
    path: terminal.cwd,
    role: undefined,
  };
  const template = new Template(values.when || isTemplated(source) ? source : `{{ ${source} }}`);
  const answers = analyse(target, scenario).plans.map(({ host, scope }) => ({ id: host.id, ...answerOn(scope, template, values.when) }));
  const groups = [...groupBy(answers, ({ text }) => text)];
  for (const [text, hosts] of groups)
    terminal.out(`${printable(groups.length === 1 ? text : `${hosts.map(({ id }) => id).join(', ')}: ${text}`)}\n`);
  return answers.every(({ failed }) => failed) ? 2 : 0;
};
