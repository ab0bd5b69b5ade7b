import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { complete, TRIGGER_CHARACTERS } from '../../server/src/ide/completion/complete';
import { cursorAt, PLACEHOLDER, typingCursorAt } from '../../server/src/ide/cursor';
import { hover } from '../../server/src/ide/hover/hover';
import { currentPlans } from '../../server/src/ide/ready-plans';
import { Session } from '../../server/src/ide/session';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { Workspace } from '../../server/src/project/workspace';

const EXAMPLES = join(import.meta.dirname, '../../examples');
const names = readdirSync(EXAMPLES, { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.(yml|j2|cfg)$/.test(name))
  .sort();
const files = Object.fromEntries(
  names.map((name) => [`/project/${name.replaceAll('\\', '/')}`, readFileSync(join(EXAMPLES, name), 'utf8')]),
);
const manners = { uriOf: (path: string) => `file://${path}` };

test('completion and hover answer at any offset of half-typed files', () => {
  const workspace = new Workspace(new MemoryFileSystem(files), ['/project']);
  const session = new Session(workspace, { hosts: ['debian-12', 'rocky-9'] });
  const paths = Object.keys(files).filter((path) => !path.endsWith('.cfg'));
  const typing = fc.record({
    path: fc.constantFrom(...paths),
    at: fc.noBias(fc.nat(100_000)),
    cut: fc.constantFrom('nothing', 'line', 'file'),
    typed: fc.constantFrom('', '', ...TRIGGER_CHARACTERS, '{{ ', '\n', '(', 'é😀'),
    eol: fc.constantFrom('\n', '\r\n'),
  });
  let answers = 0;
  fc.assert(
    fc.property(typing, ({ path, at, cut, typed, eol }) => {
      const whole = files[path]!;
      const [before, after] = [whole.slice(0, at % whole.length) + typed, whole.slice(at % whole.length)].map((part) =>
        part.replaceAll('\n', eol),
      ) as [string, string];
      workspace.edit(path, before + (cut === 'file' ? '' : cut === 'line' ? after.replace(/^.*/, '') : after));
      const ready = currentPlans(session, path);
      const items = complete(workspace, typingCursorAt(session, path, before.length)!, ready, manners);
      const found = hover(workspace, cursorAt(session, path, before.length)!, ready, manners);
      const shown = items.slice(0, 3).map((item) => [item, item.doc?.()]);
      expect(JSON.stringify([shown, found])).not.toContain(PLACEHOLDER);
      if (found) expect(found.span.end).toBeLessThanOrEqual(workspace.source(path)!.text.length);
      answers += Number(items.length > 0) + Number(found !== undefined);
      workspace.close(path);
    }),
    { seed: 5, numRuns: Number(process.env.ROLECAST_SWEEP ?? 500) },
  );
  expect(answers).toBeGreaterThan(150);
}, 600_000);
