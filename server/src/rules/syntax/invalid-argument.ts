import { encloses } from '../../base/source';
import { OMIT, type Value } from '../../jinja/values';
import { hasTemplates } from '../../model/values';
import { expandQuietly } from '../../plan/query/scope';
import { isOwnStep, type Step } from '../../plan/query/steps';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { isEmpty } from '../placeholders';

const VALIDATION = 'validate_argument_spec';

const isUnset = (value: Value): boolean => value === OMIT || isEmpty(value);

/** The checks of the roles that the target itself calls. */
function ofCalledRoles({ plans, role }: RuleContext): Visit[] {
  const isOfCall = ({ module, frame: { roles } }: Step): boolean => module === VALIDATION && roles.length > 0 && roles[1] === role;
  return plans.flatMap((plan) => plan.steps.filter(isOfCall).map((step) => ({ plan, step, run: step.deciding })));
}

export const invalidArgument: Rule = {
  id: 'invalid-argument',
  manual: {
    summary: 'A value that the role’s own `argument_specs` refuses, or a spec that Ansible cannot apply.',
    why: `
      Ansible checks a role's variables against its spec before the first task: types, \`elements\`, \`choices\`, and the options inside an
      option. Each parameter of the call must be an option too. An empty default, which the user is meant to replace, is a hint.`,
    bad: `
      - ping:
      #- defaults/main.yml
      web_mode: turbo
      #- meta/argument_specs.yml
      argument_specs:
        main:
          options:
            web_mode: { type: str, choices: [plain, tls] }`,
    good: `
      - ping:
      #- defaults/main.yml
      web_mode: plain
      #- meta/argument_specs.yml
      argument_specs:
        main:
          options:
            web_mode: { type: str, choices: [plain, tls] }`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const visit of [...context.visitsTo(VALIDATION), ...ofCalledRoles(context)]) {
      const { plan, step, run } = visit;
      const { fault } = run;
      // A value that only a variant tried is `dead-option`'s to report.
      if (fault?.kind !== 'arguments' || !fault.location || plan.assumptions.length > 0) continue;
      context.claim(run);
      const binding = run.scope.binding(fault.names?.[0] ?? '');
      const isPlaceholder =
        binding?.level === 'role default' && isUnset(expandQuietly(run.scope, binding.definition.value) ?? binding.definition.value);
      const written = binding?.definition.location;
      const call = step.frame.role?.call?.node;
      const isOfCall = written !== undefined && call !== undefined && encloses(call, written);
      if (!isOfCall && !isOwnStep(context.setup, step)) continue;
      const [location, other] = isOfCall ? [written, fault.location] : [fault.location, written];
      context.reportOn(visit, {
        key: fault.message,
        location,
        onAnySystem: !binding || (binding.level === 'role default' && !hasTemplates(binding.definition.value)),
        severity: isPlaceholder ? 'hint' : 'error',
        message: (hosts) => `Fails on ${hosts}${isPlaceholder ? ', unless the user sets it' : ''}: ${fault.message}.`,
        related:
          other && other !== location
            ? [{ location: other, message: isOfCall ? 'The option is described here.' : 'The value is set here.' }]
            : [],
      });
    }
  },
};
