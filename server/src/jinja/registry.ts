import { TemplateError } from './errors';
import { communityFilters } from './filters/community';
import { dictFilters, jinjaDictFilters } from './filters/dicts';
import { encodingFilters, jinjaEncodingFilters } from './filters/encoding';
import { jinjaListFilters, listFilters } from './filters/lists';
import { jinjaLogicFilters, logicFilters } from './filters/logic';
import { networkFilters } from './filters/network';
import { jinjaNumberFilters, numberFilters } from './filters/numbers';
import { pathFilters } from './filters/paths';
import { regexFilters } from './filters/regex';
import { selectFilters } from './filters/select';
import { setFilters } from './filters/sets';
import { jinjaSortFilters } from './filters/sorting';
import { jinjaTextFilters, textFilters } from './filters/text';
import { builtinLookups, collectionLookups } from './lookups';
import type { PluginKind } from './options';
import { byName, plugin, type Context, type Plugin } from './plugin';
import { ansibleTests } from './tests/ansible';
import { jinjaTests } from './tests/jinja';
import { mayBeUndefined, Unknown, type Cause } from './unknown';
import { isMarker, type Value } from './values';

interface Tables {
  /** Up to 2.18 these have no `ansible.builtin.` name. */
  readonly jinja: ReadonlyMap<string, Plugin>;
  readonly ansible: ReadonlyMap<string, Plugin>;
  /** By full name, and by the short names that ansible-core redirects. */
  readonly collections: ReadonlyMap<string, Plugin>;
}

const BUILDERS: Record<PluginKind, () => Tables> = {
  filter: () => ({
    jinja: byName(
      jinjaLogicFilters(),
      jinjaTextFilters(),
      jinjaListFilters(),
      jinjaSortFilters(),
      selectFilters(),
      jinjaDictFilters(),
      jinjaNumberFilters(),
      jinjaEncodingFilters(),
    ),
    ansible: byName(
      logicFilters(),
      textFilters(),
      listFilters(),
      setFilters(),
      dictFilters(),
      numberFilters(),
      regexFilters(),
      pathFilters(),
      encodingFilters(),
    ),
    collections: byName(communityFilters(), networkFilters()),
  }),
  test: () => ({ jinja: byName(jinjaTests()), ansible: byName(ansibleTests()), collections: new Map() }),
  lookup: () => ({ jinja: new Map(), ansible: byName(builtinLookups()), collections: byName(collectionLookups()) }),
};

const built: Partial<Record<PluginKind, Tables>> = {};

export function tablesOf(kind: PluginKind): Tables {
  return (built[kind] ??= BUILDERS[kind]());
}

/** Short names that ansible-core redirects to a collection, and that are not modelled. */
const REDIRECTED: Record<PluginKind, string> = {
  filter:
    'gcp_kms_decrypt gcp_kms_encrypt random_mac k8s_config_resource_name cidr_merge next_nth_usable network_in_usable ' +
    'reduce_on_network previous_nth_usable slaac hwaddr macaddr ip4_hex ipsubnet parse_cli parse_cli_textfsm parse_xml type5_pw hash_salt ' +
    'comp_type5 vlan_parser',
  test: '',
  lookup:
    'aws_account_attribute aws_secret aws_service_ip_ranges aws_ssm avi chef_databag conjur_variable consul_kv cpm_metering cpm_status credstash ' +
    'cyberarkpassword dig dnstxt etcd filetree gcp_storage_file grafana_dashboard hashi_vault hiera k8s keyring laps_password lastpass lmdb_kv ' +
    'manifold mongodb nios nios_next_ip nios_next_network onepassword onepassword_raw openshift passwordstore rabbitmq redis shelvefile skydive',
};

/** The namespaces of the collections in the `ansible` package. */
const NAMESPACES = new Set(
  (
    'amazon ansible arista awx azure check_point chocolatey cisco cloudscale_ch community containers cyberark dellemc f5networks fedora fortinet google ' +
    'grafana hetzner hitachivantara ibm ieisystem infinidat infoblox inspur junipernetworks kaytus kubernetes kubevirt lowlydba microsoft netapp ' +
    'netapp_eseries netbox ngine_io openstack ovirt purestorage ravendb redhat splunk telekom_mms theforeman vmware vultr vyos wti'
  ).split(' '),
);

const BUILTIN_PREFIX = /^ansible\.(builtin|legacy)\./;

/** A lookup's name without its collection. */
export function shortName(name: string): string {
  return name.replace(BUILTIN_PREFIX, '').replace(/^community\.general\./, '');
}

/** A plugin that every supported version has under this name. */
export function builtinPlugin(kind: PluginKind, name: string): Plugin | undefined {
  const { jinja, ansible, collections } = tablesOf(kind);
  const found = ansible.get(name.replace(BUILTIN_PREFIX, '')) ?? jinja.get(name) ?? collections.get(name);
  return found?.since === undefined ? found : undefined;
}

/** A plugin that is modelled, in this version or in any. */
export function findPlugin(kind: PluginKind, name: string, minor = Infinity): Plugin | undefined {
  const { jinja, ansible, collections } = tablesOf(kind);
  const bare = name.replace(BUILTIN_PREFIX, '');
  const found = ansible.get(bare) ?? jinja.get(minor >= 19 ? bare : name) ?? collections.get(bare);
  return found && (found.since ?? 0) <= minor ? found : undefined;
}

/** Whether a name that is not modelled exists all the same, or very likely does. */
function isOtherPlugin(kind: PluginKind, name: string): boolean {
  const bare = name.replace(BUILTIN_PREFIX, '');
  if (bare !== '' && REDIRECTED[kind].split(' ').includes(bare)) return true;
  const parts = name.split('.');
  return bare === name && parts.length >= 3 && NAMESPACES.has(parts[0] ?? '');
}

/** Throws Ansible's error for a name that it would not know. */
export function pluginFor({ dialect, resolver }: Context, kind: PluginKind, name: string): Plugin {
  const found = findPlugin(kind, name, dialect.minor);
  if (found) return found;
  const exists = isOtherPlugin(kind, name);
  // Which plugins there are depends on the role, so the answer is not for other Templars.
  if (!exists) resolver.markVolatile();
  if (!exists && !resolver.options.mayHavePlugin?.(kind, name)) {
    throw new TemplateError(kind === 'lookup' ? 'other' : 'syntax', `there is no ${kind} named '${name}'`);
  }
  const cause: Cause = {
    kind: exists ? (kind === 'lookup' ? 'lookup' : 'unmodelled') : 'plugin',
    text: kind === 'lookup' ? `lookup('${name}')` : `the ${kind} '${name}'`,
  };
  const type = kind === 'lookup' ? 'list' : kind === 'test' ? 'bool' : undefined;
  const run = (_: Context, input: Value): Unknown =>
    new Unknown(cause, { type, maybeUndefined: kind === 'filter' && (isMarker(input) || mayBeUndefined(input)) });
  return plugin('*args, **options', 'any', '', run, { markers: true, unknowns: true });
}

/** Whether ansible-core 2.`minor` (or any) or a well-known collection has it. A project may have more. */
export function isKnownPlugin(kind: PluginKind, name: string, minor?: number): boolean {
  return findPlugin(kind, name, minor) !== undefined || isOtherPlugin(kind, name);
}
