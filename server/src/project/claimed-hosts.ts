import { groupBy, perObject } from '../base/cache';
import { baseName } from '../base/paths';
import type { SourceFile } from '../base/source';
import { galaxyPlatformHosts, imageHosts } from '../catalog/host-variants';
import { HOSTS, textFact, type Host } from '../catalog/hosts';
import { yamlPaths, type Project } from './project';
import type { Role } from './role';

export interface HostChoice {
  readonly hosts: readonly Host[];
  readonly source:
    'chosen' | '.rolecast.yml' | 'galaxy_info.platforms' | 'Molecule images' | 'the systems that the project names' | 'mainstream releases';
}

/** Whether nobody has listed the hosts. */
export function isGuess(source: HostChoice['source']): boolean {
  return source === 'mainstream releases' || source === 'the systems that the project names';
}

const inCatalogOrder = (hosts: readonly Host[]): Host[] => HOSTS.filter((host) => hosts.includes(host));
const squeezed = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

function moleculeHosts(project: Project, role: Role | undefined): Host[] {
  const files = project.files.filter((path) => baseName(path) === 'molecule.yml' && path.startsWith(`${role?.path ?? project.root}/`));
  const images = files.flatMap((path) => [...(project.read(path)?.text ?? '').matchAll(/^[\s-]*(?:image|box):\s*["']?([^\s"']+)/gm)]);
  return images.flatMap((match) => imageHosts((match[1] ?? '').replace(/\$\{\w+:?-([^}]*)\}/g, '$1')));
}

/** The quoted names on lines that test the OS. */
const namesTestedIn = perObject((file: SourceFile) => {
  const lines = /os_family|distribution/.test(file.text) ? (file.text.match(/^[^#\n]*(?:os_family|distribution)\b.*$/gm) ?? []) : [];
  return lines.flatMap((line) => [...line.matchAll(/["']([A-Za-z][A-Za-z ]*)["']/g)].map((match) => squeezed(match[1] ?? '')));
});

/** `RedHat.yml`, `setup-debian-12.yml` and `fedora-coreos.yml` name systems too. */
function namesInFileName(path: string): string[] {
  const words = baseName(path)
    .replace(/\.\w+$/, '')
    .split(/[-_. ]/)
    .map(squeezed)
    .filter(Boolean);
  return [...words, ...words.slice(1).map((word, index) => `${words[index] ?? ''}${word}`)];
}

/** A name stands for its mainstream releases; a system that has none stands for its newest. */
function hostsByName(): Map<string, Host[]> {
  const named = (name: (host: Host) => string): [string, Host[]][] =>
    [...groupBy(HOSTS, (host) => squeezed(name(host)))].map(([key, hosts]) => {
      const usual = hosts.some((host) => !host.ostree) ? hosts.filter((host) => !host.ostree) : hosts;
      const mainstream = usual.filter((host) => host.mainstream);
      return [key, mainstream.length > 0 ? mainstream : [usual.findLast((host) => host.supported) ?? usual.at(-1) ?? []].flat()];
    });
  const byName = new Map<string, Host[]>();
  const names = [
    (host: Host) => host.product,
    (host: Host) => textFact(host.facts, 'distribution'),
    (host: Host) => textFact(host.facts, 'os_family'),
  ];
  for (const [name, hosts] of names.flatMap(named)) byName.set(name, [...(byName.get(name) ?? []), ...hosts]);
  // In file names `arch` mostly means the processor.
  byName.delete('arch');
  return byName;
}

let knownNames: Map<string, Host[]> | undefined;

/** The hosts that a system's name stands for. None for any other word. */
export function hostsCalled(name: string): readonly Host[] {
  return (knownNames ??= hostsByName()).get(squeezed(name)) ?? [];
}

/** The hosts that some files name, in their conditions or by their own names. */
export function hostsNamedIn(project: Project, paths: readonly string[]): Host[] {
  const names = new Set(
    paths.flatMap((path) => {
      const file = project.read(path);
      return [...(file ? namesTestedIn(file) : []), ...(/\/(tasks|vars|defaults)\//.test(path) ? namesInFileName(path) : [])];
    }),
  );
  return [...names].flatMap(hostsCalled);
}

function namedHosts(project: Project): Host[] {
  return hostsNamedIn(project, yamlPaths(project));
}

/** The hosts that a project says it supports, where the user has chosen none. */
export function claimedHosts(project: Project, role: Role | undefined): HostChoice {
  const roles = role ? [role] : [];
  const sources: [HostChoice['source'], () => readonly Host[]][] = [
    [
      'galaxy_info.platforms',
      () => roles.flatMap(({ meta }) => meta.platforms).flatMap(({ name, versions }) => galaxyPlatformHosts(name, [...versions])),
    ],
    ['Molecule images', () => moleculeHosts(project, role)],
    ['the systems that the project names', () => project.derive(namedHosts)],
  ];
  for (const [source, find] of sources) {
    const hosts = inCatalogOrder(find());
    if (hosts.length > 0) return { hosts, source };
  }
  return { hosts: HOSTS.filter((host) => host.mainstream), source: 'mainstream releases' };
}
