import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ChangeView, Comparison, ComparisonView, PlanView } from '../../../server/src/ide/panel/messages';
import { open, useAnswer } from './bridge';
import { List, type ListItem } from './list';
import type { Context } from './state';
import { Icon, Placeholder, Select, Tool } from './widgets';

const LINE_HEIGHT = 24;
const ICONS = { added: 'add', removed: 'remove', changed: 'arrow-swap' };
const KINDS = [
  ['hosts', 'Two hosts'],
  ['entryPoints', 'Two entry points'],
  ['git', 'With a git ref'],
] as const;

function startingPoint(of: string, { hosts }: PlanView, entryPoints: readonly string[]): Comparison {
  if (of === 'git') return { of, before: 'HEAD' };
  if (of === 'entryPoints') return { of, before: entryPoints[0] ?? 'main', after: entryPoints[1] ?? entryPoints[0] ?? 'main' };
  const other = hosts.find(({ family }) => family !== hosts[0]?.family) ?? hosts.at(-1);
  return { of: 'hosts', before: hosts[0]?.id ?? '', after: other?.id ?? '' };
}

type Line = { readonly heading: string; readonly note: string } | ChangeView;

function linesOf({ groups, same }: ComparisonView): Line[] {
  const count = (changes: readonly ChangeView[]): string => (changes.length === 1 ? '1 change' : `${changes.length} changes`);
  return [
    ...groups.flatMap(({ hosts, changes }) => [{ heading: hosts || 'Differences', note: count(changes) }, ...changes]),
    ...(same ? [{ heading: same, note: 'no change' }] : []),
  ];
}

function lineItem(line: Line, words: Record<ChangeView['change'], string>): ListItem {
  const text = (label: string, detail: string | undefined): JSX.Element => (
    <span class="text" title={detail}>
      <span class="label">{label}</span>
      <span class="detail">{detail}</span>
    </span>
  );
  if ('heading' in line) return { class: 'change heading', label: `${line.heading}: ${line.note}`, content: text(line.heading, line.note) };
  const { of, change, label, detail } = line;
  return {
    class: `change ${change}`,
    label: `${of} ${label}: ${words[change]}${detail ? `, ${detail}` : ''}`,
    content: (
      <>
        <Icon name={ICONS[change]} class="sign" />
        <span class="of">{of}</span>
        {text(label, detail)}
      </>
    ),
  };
}

function Changes({ comparison }: { comparison: ComparisonView }): JSX.Element {
  const lines = linesOf(comparison);
  const [selected, setSelected] = useState(-1);
  const words = { added: `only with ${comparison.after}`, removed: `only with ${comparison.before}`, changed: 'differs' };
  const openLine = (line: Line | undefined, focus: boolean): void => open(line && 'of' in line ? line.place : undefined, focus);
  const onSelect = (index: number, isActivated: boolean): void => {
    setSelected(index);
    if (isActivated) openLine(lines[index], false);
  };
  return (
    <>
      <List
        label="Differences"
        count={lines.length}
        itemHeight={LINE_HEIGHT}
        selected={Math.min(selected, lines.length - 1)}
        item={(index) => lines[index] && lineItem(lines[index], words)}
        onSelect={onSelect}
        onOpen={(index) => openLine(lines[index], true)}
      />
      <div class="legend">
        {(['removed', 'added', 'changed'] as const).map((change) => (
          <span class={change}>
            <Icon name={ICONS[change]} class="sign" />
            {words[change]}
          </span>
        ))}
      </div>
    </>
  );
}

export function CompareTab({ view, state, update }: Context): JSX.Element {
  const entryPoints = useAnswer('options', view.kind === 'role' ? {} : undefined, view).answer?.entryPoints ?? [];
  const stored = state.comparison;
  const sides = stored?.of === 'entryPoints' ? entryPoints : view.hosts.map(({ id }) => id);
  const isValid = stored && (stored.of === 'git' || (sides.includes(stored.before) && sides.includes(stored.after)));
  const comparison = isValid
    ? stored
    : startingPoint(stored?.of === 'entryPoints' && view.kind === 'playbook' ? 'hosts' : (stored?.of ?? 'hosts'), view, entryPoints);
  const options = comparison.of === 'entryPoints' ? entryPoints : view.hosts.map(({ id }) => id);
  const { answer, error, isLoading } = useAnswer('compare', options.length > 0 ? { comparison } : undefined, view);
  const refs = useAnswer('refs', comparison.of === 'git' ? {} : undefined, view.root).answer ?? [];
  const set = (changed: Comparison): void => update({ comparison: changed });
  const content = (): JSX.Element => {
    if (error !== undefined)
      return (
        <Placeholder icon="error" title="These cannot be compared">
          <p>{error}</p>
        </Placeholder>
      );
    if (!answer || (isLoading && answer.before !== comparison.before)) return <Placeholder icon="loading" title="Comparing…" />;
    if (answer.groups.length > 0) return <Changes comparison={answer} />;
    return (
      <Placeholder icon="pass" title="No difference">
        <p>
          {answer.before} and {answer.after} get the same packages and run the same tasks.
        </p>
      </Placeholder>
    );
  };
  return (
    <>
      <div class="toolbar" aria-busy={isLoading}>
        <Select
          label="What to compare"
          value={comparison.of}
          options={KINDS.filter(([of]) => of !== 'entryPoints' || view.kind === 'role')}
          onChange={(of) => set(startingPoint(of, view, entryPoints))}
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
            <Select label="From" value={comparison.before} options={options} onChange={(before) => set({ ...comparison, before })} />
            <Icon name="arrow-right" />
            <Select label="To" value={comparison.after} options={options} onChange={(after) => set({ ...comparison, after })} />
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
