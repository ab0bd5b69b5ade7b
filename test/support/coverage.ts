import type { Analysis } from '../../server/src/plan/query/analysis';
import { checkAnalysis } from '../../server/src/rules/engine/check';
import { Coverage } from '../../server/src/rules/engine/coverage';

export function coverageOf(analysis: Analysis) {
  const coverage = new Coverage();
  checkAnalysis(analysis, { coverage });
  return coverage;
}
