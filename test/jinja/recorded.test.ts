import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evalLine } from '../../server/src/cli/eval-lines';
import { NEW } from './harness';

// The inputs are model-written. Every result was recorded from the version of ansible-core that it is listed under.
// A `quirk` is an accident of Ansible that is not worth copying; `differs` marks a corner where we answer otherwise, or not at all.
describe.each(['expressions.jsonl', 'plugins.jsonl'])('%s', (file) => {
  const lines = readFileSync(new URL(file, import.meta.url), 'utf8')
    .trim()
    .split('\n');

  test.each(['2.14', '2.17', '2.18', '2.20'].filter((version) => lines.some((line) => line.includes(`"${version}":{`))))(
    'agrees with %s',
    (version) => {
      const minor = Number(version.slice(2));
      for (const line of lines) {
        const {
          id,
          source,
          quirk,
          differs,
          unordered,
          expect: { [version]: truth },
        } = JSON.parse(line);
        if (quirk || differs || !truth) continue;
        const answer = JSON.parse(evalLine(line, { native: minor >= 19, minor }));
        const view = (value) => (unordered && Array.isArray(value) ? value.map((item) => JSON.stringify(item)).sort() : value);
        const label = `${id}: ${source}`;
        if (!truth.error) expect.soft(view(answer.value), label).toEqual(view(truth.value));
        else if (truth.error === true) expect.soft(answer, label).toHaveProperty('error');
        else expect.soft(answer.error, label).toBe(truth.error);
      }
    },
  );
});

test.each(['', '{', '[1]', '{"source": 1}', '{"mode": "if", "source": ""}', '{"source": "", "vars": []}'])(
  'the malformed line %j is an error',
  (line) => {
    expect(JSON.parse(evalLine(line, NEW)).error).toBe('other');
  },
);

test('an unknown result names its cause', () => {
  expect(evalLine(`{"source": "{{ lookup('env', 'HOME') }}/bin"}`, NEW)).toBe(`{"unknown":"lookup('env', 'HOME')"}`);
});
