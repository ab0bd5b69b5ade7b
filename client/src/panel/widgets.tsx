import { createContext, type ComponentChildren, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { MatrixName, Place, PlanView, Severity, Verdict } from '../../../server/src/ide/panel/messages';
import { open } from './bridge';
import { pathLabel } from './path-label';

export type Standing = Verdict | 'unreached';

const BY_LETTER = new Map<string, Standing>([
  ['r', 'runs'],
  ['s', 'skipped'],
  ['f', 'fails'],
  ['d', 'depends'],
]);
const SEVERITIES: readonly Severity[] = ['error', 'warning', 'hint'];
const VERDICT_ICONS = { runs: 'check', fails: 'chrome-close', depends: 'question' };

export const standingOf = (letter: string): Standing => BY_LETTER.get(letter) ?? 'unreached';
export const severityOf = (letter: string | undefined): Severity | undefined => SEVERITIES.find((severity) => severity[0] === letter);

/** A removal is keyed with a minus. */
export function verdictWord(standing: Standing, matrix: MatrixName, key = ''): string {
  const done = key.startsWith('-') ? 'removed' : 'installed';
  if (matrix === 'packages' && standing === 'runs') return done;
  if (matrix === 'packages' && standing === 'skipped') return `not ${done}`;
  return standing === 'unreached' ? 'not reached' : standing;
}

export function Icon({ name, class: extra = '' }: { name: string; class?: string }): JSX.Element {
  return <span class={`codicon codicon-${name} ${extra}`} aria-hidden="true" />;
}

export const STOPPED = ', but the run stops earlier';

/** What lies past the failure that ends a run stands in brackets. */
export function VerdictIcon({ standing, isStopped }: { standing: Standing; isStopped?: boolean }): JSX.Element {
  if (isStopped)
    return (
      <span class="past-stop" aria-hidden="true">
        (<VerdictIcon standing={standing} />)
      </span>
    );
  if (standing === 'skipped' || standing === 'unreached') return <span class={`verdict ${standing}`} aria-hidden="true" />;
  return <Icon name={VERDICT_ICONS[standing]} class={`verdict ${standing}`} />;
}

export function SeverityIcon({ severity }: { severity: Severity }): JSX.Element {
  return <Icon name={severity === 'hint' ? 'info' : severity} class={`severity ${severity}`} />;
}

interface ToolProps {
  readonly icon: string;
  readonly label: string;
  /** Shown beside the icon. */
  readonly text?: string;
  readonly pressed?: boolean;
  readonly onClick: () => void;
}

export function Tool({ icon, label, text, pressed, onClick }: ToolProps): JSX.Element {
  return (
    <button type="button" class="tool" title={label} aria-label={label} aria-pressed={pressed} onClick={onClick}>
      <Icon name={icon} />
      {text && <span class="tool-text">{text}</span>}
    </button>
  );
}

export function Button({ children, onClick, title }: { children: ComponentChildren; onClick: () => void; title?: string }): JSX.Element {
  return (
    <button type="button" class="button" title={title} onClick={onClick}>
      {children}
    </button>
  );
}

/** The plan that links are seen from. */
export const Home = createContext<Pick<PlanView, 'root' | 'target'>>({ root: '', target: '' });

/** The tooltip has the whole path. */
export function PlaceLink({
  place,
  children,
  isWholeFile,
}: {
  place: Place;
  children?: ComponentChildren;
  isWholeFile?: boolean;
}): JSX.Element {
  const line = isWholeFile ? '' : `:${place.line}`;
  const label = pathLabel(place.path, useContext(Home));
  return (
    <button type="button" class="link" title={place.path + line} onClick={() => open(place, true)}>
      {children ?? label + line}
    </button>
  );
}

/** A message in which backticks mark code. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

interface SelectProps {
  readonly label: string;
  readonly value: string;
  readonly options: readonly (string | readonly [value: string, text: string])[];
  readonly onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps): JSX.Element {
  return (
    <span class="select">
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map((option) =>
          typeof option === 'string' ? <option value={option}>{option}</option> : <option value={option[0]}>{option[1]}</option>,
        )}
      </select>
      <Icon name="chevron-down" />
    </span>
  );
}

export function Check({
  checked,
  onChange,
  children,
  title,
}: {
  checked: boolean | 'mixed';
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
  title?: string;
}): JSX.Element {
  return (
    <label class="check" title={title}>
      <input
        type="checkbox"
        checked={checked === true}
        indeterminate={checked === 'mixed'}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <Icon name={checked === 'mixed' ? 'dash' : 'check'} />
      <span>{children}</span>
    </label>
  );
}

/** What stands in place of content. */
export function Placeholder({ icon, title, children }: { icon: string; title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="placeholder" role={icon === 'error' ? 'alert' : 'status'}>
      <Icon name={icon} class={icon === 'loading' ? 'codicon-modifier-spin' : ''} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
