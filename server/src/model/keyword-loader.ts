import { nearest } from '../base/nearest';
import type { Location } from '../base/source';
import { BUILTIN_MODULES } from '../catalog/module-names';
import { CORE, isKnownToCore } from '../catalog/module-specs';
import type { Semantics } from '../catalog/semantics';
import type { YamlEntry, YamlMap, YamlNode } from '../yaml/nodes';
import { keywordTypeFault, TASK_KEYWORDS } from './keywords';
import { meantBy } from './spelling';
import { builtinName } from './task-action';
import { isEmpty, itemsOf, rawValue, textOf } from './values';
import { variableNameFault } from './variable-names';

/** Something that Ansible refuses as it is written, on any host and with any variables. */
export interface LoadError {
  readonly location: Location;
  /** Reads after "Ansible refuses to load this: ", or its like. */
  readonly message: string;
  /** The word that was probably meant at `location`. */
  readonly meant?: string;
  /** Set where Ansible loads it all the same: it then `fails` the task that runs, or is `ignored`. */
  readonly outcome?: 'fails' | 'ignored';
}

/** What a file holds. Only the tasks of a role may end it. */
export type FileKind = 'playbook' | 'play-tasks' | 'role-tasks' | 'handlers' | 'meta';

export const words = (text: string): string[] => text.trim().split(/\s+/);
const TEXT_KEYWORDS = new Set(words('name become_method become_user connection delegate_to remote_user'));
/** Each with what took its place. */
export const REMOVED_KEYWORDS = new Map([
  ['sudo', '`become`'],
  ['su', '`become` with `become_method: su`'],
  ['sudo_user', '`become_user`'],
  ['su_user', '`become_user`'],
  ['always_run', '`check_mode: false`'],
  ['static', '`import_tasks` or `include_tasks`'],
]);
export const isText = (node: YamlNode): boolean => node.kind === 'scalar' && typeof node.value === 'string';
export const nameOf = ({ key }: YamlEntry): string => textOf(key) ?? '';

export function firstLine({ file, start, end }: Location): Location {
  return { file, start, end: Math.min(end, file.lineSpan(file.positionAt(start).line).end) };
}

export function nearMiss(word: string, known: Iterable<string>): string | undefined {
  return nearest(
    word,
    [...known].filter((each) => !REMOVED_KEYWORDS.has(each)),
    word.length > 3 ? 2 : 1,
  );
}

/** Checks the keywords that mean the same wherever they stand. */
export class KeywordLoader {
  readonly errors: LoadError[] = [];

  /** `isStrict`: a keyword that a task cannot have is an error, and not only a warning. */
  constructor(
    protected readonly semantics: Semantics,
    protected readonly isStrict: boolean,
  ) {}

  protected refuse(location: Location, message: string, meant?: string): void {
    this.errors.push({ location, message: meant === undefined ? message : `${message} Did you mean \`${meant}\`?`, meant });
  }

  /** What `check` refuses fails only the task that runs, if `isLate`. */
  protected whenRun(isLate: boolean, check: () => void): void {
    const first = this.errors.length;
    check();
    if (isLate) this.errors.push(...this.errors.splice(first).map((error) => ({ ...error, outcome: 'fails' as const })));
  }

  /** Returns whether `entry` is a near miss of a keyword that its mapping lacks. */
  protected misspelling(map: YamlMap, entry: YamlEntry, keywords: Iterable<string>): boolean {
    const meant = nearMiss(nameOf(entry), keywords);
    if (meant === undefined || map.entry(meant)) return false;
    this.refuse(entry.key, `\`${nameOf(entry)}\` is no keyword.`, meant);
    return true;
  }

  /** Returns whether `entry` is a keyword that Ansible no longer has. */
  protected removed(entry: YamlEntry): boolean {
    const successor = REMOVED_KEYWORDS.get(nameOf(entry));
    if (successor) this.refuse(entry.key, `\`${nameOf(entry)}\` is no longer a keyword. Use ${successor}.`);
    return successor !== undefined;
  }

  protected onlyKeys(map: YamlMap, known: ReadonlySet<string>, owner: string, advice: (name: string) => string = () => ''): void {
    for (const entry of map.entries) {
      const name = nameOf(entry);
      if (known.has(name) || this.removed(entry) || builtinName(name) === 'import_playbook') continue;
      // It goes wherever its loop does.
      if (name === 'loop_control' && map.entries.some((each) => /^(loop$|with_)/.test(nameOf(each)))) continue;
      if (TASK_KEYWORDS.has(name) || !this.misspelling(map, entry, known))
        this.refuse(entry.key, `${owner} cannot have \`${name}\`. ${advice(name)}`.trim());
    }
  }

  protected since(entry: YamlEntry | undefined, isSupported: boolean, version: string): void {
    if (entry && !isSupported)
      this.refuse(entry.key, `\`${nameOf(entry)}\` needs ansible-core ${version}, and this is ${this.semantics.version}.`);
  }

  protected variableName(node: YamlNode): void {
    const fault = variableNameFault(textOf(node) ?? '', this.semantics);
    if (fault) this.refuse(node, `${fault}.`);
  }

  private vars(node: YamlNode): void {
    const maps = node.kind === 'seq' && this.semantics.varsMayBeAList ? node.items : [node];
    for (const map of maps) {
      if (map.kind === 'map') for (const { key } of map.entries) this.variableName(key);
      else if (node.kind === 'seq' && !this.semantics.varsMayBeAList)
        this.refuse(firstLine(node), '`vars` must be a mapping since ansible-core 2.18. Remove the `- ` before each name.');
      else if (!isEmpty(map)) this.refuse(firstLine(map), '`vars` must be a mapping of variables.');
    }
  }

  /** Other collections are not known, and a newer core may have more modules, so only a near miss of its own counts. */
  protected moduleName(written: string, location: Location): void {
    const name = written.startsWith(`${CORE}.`) ? written.slice(CORE.length + 1) : undefined;
    const meant = name === undefined || BUILTIN_MODULES.has(name) || isKnownToCore(name) ? undefined : meantBy(name, BUILTIN_MODULES);
    if (meant) this.refuse(location, `there is no module \`${written}\`.`, `${CORE}.${meant}`);
  }

  private moduleDefaults(node: YamlNode): void {
    for (const entry of itemsOf(node).flatMap((item) => (item.kind === 'map' ? item.entries : [])))
      this.moduleName(nameOf(entry), entry.key);
  }

  /** The values of the keywords that mean the same wherever they stand. */
  protected values(entries: readonly YamlEntry[], isLate = true): void {
    for (const entry of entries) {
      const [name, node] = [nameOf(entry), entry.value];
      const typeFault = node.kind === 'scalar' ? keywordTypeFault(name, rawValue(node)) : undefined;
      if (name === 'vars') this.vars(node);
      else if (name === 'tags' && node.kind !== 'seq' && !isText(node)) this.refuse(entry.key, '`tags` must be a list, or text.');
      else if (name === 'module_defaults' && itemsOf(node).some(({ kind }) => kind !== 'map'))
        this.refuse(entry.key, '`module_defaults` must be a mapping of modules. Only the values in it may be templates.');
      else if (name === 'module_defaults') this.moduleDefaults(node);
      else if (TEXT_KEYWORDS.has(name) && node.kind !== 'scalar') this.refuse(entry.key, `\`${name}\` must be text.`);
      else if (typeFault) this.whenRun(isLate, () => this.refuse(node, `${typeFault}.`));
    }
  }
}
