import type { JSX } from 'preact';
import type { ActionView, RunView } from '../../../server/src/ide/panel/messages';
import { Icon, Message, PlaceLink, VerdictIcon } from './widgets';

function Run({ run: { verdict, item, reason, args, loaded, template } }: { run: RunView }): JSX.Element {
  const body = (
    <>
      {reason && (
        <p class="note">
          <Message text={reason} />
        </p>
      )}
      {args.length + loaded.length > 0 && (
        <dl class="arguments">
          {args.map(([name, value]) => (
            <>
              <dt>{name || 'given'}</dt>
              <dd>
                <code>{value}</code>
              </dd>
            </>
          ))}
          {loaded.map((place) => (
            <>
              <dt>loads</dt>
              <dd>
                <PlaceLink place={place} isWholeFile />
              </dd>
            </>
          ))}
        </dl>
      )}
      {template && (
        <details open={item === undefined}>
          <summary>
            <Icon name="chevron-right" />
            {template.place.path.split('/').at(-1)}, as far as it is known
          </summary>
          <pre tabIndex={0}>
            {template.text
              .split(/(‹[^›]*›)/)
              .map((part, index) => (index % 2 === 1 ? <mark title="Only a real run knows this">{part}</mark> : part))}
          </pre>
          <PlaceLink place={template.place}>Open the template</PlaceLink>
        </details>
      )}
    </>
  );
  if (item === undefined) return body;
  return (
    <details class="item">
      <summary aria-label={`${item}: ${verdict}`}>
        <Icon name="chevron-right" />
        <VerdictIcon standing={verdict} />
        <code>{item}</code>
      </summary>
      {body}
    </details>
  );
}

export function Action({
  action: { title, place, module, noLog, runs, more },
  isPackage,
}: {
  action: ActionView;
  isPackage: boolean;
}): JSX.Element | null {
  if (isPackage)
    return (
      <p class="note">
        By <PlaceLink place={place}>{title}</PlaceLink>, with <code>{module}</code>
      </p>
    );
  if (runs.every(({ item, args, loaded }) => item === undefined && args.length + loaded.length === 0)) return null;
  const items = runs[0]?.item === undefined ? '' : `, ${runs.length + more} loop ${runs.length + more === 1 ? 'item' : 'items'}`;
  return (
    <section>
      <h3>
        What it does{' '}
        <span class="detail">
          {module}
          {items}
          {noLog && ', no_log'}
        </span>
      </h3>
      {runs.map((run) => (
        <Run run={run} />
      ))}
      {more > 0 && <p class="note">and {more} more</p>}
    </section>
  );
}
