// when: a and b      ->      when:
//                              - a
//                              - b
import { InputError } from '../../base/errors';
import type { TextEdit } from '../../base/source';
import { extentOf, type Expr } from '../../jinja/ast';
import { freeNames, operandsOf } from '../../jinja/walk';
import { soleExpression } from '../../model/expressions';
import { formatScalar, indentOf } from '../../yaml/edit';
import type { YamlEntry, YamlScalar } from '../../yaml/nodes';
import { isEntry, itemSpan } from '../../yaml/query';
import { conditionItem, listIndentOf, mapAt } from './map-text';
import type { Refactoring } from './refactoring';

const ALWAYS_DEFINED = /^(ansible_(facts|os_family|distribution\w*|architecture|pkg_mgr|system)|group_names|inventory_hostname)$/;
const GUARD = /\bis\s|\bin\s+[a-z_]|\|\s*(length|count|default|d)\b|^\s*(not\s+)?[\w.]+\s*$/;

/** Line breaks in strings stay. */
const onOneLine = (text: string): string =>
  text.replace(/("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\s*\n\s*/g, (_, string?: string) => string ?? ' ');

/** A map's conditions are all evaluated before 2.19, so one that guards a later one must stay with it. */
function keepingGuards(operands: readonly Expr[], source: string): Expr[][] {
  const names = (expression: Expr): string[] => freeNames({ expression, errors: [] }).map(({ name }) => name);
  const guards = (guard: Expr, later: Expr): boolean => {
    const text = source.slice(guard.start, guard.end);
    return (
      GUARD.test(text) &&
      names(guard).some(
        (name) => names(later).includes(name) && (!ALWAYS_DEFINED.test(name) || /\bdefined\b|\bin\s+ansible_facts\b/.test(text)),
      )
    );
  };
  const groups: Expr[][] = [];
  for (const operand of operands) {
    const first = groups.findIndex((group) => group.some((each) => guards(each, operand)));
    groups.push([...(first < 0 ? [] : groups.splice(first).flat()), operand]);
  }
  return groups;
}

function listEdit(
  { key, value }: YamlEntry,
  scalar: YamlScalar,
  items: (inFlow: boolean) => string[],
  inFlow: boolean,
  step: string,
): TextEdit {
  const { file, start, end } = scalar;
  if (value.kind === 'seq' ? value.flow : inFlow)
    return { start, end, text: value.kind === 'seq' ? items(true).join(', ') : `[${items(true).join(', ')}]` };
  const isBlock = scalar.style === 'literal' || scalar.style === 'folded';
  const header = isBlock ? (/^\S+([ \t]+#.*)/.exec(file.slice(scalar))?.[1] ?? '') : '';
  if (value.kind === 'seq') {
    const dash = `${file.eol}${indentOf({ file, ...itemSpan(value, value.items.indexOf(scalar)) })}- `;
    return {
      start,
      end,
      text: items(false)
        .map((item, index) => (index === 0 ? item + header : item))
        .join(dash),
    };
  }
  const comment = /[ \t]+#.*/.exec(file.text.slice(key.end, start))?.[0] ?? header;
  return {
    start: key.end,
    end,
    text: `:${comment}${items(false)
      .map((item) => `${file.eol}${indentOf(key)}${step}- ${item}`)
      .join('')}`,
  };
}

export const splitAnd: Refactoring = {
  id: 'split-and',
  kind: 'rewrite',
  offer(place) {
    const { site, yamlPath, file } = place.cursor;
    const scalar = site?.scalar;
    const entry = yamlPath.findLast(isEntry);
    if (!site || !scalar || !entry || !/\band\b/.test(site.template.source)) return undefined;
    const found = site.isCondition ? undefined : mapAt(place);
    const map = found?.map.form === 'conditions' && found.entry === entry ? found.map : undefined;
    const expression = (site.isCondition && site.mode === 'condition') || map ? soleExpression(site.template, !map) : undefined;
    const operands = expression ? operandsOf(expression, 'and') : [];
    // An anchor or tag would go with the first part alone.
    if (operands.length < 2 || /[&!]\S*\s+$/.test(file.text.slice(entry.key.end, scalar.start).replace(/\s#.*/g, ''))) return undefined;
    const { source } = site.template;
    const textOf = (group: readonly Expr[]): string =>
      group
        .map((each) => (group.length > 1 ? extentOf(each) : each))
        .map(({ start, end }) => onOneLine(source.slice(start, end)))
        .join(' and ');
    return {
      title: 'Split "and" into a list',
      propose() {
        const conditions = (map ? keepingGuards(operands, source) : operands.map((each) => [each])).map(textOf);
        if (conditions.length < 2)
          throw new InputError('One part guards the other, and ansible-core before 2.19 evaluates every condition of a map.');
        const style = scalar.style === 'single' || scalar.style === 'double' ? scalar.style : 'plain';
        const items = (inFlow: boolean): string[] =>
          conditions.map((each) =>
            !map ? formatScalar(each, style, inFlow) : style === 'single' ? formatScalar(`{{ ${each} }}`, style) : conditionItem(each),
          );
        const holder = yamlPath[yamlPath.indexOf(entry) - 1];
        const inFlow = holder !== undefined && 'flow' in holder && holder.flow;
        const edit = listEdit(entry, scalar, items, inFlow, map ? listIndentOf(map.node) : '  ');
        return { edits: [{ path: file.path, edits: [edit] }], conditions, changesMap: map !== undefined };
      },
    };
  },
};
