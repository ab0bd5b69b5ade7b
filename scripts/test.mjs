// Usage: npm test [-- PART [FILTER...]]      PART: unit, grammar, vscode, ui or install. FILTER: a piece of a test file's name.
import { main } from './lib/project.mjs';
import { MissingTool } from './tools.mjs';
import './build.mjs';

const PARTS = ['unit', 'grammar', 'vscode', 'ui', 'install'];
const [chosen, ...filters] = process.argv.slice(2);

async function runPart(name) {
  console.log(`\n=== ${name} ===`);
  try {
    const parts = await import('./test/parts.mjs');
    const counts = await parts[name](filters);
    if (counts.passed + counts.failed === 0) throw new Error('No test ran.');
    return { ...counts, summary: `${counts.passed} of ${counts.passed + counts.failed} tests pass` };
  } catch (error) {
    // A part may be left out only where nobody asked for it by name, and never in CI.
    if (error instanceof MissingTool && !chosen && !process.env.CI) return { passed: 0, failed: 0, summary: `NOT RUN. ${error.message}` };
    console.error(error.message);
    return { passed: 0, failed: 1, summary: `FAILED. ${error.message.split('\n')[0]}` };
  }
}

await main(async () => {
  if (chosen && !PARTS.includes(chosen)) throw new Error(`There is no test part "${chosen}". The parts are ${PARTS.join(', ')}.`);
  const results = [];
  for (const name of chosen ? [chosen] : PARTS) results.push({ name, ...(await runPart(name)) });
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  console.log(['', ...results.map(({ name, summary }) => `${name.padEnd(8)} ${summary}`)].join('\n'));
  // A failed test may have left a browser or a server running, which would keep Node alive.
  process.stdout.write(`${total('passed')} passed, ${total('failed')} failed\n`, () => process.exit(total('failed') > 0 ? 1 : 0));
});
