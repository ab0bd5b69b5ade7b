import { accessPath, methodOf } from '../../jinja/access-paths';
import { extentOf } from '../../jinja/ast';
import { stringIn } from '../../jinja/walk';
import { builtinName } from '../../model/task-action';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { isSubexpression, type Written } from '../expressions/flow';
import type { Subexpression } from '../expressions/subexpressions';
import { wordHidden } from '../wording';
import { listUsesIn, type ListUse } from './list-uses';

/** `hosts`: a list of host names. `keys`: those of another mapping, already taken out of it. `entries`: from `dict2items`. */
type Kind = 'hostvars' | 'hosts' | 'mapping' | 'keys' | 'entries';

const MAPPINGS = /^(groups|ansible_facts|ansible_(facts\.)?(packages|services|devices|env|local))$/;
const HOST_LISTS = /^(groups\.[^.]+|(ansible_)?play_hosts(_all)?|ansible_play_batch)$/;

const isOfEntry = (attribute: ListUse['attribute']): boolean => /^(key|value)\b/.test(stringIn(attribute) ?? '');

function kindOf(expressions: ExpressionIndex, written: Written, depth = 0): Kind | undefined {
  const kinds = expressions.flow
    .values(written)
    .map((value): Kind | 'empty' | undefined => {
      if (!isSubexpression(value)) return value.kind === 'map' ? (value.entries.length > 0 ? 'mapping' : 'empty') : undefined;
      const { node } = value;
      if (node.kind === 'dict') return node.entries.length > 0 ? 'mapping' : 'empty';
      if (node.kind === 'list' && node.items.length === 0) return 'empty';
      if (node.kind === 'filter' && builtinName(node.name) === 'dict2items' && node.args.length + node.keywords.length === 0)
        return 'entries';
      const method = methodOf(node);
      const inner =
        node.kind === 'filter' && builtinName(node.name) === 'list' ? node.input : method?.name === 'keys' ? method.object : undefined;
      const innerKind = inner && depth < 3 ? kindOf(expressions, value.at(inner), depth + 1) : undefined;
      if (innerKind === 'entries') return innerKind;
      if (innerKind) return innerKind === 'hostvars' || innerKind === 'hosts' ? 'hosts' : 'keys';
      const path = accessPath(node)?.join('.') ?? '';
      return path === 'hostvars' ? 'hostvars' : MAPPINGS.test(path) ? 'mapping' : HOST_LISTS.test(path) ? 'hosts' : undefined;
    })
    .filter((kind) => kind !== 'empty');
  return kinds.every((kind) => kind === kinds[0]) ? kinds[0] : undefined;
}

function fixesOf({ expr, attribute }: ListUse, kind: Kind): Fix[] {
  const change = (text: string): Fix[] => expr.changeTo(text, extentOf(expr.node));
  const extract = `map(${expr.quoted('extract')}, hostvars)`;
  if (kind === 'keys') return [];
  const path = `value.${stringIn(attribute) ?? ''}`;
  if (kind === 'entries' && attribute) return expr.replace(`Change to \`${path}\``, expr.quoted(path), attribute);
  if (kind === 'hosts') return change(`${expr.operand} | ${extract}`);
  if (!attribute || isOfEntry(attribute)) return change(`${expr.operand} | dict2items`);
  if (kind === 'hostvars') return change(`groups[${expr.quoted('all')}] | ${extract}`);
  return change(`${expr.node.kind === 'filter' ? `(${expr.source})` : expr.operand}.values()`);
}

function messageOf(expr: Subexpression, by: string, kind: Kind): string {
  const name = `\`${expr.source}\``;
  if (by === 'loop') return `${name} is a mapping, and \`loop\` fails on anything but a list. Add \`| dict2items\`.`;
  if (kind === 'hosts')
    return `${name} holds host names, so \`${by}\` finds none of their variables. Fetch those with \`map('extract', hostvars)\`.`;
  if (kind === 'entries')
    return `The items of ${name} have only \`key\` and \`value\`, so \`${by}\` finds nothing else. Start the attribute with \`value.\`.`;
  if (kind === 'keys') return `${name} holds only keys, so \`${by}\` finds no attribute on them. Use \`.values()\` or \`dict2items\`.`;
  const sees = `${name} is a mapping, so \`${by}\` sees only its`;
  if (kind === 'mapping') return `${sees} keys. Use \`.values()\`, or \`dict2items\`.`;
  return `${sees} host names, and none of the \`hostvars\` behind them. Use \`map('extract', hostvars)\` on a group, or \`dict2items\`.`;
}

export const mappingAsList: Rule = {
  id: 'mapping-as-list',
  manual: {
    summary: '`hostvars`, another mapping or a list of host names goes into `selectattr`, `map(attribute=...)` or `loop`.',
    why:
      "Going through a mapping gives its keys. They are text and have no attributes, so `selectattr('x', 'defined')` is quietly empty, " +
      "and `selectattr('x', 'undefined')` keeps everything.",
    falseAlarms: 'A default that is a mapping, where every user sets a list.',
    bad: `
      - name: Name the addresses
        debug:
          msg: "{{ hostvars | selectattr('address', 'defined') | list }}"`,
    good: `
      - name: Name the addresses
        debug:
          msg: "{{ groups['all'] | map('extract', hostvars) | selectattr('address', 'defined') | list }}"`,
  },
  check(context) {
    const expressions = expressionsOf(context);
    for (const use of context.sites.find(listUsesIn)) {
      const { expr, by, attribute } = use;
      const kind = by === 'loop' || /^[a-z_]/i.test(stringIn(attribute) ?? '') ? kindOf(expressions, expr) : undefined;
      if (!kind || (by === 'loop' && kind !== 'mapping' && kind !== 'hostvars') || (kind === 'entries' && isOfEntry(attribute))) continue;
      const isHidden = accessPath(expr.node)?.[0] === 'groups' && expressions.flow.definitionsOf('groups').length > 0;
      const [severity, message] = [expressions.severityOfFailure(expr), isHidden ? wordHidden('groups') : messageOf(expr, by, kind)];
      context.report({ location: expr.location, severity, message, fixes: () => (isHidden ? [] : fixesOf(use, kind)) });
      expressions.explain(expr.site.location);
      if (by === 'loop') expressions.explainTask(expr.site, 'loop');
    }
  },
};
