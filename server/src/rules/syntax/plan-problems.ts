import { encloses, type Location } from '../../base/source';
import type { ExpressionSite } from '../../model/expressions';
import { refusedDeed } from '../../plan/query/steps';
import type { Fix, Rule, RuleContext } from '../engine/rule';
import { findingsAt } from '../findings-at';
import { replaceWith } from '../fixes/fix';
import { yamlProblemBehind } from './yaml-syntax';

/** Where the name of an import needs a variable, an include may have it by the time that it runs. */
function includeInstead({ sites }: RuleContext, location: Location): Fix[] {
  const isImport = ({ owner, keyword }: ExpressionSite): boolean =>
    owner?.kind === 'task' && keyword === owner.module && encloses(owner.node, location);
  const task = sites.all.find(isImport)?.owner;
  if (task?.kind !== 'task' || task.inclusion?.dynamic !== false) return [];
  const module = task.module.replace('import_', 'include_');
  return replaceWith(task.moduleLocation, module, `Use \`${module}\``);
}

export const refusedToStart: Rule = {
  id: 'refused-to-start',
  manual: {
    summary: 'An import or a dependency that keeps Ansible from starting.',
    why: `
      Imports and dependencies are resolved before the first task runs. A missing file, a circle, or a name that needs a fact stops the whole
      run, whatever the \`when\` beside it says. A name that depends on the host needs \`include_tasks\`.`,
    bad: `
      - import_tasks: instal.yml
      #- tasks/install.yml
      - ping:`,
    good: `
      - import_tasks: install.yml
      #- tasks/install.yml
      - ping:`,
  },
  isFallback: true,
  check(context) {
    for (const plan of [...context.plans, ...context.variants]) {
      for (const problem of plan.problems) {
        const { kind, location, reason, tooEarly } = problem;
        if (kind !== 'refused' || yamlProblemBehind(context.project, problem)) continue;
        if (findingsAt(context, location).some(({ severity }) => severity !== 'hint')) continue;
        const message = (hosts: string): string => `Ansible refuses to ${refusedDeed(problem)} on ${hosts}: ${reason}`;
        const endedBy = tooEarly === undefined ? [] : [tooEarly];
        const fixes = (): Fix[] => includeInstead(context, location);
        context.reportOn({ plan }, { key: reason, location, severity: 'error', endedBy, message, fixes });
      }
    }
  },
};

export const notFollowed: Rule = {
  id: 'not-followed',
  manual: {
    summary: 'A role, playbook or vars file that is not in the project.',
    why: `
      It may set any variable, so more of what follows it is \`depends\`, and fewer faults are found. Install it, or add its folder to
      \`roles_path\` or \`collections_path\` in \`.rolecast.yml\`. \`check --coverage\` always lists it. It is a finding only if
      \`.rolecast.yml\` gives this rule a level.`,
    bad: `
      - ping:
      #- meta/main.yml
      dependencies: [example.firewall]
      #- .rolecast.yml
      rules: { not-followed: warning }`,
    good: `
      - ping:
      #- meta/main.yml
      dependencies: []`,
  },
  isFallback: true,
  check(context) {
    if (!context.project.config.rules.has('not-followed')) return;
    for (const { kind, location, message } of context.plans.flatMap(({ problems }) => problems)) {
      const isOwn =
        kind === 'unresolved' && context.documents.some(({ file, problems }) => file === location.file && problems.length === 0);
      if (isOwn) context.report({ location, severity: 'hint', message });
    }
  },
};
