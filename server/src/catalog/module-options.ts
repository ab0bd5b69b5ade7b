/** Options and states that one package module takes and another rejects. `package` passes them on as they are. */
import { FULLY_LISTED } from './module-docs/packages';
import { moduleInfo } from './modules';
import type { Semantics } from './semantics';

/** A task's argument as a plain value; undefined when it is absent or unknown. */
export type OptionReader = (name: string) => unknown;

/** The minor version of ansible-core that added an option. */
const ADDED_IN = new Map([
  ['best', 17],
  ['break_system_packages', 17],
  ['auto_install_module_deps', 19],
]);

function optionNames(module: string): string[] {
  return [...(moduleInfo(module)?.options ?? [])].flatMap(([name, { aliases = [] }]) => [name, ...aliases]);
}

const foreignCache = new Map<string, readonly string[]>();

/** The options of other package modules that this one lacks. */
function foreignOptions(module: string): readonly string[] {
  let foreign = foreignCache.get(module);
  if (!foreign) {
    // The dispatcher takes `use_backend` away before the module sees it.
    const own = new Set([...optionNames(module), ...(module === 'dnf5' ? ['use_backend'] : [])]);
    foreignCache.set(module, (foreign = [...new Set(FULLY_LISTED.flatMap(optionNames))].filter((name) => !own.has(name))));
  }
  return foreign;
}

/** Why a package module would reject these arguments. */
export function rejectedOption(module: string, option: OptionReader, semantics: Semantics): string | undefined {
  const options = FULLY_LISTED.includes(module) ? moduleInfo(module)?.options : undefined;
  if (!options) return undefined;
  const state = option('state');
  const states = options.get('state')?.choices ?? [];
  if (typeof state === 'string' && !states.includes(state))
    return `\`${module}\` has no \`state: ${state}\`; it takes ${states.join(', ')}`;
  const foreign = foreignOptions(module).find((name) => option(name) !== undefined);
  if (foreign) return `\`${module}\` has no option \`${foreign}\``;
  for (const [name, minor] of ADDED_IN) {
    if (semantics.minor < minor && option(name) !== undefined)
      return `\`${module}\` has no option \`${name}\` before ansible-core 2.${minor}`;
  }
  return undefined;
}
