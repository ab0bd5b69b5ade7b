import { inputErrorAt } from '../base/errors';
import { LIMITS } from '../base/limits';
import type { Location } from '../base/source';

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const BRACKETED_ADDRESS = /^\[(.+)\]:(\d+)$/;
const NAME_AND_PORT = /^((?:[^:[\]]|\[[^\]]*\])+):(\d+)$/;

/** The hosts and the port that an inventory's `web[01:20].example.com:2222` stands for. */
export function expandHosts(pattern: string, location: Location): { names: string[]; port: number | undefined } {
  const [, address = pattern, port] = BRACKETED_ADDRESS.exec(pattern) ?? NAME_AND_PORT.exec(pattern) ?? [];
  let names = [''];
  for (const [index, part] of address.split(/\[([^[\]]*)\]/).entries()) {
    if (index % 2 === 0 && part.includes('[')) throw inputErrorAt(location, `The \`[\` in \`${pattern}\` is never closed.`);
    const choices = index % 2 === 0 ? [part] : rangeOf(part, LIMITS.inventoryHosts / Math.max(1, names.length), location);
    names = names.flatMap((name) => choices.map((choice) => name + choice));
  }
  return { names, port: port === undefined ? undefined : Number(port) };
}

function rangeOf(range: string, most: number, location: Location): string[] {
  const refuse = (cause: string): Error => inputErrorAt(location, `The host range \`[${range}]\` ${cause}.`);
  const [, begin = '', end = '', stride = '1'] =
    /^(\d*):(\d+)(?::(\d+))?$/.exec(range) ?? /^([a-z]):([a-z])(?::(\d+))?$/i.exec(range) ?? [];
  const step = Number(stride);
  if (end === '' || step === 0) throw refuse('must be `[begin:end]` or `[begin:end:step]`, with numbers or single letters');
  const letters = LETTERS.includes(end);
  const [first, last] = letters ? [LETTERS.indexOf(begin), LETTERS.indexOf(end)] : [Number(begin), Number(end)];
  const width = /^0\d/.test(begin) ? begin.length : 0;
  if (width > 0 && end.length !== width) throw refuse('must have as many digits in its end as in its beginning');
  if (letters && first > last) throw refuse('ends before it begins');
  const length = Math.floor((last - first) / step) + 1;
  if (!(length <= most)) throw refuse(`makes more than the limit of ${LIMITS.inventoryHosts} hosts`);
  const positions = Array.from({ length }, (_, index) => first + index * step);
  return positions.map((at) => (letters ? LETTERS.charAt(at) : String(at).padStart(width, '0')));
}
