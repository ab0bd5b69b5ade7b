import { accessOf, accessPath } from '../../jinja/access-paths';
import type { Rule } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { finderOf } from '../expressions/subexpressions';

const outputsIn = finderOf(['attribute', 'item'], (node) => {
  const { object, key = '' } = accessOf(node) ?? {};
  return object?.kind === 'name' && /^(std(out|err)(_lines)?|rc|stat|files|content|json)$/.test(key);
});

export const loopedResult: Rule = {
  id: 'looped-result',
  manual: {
    summary: 'A task reads `stdout`, `rc` or `stat` of a result that was registered by a loop.',
    why: 'A loop registers a list under `results`, with one result for each item. The output is only there.',
    bad: `
      - name: Ask for the versions
        command: "{{ item }} --version"
        loop: [git, tar]
        register: versions
      - name: Show them
        debug:
          msg: "{{ versions.stdout }}"`,
    good: `
      - name: Ask for the versions
        command: "{{ item }} --version"
        loop: [git, tar]
        register: versions
      - name: Show them
        debug:
          msg: "{{ versions.results | map(attribute='stdout') | list }}"`,
  },
  check(context) {
    for (const expr of context.sites.find(outputsIn)) {
      const { flow, reach } = expressionsOf(context);
      const [name = '', key = ''] = accessPath(expr.node) ?? [];
      const tasks = flow.registrarsOf(name);
      const place = tasks[0]?.node.get('register');
      // Inside the loop itself, the variable is the result of the item at hand.
      if (!place || !tasks.every((task) => task.loop && task !== expr.site.owner)) continue;
      context.report({
        location: expr.location,
        severity: reach.usesOf(name).some((use) => use.site.owner === expr.site.owner && use.hasFallback) ? 'hint' : 'warning',
        message: `\`${name}\` is registered by a loop, so it has no \`${key}\`. Each item of \`${name}.results\` has its own.`,
        related: [{ location: place, message: 'It is registered here' }],
      });
    }
  },
};
