import { factsFor, textFact, type Host } from '../../catalog/hosts';
import { moduleObstacle, type Obstacle, type PackageNames } from '../../catalog/module-support';
import { moduleName } from '../../catalog/modules';
import { toJs } from '../../jinja/json';
import { firstUnknown, str } from '../../jinja/python';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { expandQuietly } from '../scope/evaluation';
import { hasEffect } from '../effects/effects';
import { addFacts } from './module-facts';
import { COMMAND_MODULES, commandPackages, modulePackages } from './packages';
import { isSimulated } from './gathering';
import { defaultsFor } from './module-defaults';
import { systemsOfDelegate } from '../setup/delegates';
import type { Attempt } from './attempt';

const DNF_BACKENDS = new Map([
  ['yum', 'yum'],
  ['yum4', 'dnf'],
  ['dnf', 'dnf'],
  ['dnf4', 'dnf'],
  ['dnf5', 'dnf5'],
]);

const OF_DELEGATE = new Unknown({ kind: 'inventory', text: 'the host that it is delegated to' });

/** What `ansible_facts.pkg_mgr` says, which a cacheable `set_fact` can change. */
function packageManager({ run, host }: Attempt, system: Host | undefined): Value {
  if (!system) return OF_DELEGATE;
  const facts = run.delegate === undefined ? run.scope.find('ansible_facts') : undefined;
  const value = facts instanceof Dict && facts.has('pkg_mgr') ? facts.get('pkg_mgr') : undefined;
  return value ?? (textFact(factsFor(system, host.context.setup.semantics), 'pkg_mgr') || 'unknown');
}

function noBackend({ task }: Attempt, system: Host | undefined, manager: string): Obstacle {
  const module = task.module.replace(/.*\./, '');
  if (system?.ostree) return { kind: 'ostree', message: `${module} has no working backend on an ostree host`, certain: true };
  if (manager === 'unknown')
    return { kind: 'no-manager', message: `${module} finds no package manager that this ansible-core can use`, certain: true };
  return { kind: 'wrong-manager', message: `${module} cannot work where the package manager is ${manager}`, certain: true };
}

/** The module that `package`, `dnf` or `yum` hands over to, on the system where it acts if that is known. */
function backendOf(attempt: Attempt, args: Dict, system: Host | undefined): string | Unknown | Obstacle {
  const { module, host, run } = attempt;
  const { semantics } = host.context.setup;
  // `action: "{{ ansible_pkg_mgr }}"` on a host that has none.
  if (module === 'unknown' && attempt.task.module !== module) return noBackend(attempt, system, module);
  // Up to 2.14 dnf is a plain module, with no choice of backend.
  if (module !== 'package' && module !== 'yum' && (module !== 'dnf' || !semantics.hasDnf5)) return module;
  const given = args.get('use') ?? args.get('use_backend') ?? 'auto';
  const configured =
    module === 'package' && semantics.hasPackageUse ? run.scope.binding('ansible_package_use')?.definition.value : undefined;
  const isAuto = given === 'auto' || (given === 'yum' && module !== 'package');
  const manager = isAuto ? (expandQuietly(run.scope, configured) ?? packageManager(attempt, system)) : given;
  if (manager instanceof Unknown) return manager;
  if (module === 'package') return manager === 'unknown' ? noBackend(attempt, system, manager) : moduleName(str(manager), semantics);
  // Until it took yum's place, dnf did not hand over to it.
  const backend = module === 'dnf' && manager === 'yum' && !semantics.yumIsDnf ? undefined : DNF_BACKENDS.get(str(manager));
  return backend === undefined ? noBackend(attempt, system, str(manager)) : moduleName(backend, semantics);
}

/** The packages that earlier tasks have installed. They are seldom asked for. */
function installedOn({ state: { log } }: Attempt['host']): PackageNames {
  return { some: (isMeant) => hasEffect(log, 'package', ({ action, name, run }) => action === 'install' && !run.fault && isMeant(name)) };
}

/** The module that `package` hands over to brings its own `module_defaults`. */
function withDefaultsOf(attempt: Attempt, backend: string, args: Dict): Dict {
  if (attempt.frame.moduleDefaults.length === 0 && attempt.task.moduleDefaults === undefined) return args;
  const defaults = defaultsFor(attempt, backend, (name) => args.has(name));
  if (!(defaults instanceof Dict) || defaults.size === 0) return args;
  return defaults.entries().reduce((all, [name, value]) => all.set(name, value), args.copy());
}

function obstacleOn(attempt: Attempt, system: Host, backend: string | Unknown | Obstacle, args: Dict): Obstacle | undefined {
  if (typeof backend !== 'string') return backend instanceof Unknown ? undefined : backend;
  const option = (name: string): unknown => {
    const value = args.get(name);
    return value === undefined || firstUnknown(value) ? undefined : toJs(value);
  };
  const obstacle = moduleObstacle(backend, option, system, attempt.host.context.setup.semantics, installedOn(attempt.host));
  return obstacle?.kind === 'selinux' && args.get('ignore_selinux_state') instanceof Unknown ? undefined : obstacle;
}

/** Notes what holds on every system that a run's delegate may have, and gives the backend there. */
function backendOnDelegate(attempt: Attempt, delegate: Value, args: Dict): string | Unknown | Obstacle {
  const { host, run, task, frame } = attempt;
  const systems = systemsOfDelegate(host.context.setup, host.host, delegate, task.delegateTo ?? frame.delegateTo);
  if (!systems) return backendOf(attempt, args, undefined);
  const backends = systems.hosts.map((system) => backendOf(attempt, args, system));
  const obstacles = systems.hosts.map((system, index) => obstacleOn(attempt, system, backends[index] ?? OF_DELEGATE, args));
  const [obstacle] = obstacles;
  // Other plays may have set up SELinux there, or brought what is missing.
  if (obstacle && obstacles.every(Boolean) && obstacle.kind !== 'selinux' && obstacle.kind !== 'missing-library') {
    const certain = systems.basis === 'declared' && obstacles.every((each) => each?.certain);
    run.delegateObstacle = { ...obstacle, certain, systems };
    const message = `on its delegate, ${obstacle.message}`;
    if (certain) run.fault = { kind: 'module', phase: 'action', message, location: task.moduleLocation };
  }
  return backends.every((each) => each === backends[0]) ? (backends[0] ?? OF_DELEGATE) : OF_DELEGATE;
}

/** Hands a task to its module, as far as can be told without a host. */
export function callModule(attempt: Attempt, given: Dict): void {
  const { host, run, module } = attempt;
  if (!isSimulated(host.state.gathered)) return addFacts(attempt, given);
  const backend = run.delegate === undefined ? backendOf(attempt, given, host.host) : backendOnDelegate(attempt, run.delegate, given);
  if (typeof backend === 'string' && backend !== module) run.backend = backend;
  const args = (run.args = run.backend ? withDefaultsOf(attempt, run.backend, given) : given);
  if (run.delegate === undefined) {
    run.obstacle = obstacleOn(attempt, host.host, backend, args);
    if (run.obstacle?.certain)
      run.fault = { kind: 'module', phase: 'action', message: run.obstacle.message, location: attempt.task.moduleLocation };
  }
  if (COMMAND_MODULES.has(module)) commandPackages(run, args);
  else modulePackages(run, args, typeof backend === 'string' ? backend : module, backend instanceof Unknown ? backend.cause : undefined);
  addFacts(attempt, args);
}
