import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { Unknown } from '../../server/src/jinja/unknown';
import { valuesTable } from '../../server/src/model/variables';
import { analyse, Analysis } from '../../server/src/plan/query/analysis';
import { planJson } from '../../server/src/plan/query/plan-json';
import type { Scenario } from '../../server/src/plan/setup/scenario';
import { setUp, targetAt } from '../../server/src/plan/setup/setup';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { Workspace } from '../../server/src/project/workspace';
import { ROOT } from '../support/project';
import { ANSIBLE_BIN, ansibleVersion, plannedVerdicts, realVerdicts } from '../support/real-ansible';
import { generatedRole, roleForManyHosts, VARIABLES } from './generated-roles';

const seed = Number(process.env.SEED ?? 1);
const toYaml = (data: unknown) => stringify(data, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
const filesOf = (role: object, name: string) =>
  Object.fromEntries(Object.entries(role).map(([path, data]) => [`${ROOT}/roles/${name}/${path}`, toYaml(data)]));
const open = (files: Record<string, string>) => new Workspace(new MemoryFileSystem(files), [ROOT]);
const planOf = (files: Record<string, string>, path: string, scenario: Scenario) =>
  analyse(targetAt(open(files), `${ROOT}/${path}`, ROOT), { hosts: ['debian-12'], ...scenario }).plans[0]!;

test.skipIf(!ANSIBLE_BIN)('generated roles have the verdicts that real ansible-core gives', async () => {
  const roles = fc.sample(generatedRole, { seed, numRuns: 25 });
  // Each role has a host of its own, so that none sees the facts of another.
  const plays = roles.map((_, index) => ({ hosts: `node${index}`, gather_facts: false, roles: [`r${index}`] }));
  const files: Record<string, string> = Object.assign(
    { [`${ROOT}/site.yml`]: toYaml(plays), [`${ROOT}/hosts`]: `node[0:${roles.length}]\n` },
    ...roles.map((role, index) => filesOf(role, `r${index}`)),
  );
  const [real, ansible] = await Promise.all([realVerdicts(files), ansibleVersion()]);
  const planned: Record<string, string> = Object.assign(
    {},
    ...roles.map((_, index) => plannedVerdicts(planOf(files, `roles/r${index}`, { ansible, alone: true }))),
  );
  const undecided = Object.keys(planned).filter((place) => planned[place] === 'depends');
  const decided = (verdicts: Record<string, string>) =>
    Object.entries(verdicts)
      .filter(([place]) => !undecided.includes(place))
      .sort();
  expect(decided(planned)).toEqual(decided(real));
  expect(Object.keys(planned).length).toBeGreaterThan(100);
  expect(undecided.length).toBeLessThan(Object.keys(planned).length / 10);
});

test('making a variable unknown never turns a definite verdict into another', () => {
  fc.assert(
    fc.property(generatedRole, fc.constantFrom(...VARIABLES), fc.constantFrom('2.18', '2.20'), (role, name, ansible) => {
      // With failures ignored, what follows a task does not hang on whether an unknown makes it fail.
      const tolerant = { ...role, 'tasks/main.yml': role['tasks/main.yml'].map(({ block }) => ({ block, ignore_errors: true })) };
      const value = (role['defaults/main.yml'] as Record<string, never>)[name]!;
      const verdictsWith = (given: typeof value | Unknown) =>
        plannedVerdicts(planOf(filesOf(tolerant, 'r'), 'roles/r', { ansible, vars: valuesTable([[name, given]]) }));
      const [known, unknown] = [verdictsWith(value), verdictsWith(new Unknown({ kind: 'result', text: 'a test' }))];
      // `runs` means "handed to the module", and supposes that what is unknown is fit for its use.
      fc.pre(!Object.values(known).includes('fails'));
      for (const place of new Set([...Object.keys(known), ...Object.keys(unknown)])) {
        if (unknown[place] !== 'depends') expect(unknown[place], place).toBe(known[place]);
      }
    }),
    { seed, numRuns: 150, maxSkipsPerRun: 50 },
  );
});

test('cached and uncached plans agree after random edits', () => {
  const site = toYaml([
    { hosts: 'all', roles: ['before'] },
    { hosts: 'all', roles: ['beside', 'target'] },
  ]);
  const hosts = ['debian-12', 'rocky-9', 'debian-13', 'rocky-10'];
  const threeRoles = fc.tuple(roleForManyHosts, roleForManyHosts, roleForManyHosts);
  const edit = fc.record({
    role: fc.constantFrom('before', 'beside', 'target'),
    from: roleForManyHosts,
    file: fc.nat(4),
    saved: fc.boolean(),
  });
  fc.assert(
    fc.property(threeRoles, fc.array(edit, { minLength: 4, maxLength: 6 }), (roles, edits) => {
      const files: Record<string, string> = {
        [`${ROOT}/site.yml`]: site,
        ...filesOf(roles[0], 'before'),
        ...filesOf(roles[1], 'beside'),
        ...filesOf(roles[2], 'target'),
      };
      const fileSystem = new MemoryFileSystem(files);
      const workspace = new Workspace(fileSystem, [ROOT]);
      const jsonOf = (each: Workspace, cached: boolean) => {
        const analysis = new Analysis(setUp(targetAt(each, `${ROOT}/roles/target`, ROOT), { hosts }), { cached });
        return planJson(analysis.setup, [...analysis.plans, ...analysis.variants], ROOT);
      };
      jsonOf(workspace, true);
      for (const { role, from, file, saved } of edits) {
        const [path, text] = Object.entries(filesOf(from, role))[file]!;
        files[path] = text;
        if (saved) {
          fileSystem.set(path, text);
          workspace.close(path);
          workspace.changedOnDisk([path]);
        } else workspace.edit(path, text);
        expect(jsonOf(workspace, true)).toEqual(jsonOf(open(files), false));
      }
    }),
    { seed, numRuns: 25 },
  );
});
