import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { GapView, MemberView, Place, SupportRow } from '../../../server/src/ide/panel/messages';
import { send, useAnswer, type Asked } from './bridge';
import type { Context } from './state';
import { Button, Icon, Message, PlaceLink, Tool } from './widgets';

const MAX_EVIDENCE = 3;
const OUTCOMES = {
  works: ['check', 'verdict runs', 'no fault found'],
  warning: ['warning', 'severity warning', 'has a warning'],
  error: ['error', 'severity error', 'has an error'],
  fails: ['chrome-close', 'verdict fails', 'fails'],
  refused: ['circle-slash', 'note', 'turned away'],
  unknown: ['question', 'verdict depends', 'not known'],
} as const;

const COLUMNS = [
  { key: 'claimed', title: 'Claimed', ifNone: 'The role lists no platforms of its own.' },
  { key: 'tested', title: 'Tested', ifNone: 'No test images of the role were found.' },
] as const;

function Part<T>({ title, asked, children }: { title: string; asked: Asked<T>; children: (answer: T) => ComponentChildren }): JSX.Element {
  return (
    <section aria-label={title} aria-busy={asked.isLoading}>
      <h3>{title}</h3>
      {asked.answer === undefined ? <p class="note">{asked.error ?? 'Working it out…'}</p> : children(asked.answer)}
    </section>
  );
}

function Member({
  member: { who, names, asksWhich, systems, basis, evidence },
  source,
}: {
  member: MemberView;
  source: string;
}): JSX.Element {
  const distinct = evidence.filter(({ text }, at) => evidence.findIndex((each) => each.text === text) === at);
  return (
    <tr>
      <th scope="row">{who || 'Any machine'}</th>
      <td class="evidence">
        {systems} <span class={`basis ${basis}`}>{basis}</span>
        {evidence.length === 0 && <p class="note">{basis === 'guessed' ? 'no evidence' : source}</p>}
        {distinct.slice(0, MAX_EVIDENCE).map(({ text, place }) => (
          <p class="note">
            <Message text={text} /> <PlaceLink place={place} />
          </p>
        ))}
        {distinct.length > MAX_EVIDENCE && <p class="note">and {distinct.length - MAX_EVIDENCE} more</p>}
      </td>
      <td>
        <Tool
          icon="edit"
          label={`Set the system of ${asksWhich ? 'a group' : who}`}
          onClick={() => send({ type: 'setSystem', names: asksWhich ? [] : names })}
        />
      </td>
    </tr>
  );
}

/** Systems of which the same is said share a row. */
function merged(rows: readonly SupportRow[]): (SupportRow & { names: string[] })[] {
  const byKey = new Map<string, SupportRow & { names: string[] }>();
  for (const row of rows) {
    const key = JSON.stringify([Boolean(row.claimed), Boolean(row.tested), row.outcome, row.reason]);
    byKey.set(key, { ...row, ...byKey.get(key), names: [...(byKey.get(key)?.names ?? []), row.host ?? row.title] });
  }
  return [...byKey.values()];
}

function Support({ rows }: { rows: readonly SupportRow[] }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const own = rows.filter(({ claimed, tested, isPlanned }) => claimed ?? tested ?? isPlanned);
  const working = rows.filter((row) => !own.includes(row) && row.outcome === 'works').length;
  const columns = COLUMNS.filter(({ key }) => rows.some((row) => row[key]));
  const absent = COLUMNS.filter((column) => !columns.includes(column));
  const mark = (place: Place | undefined): JSX.Element => (
    <td>{place ? <PlaceLink place={place}>yes</PlaceLink> : <span class="note">no</span>}</td>
  );
  return (
    <>
      {absent.length > 0 && <p class="note">{absent.map(({ ifNone }) => ifNone).join(' ')}</p>}
      <table>
        <thead>
          <tr>
            {['System', ...columns.map(({ title }) => title), 'With the defaults'].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {merged(showsAll ? rows : own).map(({ names, outcome, reason, place, ...row }) => (
            <tr key={names[0]}>
              <th scope="row" class="hosts">
                {names.map((name) => (
                  <span>{name} </span>
                ))}
              </th>
              {columns.map(({ key }) => mark(row[key]))}
              <td>
                <Icon name={OUTCOMES[outcome][0]} class={OUTCOMES[outcome][1]} /> {OUTCOMES[outcome][2]}
                {reason && (
                  <p class="note">
                    <Message text={reason} /> {place && <PlaceLink place={place} />}
                  </p>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {own.length < rows.length && (
        <Button onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Hide the other systems' : `Show ${rows.length - own.length} other systems, ${working} with no fault found`}
        </Button>
      )}
    </>
  );
}

function Gaps({ gaps }: { gaps: readonly GapView[] }): JSX.Element {
  if (gaps.length === 0) return <p class="note">Every file was read, and every task is reached on some host.</p>;
  return (
    <ul class="gaps">
      {gaps.map(({ cause, place }) => (
        <li>
          <Message text={cause} /> {place && <PlaceLink place={place} />}
        </li>
      ))}
    </ul>
  );
}

/** Which systems are checked and why, where a role works, and what was left out. */
export function SystemsTab({ view }: Context): JSX.Element {
  const systems = useAnswer('systems', {}, view);
  const unchecked = useAnswer('unchecked', {}, view);
  const support = useAnswer('support', view.kind === 'role' ? {} : undefined, view);
  return (
    <div class="systems" tabIndex={0}>
      <Part title="Checked on" asked={systems}>
        {({ members, source }) => (
          <table>
            <tbody>
              {members.map((member) => (
                <Member member={member} source={source} />
              ))}
            </tbody>
          </table>
        )}
      </Part>
      <Part title="Not checked" asked={unchecked}>
        {(gaps) => <Gaps gaps={gaps} />}
      </Part>
      {view.kind === 'role' && (
        <Part title="Claimed, tested and working" asked={support}>
          {(rows) => <Support rows={rows} />}
        </Part>
      )}
    </div>
  );
}
