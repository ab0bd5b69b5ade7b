import type { Fix, Rule } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { Subexpression, wholeOf } from '../expressions/subexpressions';

/** None where the braces build a name, or a part of a string. */
function withoutBraces(first: Subexpression): Fix[] {
  const { site } = first;
  const { source } = site.template;
  let [text, at] = ['', 0];
  for (const node of site.nodes) {
    if (node.kind !== 'output') continue;
    const [before = '', after = ''] = [source[node.start - 1], source[node.end]];
    const isQuoted = /['"]/.test(before) && before === after;
    const prefix = text + source.slice(at, node.start - Number(isQuoted));
    if (/['"]/.test(prefix.replace(/'[^']*'|"[^"]*"/g, '')) || (!isQuoted && /[\w.]/.test(before + after))) return [];
    const expr = first.at(node.expression);
    text = prefix + (isQuoted ? `${expr.operand} | string` : expr.node.kind === 'filter' ? `(${expr.source})` : expr.operand);
    at = node.end + Number(isQuoted);
  }
  return first.replace('Remove the braces', text, { start: 0, end: at });
}

export const bracesInCondition: Rule = {
  id: 'braces-in-condition',
  manual: {
    summary: 'A part of a condition is in `{{ }}`.',
    why:
      'A condition is already an expression. Up to ansible-core 2.18 the braces were filled in first; from 2.19 on the task fails. ' +
      'Braces around the whole condition, or inside a string, still work, and are left alone.',
    bad: `
      - name: Say that there are many workers
        debug:
          msg: Many
        when: "{{ workers }} > 2"
      #- defaults/main.yml
      workers: 4`,
    good: `
      - name: Say that there are many workers
        debug:
          msg: Many
        when: workers > 2
      #- defaults/main.yml
      workers: 4`,
  },
  check(context) {
    const { dialect, version } = context.setup.semantics;
    const { native } = dialect;
    for (const site of context.sites.all) {
      if (!site.isCondition || site.mode !== 'text' || site.errors.length > 0 || wholeOf(site)) continue;
      const first = site.nodes.find((node) => node.kind === 'output');
      if (!first || !site.nodes.every(({ kind }) => kind === 'text' || kind === 'output')) continue;
      const expr = new Subexpression(site, first.expression);
      context.report({
        location: site.location,
        severity: native ? expressionsOf(context).severityOfFailure(expr) : 'hint',
        message: `${native ? `ansible-core ${version} fails` : 'From 2.19 on, ansible-core fails'} on \`{{ }}\` around a part of a condition. Write the variables without braces.`,
        fixes: () => withoutBraces(expr),
      });
    }
  },
};
