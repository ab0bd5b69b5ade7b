import { cached, perObject } from '../../base/cache';
import { collect, joined } from '../../base/lists';
import { isUsualFolder, namesContents, placeInFolder } from '../../catalog/folders';
import { packageModule } from '../../catalog/modules';
import { toBoolean } from '../../jinja/python';
import { type Dict } from '../../jinja/values';
import { FREE_FORM } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { COMMAND_MODULES } from '../walk/packages';
import type { Run, Step } from '../walk/steps';
import { causesIn } from '../walk/steps';
import { commandChanges } from './command-changes';
import { daemonReload, loaded, UNKNOWN_PART, type Change } from './effect';
import { argumentTexts, scriptText } from './known-text';

// What a module does to a host, by its arguments.

/** A module's call, for reading its arguments. */
class Call {
  constructor(
    private readonly step: Step,
    private readonly run: Run,
  ) {}

  texts(...keys: readonly string[]): string[] {
    return argumentTexts(this.step, this.run, ...keys);
  }

  get state(): string | undefined {
    return this.texts('state')[0];
  }

  get action(): 'add' | 'remove' {
    return this.state === 'absent' || this.state === 'disabled' ? 'remove' : 'add';
  }

  /** Undefined where it is not given, or not known. */
  flag(key: string): boolean | undefined {
    const value = toBoolean(this.texts(key)[0] ?? '');
    return typeof value === 'boolean' && this.texts(key).length > 0 ? value : undefined;
  }

  file(action: Extract<Change, { kind: 'file' }>['action']): Change[] {
    return this.texts('dest', 'path', 'destfile', 'name').map((name) => ({ kind: 'file', action, name }));
  }
}

function written(call: Call): Change[] {
  const [source = ''] = call.texts('src');
  if (namesContents(source)) return call.file('unpack');
  const named = (dest: string): string => (source !== '' && isUsualFolder(dest) ? placeInFolder(dest, source) : dest);
  return call.file('write').map((each) => ({ ...each, name: named(each.name) }) as Change);
}

function file(call: Call): Change[] {
  const { state = 'file' } = call;
  if (state === 'absent') return call.file('remove');
  if (state === 'link' || state === 'hard') return call.file('link');
  return call.file(state === 'file' ? 'attributes' : state === 'touch' ? 'write' : 'directory');
}

function repository(...keys: readonly string[]): (call: Call) => Change[] {
  return (call) => call.texts(...keys).map((name) => ({ kind: 'repository', action: call.action, name }));
}

function user(call: Call): Change[] {
  // A new user gets a group of the same name, unless it is given another.
  const kinds = call.action === 'add' && call.texts('group').length === 0 ? (['user', 'group'] as const) : (['user'] as const);
  return call.texts('name', 'user').flatMap((name) => kinds.map((kind) => ({ kind, action: call.action, name })));
}

function service(call: Call): Change[] {
  const actions = [
    call.flag('masked') ? 'mask' : undefined,
    call.texts('enabled').length === 0 ? undefined : call.flag('enabled') === false ? 'disable' : 'enable',
    call.state === undefined ? undefined : call.state === 'stopped' ? 'stop' : 'start',
  ] as const;
  const ofUnits = call
    .texts('name', 'service', 'unit')
    .flatMap((name) =>
      actions.flatMap((action): Change[] => (action ? [{ kind: 'unit', action, name: name.replace(/\.service$/, '') }] : [])),
    );
  const reloads = ['daemon_reload', 'daemon-reload'].some((key) => call.texts(key).length > 0 && call.flag(key) !== false);
  return reloads ? [...daemonReload(), ...ofUnits] : ofUnits;
}

const MODULES: Readonly<Record<string, (call: Call) => Change[]>> = {
  'copy template get_url uri assemble': written,
  'lineinfile blockinfile replace ini_file': (call) => call.file('edit'),
  'unarchive git synchronize': (call) => call.file('unpack'),
  file,
  alternatives: (call) =>
    (call.texts('link').length > 0 ? call.texts('link') : call.texts('name').map((name) => `/usr/bin/${name}`)).map((name) => ({
      kind: 'file',
      action: 'link',
      name,
    })),
  'apt_repository apt_repo': repository('repo'),
  deb822_repository: repository('uris', 'name'),
  zypper_repository: repository('repo', 'name'),
  'yum_repository copr dnf_config_manager rhsm_repository': repository('name'),
  user,
  group: (call) => call.texts('name').map((name) => ({ kind: 'group', action: call.action, name })),
  'service systemd sysvinit': service,
  selinux: (call) => call.texts('state').map((name) => ({ kind: 'selinux', action: 'set', name })),
  mount: (call) => call.texts('path', 'name').map((name) => ({ kind: 'mount', action: 'set', name })),
  modprobe: (call) => (call.action === 'add' ? loaded(call.texts('name')) : []),
  reboot: () => [{ kind: 'reboot', action: 'run', name: '' }],
  'script make': (call) => [{ kind: 'script', action: 'run', name: call.texts(FREE_FORM, 'cmd', 'chdir')[0] ?? '' }],
};

const BY_MODULE = new Map(Object.entries(MODULES).flatMap(([names, changes]) => names.split(' ').map((name) => [name, changes] as const)));

/** What a task can change at all, by its module alone. */
const reachOf = perObject((task: Task): 'anything' | 'packages' | 'others' | 'nothing' => {
  const module = task.module.replace(/.*\./, '').replace('systemd_service', 'systemd');
  if (COMMAND_MODULES.has(module) || task.module.includes('{{')) return 'anything';
  if (packageModule(module)) return 'packages';
  return BY_MODULE.has(module) ? 'others' : 'nothing';
});

/** A quick test, which evaluates nothing. */
export function mayChange(task: Task, kind?: Change['kind']): boolean {
  const reach = reachOf(task);
  if (reach === 'packages') return kind === undefined || kind === 'package' || kind === 'repository';
  return reach === 'anything' || (reach === 'others' && kind !== 'package' && kind !== 'program');
}

function packageChanges(step: Step, run: Run, call: Call): Change[] {
  const manager = run.backend ?? step.module;
  const listed = (run.packages ?? []).map(({ name, state, manager }): Change => ({
    kind: 'package',
    action: state === 'absent' ? 'remove' : 'install',
    name,
    manager,
  }));
  const module = packageModule(step.module);
  if (!module) return listed;
  const partlyKnown = run.unknownPackages || !run.args ? call.texts(...module.nameKeys).filter((name) => name.includes(UNKNOWN_PART)) : [];
  const names = [...partlyKnown, ...call.texts('deb'), ...call.texts('requirements').map(() => UNKNOWN_PART)];
  const action = call.state === 'absent' || call.state === 'removed' ? 'remove' : 'install';
  return [...listed, ...names.map((name): Change => ({ kind: 'package', action, name, manager }))];
}

const REPOSITORY_FILE =
  /^\/etc\/(yum\.repos\.d\/|zypp\/repos\.d\/|apt\/sources\.list|apk\/repositories|pacman\.(conf|d\/)|pkg\/)|\.(repo|sources)$/;
const RELEASE_PACKAGE = /(?<!lsb)[-_](release|repos?|keyring)(?![a-z])|^pgdg|^@.*:/;
/** Makers hand out their repositories as package files for any architecture, under all sorts of names. */
const PORTABLE_PACKAGE_FILE = /(?<![._-](amd64|x86_64|arm64|aarch64))\.(deb|rpm)$/;
const UNIT_FILE = /\/(?:systemd\/system|init\.d|rc\.d)\/([^/]+?)(?:\.service)?$/;

/** What follows from a change: a file in the right folder is a repository or a unit too. */
function implied(change: Change, call: Call): Change[] {
  const { kind, action, name } = change;
  if (kind === 'package') {
    const addsRepository = action === 'install' && (RELEASE_PACKAGE.test(name) || PORTABLE_PACKAGE_FILE.test(name));
    return addsRepository ? [{ kind: 'repository', action: 'add', name }] : [];
  }
  if (kind !== 'file' || action === 'directory' || action === 'attributes') return [];
  if (REPOSITORY_FILE.test(name))
    return [{ kind: 'repository', action: action === 'remove' ? action : 'add', name: call.texts('section')[0] ?? name }];
  if (action === 'remove') return [];
  if (name.includes('/sysusers.d/')) return (['user', 'group'] as const).map((kind) => ({ kind, action: 'add', name: UNKNOWN_PART }));
  const unit = UNIT_FILE.exec(name)?.[1];
  return unit === undefined ? [] : [{ kind: 'unit', action: 'add', name: unit }];
}

const byArguments = perObject<Dict, Map<string, readonly Change[]>>(() => new Map());

/** What a run does to the host that it acts on. */
export function changesOf(step: Step, run: Run): readonly Change[] {
  const { args } = run;
  // Hosts share their arguments. Only unknown parts and package managers take more than those.
  const isByArguments = args && !run.packages && !run.backend && causesIn(args).length === 0;
  return isByArguments ? cached(byArguments(args), step.module, () => findChanges(step, run)) : findChanges(step, run);
}

function findChanges(step: Step, run: Run): Change[] {
  const { module } = step;
  const call = new Call(step, run);
  const own = COMMAND_MODULES.has(module) ? commandChanges(scriptText(step, run), module !== 'command') : BY_MODULE.get(module)?.(call);
  return collect(joined(packageChanges(step, run, call), own ?? []), (change) => [change, ...implied(change, call)]);
}
