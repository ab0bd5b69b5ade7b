import type { Choices } from './messages';

// The webview imports this too, so it imports only types.

/** Sets one entry of `vars` or `assume`, or without a value drops it. */
export function withEntry<T>(
  entries: readonly (readonly [string, T])[] | undefined,
  name: string,
  value: T | undefined,
): (readonly [string, T])[] | undefined {
  const changed = [...(entries ?? []).filter(([each]) => each !== name), ...(value === undefined ? [] : [[name, value] as const])];
  return changed.length > 0 ? changed : undefined;
}

export function withMember(list: readonly string[], name: string, isMember: boolean): string[] {
  return [...list.filter((each) => each !== name), ...(isMember ? [name] : [])];
}

/** Each choice in a few words, with the change that takes it back. */
export function listChoices(choices: Choices): { label: string; undo: Choices }[] {
  const { name, hosts, limit, groups, vars, assume, tasksFrom, callSite, alone, tags, skipTags, selinux, arch, ansible } = choices;
  const one = (field: keyof Choices, label: string | false | undefined): { label: string; undo: Choices }[] =>
    label ? [{ label, undo: { [field]: undefined } }] : [];
  return [
    ...one('name', name && `scenario ${name}`),
    ...one(
      'hosts',
      hosts &&
        (hosts.length === 0
          ? 'the project’s hosts'
          : hosts.length > 2
            ? `${hosts.length} hosts`
            : hosts[0] === 'all'
              ? 'all hosts'
              : hosts.join(', ')),
    ),
    ...one(
      'groups',
      groups && (groups.length === 0 ? 'no group' : groups.length > 3 ? `${groups.length} groups` : `in ${groups.join(', ')}`),
    ),
    ...one('limit', limit && (limit === 'all' ? 'all machines' : `machines of ${limit}`)),
    ...one('tasksFrom', tasksFrom && `entry point ${tasksFrom}`),
    ...one('callSite', callSite && `called at ${callSite}`),
    ...one('alone', alone !== undefined && (alone ? 'the role alone' : 'the role as it is called')),
    ...one('selinux', selinux && `SELinux ${selinux}`),
    ...one('arch', arch),
    ...one('ansible', ansible && `Ansible ${ansible}`),
    ...one('tags', tags && (tags.length > 0 ? `tags ${tags.join(', ')}` : 'all tags')),
    ...one('skipTags', skipTags && (skipTags.length > 0 ? `skip tags ${skipTags.join(', ')}` : 'no tags skipped')),
    ...(vars ?? []).map(([variable, value]) => ({ label: `${variable}: ${value}`, undo: { vars: withEntry(vars, variable, undefined) } })),
    ...(assume ?? []).map(([condition, holds]) => ({
      label: `${condition} is ${holds}`,
      undo: { assume: withEntry(assume, condition, undefined) },
    })),
  ];
}
