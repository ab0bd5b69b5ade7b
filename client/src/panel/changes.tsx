import type { JSX, TargetedKeyboardEvent } from 'preact';
import { useState } from 'preact/hooks';
import type { ChangeView, ComparisonView, Phrase } from '../../../server/src/ide/panel/messages';
import { open, send } from './bridge';
import { rowAfterKey } from './viewport';
import { Button, Icon, Message } from './widgets';

const ICONS = { added: 'add', removed: 'remove', changed: 'arrow-swap', breaks: 'error', possible: 'question' };
const FIRST_CHANGES = 50;
const PAGE = 10;

const textOf = (phrase: Phrase): string => phrase.map((part) => (typeof part === 'string' ? part : part.code)).join('');

function Words({ phrase }: { phrase: Phrase }): JSX.Element {
  return <>{phrase.map((part) => (typeof part === 'string' ? part : <code>{part.code}</code>))}</>;
}

function Patch({ patch }: { patch: string }): JSX.Element {
  const classOf = (line: string): string => (line.startsWith('+') ? 'plus' : line.startsWith('-') ? 'minus' : 'note');
  return (
    <pre>
      {patch.split('\n').map((line) => (
        <div class={classOf(line)}>{line}</div>
      ))}
    </pre>
  );
}

/** A file opens in the diff editor, and anything else at its line. With `focus` it is always the line, and takes the keyboard. */
function activate({ file, place }: ChangeView, focus: boolean): void {
  if (file === undefined || focus) open(place, focus);
  else send({ type: 'diffFile', file });
}

function Change({ change, isFirst }: { change: ChangeView; isFirst: boolean }): JSX.Element {
  const { change: kind, label, detail, patch, file } = change;
  return (
    <div
      class={`change ${kind}`}
      role="option"
      tabIndex={isFirst ? 0 : -1}
      aria-label={`${kind}: ${label}${textOf(detail)}`}
      title={file === undefined ? undefined : 'Open both versions in the diff editor'}
      onClick={() => activate(change, false)}
      onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && activate(change, ctrlKey || metaKey)}
    >
      <Icon name={ICONS[kind]} class="sign" />
      <div>
        <span class="label">{label}</span>
        <span class="note">
          <Words phrase={detail} />
        </span>
        {patch && <Patch patch={patch} />}
      </div>
    </div>
  );
}

function Section({ section: { title, count, groups } }: { section: ComparisonView['sections'][number] }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  let room = showsAll ? Infinity : FIRST_CHANGES;
  const shown = groups.flatMap(({ where, changes }) => {
    const some = changes.slice(0, Math.max(0, room));
    room -= changes.length;
    return some.length > 0 ? [{ where, some }] : [];
  });
  return (
    <section role="group" aria-label={title}>
      <h3>
        {title} <span class="badge">{count}</span>
      </h3>
      {shown.map(({ where, some }, group) => (
        <>
          {where.length > 0 && (
            <p class="where">
              <Words phrase={where} />
            </p>
          )}
          {some.map((change, index) => (
            <Change change={change} isFirst={group + index === 0} />
          ))}
        </>
      ))}
      {room < 0 && <Button onClick={() => setShowsAll(true)}>Show {-room} more</Button>}
    </section>
  );
}

function moveFocus(event: TargetedKeyboardEvent<HTMLElement>): void {
  const options = [...event.currentTarget.querySelectorAll<HTMLElement>('[role="option"]')];
  const next = rowAfterKey(event, options.indexOf(event.target as HTMLElement), options.length, PAGE);
  if (next === undefined) return;
  event.preventDefault();
  options[next]?.focus();
}

/** Lines wrap, so that a long change is read to its end. */
export function Changes({ comparison: { headline, notes, sections } }: { comparison: ComparisonView }): JSX.Element {
  return (
    <div class="changes">
      <h2 aria-live="polite">
        <Message text={headline.replace(/^[a-z]/, (letter) => letter.toUpperCase())} />
      </h2>
      {notes.map((note) => (
        <p class="note">
          <Message text={note} />
        </p>
      ))}
      <div role="listbox" aria-label="Differences" onKeyDown={moveFocus}>
        {sections.map((section) => (
          <Section key={section.title} section={section} />
        ))}
      </div>
    </div>
  );
}
