import { withoutCollection } from './module-names';

/** The marks of machines that Ansible manages and Rolecast does not simulate. */

export type UnsimulatedPlatform = 'Windows' | 'network devices';

function table(windows: string, network: string): ReadonlyMap<string, UnsimulatedPlatform> {
  const entries = (names: string, platform: UnsimulatedPlatform): [string, UnsimulatedPlatform][] =>
    names.split(/\s+/).map((name) => [name, platform]);
  return new Map([...entries(windows, 'Windows'), ...entries(network, 'network devices')]);
}

/** Those whose modules act on the play's own host. Collections that call a controller's API, such as cisco.aci, run on any. */
const COLLECTIONS = table(
  'ansible.windows community.windows chocolatey.chocolatey microsoft.ad microsoft.iis',
  `ansible.netcommon arista.eos cisco.asa cisco.ios cisco.iosxr cisco.nxos community.ciscosmb community.network community.routeros
  dellemc.enterprise_sonic dellemc.os6 dellemc.os9 dellemc.os10 fortinet.fortios frr.frr junipernetworks.junos vyos.vyos`,
);

/** What precedes the first `_` in the short names that ansible-core redirects to those collections. */
const MODULE_PREFIXES = table('win', 'asa eos fortios ios iosxr junos netconf nxos routeros vyos');

const CONNECTIONS = table('winrm psrp', 'network_cli netconf httpapi grpc');
const SETTINGS = new Map([
  ['ansible_connection', CONNECTIONS],
  ['ansible_become_method', table('runas', 'enable')],
  [
    'ansible_shell_type',
    new Map<string, UnsimulatedPlatform>([
      ['powershell', 'Windows'],
      ['cmd', 'Windows'],
    ]),
  ],
]);
const GALAXY_PLATFORMS = table('windows', 'aos eos ios junos nxos os10 pan-os tmos');

/** The variables that `platformOfVariable` reads. */
export const PLATFORM_VARIABLES: readonly string[] = [...SETTINGS.keys(), 'ansible_network_os'];

export function platformOfVariable(name: string, value: string): UnsimulatedPlatform | undefined {
  if (name === 'ansible_network_os') return value === '' ? undefined : 'network devices';
  return SETTINGS.get(name)?.get(withoutCollection(value));
}

/** Takes the module's name as written. */
export function platformOfModule(module: string): UnsimulatedPlatform | undefined {
  const collection = module.split('.', 2).join('.');
  if (module.includes('.') && collection !== 'ansible.builtin' && collection !== 'ansible.legacy') return COLLECTIONS.get(collection);
  const [prefix = '', rest] = withoutCollection(module).split('_');
  return rest === undefined ? undefined : MODULE_PREFIXES.get(prefix);
}

/** Takes a name in `galaxy_info.platforms`. */
export function platformOfGalaxyName(name: string): UnsimulatedPlatform | undefined {
  return GALAXY_PLATFORMS.get(name.trim().toLowerCase());
}
