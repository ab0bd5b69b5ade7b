import { fitsParts } from '../../model/name-pattern';
import type { Run, Step } from '../walk/steps';

/** In an effect's name, stands for a part that only a real run knows. */
export const UNKNOWN_PART = '*';

/** What a task does to the host. */
export type Change =
  /** `manager` is the module or program that acts. The name is as given: it may have a version, or be a file, a URL or a group. */
  | { readonly kind: 'package'; readonly action: 'install' | 'remove'; readonly name: string; readonly manager: string }
  /** The name is an id, a URL, a line of sources.list, the path of a repository file or a release package. */
  | { readonly kind: 'repository'; readonly action: 'add' | 'remove'; readonly name: string }
  /** `directory` makes the parents too. `unpack` may put anything below the path. `edit` and `attributes` need a file that is there. */
  | {
      readonly kind: 'file';
      readonly action: 'write' | 'edit' | 'link' | 'directory' | 'unpack' | 'attributes' | 'remove';
      readonly name: string;
    }
  | { readonly kind: 'user' | 'group'; readonly action: 'add' | 'remove'; readonly name: string }
  /** The name has no `.service`. `add` is a unit file or an init script that is written. `reload` has systemd read all units again, and no name. */
  | { readonly kind: 'unit'; readonly action: 'add' | 'enable' | 'disable' | 'start' | 'stop' | 'mask' | 'reload'; readonly name: string }
  /** The name is the mode. */
  | { readonly kind: 'selinux'; readonly action: 'set'; readonly name: string }
  /** The name is the mount point. */
  | { readonly kind: 'mount'; readonly action: 'set'; readonly name: string }
  | { readonly kind: 'kernel-module'; readonly action: 'load'; readonly name: string }
  | { readonly kind: 'reboot'; readonly action: 'run'; readonly name: '' }
  /** Any program that a command runs, without its folder, and the words after it. */
  | { readonly kind: 'program'; readonly action: 'run'; readonly name: string; readonly words: readonly string[] }
  /** What may do anything: a `script`, `make install`, a download piped to a shell. */
  | { readonly kind: 'script'; readonly action: 'run'; readonly name: string };

export const daemonReload = (): Change[] => [{ kind: 'unit', action: 'reload', name: '' }];

export const loaded = (modules: readonly string[]): Change[] =>
  modules.map((name) => ({ kind: 'kernel-module', action: 'load', name: name.replaceAll('-', '_') }));

/** A change that a run makes, or may make: it is reached for certain only if `isReached(run)`. */
export type Effect<K extends Change['kind'] = Change['kind']> = Change & { readonly kind: K; readonly step: Step; readonly run: Run };

/** Whether an effect's name, with its unknown parts, could be this one. */
export function mayBeNamed({ name: pattern }: Pick<Change, 'name'>, name: string): boolean {
  return pattern === name || (pattern.includes(UNKNOWN_PART) && fitsParts(pattern.split(UNKNOWN_PART), name));
}
