import { dirName, resolvePath } from '../base/paths';
import type { SourceFile } from '../base/source';

/** What `ansible.cfg` says that matters to a plan. A path is absolute, unless it needs the environment (`~`, `$VAR`). */
export interface AnsibleConfig {
  rolesPath: string[];
  collectionsPath: string[];
  inventory: string[];
  /** `library` and every `*_plugins`. */
  pluginPaths: string[];
  hashMerge: boolean;
  injectFacts: boolean | undefined;
  jinjaNative: boolean;
  allowBrokenConditionals: boolean;
  gathering: string | undefined;
}

export function parseAnsibleConfig(file: SourceFile): AnsibleConfig {
  const settings = readDefaultsSection(file.text);
  const flag = (key: string): boolean => /^(?:y|yes|on|1|t|true)$/i.test(settings.get(key) ?? '');
  const paths = (key: string, separator = ':'): string[] => {
    const entries = (settings.get(key) ?? '')
      .split(separator)
      .map((entry) => entry.trim())
      .filter((entry) => entry !== '');
    return entries.map((entry) => (/^~|\$|\{\{/.test(entry) ? entry : resolvePath(dirName(file.path), entry)));
  };
  return {
    rolesPath: paths('roles_path'),
    collectionsPath: paths(settings.has('collections_path') ? 'collections_path' : 'collections_paths'),
    inventory: paths('inventory', ','),
    pluginPaths: [...settings.keys()].filter((key) => key === 'library' || key.endsWith('_plugins')).flatMap((key) => paths(key)),
    hashMerge: settings.get('hash_behaviour') === 'merge',
    injectFacts: settings.has('inject_facts_as_vars') ? flag('inject_facts_as_vars') : undefined,
    jinjaNative: flag('jinja2_native'),
    allowBrokenConditionals: flag('allow_broken_conditionals'),
    gathering: settings.get('gathering'),
  };
}

/** As Python's configparser reads it for Ansible: only `;` starts a comment after a value, and an indented line continues one. */
function readDefaultsSection(text: string): Map<string, string> {
  const settings = new Map<string, string>();
  let section = '';
  let last: { key: string; indent: number } | undefined;
  for (const written of text.replace(/^\ufeff/, '').split(/\r\n?|\n/)) {
    const line = written.replace(/(?:^|\s);.*/, '').trim();
    if (line === '' || line.startsWith('#')) continue;
    const indent = written.search(/\S/);
    const separator = line.search(/[=:]/);
    if (last && indent > last.indent) {
      if (section === 'defaults') settings.set(last.key, `${settings.get(last.key)}\n${line}`.trim());
    } else if (line.startsWith('[')) [section, last] = [line.slice(1, line.lastIndexOf(']')), undefined];
    else if (separator > 0) {
      last = { key: line.slice(0, separator).trim().toLowerCase(), indent };
      if (section === 'defaults')
        settings.set(
          last.key,
          line
            .slice(separator + 1)
            .trim()
            .replace(/^(["'])(.*)\1$/, '$2'),
        );
    }
  }
  return settings;
}
