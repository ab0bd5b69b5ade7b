import { perObject } from '../../base/cache';
import { factsFor, textFact } from '../../catalog/hosts';
import { moduleObstacle, type Obstacle, type PackageNames } from '../../catalog/module-support';
import { BUILTIN_MODULES, moduleName } from '../../catalog/modules';
import { factsSetBy } from '../../catalog/results';
import { toJs } from '../../jinja/json';
import { firstUnknown, str } from '../../jinja/python';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { taskTitle, type Task } from '../../model/tasks';
import { expandQuietly } from '../scope/evaluation';
import { effectsIn } from '../effects/effects';
import { COMMAND_MODULES, commandPackages, modulePackages } from './packages';
import { isSimulated } from './gathering';
import { defaultsFor } from './module-defaults';
import { anything } from '../scope/shared-unknowns';
import type { Attempt } from './attempt';

const DNF_BACKENDS = new Map([
  ['yum', 'yum'],
  ['yum4', 'dnf'],
  ['dnf', 'dnf'],
  ['dnf4', 'dnf'],
  ['dnf5', 'dnf5'],
]);

/** What `ansible_facts.pkg_mgr` says, which a cacheable `set_fact` can change. */
function packageManager({ run, host }: Attempt): Value {
  const facts = run.scope.find('ansible_facts');
  const value = facts instanceof Dict && facts.has('pkg_mgr') ? facts.get('pkg_mgr') : undefined;
  return value ?? (textFact(factsFor(host.host, host.context.setup.semantics), 'pkg_mgr') || 'unknown');
}

function noBackend({ host, task }: Attempt, manager: string): Obstacle {
  const module = task.module.replace(/.*\./, '');
  if (host.host.ostree) return { kind: 'ostree', message: `${module} has no working backend on an ostree host`, certain: true };
  if (manager === 'unknown')
    return { kind: 'no-manager', message: `${module} finds no package manager that this ansible-core can use`, certain: true };
  return { kind: 'wrong-manager', message: `${module} cannot work where the package manager is ${manager}`, certain: true };
}

/** The module that `package`, `dnf` or `yum` hands over to. */
function backendOf(attempt: Attempt, args: Dict): string | Unknown | Obstacle {
  const { module, host, run } = attempt;
  const { semantics } = host.context.setup;
  // `action: "{{ ansible_pkg_mgr }}"` on a host that has none.
  if (module === 'unknown' && attempt.task.module !== module) return noBackend(attempt, module);
  // Up to 2.14 dnf is a plain module, with no choice of backend.
  if (module !== 'package' && module !== 'yum' && (module !== 'dnf' || !semantics.hasDnf5)) return module;
  const given = args.get('use') ?? args.get('use_backend') ?? 'auto';
  const configured =
    module === 'package' && semantics.hasPackageUse ? run.scope.bindings('ansible_package_use')[0]?.definition.value : undefined;
  const isAuto = given === 'auto' || (given === 'yum' && module !== 'package');
  const manager = isAuto ? (expandQuietly(run.scope, configured) ?? packageManager(attempt)) : given;
  if (manager instanceof Unknown) return manager;
  if (module === 'package') return manager === 'unknown' ? noBackend(attempt, manager) : moduleName(str(manager), semantics);
  // Until it took yum's place, dnf did not hand over to it.
  const backend = module === 'dnf' && manager === 'yum' && !semantics.yumIsDnf ? undefined : DNF_BACKENDS.get(str(manager));
  return backend === undefined ? noBackend(attempt, str(manager)) : moduleName(backend, semantics);
}

const findings = perObject((task: Task) => new Unknown({ kind: 'result', text: `what "${taskTitle(task)}" finds` }, { type: 'dict' }));

function addFacts(attempt: Attempt, args: Dict): void {
  const { module, host, task, run } = attempt;
  if (attempt.setsElsewhere) return;
  if (module === 'setup' && host.state.gathered !== true && isSimulated(host.state.gathered))
    host.update({ gathered: run.delegate === undefined });
  const written = factsSetBy(module);
  // Any other module may return facts.
  if (host.state.gathered === 'absent' && !BUILTIN_MODULES.has(module)) host.update({ gathered: false });
  if (written.length === 0) return;
  const names = written.map((name) => name.replace('*', str(args.get('database') ?? ''))).filter((name) => !name.includes('?'));
  if (names.length === 0 || module === 'setup' || run.fault) return;
  const value = run.doubt ? anything(findings(task).cause) : findings(task);
  host.update({ addedFacts: new Map([...host.state.addedFacts, ...names.map((name) => [name, value] as const)]) });
}

/** The packages that earlier tasks have installed. They are seldom asked for. */
function installedOn({ state: { log } }: Attempt['host']): PackageNames {
  return {
    some: (isMeant) => effectsIn(log, 'package').some(({ action, name, run }) => action === 'install' && !run.fault && isMeant(name)),
  };
}

/** The module that `package` hands over to brings its own `module_defaults`. */
function withDefaultsOf(attempt: Attempt, backend: string, args: Dict): Dict {
  if (attempt.frame.moduleDefaults.length === 0 && attempt.task.moduleDefaults === undefined) return args;
  const defaults = defaultsFor(attempt, backend, (name) => args.has(name));
  if (!(defaults instanceof Dict) || defaults.size === 0) return args;
  return defaults.entries().reduce((all, [name, value]) => all.set(name, value), args.copy());
}

/** Hands a task to its module, as far as can be told without a host. */
export function callModule(attempt: Attempt, given: Dict): void {
  const { host, run, module } = attempt;
  if (!isSimulated(host.state.gathered)) return addFacts(attempt, given);
  const backend = backendOf(attempt, given);
  if (typeof backend === 'string' && backend !== module) run.backend = backend;
  const args = (run.args = run.backend ? withDefaultsOf(attempt, run.backend, given) : given);
  if (run.delegate === undefined && !(backend instanceof Unknown)) {
    const option = (name: string): unknown => {
      const value = args.get(name);
      return value === undefined || firstUnknown(value) ? undefined : toJs(value);
    };
    run.obstacle =
      typeof backend === 'string' ? moduleObstacle(backend, option, host.host, host.context.setup.semantics, installedOn(host)) : backend;
    if (run.obstacle?.kind === 'selinux' && args.get('ignore_selinux_state') instanceof Unknown) run.obstacle = undefined;
    if (run.obstacle?.certain)
      run.fault = { kind: 'module', phase: 'action', message: run.obstacle.message, location: attempt.task.moduleLocation };
  }
  if (COMMAND_MODULES.has(module)) commandPackages(run, args);
  else modulePackages(run, args, typeof backend === 'string' ? backend : module, backend instanceof Unknown ? backend.cause : undefined);
  addFacts(attempt, args);
}
