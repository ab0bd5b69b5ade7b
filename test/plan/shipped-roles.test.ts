import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { normalizePath } from '../../server/src/base/paths';
import { analyse } from '../../server/src/plan/query/analysis';
import { planJson } from '../../server/src/plan/query/plan-json';
import { targetAt } from '../../server/src/plan/setup/setup';
import { diskFileSystem } from '../../server/src/project/disk-file-system';
import { looksLikeRole } from '../../server/src/project/role';
import { Workspace } from '../../server/src/project/workspace';
import { ANSIBLE_BIN } from '../support/real-ansible';

const below = (folder: string) =>
  existsSync(folder)
    ? readdirSync(folder, { withFileTypes: true })
        .filter((each) => each.isDirectory())
        .map(({ name }) => join(folder, name))
    : [];

test.skipIf(!ANSIBLE_BIN)(
  'every role of the ansible package plans on every host',
  () => {
    const about = execFileSync(join(ANSIBLE_BIN!, 'ansible-playbook'), ['--version'], {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const collections = join(dirname(/python module location = (.*)/.exec(about)![1]!), 'ansible_collections');
    const workspace = new Workspace(diskFileSystem);
    const roles = below(collections)
      .flatMap(below)
      .flatMap((collection) => below(join(collection, 'roles')))
      .map(normalizePath)
      .filter((path) => looksLikeRole(workspace, path));
    let tasks = 0;
    for (const path of roles) {
      const { setup, plans } = analyse(targetAt(workspace, path, collections), { hosts: ['all'] });
      tasks += planJson(setup, plans, collections).hosts.reduce((sum, host) => sum + host.tasks.length, 0);
    }
    expect(roles.length).toBeGreaterThan(50);
    expect(tasks).toBeGreaterThan(20_000);
  },
  600_000,
);
