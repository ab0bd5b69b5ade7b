import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { MatrixName } from '../../../server/src/ide/panel/messages';
import { send } from './bridge';
import { Grid } from './grid';
import { filterRows, isFiltering, isHeading } from './rows';
import type { Context } from './state';
import { Button, Icon, Placeholder, SeverityIcon, Tool, VerdictIcon, verdictWord, type Standing } from './widgets';

export function Search({ state, update, label }: Pick<Context, 'state' | 'update'> & { label: string }): JSX.Element {
  return (
    <span class="search">
      <Icon name="search" />
      <input
        type="text"
        role="searchbox"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={state.search}
        onInput={(event) => update({ search: event.currentTarget.value })}
      />
    </span>
  );
}

function Legend({ matrix, count, hasStops }: { matrix: MatrixName; count: string; hasStops: boolean }): JSX.Element {
  const standings: Standing[] = ['runs', 'skipped', 'fails', 'depends'];
  return (
    <div class="legend">
      {standings.map((standing) => (
        <span title={standing === 'depends' ? 'It depends on something that only a real run knows' : undefined}>
          <VerdictIcon standing={standing} />
          {verdictWord(standing, matrix)}
        </span>
      ))}
      {hasStops && (
        <span title="An earlier task fails, so a real run does not get here">
          <VerdictIcon standing="runs" isStopped />
          run stops earlier
        </span>
      )}
      {matrix === 'tasks' && (
        <span>
          <VerdictIcon standing="unreached" />
          not reached
        </span>
      )}
      <span>
        <SeverityIcon severity="error" />
        <SeverityIcon severity="warning" />
        finding
      </span>
      <span class="count" role="status">
        {count}
      </span>
    </div>
  );
}

export function MatrixTab(context: Context & { matrix: MatrixName }): JSX.Element {
  const { view, state, update, matrix, choices, choose } = context;
  const { search, onlyDifferences, onlyProblems, merge } = state;
  const all = view[matrix].rows;
  const rows = useMemo(() => filterRows(all, { search, onlyDifferences, onlyProblems }), [all, search, onlyDifferences, onlyProblems]);
  if (all.length === 0) {
    const title = matrix === 'packages' ? 'No packages on these hosts' : 'No tasks on these hosts';
    return (
      <Placeholder icon={matrix === 'packages' ? 'package' : 'checklist'} title={title}>
        <p>Other hosts, groups or variables may change that.</p>
        <Button onClick={() => update({ pane: 'whatIf' })}>What if…</Button>
      </Placeholder>
    );
  }
  const [shown, total] = [rows, all].map((each) => each.filter((row) => !isHeading(row)).length);
  return (
    <>
      <div class="toolbar" role="group" aria-label="Filters">
        <Search state={state} update={update} label={`Search ${matrix}`} />
        <Tool
          icon="diff"
          text="Differences"
          label="Only differences"
          pressed={onlyDifferences}
          onClick={() => update({ onlyDifferences: !onlyDifferences })}
        />
        <Tool
          icon="warning"
          text="Problems"
          label="Only problems"
          pressed={onlyProblems}
          onClick={() => update({ onlyProblems: !onlyProblems })}
        />
        <Tool
          icon="split-horizontal"
          text="Every host"
          label="A column for every host"
          pressed={!merge}
          onClick={() => update({ merge: !merge })}
        />
        {view.hasMachines && (
          <Tool
            icon="server"
            text="Machines"
            label="A column for each kind of machine in the inventory"
            pressed={choices.limit !== undefined}
            onClick={() => choose({ limit: choices.limit === undefined ? 'all' : undefined })}
          />
        )}
        <Tool
          icon="copy"
          label="Copy or export"
          onClick={() => send({ type: 'export', matrix, rows: rows.map(({ key }) => key), merge })}
        />
      </div>
      {rows.length > 0 ? (
        <Grid key={matrix} {...context} rows={rows} />
      ) : (
        <Placeholder
          icon="filter"
          title={onlyProblems && !search && !onlyDifferences ? `No problems among the ${matrix}` : `No ${matrix} match`}
        >
          <Button onClick={() => update({ search: '', onlyDifferences: false, onlyProblems: false })}>Clear the filters</Button>
        </Placeholder>
      )}
      <Legend
        matrix={matrix}
        hasStops={all.some(({ stopped }) => stopped)}
        count={isFiltering(state) ? `${shown} of ${total}` : state.pane ? '' : 'Click a cell to see why'}
      />
    </>
  );
}
