import type { JSX } from 'preact';
import type { ClauseView, ReadingView } from '../../../server/src/ide/panel/messages';
import { open } from './bridge';
import { Icon, Message, PlaceLink } from './widgets';

const OPERATORS = { and: 'all of', or: 'any of', not: 'not' };

function Reading({ reading: { text, value, origin, place, derivation } }: { reading: ReadingView }): JSX.Element {
  return (
    <li>
      <div class="reading">
        <code class="name">{text}</code> is <code class="value">{value}</code>
        <span class="origin">
          {origin}
          {place && (
            <>
              {' '}
              at <PlaceLink place={place} />
            </>
          )}
        </span>
      </div>
      {derivation && (derivation.children.length > 0 || derivation.readings.length > 0) && (
        <details>
          <summary>
            <Icon name="chevron-right" />
            How it gets that value
          </summary>
          <ul class="clauses">
            <Clause clause={derivation} />
          </ul>
        </details>
      )}
    </li>
  );
}

export function Clause({
  clause: { text, outcome, deciding, note, operator, place, children, readings },
}: {
  clause: ClauseView;
}): JSX.Element {
  const isGroup = operator !== undefined && children.length > 0;
  return (
    <li class={`clause ${outcome}${deciding ? ' deciding' : ''}`}>
      <div class="clause-line">
        <span class="outcome">{outcome === 'unused' ? 'not read' : outcome}</span>
        {isGroup ? (
          <span class="operator" title={text}>
            {OPERATORS[operator]}
          </span>
        ) : (
          <button type="button" class="source" title="Go to this line" disabled={!place} onClick={() => open(place, true)}>
            <code>{text}</code>
          </button>
        )}
        {deciding && (
          <span class="decides">
            <Icon name="arrow-small-left" />
            decides
          </span>
        )}
      </div>
      {note && outcome !== 'unknown' && (
        <div class="note">
          <Message text={note} />
        </div>
      )}
      {readings.length > 0 && (
        <ul class="readings">
          {readings.map((reading) => (
            <Reading reading={reading} />
          ))}
        </ul>
      )}
      {isGroup && (
        <ul class="clauses">
          {children.map((child) => (
            <Clause clause={child} />
          ))}
        </ul>
      )}
    </li>
  );
}
