import { effectsBefore, effectsOf, type Change, type Effect } from '../../plan/query/effects';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Visit } from '../engine/context';

/** What was done before a run. A script can also make what it goes on to use. */
export function effectsUpTo<K extends Change['kind']>(visit: Visit, kind: K): Effect<K>[] {
  const own = COMMAND_MODULES.has(visit.step.module) ? effectsOf(visit.step) : [];
  return [...effectsBefore(visit, kind), ...own.filter((each): each is Effect<K> => each.kind === kind && each.run === visit.run)];
}

/** The scripts so far that may install anything: those that were downloaded or sent along. One that the host has in its place is a mere tool. */
export function installersUpTo(visit: Visit): Effect<'script'>[] {
  const isFetched = (path: string): boolean =>
    effectsUpTo(visit, 'file').some(({ name, action, step }) =>
      action === 'unpack' ? path.startsWith(name) && !/\/s?bin\//.test(path) : name === path && !/^(copy|template|file)$/.test(step.module),
    );
  return effectsUpTo(visit, 'script').filter(
    ({ name, step }) => step.module === 'script' || !/^[/*]/.test(name) || name.startsWith('/tmp/') || isFetched(name),
  );
}
