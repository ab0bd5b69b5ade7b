import { isTemplated } from '../../jinja/template';
import { textOf } from '../../model/values';
import type { Rule } from '../engine/rule';
import { packageVisits } from '../visits/arguments';
import { roleWithMap } from './examples';
import { packageMapsOfTarget, readsMap } from './maps';

export const packageNameNotTemplated: Rule = {
  id: 'package-name-not-templated',
  manual: {
    summary: 'A key of a package map that holds a template.',
    why: 'Ansible templates the values of a mapping, not its keys. The package manager is asked for the braces as they are, and installs nothing.',
    bad: roleWithMap(`
        "{{ time_package }}": []
      time_package: chrony`),
    good: roleWithMap(`
        chrony:
          - "{{ time_package == 'chrony' }}"
      time_package: chrony`),
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const map of packageMapsOfTarget(context)) {
      for (const { key } of map.node.entries.filter((entry) => isTemplated(textOf(entry.key) ?? ''))) {
        for (const visit of packageVisits(context)) {
          const { task } = visit.step;
          // A key that passes through a loop's item or another variable is templated there.
          const isDirect = !task.loop && /\bdict2items\b/.test(task.node.file.slice(task.arguments.get('name')?.location ?? key));
          if (!isDirect || !visit.run.packages?.some(({ name }) => name === key.value) || !readsMap(visit, map)) continue;
          context.reportOn(visit, {
            location: key,
            severity: 'error',
            message: (hosts) =>
              `A key is not templated, so on ${hosts} the package manager is asked for \`${textOf(key) ?? ''}\`. Give each name an entry, with a condition.`,
            related: [{ location: task.node, message: 'The task that fails.' }],
          });
        }
      }
    }
  },
};
