import { describe, expect, test } from 'vitest';
import { reasonOf } from '../../server/src/plan/query/explain';
import { taskRows } from '../../server/src/plan/query/matrix';
import { analyseFixture, parseFixture } from '../support/project';
import { ANSIBLE_BIN, ansibleVersion, plannedVerdicts, realVerdicts } from '../support/real-ansible';
import { SEMANTICS_CASES } from './semantics-cases';

const version = ANSIBLE_BIN && (await ansibleVersion());

describe.each(Object.entries(SEMANTICS_CASES))('%s', (_name, { fixture, scenario, args }) => {
  const planOn = (ansible: string) =>
    analyseFixture(fixture, { hosts: ['debian-12'], groups: [], ansible, ...scenario }, 'site.yml').plans[0]!;

  test.each([
    ['old', '2.17'],
    ['new', '2.20'],
  ])('has the verdicts that its names say, in the %s dialect', (dialect, ansible) => {
    const plan = planOn(ansible);
    const expected = (name: string) => new RegExp(`(?:^|${dialect}: )(skipped|fails)`).exec(name)?.[1] ?? 'runs';
    const steps = plan.steps.filter(
      (step) => step.verdict !== 'skipped' || !plan.steps.some((other) => other.task === step.task && other.verdict === 'runs'),
    );
    const wrong = steps.filter(({ task, verdict }) => verdict !== expected(task.name));
    expect(wrong.map((step) => `${step.task.node.file.slice(step.task.node)}: ${step.verdict}, ${reasonOf(step)}`)).toEqual([]);
    expect(taskRows([plan]).length).toBeGreaterThan(3);
    expect(plan.problems).toEqual([]);
  });

  test.skipIf(!version)('agrees with real ansible-core', async () => {
    expect(plannedVerdicts(planOn(version!))).toEqual(await realVerdicts(parseFixture(fixture).files, args));
  });
});
