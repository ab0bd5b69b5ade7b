import { cached, groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import { baseName, resolvePath } from '../../base/paths';
import { deriveHost } from '../../catalog/host-variants';
import { findHost, textFact, type Host } from '../../catalog/hosts';
import type { FleetEntry } from '../../project/config';
import type { Systems } from '../../project/fleet/infer';
import type { Machine } from '../../project/fleet/machines';
import { machinesIn, machinesInFolder, systemFacts, type RecordedMachine } from '../../project/machine-facts';
import type { Project } from '../../project/project';
import { resolveHosts } from './host-choice';
import type { Roster } from './roster';

// The systems that somebody has stated: under `fleet`, or as the facts of real machines.

function cachedMachines(project: Project): RecordedMachine[] {
  const { folder, prefix = '' } = project.ansibleConfig?.factCache ?? {};
  if (folder === undefined || folder === project.root || !project.workspace.isDirectory(folder) || !project.mayRead(folder)) return [];
  return machinesInFolder(project, folder).machines.flatMap((machine) => {
    // From 2.19 the name of a file also has the version of its format.
    const name = baseName(machine.file.path).replace(/^s\d+_/, '');
    return name.startsWith(prefix) ? [{ ...machine, name: name.slice(prefix.length).replace(/^s\d+_/, '') }] : [];
  });
}

/** The machines of the fact cache and of `facts`. `invalid-config` reports a path that has none. */
export function recordedMachines(project: Project, paths: readonly string[]): Map<string, RecordedMachine> {
  const listed = paths.flatMap((path) => {
    try {
      return machinesIn(project, resolvePath(project.configFolder, path));
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  return new Map([...cachedMachines(project), ...listed].map((machine) => [machine.name, machine]));
}

function selinuxMode({ facts }: Host): string {
  const selinux = (facts.selinux ?? {}) as Host['facts'];
  return textFact(selinux, 'mode') || 'disabled';
}

const OF_ONE_MACHINE = new Set(['kernel', 'virtualization_type', 'virtualization_role', 'fips']);

/** For each machine, a host that has only what machines of its kind share, so that one plan holds for them all. */
function systemsOfMachines(machines: readonly RecordedMachine[]): Map<string, Host> {
  const traitsOf = (host: Host): string[] => [
    textFact(host.facts, 'distribution').toLowerCase().replace(/\W+/g, '-'),
    textFact(host.facts, 'distribution_version'),
    textFact(host.facts, 'architecture'),
    `selinux-${selinuxMode(host)}`,
  ];
  const kinds = [...groupBy(machines, ({ host }) => `${host.like} ${traitsOf(host).join()}`).values()];
  const samples = kinds.flatMap(([first]) => first?.host ?? []);
  const idOf = (host: Host): string => {
    const alike = samples.filter((other) => other.like === host.like);
    if (alike.length === 1 && findHost(host.like)?.facts.distribution === host.facts.distribution) return host.like;
    return traitsOf(host)
      .filter((trait, index) => index < 2 || alike.some((other) => traitsOf(other)[index] !== trait))
      .join('-');
  };
  const systems = samples.map((sample): Host => {
    const title = `${sample.product} ${textFact(sample.facts, 'distribution_version')}`;
    const facts = Object.fromEntries(Object.entries(systemFacts(sample)).filter(([name]) => !OF_ONE_MACHINE.has(name)));
    return { ...deriveHost(idOf(sample), { ...sample, facts }, { title }), real: false };
  });
  return new Map(kinds.flatMap((kind, index) => kind.map(({ name }) => [name, systems[index] as Host])));
}

export class Declared {
  private readonly recordedSystems: ReadonlyMap<string, Host>;
  private readonly ofEntries = new Map<FleetEntry, Systems | undefined>();
  private readonly selected = new Map<FleetEntry, ReadonlySet<Machine>>();

  constructor(
    private readonly project: Project,
    private readonly roster: Roster,
    readonly recorded: ReadonlyMap<string, RecordedMachine>,
  ) {
    this.recordedSystems = systemsOfMachines([...this.recorded.values()]);
  }

  /** Whichever machines run them. */
  get all(): Systems[] {
    const recorded = [...this.recorded.keys()].map((name) => this.ofRecorded(name));
    return [...this.project.config.fleet.map((entry) => this.ofEntry(entry)), ...recorded].flatMap((systems) => systems ?? []);
  }

  /** The machine's own entry wins, then its facts, then the narrowest pattern, then its groups as their variables would. */
  of(machine: Machine): Systems | undefined {
    const { fleet } = this.project.config;
    const { name, groups } = machine;
    const named = (pattern: string | undefined): Systems | undefined => this.ofEntry(fleet.find((entry) => entry.pattern === pattern));
    const byPattern = (): Systems | undefined => {
      const matching = fleet.filter((entry) => !/^[\w.-]+$/.test(entry.pattern) && this.selectedBy(entry).has(machine));
      return this.ofEntry(matching.sort((a, b) => this.selectedBy(b).size - this.selectedBy(a).size).at(-1));
    };
    const own = name ?? groups.at(-1) ?? '';
    return named(name) ?? this.ofRecorded(own) ?? byPattern() ?? groups.map(named).findLast(Boolean);
  }

  private selectedBy(entry: FleetEntry): ReadonlySet<Machine> {
    return cached(this.selected, entry, () => new Set(this.roster.listed(entry.pattern)));
  }

  private ofEntry(entry: FleetEntry | undefined): Systems | undefined {
    if (!entry) return undefined;
    return cached(this.ofEntries, entry, () => {
      // `invalid-config` reports a host that does not exist.
      const hosts = resolveHosts(this.project, entry.hosts, () => undefined);
      const evidence = [{ location: entry.location, text: `\`${entry.pattern}\` under \`fleet\`` }];
      return hosts.length === 0 ? undefined : { hosts, basis: 'declared', evidence };
    });
  }

  ofRecorded(name: string): Systems | undefined {
    const [machine, host] = [this.recorded.get(name), this.recordedSystems.get(name)];
    if (!machine || !host) return undefined;
    return {
      hosts: [host],
      basis: 'declared',
      evidence: [{ location: { file: machine.file, start: 0, end: 0 }, text: `the facts of ${name}` }],
    };
  }
}
