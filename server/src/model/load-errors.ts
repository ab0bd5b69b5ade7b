import { KeyedCache, perObject } from '../base/cache';
import type { Semantics } from '../catalog/semantics';
import type { YamlEntry, YamlMap, YamlNode } from '../yaml/nodes';
import { firstLine, isText, nameOf, words, type FileKind, type LoadError } from './keyword-loader';
import { COMMON_KEYWORDS } from './keywords';
import { importTarget } from './playbook';
import { builtinName, FREE_FORM, takesFreeForm } from './task-action';
import { BLOCK_KEYWORDS, BLOCK_PARTS, TaskLoader, without } from './task-loader';
import { lowerItem, type Task } from './tasks';
import { isEmpty, itemsOf, rawValue, textOf } from './values';

const BASE_KEYWORDS = without(COMMON_KEYWORDS, 'when', 'tags', 'collections', 'delegate_to', 'delegate_facts');
const PLAY_KEYWORDS = new Set([
  ...BASE_KEYWORDS,
  ...words(`collections fact_path force_handlers gather_facts gather_subset gather_timeout handlers hosts max_fail_percentage order post_tasks
    pre_tasks roles serial strategy tags tasks user validate_argspec vars_files vars_prompt`),
]);
const PLAYBOOK_IMPORT_KEYWORDS = new Set([...BASE_KEYWORDS, 'when', 'tags']);
const META_KEYWORDS = new Set([...BASE_KEYWORDS, ...words('allow_duplicates argument_specs collections dependencies galaxy_info')]);
const HOST_ORDERS = words('inventory reverse_inventory sorted reverse_sorted shuffle');
const PROMPT_KEYS = new Set(words('name prompt default private confirm encrypt salt_size salt unsafe'));

/** Checks what holds tasks: blocks, plays and role entries. */
class Loader extends TaskLoader {
  private block(block: YamlMap, kind: FileKind, isNested: boolean): void {
    this.onlyKeys(block, BLOCK_KEYWORDS, 'a block', (name) =>
      /^(loop|with_|until|retries)/.test(name) ? 'Move its tasks to a file, and repeat an `include_tasks`.' : 'Put it on a task.',
    );
    this.values(block.entries.filter((entry) => BLOCK_KEYWORDS.has(nameOf(entry))));
    const [body, after] = [
      block.entry('block'),
      [block.entry('rescue'), block.entry('always')].find((each) => itemsOf(each?.value).length > 0),
    ];
    if (body && isEmpty(body.value) && !after) this.refuse(body.key, '`block` must be a list of tasks.');
    if (after && itemsOf(body?.value).length === 0) this.refuse(after.key, `\`${nameOf(after)}\` needs a \`block\` with tasks beside it.`);
    if (body && isNested && kind === 'handlers') this.refuse(body.key, 'a block of handlers cannot hold another block.');
    for (const part of BLOCK_PARTS) this.tasks(block.get(part), `\`${part}\``, kind, true);
  }

  tasks(list: YamlNode | undefined, what: string, kind: FileKind, isNested = false): void {
    if (!list || isEmpty(list)) return;
    if (list.kind !== 'seq') return this.refuse(firstLine(list), `${what} must be a list of tasks, each starting with \`- \`.`);
    for (const node of list.items) {
      const item = node.kind === 'map' ? lowerItem(node) : undefined;
      if (item?.kind === 'task') this.task(item, kind);
      else if (item) this.block(item.node, kind, isNested);
      else if (!isEmpty(node)) this.refuse(firstLine(node), 'a task must be a mapping, such as `- ping:`.');
    }
  }

  /** Any other key than a keyword is a parameter, whatever its name. So is `when ready` in `{ role: web, when ready }`. */
  private roleEntry({ entries }: YamlMap): void {
    this.values(entries.filter((each) => COMMON_KEYWORDS.has(nameOf(each))));
    for (const { key, value } of entries) {
      const [written = '', keyword = ''] = /^(\w+)(?: *[:=] *| +)(?=\S)/.exec(key.file.slice(key)) ?? [];
      if (!COMMON_KEYWORDS.has(keyword) || !isEmpty(value)) continue;
      const location = { file: key.file, start: key.start, end: key.start + written.length };
      const message = `without a colon and a space, \`${keyword}\` is the start of a parameter’s name.`;
      this.errors.push({ location, message, meant: `${keyword}: `, outcome: 'ignored' });
    }
  }

  private roleEntries(entry: YamlEntry | undefined): void {
    if (!entry || isEmpty(entry.value)) return;
    if (entry.value.kind !== 'seq') {
      if (entry.value.kind === 'scalar' || entry.value.entries.length > 0)
        this.refuse(entry.key, `\`${nameOf(entry)}\` must be a list of roles.`);
      return;
    }
    for (const item of entry.value.items) {
      if (item.kind === 'map' && (item.get('role') ?? item.get('name') ?? item.get('src'))) this.roleEntry(item);
      else if (item.kind !== 'scalar' || isEmpty(item))
        this.refuse(firstLine(item), 'the entry names no role. Write the name after `role:`.');
    }
  }

  private play(play: YamlMap): void {
    const include = play.get('hosts')
      ? undefined
      : play.entries.find((entry) => /^include(_tasks)?$|^import_tasks$/.test(builtinName(nameOf(entry))));
    if (include) return this.refuse(include.key, `\`${nameOf(include)}\` cannot stand among plays.`, 'import_playbook');
    this.onlyKeys(play, PLAY_KEYWORDS, 'a play', (name) => (COMMON_KEYWORDS.has(name) ? 'Put it on a role, a block or a task.' : ''));
    this.since(play.entry('validate_argspec'), this.semantics.hasPlayArgumentSpec, '2.20');
    this.values(
      play.entries.filter((entry) => PLAY_KEYWORDS.has(nameOf(entry))),
      false,
    );
    const hosts = play.entry('hosts');
    if (!hosts && !this.errors.some(({ meant }) => meant === 'hosts')) this.refuse(firstLine(play), 'the play has no `hosts`.');
    else if (hosts && (itemsOf(hosts.value).length === 0 || textOf(hosts.value) === '' || !itemsOf(hosts.value).every(isText)))
      this.refuse(hosts.key, '`hosts` must be a pattern, or a list of patterns.');
    const user = play.entry('remote_user') && play.entry('user');
    if (user) this.refuse(user.key, '`user` is the old name of `remote_user`. Keep one.');
    const order = play.get('order');
    if (order && typeof rawValue(order) === 'string' && !HOST_ORDERS.includes(textOf(order) ?? ''))
      this.refuse(order, `\`order\` must be one of ${HOST_ORDERS.join(', ')}.`);
    for (const prompt of itemsOf(play.get('vars_prompt'))) {
      if (prompt.kind === 'map' && prompt.get('name')) this.onlyKeys(prompt, PROMPT_KEYS, 'a prompt');
      else this.refuse(firstLine(prompt), 'a prompt must be a mapping with a `name`.');
    }
    this.roleEntries(play.entry('roles'));
    for (const part of ['pre_tasks', 'tasks', 'post_tasks']) this.tasks(play.get(part), `\`${part}\``, 'play-tasks');
    this.tasks(play.get('handlers'), '`handlers`', 'handlers');
  }

  playbook(root: YamlNode): void {
    if (root.kind === 'map') return this.refuse(firstLine(root), 'a playbook is a list of plays. Put `- ` before the first key.');
    for (const item of itemsOf(root)) {
      if (item.kind !== 'map') this.refuse(firstLine(item), 'a playbook is a list of plays and `import_playbook` lines.');
      else if (importTarget(item)) {
        this.onlyKeys(item, PLAYBOOK_IMPORT_KEYWORDS, 'an `import_playbook`');
        this.values(item.entries);
      } else this.play(item);
    }
  }

  roleMeta(root: YamlNode): void {
    if (root.kind !== 'map') return itemsOf(root).length === 0 ? undefined : this.refuse(firstLine(root), 'the file must be a mapping.');
    this.onlyKeys(root, META_KEYWORDS, 'a role’s `meta/main.yml`', () => 'What Galaxy shows belongs under `galaxy_info`.');
    this.roleEntries(root.entry('dependencies'));
  }
}

const knownErrors = perObject<YamlNode, KeyedCache<readonly LoadError[]>>(() => new KeyedCache());

/** `isStrict` is the setting `invalid_task_attribute_failed`. */
export function loadErrorsIn(root: YamlNode, kind: FileKind, semantics: Semantics, isStrict = true): readonly LoadError[] {
  return knownErrors(root).get([kind, semantics.minor, isStrict], () => {
    const loader = new Loader(semantics, isStrict);
    if (kind === 'playbook') loader.playbook(root);
    else if (kind === 'meta') loader.roleMeta(root);
    else if (root.kind !== 'map' || root.entries.length > 0) loader.tasks(root, 'the file', kind);
    return loader.errors;
  });
}

const lateErrors = perObject((semantics: Semantics) =>
  perObject((task: Task) => {
    const hasStrayText = task.arguments.has(FREE_FORM) && (!takesFreeForm(task.module) || builtinName(task.module) === 'import_playbook');
    if (!hasStrayText && !task.inclusion?.apply && !task.node.entry('async')) return undefined;
    const loader = new TaskLoader(semantics, true);
    loader.task(task, 'role-tasks');
    return loader.errors.find(({ outcome }) => outcome === 'fails');
  }),
);

/** What fails a task's action as it is written, once it runs. Keywords, which it may inherit, are among its `settings`. */
export function lateErrorOf(task: Task, semantics: Semantics): LoadError | undefined {
  return lateErrors(semantics)(task);
}
