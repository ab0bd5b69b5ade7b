import assert from 'node:assert/strict';
import { join } from 'node:path';
import { npm } from '../../scripts/lib/project.mjs';
import { temporaryFolder } from '../../scripts/lib/temporary.mjs';
import { assertPlansBaseline, installCommand } from './support/command';

describe('the command installed from npm pack', () => {
  let files: string[];
  let rolecast: ReturnType<typeof installCommand>;

  before(() => {
    const folder = temporaryFolder();
    const [tarball] = JSON.parse(npm(['pack', '--json', '--pack-destination', folder], { stdio: 'pipe' }));
    files = tarball.files.map(({ path }: { path: string }) => path);
    rolecast = installCommand(join(folder, tarball.filename));
  });

  it('ships the licences, and no source, source map or editor code', () => {
    assert.ok(files.includes('LICENSE') && files.includes('dist/THIRD-PARTY-NOTICES.txt'));
    assert.deepEqual(
      files.filter((file) => /\.(map|tsx?|ya?ml)$|extension|panel/.test(file)),
      [],
    );
  });

  it('plans the example role', () => assertPlansBaseline(rolecast));

  it('finds the libraries that it loads on first use', () => {
    assert.match(
      rolecast(
        'eval',
        "{{ {'a': {'b': 'found'}} | community.general.json_query('a.b') | regex_replace('f', 'r') }}",
        '--host',
        'debian-12',
      ),
      /round/,
    );
  });
});
