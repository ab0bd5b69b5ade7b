import { expect, test } from 'vitest';
import { Analysis } from '../../server/src/plan/query/analysis';
import { checkAnalysis } from '../../server/src/rules/engine/check';
import { RULES } from '../../server/src/rules/registry';
import { parseFixture } from '../support/project';
import { sweepNow } from '../support/sweep';
import { checkFiles, show } from './harness';

// A sweep empties some caches and leaves others, and rules must not mix the two.
test.each(RULES)('the example of $id gets the same findings after a sweep', ({ manual: { bad, scenario } }) => {
  const { analysis } = checkFiles(parseFixture(bad).files, scenario);
  const before = checkAnalysis(analysis).map(show);
  sweepNow();
  expect(checkAnalysis(new Analysis(analysis.setup)).map(show)).toEqual(before);
});
