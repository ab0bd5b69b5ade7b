import { overlaps } from '../findings';
import type { Rule } from '../rule';
import { isYamlProblem } from './yaml-syntax';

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
    const explained = context.findings.filter(({ severity }) => severity !== 'hint').map(({ location }) => location);
    for (const plan of [...context.plans, ...context.variants]) {
      for (const problem of plan.problems) {
        const { kind, location, message } = problem;
        if (kind !== 'refused' || isYamlProblem(context.project, problem)) continue;
        if (explained.some((each) => each.file.path === location.file.path && overlaps(each, location))) continue;
        const why = message.replace(/^Ansible refuses to start: /, '').replace(/\.$/, '');
        context.reportOn({ plan }, { key: why, location, severity: 'error', message: (hosts) => `Ansible refuses to start on ${hosts}: ${why}.` });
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
      \`roles_path\` or \`collections_path\` in \`.rolecast.yml\`.`,
    bad: `
      - ping:
      #- meta/main.yml
      dependencies: [example.firewall]`,
    good: `
      - ping:
      #- meta/main.yml
      dependencies: []`,
  },
  isFallback: true,
  check(context) {
    for (const { kind, location, message } of context.plans.flatMap(({ problems }) => problems)) {
      const isOwn = kind === 'unresolved' && context.documents.some(({ file, problems }) => file === location.file && problems.length === 0);
      if (isOwn) context.report({ location, severity: 'hint', message });
    }
  },
};
