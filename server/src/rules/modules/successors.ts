import type { Life } from '../../catalog/module-specs';

/** What to do in place of something that is gone, where the tables do not say. From the changelogs of core and the collections. */
const WAYS = new Map([
  ['callback yaml', 'Keep the default callback, and set `callback_result_format = yaml`'],
  ['connection paramiko', 'Use `ssh`'],
  ['connection paramiko_ssh', 'Use `ssh`'],
  ['module apt_key', 'Use `deb822_repository`, with the key in `signed_by`'],
  ['module apt_repository', 'Use `deb822_repository`'],
  ['module docker_compose', 'Use `community.docker.docker_compose_v2`'],
  ['module docker_service', 'Use `community.docker.docker_compose_v2`'],
  ['docker_container purge_networks', 'Use `comparisons: { networks: strict }`'],
  ['get_url sha256sum', 'Use `checksum: sha256:…`'],
  ['stat get_md5', 'Remove it, or use `checksum_algorithm: md5`'],
  ['uri follow_redirects', 'Write `all` for yes, and `none` for no'],
  ['postgresql_user priv', 'Grant privileges with `postgresql_privs`'],
  ['postgresql_user groups', 'Use `postgresql_membership`'],
]);

/** A sentence, or undefined. `key` is `KIND NAME` for a plugin, and `MODULE OPTION` for an option. */
export function successorOf(key: string, { instead }: Life): string | undefined {
  const way = WAYS.get(key) ?? (instead === undefined ? undefined : `Use \`${instead}\``);
  return way && `${way}.`;
}
