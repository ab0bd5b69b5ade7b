/**
 * What the derived table cannot tell: values, settings of one distribution's build, backports, and what to write instead.
 * A row here is laid over the derived one. All are model-labelled; those that apply to Debian 11 to 13 were tried on its builds.
 */
import type { SettingRow, Table } from './setting-row';

type Rows = Record<string, SettingRow>;

function each(names: string, row: SettingRow): Rows {
  return Object.fromEntries(names.trim().split(/\s+/).map((name) => [name, row]));
}

const OPENSSH: Rows = {
  // Left out of the default build from 9.8.
  ...each('hostkeyalgorithms=ssh-dss hostkeyalgorithms=ssh-dss-cert-v01@openssh.com', { until: '9.8' }),
  'kexalgorithms=sntrup761x25519-sha512': { backports: 'debian=12 raspbian=12', instead: 'Write `sntrup761x25519-sha512@openssh.com` there' },
  'pubkeyacceptedalgorithms': { instead: 'Write `PubkeyAcceptedKeyTypes`, which newer versions take too' },
  'hostbasedacceptedalgorithms': { instead: 'Write `HostbasedAcceptedKeyTypes`, which newer versions take too' },
  'requiredrsasize': { backports: 'el=9 amazon=2023' },
  ...each('gssapikeyexchange gssapikexalgorithms', { notOn: 'alpine arch freebsd' }),
};

export const NOTED_SETTINGS: Readonly<Partial<Record<Table, Rows>>> = {
  sshd: {
    ...OPENSSH,
    debianbanner: { notOn: 'rpm alpine arch freebsd macos flatcar' },
    exposeauthinfo: { backports: 'el=7 amazon=2' },
    include: { backports: 'el=8' },
    pamservicename: { backports: 'el=9' },
  },
  ssh: { ...OPENSSH, usekeychain: { notOn: 'deb rpm alpine arch freebsd' } },
  nginx: {
    'http2': { instead: 'Write `listen … http2` there, which newer versions still take' },
    'ssl': { instead: 'Write `listen … ssl`' },
    'listen=quic': { since: '1.25.0' },
    'listen=spdy': { until: '1.19.7' },
    'max_headers': { backports: 'deb rpm' },
    // Other makers' modules have these too.
    ...each('sticky least_time', { backports: 'most' }),
  },
  apache: {
    ...each('sslprotocol=tlsv1.3 sslproxyprotocol=tlsv1.3', { since: '2.4.36' }),
    ...each('httpprotocoloptions registerhttpmethod mergetrailers cgidscripttimeout sslsessiontickets cgipassauth regexdefaultoptions', { backports: 'el=7' }),
    ...each('mergeslashes sessionexpiryupdateinterval cgiscripttimeout stricthostcheck proxy100continue', { backports: 'rpm deb' }),
    ...each('rewritelog rewriteloglevel', { instead: 'Write `LogLevel rewrite:trace1`' }),
    ...each('acceptmutex lockfile rewritelock sslmutex', { instead: 'Write `Mutex`' }),
  },
  postgresql: {
    'wal_keep_segments': { instead: 'Write `wal_keep_size` there' },
    'checkpoint_segments': { until: '9.5', instead: 'Write `max_wal_size`' },
    'unix_socket_directory': { until: '9.3', instead: 'Write `unix_socket_directories`' },
    'force_parallel_mode': { instead: 'Write `debug_parallel_query` there' },
    ...each('max_wal_size min_wal_size wal_compression cluster_name', { since: '9.5' }),
    ...each('max_replication_slots max_worker_processes huge_pages wal_log_hints dynamic_shared_memory_type', { since: '9.4' }),
    // It came with a point release of each.
    'data_sync_retry': { since: '9.4' },
    'wal_level=replica': { since: '9.6' },
    'password_encryption=scram-sha-256': { since: '10' },
    ...each('password_encryption=on password_encryption=true password_encryption=yes', { until: '14', instead: 'Write `scram-sha-256` or `md5`' }),
    ...each('password_encryption=off password_encryption=false', { until: '10' }),
    ...each('wal_compression=lz4 wal_compression=zstd log_destination=jsonlog', { since: '15' }),
  },
  pg_hba: {
    'method=scram-sha-256': { since: '10' },
    'method=oauth': { since: '18' },
    ...each('method=clientcert=1 method=clientcert=0', { until: '14', instead: 'Write `clientcert=verify-ca`, or leave it out' }),
    ...each('method=clientcert=verify-full method=clientcert=verify-ca', { since: '12' }),
    ...each('include include_if_exists include_dir', { since: '16' }),
  },
  mysql: {
    'default_authentication_plugin': { instead: 'Write `authentication_policy` there' },
    'expire_logs_days': { instead: 'Write `binlog_expire_logs_seconds`' },
    'sql_mode=no_auto_create_user': { until: '8.0' },
  },
  mariadb: {
    ...each('collation_server=utf8mb4_0900_ai_ci', { since: '11.4' }),
  },
  // PHP passes over a setting that it does not know, but does not start if one of these is on.
  php: {
    ...each('allow_call_time_pass_reference=on magic_quotes_gpc=on magic_quotes_runtime=on register_globals=on register_long_arrays=on safe_mode=on', { until: '5.4' }),
    'asp_tags=on': { until: '7.0' },
    'track_errors=on': { until: '8.0' },
  },
  'php-fpm': {
    'listen.acl_users': { since: '5.6.5' },
    'listen.acl_groups': { since: '5.6.5' },
    'process.dumpable': { since: '7.0' },
    ...each('decorate_workers_output log_limit log_buffering request_terminate_timeout_track_finished', { since: '7.3' }),
    'pm.status_listen': { since: '8.0' },
    'pm.max_spawn_rate': { since: '8.1' },
    'access.suppress_path': { since: '8.2' },
  },
  postfix: {
    ...each('*=>= *=<=', { since: '3.6', matters: true, instead: 'List the protocols to leave out, as `!TLSv1`, there' }),
    'compatibility_level=dotted': { since: '3.6', matters: true, instead: 'Write `2` there' },
    ...each('*=hash: *=btree:', { notOn: 'el>=10 suse alpine', matters: true, instead: 'Write `lmdb:` there' }),
  },
  dovecot: {
    'plugin{': { until: '2.4', instead: 'Plugins have settings of their own there' },
    ...each('passdb{ userdb{', { until: '2.4', instead: 'Give the section a name there, that of its driver' }),
    'mail_location': { instead: 'Write `mail_driver` and `mail_path` there' },
    'disable_plaintext_auth': { instead: 'Write `auth_allow_cleartext` there, with the opposite value' },
    'ssl_cert': { instead: 'Write `ssl_server_cert_file` there' },
    'ssl_key': { instead: 'Write `ssl_server_key_file` there' },
    'ssl_dh': { since: '2.3' },
    ...each('dovecot_config_version dovecot_storage_version mail_driver mail_path auth_allow_cleartext ssl_server_cert_file ssl_server_key_file', { since: '2.4' }),
    'ssl_min_protocol': { since: '2.3', backports: 'el=7' },
  },
  bind: {
    'dnssec-validation=unanchored': { until: '9.20', instead: 'Write `auto`, or give it `trust-anchors`' },
    'auto-dnssec': { instead: 'Write `dnssec-policy` there' },
    'primaries': { instead: 'Write `masters` there, which newer versions take too' },
    ...each('dnssec-enable dnssec-lookaside', { instead: 'Remove it' }),
    ...each('filter-aaaa filter-aaaa-on-v4 filter-aaaa-on-v6', { instead: 'Set it in the plugin `filter-aaaa.so` there' }),
    ...each('max-stale-ttl stale-answer-enable stale-answer-ttl', { backports: 'el=8' }),
    // They came with fixes for security.
    ...each('max-records-per-type max-types-per-name update-quota max-query-restarts', { backports: 'rpm deb' }),
  },
  // The versions are those of its manuals and its own messages.
  haproxy: {
    ...each('reqadd reqallow reqdel reqdeny reqiallow reqidel reqideny reqipass reqirep reqitarpit reqpass reqrep reqtarpit block', { until: '2.1', instead: 'Write an `http-request` rule' }),
    ...each('rspadd rspdel rspdeny rspidel rspideny rspirep rsprep', { until: '2.1', instead: 'Write an `http-response` rule' }),
    ...each('clitimeout contimeout srvtimeout', { until: '2.1', instead: 'Write `timeout client`, `timeout connect` or `timeout server`' }),
    ...each('redisp redispatch', { until: '2.1', instead: 'Write `option redispatch`' }),
    ...each('monitor-net mode=health', { until: '2.3', instead: 'Write `http-request return status 200` there' }),
    'appsession': { until: '1.6' },
    'debug': { until: '2.3' },
    'nbproc': { until: '2.5', instead: 'Write `nbthread` there, or leave it out' },
    ...each('tune.chksize option=http_proxy', { until: '2.5' }),
    ...each('option=http-tunnel option=http-use-htx', { until: '2.6' }),
    'option=forceclose': { until: '2.6', instead: 'Write `option httpclose`' },
    ...each('bind-process stats=bind-process', { until: '2.7' }),
    'option=httpchk+headers': { until: '2.7', instead: 'Give the headers to `http-check send` there' },
    ...each('nbthread server-template', { since: '1.8' }),
    'retry-on': { since: '2.0' },
    ...each('http-check=send http-check=connect http-request=return http-after-response http-error', { since: '2.2' }),
    ...each('http-request=set-timeout http-request=wait-for-body expose-experimental-directives', { since: '2.4' }),
    ...each('thread-groups error-log-format option=httpslog', { since: '2.5' }),
    'option=accept-unsafe-violations-in-http-request': { since: '3.1' },
    'cpu-policy': { since: '3.2' },
  },
  openvpn: {
    ...each('key-method ifconfig-pool-linear no-iv compat-names no-name-remapping', { until: '2.5' }),
    'tls-remote': { until: '2.4', instead: 'Write `verify-x509-name`' },
    ...each('ncp-disable keysize inetd', { until: '2.6' }),
    'data-ciphers': { since: '2.5', instead: 'Write `ncp-ciphers` there, which newer versions take too' },
    ...each('data-ciphers-fallback tls-groups tls-crypt-v2 allow-compression block-ipv6', { since: '2.5' }),
    ...each('peer-fingerprint disable-dco compat-mode', { since: '2.6' }),
  },
  sudo: each('@include @includedir', { since: '1.9.1', instead: 'Write it with `#`, which newer versions take too' }),
  'sudo-rs': { 'command=wildcard': { never: '0', instead: 'It takes `*` only as the last argument' } },
  systemd: {
    ...each('StateDirectory CacheDirectory LogsDirectory ConfigurationDirectory', { since: '235', matters: true }),
    ...each('DynamicUser LoadCredential SetCredential RootImage BindPaths NetworkNamespacePath OnSuccess Upholds ExitType', { matters: true }),
    'ImportCredential': { since: '254', matters: true },
    'LoadCredentialEncrypted': { since: '250', matters: true },
    'StartLimitIntervalSec': { since: '230', matters: true, instead: 'Write `StartLimitInterval` under `[Service]`, which newer versions take too' },
    // Only its move to `[Unit]` is that new.
    'StartLimitBurst': { since: '0' },
    'MemoryMax': { since: '231', matters: true, instead: 'Write `MemoryLimit` there' },
    'ExecCondition': { matters: true, backports: 'el=8' },
    ...each('AmbientCapabilities RandomizedDelaySec TasksMax TasksAccounting PassEnvironment FileDescriptorName', { backports: 'el=7 amazon=2' }),
    ...each('RestrictSUIDSGID AllowedCPUs AllowedMemoryNodes NUMAPolicy NUMAMask LogRateLimitBurst LogRateLimitIntervalSec MemoryMin', { backports: 'el=8' }),
    'Type=exec': { since: '240', backports: 'el=8', matters: true },
    'Type=notify-reload': { since: '253', backports: 'el=9', matters: true },
    'ProtectSystem=strict': { since: '232' },
    ...each('StandardOutput=file: StandardError=file:', { since: '236', matters: true }),
    ...each('StandardOutput=append: StandardError=append:', { since: '240', backports: 'el=8', matters: true }),
    ...each('StandardOutput=truncate: StandardError=truncate:', { since: '248', matters: true }),
    ...each('ExecStart=+ ExecStartPre=+ ExecStartPost=+ ExecReload=+ ExecStop=+ ExecStopPost=+', { since: '231', matters: true }),
  },
  journald: { LineMax: { backports: 'el=7 amazon=2' } },
};
