import { Float } from '../base/scalars';
import { escapeRegExp } from '../base/words';
import { stringOf } from './coerce';
import { valueError } from './errors';
import { brief } from './python';
import { Unknown, unmodelled } from './unknown';
import { Callable, PyObject, type Value } from './values';

const DAY = 86_400_000;
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const SHORTHANDS = new Map(Object.entries({ F: '%Y-%m-%d', T: '%H:%M:%S', D: '%m/%d/%y', R: '%H:%M' }));

function padded(value: number, width = 2): string {
  return String(value).padStart(width, '0');
}

function field(date: Date, letter: string): string | undefined {
  const [month, weekday, hour] = [MONTHS[date.getUTCMonth()], WEEKDAYS[date.getUTCDay()], date.getUTCHours()];
  switch (letter) {
    case 'Y':
      return String(date.getUTCFullYear());
    case 'y':
      return padded(date.getUTCFullYear() % 100);
    case 'm':
      return padded(date.getUTCMonth() + 1);
    case 'd':
      return padded(date.getUTCDate());
    case 'e':
      return String(date.getUTCDate()).padStart(2);
    case 'j':
      return padded(Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY) + 1, 3);
    case 'H':
      return padded(hour);
    case 'I':
      return padded(hour % 12 || 12);
    case 'p':
      return hour < 12 ? 'AM' : 'PM';
    case 'M':
      return padded(date.getUTCMinutes());
    case 'S':
      return padded(date.getUTCSeconds());
    case 'B':
      return month;
    case 'b':
      return month?.slice(0, 3);
    case 'A':
      return weekday;
    case 'a':
      return weekday?.slice(0, 3);
    case 'w':
      return String(date.getUTCDay());
    case '%':
      return '%';
    default:
      return undefined;
  }
}

export function formatTime(format: string, milliseconds: number): string {
  return format.replace(/%(.)/g, (whole, letter: string) => {
    const shorthand = SHORTHANDS.get(letter);
    const text = shorthand ? formatTime(shorthand, milliseconds) : field(new Date(milliseconds), letter);
    if (text === undefined) throw unmodelled(`the time format ${whole}`);
    return text;
  });
}

class Duration extends PyObject {
  readonly typeName = 'timedelta';

  constructor(readonly milliseconds: number) {
    super();
  }

  override get truthy(): boolean {
    return this.milliseconds !== 0;
  }

  override ordinal(): number {
    return this.milliseconds;
  }

  override attribute(name: string): Value | undefined {
    const days = Math.floor(this.milliseconds / DAY);
    if (name === 'total_seconds') return new Callable(name, () => new Float(this.milliseconds / 1000));
    return name === 'days' ? days : name === 'seconds' ? (this.milliseconds - days * DAY) / 1000 : name === 'microseconds' ? 0 : undefined;
  }

  override str(): string {
    const days = Math.floor(this.milliseconds / DAY);
    return (days === 0 ? '' : `${days} day${Math.abs(days) === 1 ? '' : 's'}, `) + formatTime('%T', this.milliseconds).replace(/^0/, '');
  }
}

const ATTRIBUTES = new Map(Object.entries({ year: 'Y', month: 'm', day: 'd', hour: 'H', minute: 'M', second: 'S' }));

/** A date and time to the second, without a time zone. */
class Moment extends PyObject {
  readonly typeName: string = 'datetime';

  constructor(readonly milliseconds: number) {
    super();
  }

  override ordinal(): number {
    return this.milliseconds;
  }

  override attribute(name: string): Value | undefined {
    const format = (text: string): string => formatTime(text, this.milliseconds);
    const letter = ATTRIBUTES.get(name);
    if (letter) return Number(format(`%${letter}`));
    if (name === 'strftime') return new Callable(name, ([text = null]) => format(stringOf(text)));
    if (name === 'isoformat') return new Callable(name, () => format('%FT%T'));
    if (name === 'weekday' || name === 'isoweekday') {
      return new Callable(name, () => ((Number(format('%w')) + 6) % 7) + (name === 'weekday' ? 0 : 1));
    }
    return new Unknown(unmodelled(`a date's ${name}`).cause, { maybeUndefined: true });
  }

  override str(): string {
    return formatTime('%F %T', this.milliseconds);
  }
}

class Day extends Moment {
  override readonly typeName = 'date';

  override attribute(name: string): Value | undefined {
    if (name === 'isoformat') return new Callable(name, () => this.str());
    return /^(hour|minute|second)$/.test(name) ? undefined : super.attribute(name);
  }

  override repr(): string {
    return `datetime.date(${this.str().split('-').map(Number).join(', ')})`;
  }

  override str(): string {
    return formatTime('%F', this.milliseconds);
  }
}

const TIME_IN_YAML = new Unknown(unmodelled('a time that is written in YAML without quotes').cause);

/** What YAML makes of `2024-05-01`. With a time of day, it may have a zone. */
export function yamlDate(text: string): Value {
  const milliseconds = text.length === 'YYYY-MM-DD'.length ? Date.parse(text) : NaN;
  return Number.isNaN(milliseconds) ? TIME_IN_YAML : new Day(milliseconds);
}

export const isMoment = (value: Value): boolean => value instanceof Moment;

/** Python's `strptime`. */
export function parseTime(text: string, format: string): PyObject {
  const letters: string[] = [];
  const pattern = escapeRegExp(format)
    .replace(/\s+/g, '\\s+')
    .replace(/%(.)/g, (whole, letter: string) => {
      if (letter === '%') return '%';
      if (!'YymdHIMSbBaAp'.includes(letter) || letters.includes(letter)) throw unmodelled(`the time format ${whole}`);
      letters.push(letter);
      return letter === 'Y' ? '(\\d{4})' : 'bBaAp'.includes(letter) ? '([a-z]+)' : '(\\d\\d?)';
    });
  const match = new RegExp(`^${pattern}$`, 'i').exec(text);
  const part = (letter: string): string | undefined =>
    letters.includes(letter) ? match?.[letters.indexOf(letter) + 1]?.toLowerCase() : undefined;
  const named = MONTHS.findIndex((month) => month.toLowerCase() === part('B') || month.slice(0, 3).toLowerCase() === part('b'));
  const year = part('y') ? Number(part('y')) + (Number(part('y')) < 69 ? 2000 : 1900) : Number(part('Y') ?? 1900);
  const month = (part('b') ?? part('B')) ? named : Number(part('m') ?? 1) - 1;
  const hour = part('I') ? (Number(part('I')) % 12) + (part('p') === 'pm' ? 12 : 0) : Number(part('H') ?? 0);
  const [day, minute, second] = [Number(part('d') ?? 1), Number(part('M') ?? 0), Number(part('S') ?? 0)];
  const date = new Date(Date.UTC(year, month, day, hour, minute, second));
  const valid = match && date.getUTCMonth() === month && date.getUTCDate() === day && minute < 60 && second < 60;
  if (!valid) throw valueError(`${brief(text)} is no time in the format ${brief(format)}`);
  return new Moment(date.getTime());
}

/** Undefined unless the two are times that can be added or subtracted. */
export function addTimes(a: Value, b: Value, sign: 1 | -1): Value | undefined {
  if (a instanceof Moment && b instanceof Moment && sign < 0) return new Duration(a.milliseconds - b.milliseconds);
  if (a instanceof Moment && b instanceof Duration) return new Moment(a.milliseconds + sign * b.milliseconds);
  return a instanceof Duration && b instanceof Duration ? new Duration(a.milliseconds + sign * b.milliseconds) : undefined;
}
