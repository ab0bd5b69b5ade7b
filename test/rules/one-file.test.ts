import { expect, test } from 'vitest';
import { checkAnalysis } from '../../server/src/rules/engine/check';
import { RULES } from '../../server/src/rules/registry';
import { parseFixture } from '../support/project';
import { checkFiles, show } from './harness';

// Rules skip work for the files that are not asked for. The editor asks for one.
test.each(RULES)('each file of the example of $id gets the same findings alone', ({ manual: { bad, scenario } }) => {
  const { files } = parseFixture(bad);
  const { analysis } = checkFiles(files, scenario);
  const all = checkAnalysis(analysis);
  for (const only of Object.keys(files))
    expect(checkAnalysis(analysis, { only }).map(show)).toEqual(all.filter(({ location }) => location.file.path === only).map(show));
});
