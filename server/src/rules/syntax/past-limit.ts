import type { Rule } from '../engine/rule';

const nested = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);

export const pastLimit: Rule = {
  id: 'past-limit',
  manual: {
    summary: "A file, an expression or a plan that is past one of Rolecast's limits.",
    why: 'What lies past [a limit](../limits.md) is not checked, so the check fails, though Ansible may well run it. Split it, or list the file under `exclude` in `.rolecast.yml`.',
    bad: `
      - debug:
          msg: ${nested(101)}`,
    good: `
      - debug:
          msg: ${nested(2)}`,
  },
  readsBrokenText: true,
  checkFile({ project, file, document, sites, report }) {
    const problems =
      document?.problems ?? (project.workspace.isTooLarge(file.path) ? (project.workspace.document(file.path)?.problems ?? []) : []);
    for (const { kind, start, end, message } of problems)
      if (kind === 'limit') report({ location: { file, start, end }, severity: 'error', message });
    for (const { errors, location } of sites.all) {
      const limit = errors.find((error) => error.limit)?.limit;
      if (limit)
        report({ location, severity: 'error', message: `This Jinja is not checked, as it is past a limit of Rolecast's: ${limit}.` });
    }
  },
  check(context) {
    for (const { kind, location, message } of context.plans.flatMap(({ problems }) => problems)) {
      if (kind === 'limit') context.report({ location, severity: 'error', message });
    }
  },
};
