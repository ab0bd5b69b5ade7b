import { rolecast } from '../support/project';

/** The findings of `check .`, as its JSON has them. */
export const reported = async (fixture, ...flags) =>
  JSON.parse((await rolecast(fixture, ['check', '.', '--format', 'json', ...flags])).stdout).findings;

/** The rules of those that are no hints. */
export const loud = async (fixture, ...flags) =>
  (await reported(fixture, ...flags)).filter(({ severity }) => severity !== 'hint').map(({ rule }) => rule);
