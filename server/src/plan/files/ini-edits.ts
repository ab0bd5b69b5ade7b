import { escapeRegExp } from '../../base/words';
import { str } from '../../jinja/python';
import { unmodelled } from '../../jinja/unknown';
import type { Arguments } from './arguments';
import { EMPTY, knownLine, linesFrom, terminated, withoutBreak, type Line } from './content';
import { inTextMode } from './line-edits';

// `ini_file`.

/** What one task says of an option. */
class Option {
  readonly values: readonly string[];
  private readonly pattern: RegExp;

  constructor(
    private readonly name: string,
    private readonly args: Arguments,
  ) {
    const [one, many] = [args.content('value'), args.known('values')];
    const listed = many === undefined ? [] : Array.isArray(many) ? many.map(str) : str(many).split(',');
    this.values = [...new Set(one ? [one.text] : listed)];
    this.pattern = new RegExp(`^[ \\t]*([#;]?)[ \\t]*${escapeRegExp(name)}[ \\t]*(?:=|$)[ \\t]*(.*)`);
  }

  /** Undefined if the line is not about this option. */
  settingIn(line: Line): { value: string; isComment: boolean } | undefined {
    const match = this.pattern.exec(withoutBreak(line));
    return match ? { value: match[2] ?? '', isComment: match[1] !== '' } : undefined;
  }

  /** Without a value, the bare name. */
  line(value: string | undefined): Line[] {
    const { args, name } = this;
    const text = value === undefined ? name : `${name}${args.flag('no_extra_spaces') ? '=' : ' = '}${value}`;
    return linesFrom(`${text}\n`, [args.content('value') ?? EMPTY], args.origin('value', 'values', 'option'));
  }
}

function withOption(section: readonly Line[], option: Option, args: Arguments): Line[] {
  const [allowsBare, takesComments] = [args.flag('allow_no_value'), args.flag('modify_inactive_option', true)];
  const settings = section.map((line) =>
    ((setting) => (setting?.isComment && !takesComments ? undefined : setting))(option.settingIn(line)),
  );
  const missing = new Set<string | undefined>(option.values.length === 0 && allowsBare ? [undefined] : option.values);
  const rewritten = new Map<number, Line[]>();
  const take = (at: number, value: string | undefined): void => {
    const [line, setting] = [section[at], settings[at]];
    const isKept = line && args.flag('ignore_spaces') && !setting?.isComment && setting?.value === (value ?? '');
    missing.delete(value);
    rewritten.set(at, isKept ? [line] : option.line(value === '' && allowsBare ? undefined : value));
  };
  // A line that has a wanted value keeps it. If the option is exclusive, its other lines take the remaining values, or go.
  settings.forEach((setting, at) => {
    if (setting && missing.has(setting.value)) take(at, setting.value);
    else if (setting && missing.has(undefined)) take(at, undefined);
  });
  settings.forEach((setting, at) => {
    if (!setting || rewritten.has(at) || allowsBare || !args.flag('exclusive', true)) return;
    if (missing.size > 0) take(at, [...missing][0]);
    else rewritten.set(at, []);
  });
  const lines = section.flatMap((line, at) => rewritten.get(at) ?? line);
  const end = lines.findLastIndex((line) => !/^[ \t]*([#;]|$)/.test(withoutBreak(line))) + 1;
  return lines.toSpliced(end, 0, ...[...missing].flatMap((value) => option.line(value)));
}

function withoutOption(section: readonly Line[], option: Option, args: Arguments): Line[] {
  return section.filter((line) => {
    const setting = option.settingIn(line);
    return !setting || setting.isComment || !(args.flag('exclusive', true) || option.values.includes(setting.value));
  });
}

export const iniFile = inTextMode((given, args) => {
  if (args.value('section_has_values') !== undefined) throw unmodelled('section_has_values');
  const [section = '', name] = [args.text('section'), args.text('option')];
  if (!section && !name) throw unmodelled('a task with no section and no option');
  const option = name ? new Option(name, args) : undefined;
  const isAbsent = args.text('state') === 'absent';
  if (isAbsent && given.length === 0) return given;
  const lines = given.length > 0 ? given.map(terminated) : [knownLine('\n', args.origin())];
  const heading = new RegExp(`^\\[\\s*${escapeRegExp(section.trim())}\\s*\\]`);
  const start = section === '' ? 0 : lines.findIndex(({ text }) => heading.test(text));
  if (start < 0) {
    const added = [knownLine(`[${section}]\n`, args.origin('section'))];
    return isAbsent ? lines : [...lines, ...(option ? withOption(added, option, args) : added)];
  }
  const next = lines.findIndex(({ text }, at) => (at > start || section === '') && text.startsWith('['));
  const own = lines.slice(start, next < 0 ? lines.length : next);
  const edited = option ? (isAbsent ? withoutOption : withOption)(own, option, args) : isAbsent ? [] : own;
  return lines.toSpliced(start, own.length, ...edited);
});
