import type { SourceFile, Span } from '../../base/source';
import type { Statement } from '../../jinja/ast';
import type { Trace } from '../../jinja/trace';
import { locateBody, originOf } from '../../model/values';

function bodiesOf(node: Statement): (readonly Statement[])[] {
  if (node.kind === 'if') return [...node.branches.map(({ body }) => body), node.otherwise];
  return node.kind === 'for' ? [node.body, node.otherwise] : [];
}

/** The bodies of a template's `if` and `for` statements that some rendering gets to, and that none enters. */
export function branchesNotTaken(file: SourceFile, traces: Iterable<Trace>): Span[] {
  const [bodies, taken] = [new Map<number, Span>(), new Set<number>()];
  for (const [template, entered] of [...new Set(traces)].flatMap((trace) => [...trace.entered])) {
    if (originOf(template)?.file !== file) continue;
    for (const body of [...entered].flatMap(bodiesOf)) {
      const [first] = body;
      const span = locateBody(template, body);
      if (span) bodies.set(span.start, { start: span.start, end: span.end });
      if (span && first && entered.has(first)) taken.add(span.start);
    }
  }
  return [...bodies.values()].filter(({ start }) => !taken.has(start)).sort((a, b) => a.start - b.start);
}
