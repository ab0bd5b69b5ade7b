import { escapeMarkdown } from '../../base/markdown';
import type { Expr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { candidatesOf } from '../../jinja/join';
import { str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { isMarker, type Value } from '../../jinja/values';
import { soleExpression } from '../../model/expressions';
import { rawOf } from '../../model/keywords';
import type { Task } from '../../model/tasks';
import { expandQuietly, valueOf, type Scope } from '../../plan/query/scope';
import type { Surroundings } from '../surroundings';
import type { Blocks, HostRow } from './layout';
import { valueBlocks } from './variables';

function duration(seconds: number): string {
  const parts = [
    [Math.floor(seconds / 3600), 'h'],
    [Math.floor((seconds % 3600) / 60), 'min'],
    [Math.round((seconds % 60) * 10) / 10, 's'],
  ] as const;
  return (
    parts
      .filter(([count]) => count > 0)
      .map((part) => part.join(' '))
      .join(' ') || '0 s'
  );
}

/** The greatest that a value can be; a text if only a real run knows. */
function greatest(value: Value | TemplateError | undefined): number | string {
  if (value === undefined || value instanceof TemplateError || isMarker(value)) return 'a template that fails';
  const numbers = (candidatesOf(value) ?? []).map((each) => Number(str(each)));
  if (value instanceof Unknown && numbers.length === 0) return value.traits.bounds?.[1] ?? value.cause.text;
  return numbers.every(Number.isFinite) ? Math.max(...numbers) : 'a value that is no number';
}

/** Delays are often staggered, as in `limit | random + 3`, which has a bound though it has no known value. */
function boundOf(scope: Scope, node: Expr, template: Template): number | string {
  const plain = greatest(valueOf(scope, node, template));
  if (typeof plain === 'number') return plain;
  if (node.kind === 'filter' && /(^|\.)(random|int)$/.test(node.name)) {
    const input = boundOf(scope, node.input, template);
    return typeof input === 'number' && node.name.endsWith('random') ? input - 1 : input;
  }
  if (node.kind !== 'binary' || node.operator !== '+') return plain;
  const [left, right] = [boundOf(scope, node.left, template), boundOf(scope, node.right, template)];
  return typeof left === 'number' && typeof right === 'number' ? left + right : plain;
}

function numberOf(scope: Scope, raw: Value): number | string {
  const node = raw instanceof Template ? soleExpression(raw, false) : undefined;
  return node && raw instanceof Template ? boundOf(scope, node, raw) : greatest(expandQuietly(scope, raw));
}

const DEFAULT_RETRIES = 3;
const DEFAULT_DELAY = 5;

/** On `retries` and `delay`. */
export function waitBlocks(around: Surroundings, task: Task): Blocks {
  const { version, minor } = around.setup.semantics;
  const given = rawOf(task.node, 'retries') ?? undefined;
  if (task.until.length === 0 && given === undefined) return ['`delay` does nothing without `retries` or `until`'];
  if (task.until.length === 0 && minor < 16) return [`\`retries\` does nothing without \`until\` in ansible-core ${version}`];
  const rows = around.reached.map(({ plan, scope }): HostRow => {
    const [retries = 0, delay = 0] = [given ?? DEFAULT_RETRIES, rawOf(task.node, 'delay') ?? DEFAULT_DELAY].map((raw) =>
      numberOf(scope, raw),
    );
    if (typeof retries === 'string') return { host: plan.host, text: `depends on ${escapeMarkdown(retries)}` };
    const [pauses, pause] = [Math.max(0, Math.trunc(retries)), typeof delay === 'number' && delay < 0 ? 1 : delay];
    const attempts = pauses === 0 ? '1 attempt' : `${pauses + 1} attempts`;
    const text =
      typeof pause === 'string'
        ? `${pauses} × a delay that depends on ${escapeMarkdown(pause)}, over ${attempts}`
        : `at most **${duration(pauses * pause)}**: ${attempts}, up to ${duration(pause)} apart`;
    return { host: plan.host, text };
  });
  const [headline, table] = valueBlocks(around, 'The total wait', rows);
  return [headline, table, `The time that the attempts take comes on top${task.loop ? ', and each item of the loop waits anew' : ''}.`];
}
