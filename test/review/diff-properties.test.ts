import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse, finish } from '../../server/src/plan/query/analysis';
import { targetAt } from '../../server/src/plan/query/setup';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { Workspace } from '../../server/src/project/workspace';
import { diffAtCall, isChange } from '../../server/src/review/diff';

// Roles are generated as data, so that a few lines can tell what a run does with each choice of options and each result of a command.

interface Test {
  of: 'a' | 'b' | 'rc' | 'debian';
  negated: boolean;
}
type Part = 'x' | 'y' | 'word' | 'derived' | 'stdout' | { test: Test; text: 'x' | 'y' };
interface Action {
  module: 'command' | 'template' | 'copy';
  text: Part[];
  when: Test[];
  user: 'root' | 'app' | undefined;
  notifies: boolean;
  isIncluded: boolean;
}
interface Role {
  actions: (Action & { id: number })[];
  a: boolean;
  word: 'x' | 'y';
  derived: Part[];
}
type World = Record<Test['of'], boolean> & { word: string };

const tests = fc.record<Test>({ of: fc.constantFrom('a', 'b', 'rc', 'debian'), negated: fc.boolean() });
const letters = fc.constantFrom('x' as const, 'y' as const);
const simpleParts = fc.oneof(letters, fc.constantFrom<Part>('word', 'stdout'), fc.record({ test: tests, text: letters }));
const texts = fc.array(fc.oneof(simpleParts, fc.constant<Part>('derived')), { minLength: 1, maxLength: 3 });
const fields = {
  module: fc.constantFrom('command' as const, 'template' as const, 'copy' as const),
  text: texts,
  when: fc.array(tests, { maxLength: 2 }),
  user: fc.constantFrom('root' as const, 'app' as const, undefined),
  notifies: fc.boolean(),
  isIncluded: fc.boolean(),
};
const ofRole = { a: fc.boolean(), word: letters, derived: fc.array(simpleParts, { minLength: 1, maxLength: 2 }) };
const roles: fc.Arbitrary<Role> = fc.record({
  ...ofRole,
  actions: fc.array(fc.record<Action>(fields), { minLength: 2, maxLength: 3 }).map((all) => all.map((each, id) => ({ ...each, id }))),
});

const mutations = fc.oneof(
  ...Object.entries(fields).map(([key, values]) =>
    (values as fc.Arbitrary<unknown>).map((value) => (role: Role) => ({
      ...role,
      actions: role.actions.with(0, { ...role.actions[0]!, [key]: value }),
    })),
  ),
  ...Object.entries(ofRole).map(([key, values]) =>
    (values as fc.Arbitrary<unknown>).map((value) => (role: Role) => ({ ...role, [key]: value })),
  ),
  fc.constant((role: Role) => ({ ...role, actions: role.actions.toReversed() })),
  fc.constant((role: Role) => ({ ...role, actions: role.actions.slice(1) })),
);

function runOf(role: Role, world: World) {
  const holds = ({ of, negated }: Test) => world[of] !== negated;
  const text = (parts: Part[]): string =>
    parts
      .map((part) =>
        typeof part === 'object'
          ? holds(part.test)
            ? part.text
            : ''
          : part === 'derived'
            ? `-${text(role.derived)}`
            : part === 'word'
              ? world.word
              : part,
      )
      .join('');
  return role.actions
    .filter(({ when }) => when.every(holds))
    .map((each) => [each.id, each.module === 'command', text(each.text), each.user, each.notifies]);
}

/** With the defaults, and with each option set. */
function runsOf(role: Role) {
  const both = [true, false];
  const worlds = [role.a, ...both].flatMap((a) =>
    both.flatMap((b) => both.flatMap((rc) => [role.word, 'z'].map((word) => ({ a, b, rc, word, debian: true })))),
  );
  return JSON.stringify(worlds.map((world) => runOf(role, world)));
}

/** `restyled` gives other names, spellings, quotes and layout. */
function filesOf(role: Role, restyled = false): Record<string, string> {
  const name = (variable: string) => (restyled ? `new_${variable}` : variable);
  const fact = restyled ? 'ansible_facts["os_family"]=="Debian"' : "ansible_os_family == 'Debian'";
  const testText = ({ of, negated }: Test) =>
    `${negated ? 'not ' : ''}(${of === 'debian' ? fact : of === 'rc' ? `${name('probe')}.rc == 0` : name(of)})`;
  const braces = (code: string) => (restyled ? `{{${code}}}` : `{{ ${code} }}`);
  const text = (parts: Part[]) =>
    parts
      .map((part) => {
        if (typeof part === 'object') return `{% if ${testText(part.test)} %}${part.text}{% endif %}`;
        return part.length === 1 ? part : braces(part === 'stdout' ? name('probe') + (restyled ? "['stdout']" : '.stdout') : name(part));
      })
      .join('');
  const yaml = (data: unknown) => (restyled ? `# A comment\n${JSON.stringify(data, null, 2)}` : JSON.stringify(data));
  const files: Record<string, string> = {
    'defaults/main.yml': yaml({ [name('a')]: role.a, [name('b')]: false, [name('word')]: role.word }),
    'vars/main.yml': yaml({ [name('derived')]: `-${text(role.derived)}` }),
    'handlers/main.yml': yaml([{ name: 'reload', command: 'reload' }]),
  };
  const tasks = role.actions.map(({ id, module, text: parts, when, user, notifies, isIncluded }) => {
    const args =
      module === 'command'
        ? { cmd: `run ${text(parts)}` }
        : { dest: `/f${id}`, ...(module === 'copy' ? { content: `=${text(parts)}` } : { src: `${id}.j2` }) };
    if (module === 'template') files[`templates/${id}.j2`] = `${restyled ? '{# A comment #}' : ''}=${text(parts)}`;
    const notify = notifies ? (restyled ? ['reload'] : 'reload') : undefined;
    const task = { name: `task ${id}`, [restyled ? `ansible.builtin.${module}` : module]: args, become_user: user, notify };
    const conditions = when.length === 0 ? undefined : restyled ? when.map(testText).join(' and ') : when.map(testText);
    if (isIncluded) files[`tasks/${id}.yml`] = yaml([task]);
    return { ...(isIncluded ? { include_tasks: `${id}.yml` } : task), when: conditions };
  });
  files['tasks/main.yml'] = yaml([{ name: 'probe', command: 'probe', register: name('probe') }, ...tasks]);
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`/role/${path}`, content]));
}

function changesBetween(...versions: Record<string, string>[]) {
  const [before, after] = versions.map((files) =>
    analyse(targetAt(new Workspace(new MemoryFileSystem(files), ['/role']), '/role', '/role'), { hosts: ['debian-12'] }),
  );
  const { deltas } = finish(diffAtCall(before, after)).hosts[0]!;
  return deltas.filter((delta) => isChange(delta) && delta.kind !== 'finding').map(({ kind, name }) => `${kind} ${name}`);
}

const SETTINGS = { seed: Number(process.env.SEED ?? 15), numRuns: Number(process.env.RUNS ?? 60) };

test('a mutation that changes a run, under any options and results, is a change', { timeout: 300_000 }, () => {
  fc.assert(
    fc.property(roles, mutations, (role, mutate) => {
      const mutant = mutate(role);
      fc.pre(runsOf(mutant) !== runsOf(role));
      expect(changesBetween(filesOf(role), filesOf(mutant)), JSON.stringify(mutant)).not.toEqual([]);
    }),
    SETTINGS,
  );
});

test('reformatting and renaming variables are no change', { timeout: 300_000 }, () => {
  fc.assert(
    fc.property(roles, (role) => void expect(changesBetween(filesOf(role), filesOf(role, true))).toEqual([])),
    { ...SETTINGS, numRuns: SETTINGS.numRuns / 2 },
  );
});
