import { perObject } from '../../base/cache';
import { InputError } from '../../base/errors';
import { baseName, resolvePath } from '../../base/paths';
import { lineOf, type SourceFile } from '../../base/source';
import { deriveHost, hostFromFacts, withArchitecture, withSelinux } from '../../catalog/host-variants';
import { findHost, HOSTS, type Host } from '../../catalog/hosts';
import { fitsParts } from '../../model/name-pattern';
import type { CustomHost } from '../../project/config';
import type { Project } from '../../project/project';
import { readSetupOutput } from '../../project/setup-output';
import { didYouMean, type Scenario } from './scenario';

const recordedHosts = perObject((file: SourceFile) =>
  readSetupOutput(file).map(({ name, facts, files }) =>
    hostFromFacts(name ?? baseName(file.path).replace(/\.\w+$/, ''), facts, new Map(Object.entries(files ?? {}))),
  ),
);

function hostsInFile(project: Project, path: string): Host[] {
  if (project.workspace.isTooLarge(path)) throw new InputError(`${path}: ${project.workspace.document(path)?.problems[0]?.message ?? ''}`);
  const file = project.read(path);
  if (!file) throw new InputError(`${path}: there is no such file of facts in the workspace.`);
  return recordedHosts(file);
}

const customCache = new WeakMap<CustomHost, { base: Host; host: Host }>();

function customHost(project: Project, id: string, custom: CustomHost): Host {
  const base =
    custom.file === undefined ? findHost(custom.like ?? '') : hostsInFile(project, resolvePath(project.configFolder, custom.file))[0];
  if (!base) {
    const where = `${custom.node.file.path}:${lineOf(custom.node)}`;
    throw new InputError(
      `${where}: there is no host "${custom.like}".${didYouMean(
        custom.like ?? '',
        HOSTS.map((host) => host.id),
      )}`,
    );
  }
  const known = customCache.get(custom);
  const host = known?.base === base ? known.host : deriveHost(id, base, custom.file === undefined ? custom : { title: id, ...custom });
  customCache.set(custom, { base, host });
  return host;
}

/** The built-in hosts and those of `.rolecast.yml`. */
export function availableHosts(project: Project | undefined): Host[] {
  const custom = project ? [...project.config.customHosts].map(([id, each]) => customHost(project, id, each)) : [];
  return [...HOSTS.filter((host) => !custom.some(({ id }) => id === host.id)), ...custom];
}

/** Each spec is an id, a glob such as `debian-*`, `all`, or a file of facts. */
export function resolveHosts(project: Project, specs: readonly string[]): Host[] {
  const available = availableHosts(project);
  const hosts = specs.flatMap((spec) => {
    const matches = available.filter((host) => spec === 'all' || fitsParts(spec.split('*'), host.id));
    if (matches.length > 0) return matches;
    const path = resolvePath(project.configFolder, spec);
    if (/\.json$|[/\\]/.test(spec) || project.workspace.isFile(path)) return hostsInFile(project, path);
    const ids = available.map((host) => host.id);
    const newest = available.findLast((host) => host.id.startsWith(`${spec.toLowerCase()}-`) && host.mainstream)?.id;
    throw new InputError(`There is no host "${spec}".${didYouMean(spec, newest ? [newest] : ids)} "rolecast hosts" lists them.`);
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
