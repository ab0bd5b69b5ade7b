import type { JSX } from 'preact';
import type { Comparison, OptionsView } from '../../../server/src/ide/panel/messages';
import { useAnswer } from './bridge';
import { Changes } from './changes';
import { sidesOf, startingPoint } from './compare-sides';
import type { Context } from './state';
import { Icon, Placeholder, Select, Tool } from './widgets';

const KINDS = [
  ['hosts', 'Move to another host'],
  ['ansible', 'Move to another Ansible'],
  ['git', 'With a git ref'],
  ['entryPoints', 'Two entry points'],
] as const;

export function CompareTab(context: Context): JSX.Element {
  const { answer, error } = useAnswer('options', {}, context.view);
  return answer ? (
    <Compare {...context} options={answer} />
  ) : (
    <Placeholder icon={error ? 'error' : 'loading'} title={error ?? 'Comparing…'} />
  );
}

function Compare({ view, state, update, options }: Context & { options: OptionsView }): JSX.Element {
  const stored = state.comparison?.of === 'entryPoints' && view.kind === 'playbook' ? undefined : state.comparison;
  const sides = sidesOf(stored?.of ?? 'hosts', options);
  const isValid = stored && (stored.of === 'git' || (sides.includes(stored.before) && sides.includes(stored.after)));
  const comparison = isValid ? stored : startingPoint(stored?.of ?? 'hosts', view, options);
  const { answer, error, isLoading, isOfOtherParams } = useAnswer('compare', { comparison }, view);
  const refs = useAnswer('refs', comparison.of === 'git' ? {} : undefined, view.root).answer ?? [];
  const set = (changed: Comparison): void => update({ comparison: changed });
  const content = (): JSX.Element => {
    if (error !== undefined && !isOfOtherParams)
      return (
        <Placeholder icon="error" title="These cannot be compared">
          <p>{error}</p>
        </Placeholder>
      );
    return answer && !isOfOtherParams ? <Changes comparison={answer} /> : <Placeholder icon="loading" title="Comparing…" />;
  };
  return (
    <>
      {isLoading && <div class="progress" role="progressbar" aria-label="Comparing" />}
      <div class="toolbar wraps" aria-busy={isLoading}>
        <Select
          label="What to compare"
          value={comparison.of}
          options={KINDS.filter(([of]) => of !== 'entryPoints' || view.kind === 'role')}
          onChange={(of) => set(startingPoint(of, view, options))}
        />
        {comparison.of === 'git' ? (
          <>
            <input
              type="text"
              aria-label="Git ref"
              list="refs"
              placeholder="HEAD"
              spellcheck={false}
              defaultValue={comparison.before === 'HEAD' ? '' : comparison.before}
              onChange={(event) => set({ of: 'git', before: event.currentTarget.value.trim() || 'HEAD' })}
            />
            <datalist id="refs">
              {refs.map(({ ref, description }) => (
                <option value={ref}>{description}</option>
              ))}
            </datalist>
            <Icon name="arrow-right" />
            <span>the working tree</span>
          </>
        ) : (
          <>
            <Select label="From" value={comparison.before} options={sides} onChange={(before) => set({ ...comparison, before })} />
            <Icon name="arrow-right" />
            <Select label="To" value={comparison.after} options={sides} onChange={(after) => set({ ...comparison, after })} />
            <Tool
              icon="arrow-swap"
              label="Swap the sides"
              onClick={() => set({ ...comparison, before: comparison.after, after: comparison.before })}
            />
          </>
        )}
      </div>
      {content()}
    </>
  );
}
