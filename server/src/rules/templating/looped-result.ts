import { accessOf, finderOf, hasFallback, locationOf } from '../expressions/subexpressions';
import { expressionsOf } from '../expressions/expression-index';
import type { Rule } from '../engine/rule';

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
    for (const expr of context.sites.flatMap(outputsIn)) {
      const expressions = expressionsOf(context);
      const { object, key = '' } = accessOf(expr.node) ?? {};
      const name = object?.kind === 'name' ? object.name : '';
      const tasks = (expressions.flow.assignments.get(name) ?? []).map(({ task }) => task);
      // Inside the loop itself, the variable is the result of the item at hand.
      const isLooped = tasks.every((task) => task?.register === name && task.loop && task !== expr.site.owner);
      const place = tasks[0]?.node.get('register');
      const isAsked = (): boolean => expressions.reach.usesOf(name).some((use) => use.site.owner === expr.site.owner && hasFallback(use));
      if (!place || !isLooped) continue;
      context.report({
        location: locationOf(expr),
        severity: isAsked() ? 'hint' : 'warning',
        message: `\`${name}\` is registered by a loop, so it has no \`${key}\`. Each item of \`${name}.results\` has its own.`,
        related: [{ location: place, message: 'It is registered here' }],
      });
    }
  },
};
