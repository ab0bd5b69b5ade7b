/** What modules return, as tables for `readFields`. */

export const COMMON_RESULTS = `
  changed bool: Whether the task changed anything.
  failed bool: Whether the task failed.
  msg? str: A message for people.
  skipped? bool: True if the task was skipped; it then has none of the module’s own fields.
  skip_reason? str: Why the task was skipped.
  results? list: After a loop, one result for each item, with the item under \`item\`.
  attempts? int: With \`until\`, how often the task was tried.
  ansible_facts? dict: The facts that the task set.
  ansible_job_id? str: With \`async\`, the id for \`async_status\`.
  diff? dict: What changed, under \`before\` and \`after\`.
  warnings? list: The module’s warnings.
  unreachable? bool: True if the host could not be reached.`;

const OUTPUT = `
  rc int: The exit status.
  stdout str: The standard output.
  stdout_lines list: The standard output, line by line.
  stderr str: The standard error.
  stderr_lines list: The standard error, line by line.`;

/** The same fields, where a module returns them only at times. */
function sometimes(table: string): string {
  return table.replace(/^(\s*[\w.]+) /gm, '$1? ');
}

const OWNERSHIP = `
  owner? str: The name of the file’s owner.
  group? str: The name of the file’s group.
  uid? int: The number of the file’s owner.
  gid? int: The number of the file’s group.
  mode? str: The permissions, in octal: \`0644\`.
  size? int: The size in bytes.
  state? str: What the path now is: \`file\`, \`directory\`, \`link\`, \`hard\` or \`absent\`.`;

const FILE_STATUS = `
  path str: The path.
  isdir bool: Whether it is a folder.
  isreg bool: Whether it is a regular file.
  islnk bool: Whether it is a symbolic link.
  isblk bool: Whether it is a block device.
  issock bool: Whether it is a socket.
  mode str: The permissions, in octal: \`0644\`.
  size int: The size in bytes.
  uid int: The number of its owner.
  gid int: The number of its group.
  pw_name? str: The name of its owner.
  gr_name? str: The name of its group.
  mtime float: When its contents last changed, in seconds since 1970.
  ctime float: When its status last changed, in seconds since 1970.
  atime float: When it was last read, in seconds since 1970.
  inode int: Its inode number.
  nlink int: The number of its hard links.
  checksum? str: The checksum of a regular file; SHA-1 by default.`;

function under(parent: string, table: string): string {
  return table.replace(/^ +(?=\w)/gm, `${parent}.`);
}

const BACKUP = 'backup_file? str: With `backup`, the path of the copy.';

/** The keys list the modules that share a table. */
export const MODULE_RESULTS: Readonly<Record<string, string>> = {
  'command shell': `${OUTPUT}
    start? str: When the command began.
    end? str: When the command ended.
    delta? str: How long the command took.`,
  raw: OUTPUT,
  // With `creates` or `removes`, these may return without running anything.
  'script expect': sometimes(OUTPUT),
  stat: `
    stat dict: The status of the path. Where it does not exist, \`exists\` is the only key.
    stat.exists bool: Whether the path exists.${under('stat', sometimes(FILE_STATUS))}
    stat.lnk_source? str: Of a link, the real path that it leads to.
    stat.lnk_target? str: Of a link, its target as written.
    stat.executable? bool: Whether the user may run it.
    stat.readable? bool: Whether the user may read it.
    stat.writeable? bool: Whether the user may write to it.
    stat.mimetype? str: Its media type.`,
  find: `
    files list: The matches.${under('files', FILE_STATUS)}
    matched int: The number of matches.
    examined int: The number of entries looked at.
    skipped_paths dict: The paths that could not be searched, each with its reason.`,
  slurp: `
    content str: The file’s contents in Base64: use \`b64decode\`.
    encoding str: Always \`base64\`.
    source str: The file’s path.`,
  'copy template assemble': `
    dest? str: The path written to.
    checksum? str: The SHA-1 of the contents.
    ${BACKUP}${OWNERSHIP}`,
  file: `
    path? str: The path, unless it is a link or was touched.
    dest? str: The path of a link or of a touched file.${OWNERSHIP}`,
  tempfile: `path str: The new file or folder.${OWNERSHIP}`,
  fetch: `
    dest? str: The path on the controller.
    checksum? str: The SHA-1 of the copy.`,
  lineinfile: `
    backup? str: With \`backup\`, the path of the copy.
    found? int: With \`state: absent\`, the number of matching lines.`,
  'replace blockinfile': BACKUP,
  get_url: `
    dest str: The path written to.
    url str: The address asked for.
    status_code? int: The HTTP status.
    checksum_src? str: The SHA-1 of the download.
    checksum_dest? str: The SHA-1 of the file that was there.
    elapsed? int: The seconds that it took.${OWNERSHIP}`,
  uri: `
    status? int: The HTTP status, or -1 if there was no answer. Missing only when \`creates\` or \`removes\` spares the request.
    url? str: The address that answered, after redirects.
    json? dict: The body, parsed, if it is JSON.
    content? str: The body, with \`return_content\`.
    content_type? str: The Content-Type header.
    location? str: The Location header.
    cookies? dict: The cookies that were set.
    redirected? bool: Whether a redirect was followed.
    elapsed? int: The seconds that it took.`,
  unarchive: `
    dest? str: The folder unpacked into.
    src? str: The archive’s path on the host.
    files? list: With \`list_files\`, the archive’s entries.${OWNERSHIP}`,
  git: `
    before? str: The commit before the task; none after a new clone.
    after? str: The commit now checked out.
    remote_url_changed? bool: Whether the remote’s address was changed.`,
  apt: `
    cache_updated? bool: Whether the package lists were refreshed.
    cache_update_time? int: When they were last refreshed, in seconds since 1970.${sometimes(OUTPUT)}`,
  'dnf dnf5 yum': `
    rc? int: The exit status.
    results? list: What was installed or removed; with \`list\`, the packages found.
    failures? list: What could not be done.`,
  'package zypper': sometimes(OUTPUT),
  'pacman apk': `packages? list: The packages that changed.${sometimes(OUTPUT)}`,
  rpm_ostree_pkg: `
    needs_reboot? bool: Whether the change waits for a reboot.
    packages? list: The packages asked for.${sometimes(OUTPUT)}`,
  pip: `
    name? list: The packages asked for.
    virtualenv? str: The virtual environment used.
    cmd? str: The pip command that ran.${sometimes(OUTPUT)}`,
  'service systemd': `
    name? str: The service.
    state? str: \`started\` or \`stopped\`, if a state was asked for.
    enabled? bool: Whether it starts at boot, if that was asked for.
    status? dict: What \`systemctl show\` said before the task acted.
    status.ActiveState? str: \`active\`, \`inactive\`, \`failed\`, \`activating\`.
    status.SubState? str: \`running\`, \`exited\`, \`dead\`.
    status.LoadState? str: \`loaded\`, \`not-found\`, \`masked\`.
    status.UnitFileState? str: \`enabled\`, \`disabled\`, \`static\`.
    status.MainPID? str: The number of its main process, as text.`,
  user: `
    name str: The login name.
    state str: \`present\` or \`absent\`.
    uid? int: The user’s number.
    group? int: The number of the primary group.
    home? str: The home folder.
    shell? str: The login shell.
    ssh_public_key? str: With \`generate_ssh_key\`, the public key.
    ssh_key_file? str: With \`generate_ssh_key\`, the path of the private key.`,
  group: `
    name str: The group’s name.
    state str: \`present\` or \`absent\`.
    gid? int: The group’s number.`,
  'setup getent mount_facts': 'ansible_facts dict: The facts gathered.',
  package_facts: `
    ansible_facts dict: The facts gathered.
    ansible_facts.packages dict: The installed packages by name, each a list of versions.`,
  service_facts: `
    ansible_facts? dict: The facts gathered. The task is skipped where it finds no service.
    ansible_facts.services dict: The services by name, each with \`state\` and \`status\`.`,
  include_vars: `
    ansible_facts dict: The variables loaded.
    ansible_included_var_files list: The files that they came from.`,
  wait_for: `
    elapsed int: The seconds waited.
    match_groups? list: The groups that \`search_regex\` matched.`,
  wait_for_connection: 'elapsed int: The seconds waited.',
  reboot: `
    rebooted bool: Whether the host was rebooted.
    elapsed int: The seconds until it was back.`,
  pause: `
    user_input str: What was typed at the prompt.
    delta int: The seconds paused.`,
  async_status: `
    finished bool: Whether the job has ended; 1 or 0 before ansible-core 2.19.
    started? bool: Whether the job has begun; 1 or 0 before ansible-core 2.19.${sometimes(OUTPUT)}`,
  selinux: `
    reboot_required bool: Whether the change waits for a reboot.
    state str: The mode asked for.
    policy? str: The policy.`,
  k8s: 'result? dict: The object as the cluster now has it.',
  k8s_info: 'resources list: The objects found.',
  'mysql_query postgresql_query': 'query_result? list: The rows returned.',
  docker_container: 'container? dict: What `docker inspect` says of the container.',
};
