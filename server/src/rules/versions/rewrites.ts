import type { Fix } from '../engine/rule';
import { isSubexpression } from '../expressions/flow';
import { unwrap } from '../expressions/operands';
import type { VersionTest } from './version-tests';

const NEGATED = { '==': '!=', '<': '>=', '<=': '>', '>': '<=', '>=': '<', in: 'not in' } as const;

/** The subject without its conversions, reading the fact that has as many parts as the constants. Undefined where a variable is in the way. */
function subjectFor(test: VersionTest, wanted: VersionTest['of']): string | undefined {
  const { base } = unwrap(test.subject.node);
  const isDirect = test.origin.node === base;
  const bare = test.subject.at(base);
  const text = bare.hasFallback ? test.subject.source.replace(/\s*\|\s*(int|float)$/, '') : bare.operand;
  if (test.of === wanted) return isDirect || wanted === 'major' || test.conversions.every((each) => each === 'variable') ? text : undefined;
  const changed = text.replace(/distribution_(major_)?version/, wanted === 'major' ? 'distribution_major_version' : 'distribution_version');
  return isDirect && changed !== text ? changed : undefined;
}

/** Writes the test anew: whole numbers with `| int`, others with `version`. None where its constants are written elsewhere. */
export function properTest(test: VersionTest): Fix[] {
  const { expr, other, relation, negated, constants } = test;
  const written = 'items' in other.node ? other.node.items : [other.node];
  const isInline =
    constants.length === written.length && constants.every((each) => isSubexpression(each.written) && written.includes(each.written.node));
  const isChain = expr.node.kind === 'compare' && expr.node.more.length > 0;
  if (!isInline || isChain || relation === 'key' || relation === 'has' || relation === 'matches') return [];
  const dotted = constants.filter(({ text }) => text.includes('.')).length;
  const isWhole = test.of !== 'other' && dotted === 0;
  const subject = subjectFor(test, test.of === 'other' ? 'other' : isWhole ? 'major' : 'full');
  if (subject === undefined || (dotted > 0 && dotted < constants.length)) return [];
  const operator = negated ? NEGATED[relation] : relation;
  const values = constants.map(({ text }) => (isWhole ? String(Number(text)) : expr.quoted(text))).join(', ');
  const isOrder = /[<>]/.test(relation);
  const text =
    isOrder && !isWhole
      ? `${subject} is version(${values}, ${expr.quoted(operator)})`
      : `${subject}${isWhole ? ' | int' : ''} ${operator} ${relation === 'in' ? `[${values}]` : values}`;
  return text === expr.source ? [] : expr.changeTo(text);
}
