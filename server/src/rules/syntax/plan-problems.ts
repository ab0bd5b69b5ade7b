import { isFactName, type HostPlan } from '../../plan/query/steps';
import type { RuleContext } from '../engine/context';
import { freeNamesIn } from '../expressions/spots';
import { fixIn, overlaps } from '../engine/findings';
import type { Rule } from '../engine/rule';
import { yamlProblemBehind } from './yaml-syntax';

/** A plan follows such an import all the same, so that the rest of the role is checked. */
function checkImportsByFact(context: RuleContext): void {
  for (const site of context.sites) {
    const { owner, keyword, template, location } = site;
    if (
      owner?.kind !== 'task' ||
      owner.inclusion?.dynamic !== false ||
      keyword !== owner.module ||
      /\bd(efault)?\(|defined/.test(template.source)
    )
      continue;
    const fact = freeNamesIn(site)
      .map(({ node }) => node.name)
      .find(isFactName);
    const isGiven = ({ scope }: HostPlan): boolean => scope.bindings(fact ?? '').some(({ definition }) => definition.node !== undefined);
    if (fact === undefined || context.plans.some(isGiven)) continue;
    const [
      module,
      {
        moduleLocation: { start, end },
      },
    ] = [owner.module.replace('import_', 'include_'), owner];
    context.report({
      location,
      severity: 'error',
      message: `Ansible refuses to start: imports are read before there are any facts, so \`${fact}\` is undefined. Use \`${module}\`.`,
      fixes: () => [fixIn(location, `Use \`${module}\``, false, [{ start, end, text: module }])],
    });
  }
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
    checkImportsByFact(context);
    const explained = context.findings.filter(({ severity }) => severity !== 'hint').map(({ location }) => location);
    for (const plan of [...context.plans, ...context.variants]) {
      for (const problem of plan.problems) {
        const { kind, location, reason } = problem;
        if (kind !== 'refused' || yamlProblemBehind(context.project, problem)) continue;
        if (explained.some((each) => each.file.path === location.file.path && overlaps(each, location))) continue;
        context.reportOn(
          { plan },
          { key: reason, location, severity: 'error', message: (hosts) => `Ansible refuses to start on ${hosts}: ${reason}.` },
        );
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
