import { perObject } from '../../base/cache';
import { InputError, inputErrorAt } from '../../base/errors';
import { resolvePath } from '../../base/paths';
import { deriveHost, withArchitecture, withSelinux } from '../../catalog/host-variants';
import { findHost, HOSTS, type Host } from '../../catalog/hosts';
import { fitsParts } from '../../model/name-pattern';
import type { CustomHost } from '../../project/config';
import { machineNamed, machinesIn } from '../../project/machine-facts';
import type { Project } from '../../project/project';
import { didYouMean, type Scenario } from './scenario';

const customCache = new WeakMap<CustomHost, { base: Host; host: Host }>();

/** Throws an `InputError` if what it is made from is missing or unreadable. */
export function customHost(project: Project, id: string, custom: CustomHost): Host {
  const { file, machine, like = '' } = custom;
  const base =
    file === undefined
      ? findHost(like)
      : machineNamed(project, resolvePath(project.configFolder, file), machine ?? id, machine !== undefined).host;
  if (!base) {
    const ids = HOSTS.map((host) => host.id);
    throw inputErrorAt(custom.node, `there is no host "${like}".${didYouMean(like, ids)}`);
  }
  const known = customCache.get(custom);
  const host = known?.base === base ? known.host : deriveHost(id, base, file === undefined ? custom : { title: id, ...custom });
  customCache.set(custom, { base, host });
  return host;
}

/** Gives what `find` finds. If the user's input stops it, that costs only those hosts. */
function unlessBad(find: () => Host[], onBad: (error: InputError) => void): Host[] {
  try {
    return find();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    onBad(error);
    return [];
  }
}

const ignore = (): void => undefined;

/** The built-in hosts and those of `.rolecast.yml`, without any whose definition is at fault. */
export function availableHosts(project: Project | undefined): Host[] {
  if (!project) return [...HOSTS];
  const { customHosts } = project.config;
  const custom = [...customHosts].flatMap(([id, each]) => unlessBad(() => [customHost(project, id, each)], ignore));
  return [...HOSTS.filter(({ id }) => !customHosts.has(id)), ...custom];
}

function hostsOfSpec(project: Project, available: readonly Host[], spec: string): Host[] {
  const matches = available.filter((host) => spec === 'all' || fitsParts(spec.split('*'), host.id));
  if (matches.length > 0) return matches;
  const custom = project.config.customHosts.get(spec);
  if (custom) return [customHost(project, spec, custom)];
  const path = resolvePath(project.configFolder, spec);
  if (/\.json$|[/\\]/.test(spec) || project.workspace.kind(path)) return machinesIn(project, path).map(({ host }) => host);
  const ids = available.map((host) => host.id);
  const newest = available.findLast((host) => host.id.startsWith(`${spec.toLowerCase()}-`) && host.mainstream)?.id;
  throw new InputError(`There is no host "${spec}".${didYouMean(spec, newest ? [newest] : ids)} "rolecast hosts" lists them.`);
}

/** Each spec is an id, a glob such as `debian-*`, `all`, or a file or folder of facts. A bad one throws, unless `onBad` takes it. */
export function resolveHosts(project: Project, specs: readonly string[], onBad?: (error: InputError) => void): Host[] {
  const available = availableHosts(project);
  const hosts = specs.flatMap((spec) => {
    const find = (): Host[] => hostsOfSpec(project, available, spec);
    return onBad ? unlessBad(find, onBad) : find();
  });
  return [...new Map(hosts.map((host) => [host.id, host])).values()];
}

const variantsOf = perObject<Host, Map<string, Host>>(() => new Map());

/** The same object each time, so that what is cached for a host stays valid. */
export function hostVariant(host: Host, { selinux, arch }: Pick<Scenario, 'selinux' | 'arch'>): Host {
  if (!selinux && !arch) return host;
  const key = `${selinux} ${arch}`;
  const known = variantsOf(host).get(key);
  if (known) return known;
  const withMode = selinux ? withSelinux(host, selinux) : host;
  const variant = arch ? withArchitecture(withMode, arch) : withMode;
  variantsOf(host).set(key, variant);
  return variant;
}
