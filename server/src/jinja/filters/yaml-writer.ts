import { Float } from '../../base/scalars';
import { floatText } from '../numbers';
import { hex, str } from '../python';
import { Dict, type Value } from '../values';

export interface YamlStyle {
  readonly indent: number;
  readonly width: number;
  /** Null puts only the collections that hold no other in brackets. */
  readonly flow: boolean | null;
  readonly explicitStart: boolean;
  readonly explicitEnd: boolean;
  readonly entries: (dict: Dict) => [Value, Value][];
}

/** Text that YAML 1.1 would read as something else. */
const OTHER_TYPE = new RegExp(
  '^(?:|~|=|<<|null|Null|NULL|yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF' +
    '|[-+]?(?:0b[01_]+|0[0-7_]*|[1-9][\\d_]*(?::[0-5]?\\d)*|0x[\\da-fA-F_]+)' +
    '|[-+]?\\d[\\d_]*\\.[\\d_]*(?:[eE][-+]\\d+)?|\\.\\d[\\d_]*(?:[eE][-+]\\d+)?|[-+]?\\d[\\d_]*(?::[0-5]?\\d)+\\.[\\d_]*|[-+]?\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)' +
    '|\\d{4}-\\d\\d-\\d\\d|\\d{4}-\\d\\d?-\\d\\d?(?:[Tt]|[ \\t]+)\\d\\d?:\\d\\d:\\d\\d(?:\\.\\d*)?(?:[ \\t]*(?:Z|[-+]\\d\\d?(?::\\d\\d)?))?)$',
);
const NEEDS_ESCAPES = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]| \n|\n /;
const NOT_PLAIN = /^(?:---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?](?: |$))|:(?: |$)| #| $|\n/;
const ESCAPES = new Map(
  Object.entries({
    '\0': '0',
    '\x07': 'a',
    '\b': 'b',
    '\t': 't',
    '\n': 'n',
    '\v': 'v',
    '\f': 'f',
    '\r': 'r',
    '\x1b': 'e',
    '"': '"',
    '\\': '\\',
  }),
);

function isCollection(value: Value): value is Value[] | Dict {
  return Array.isArray(value) || value instanceof Dict;
}

function plainText(value: Value): string {
  if (!(value instanceof Float)) return value === null || typeof value === 'boolean' ? String(value) : str(value);
  return floatText(value.value)
    .replace(/^(-?\d)e/, '$1.0e')
    .replace(/inf|nan/, '.$&');
}

/** Lays YAML out as Ansible does: which collections get brackets, which strings get quotes, and where long lines break. */
class YamlWriter {
  text = '';
  private column = 0;

  constructor(private readonly style: YamlStyle) {}

  private write(text: string): void {
    this.text += text;
    this.column += text.length;
  }

  private newLine(indent: number): void {
    this.text += `\n${' '.repeat(indent)}`;
    this.column = indent;
  }

  /** Writes text that may break at a single space once the line is too long. */
  private folded(text: string, indent: number, breaks: boolean): void {
    for (const part of text.split(/(\n+|(?<=[^ ]) (?=[^ ]))/)) {
      if (part.startsWith('\n')) {
        this.text += part;
        this.newLine(indent);
      } else if (part === ' ' && breaks && this.column > this.style.width) this.newLine(indent);
      else this.write(part);
    }
  }

  private scalar(value: Value, indent: number, inFlow: boolean, breaks: boolean): void {
    if (typeof value !== 'string') return this.write(plainText(value));
    if (NEEDS_ESCAPES.test(value)) {
      const escaped = value.replace(/["\\]|[^ -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu, (char) => {
        const code = char.codePointAt(0) ?? 0;
        return `\\${ESCAPES.get(char) ?? (code < 0x100 ? 'x' : code < 0x10000 ? 'u' : 'U') + hex(code, code < 0x100 ? 2 : code < 0x10000 ? 4 : 8).toUpperCase()}`;
      });
      return this.folded(`"${escaped}"`, indent, breaks);
    }
    const quoted = OTHER_TYPE.test(value) || NOT_PLAIN.test(value) || (inFlow && /[,?[\]{}:]/.test(value));
    this.folded(quoted ? `'${value.replaceAll("'", "''")}'` : value, indent, breaks);
  }

  isFlow(value: Value): boolean {
    if (!isCollection(value)) return true;
    const members = Array.isArray(value) ? value : value.values();
    return members.length === 0 || (this.style.flow ?? !members.some(isCollection));
  }

  /** `indent` is where its further lines start. */
  flow(value: Value, indent: number, inFlow: boolean): void {
    if (!isCollection(value)) return this.scalar(value, indent, inFlow, true);
    const members: [Value | undefined, Value][] = Array.isArray(value) ? value.map((item) => [undefined, item]) : this.style.entries(value);
    this.write(Array.isArray(value) ? '[' : '{');
    members.forEach(([key, member], at) => {
      if (at > 0) this.write(',');
      if (this.column > this.style.width) this.newLine(indent);
      else if (at > 0) this.write(' ');
      if (key !== undefined) {
        this.scalar(key, indent, true, false);
        this.write(': ');
      }
      this.flow(member, indent + this.style.indent, true);
    });
    this.write(Array.isArray(value) ? ']' : '}');
  }

  /** Starts where the cursor is, which is at `indent`. */
  block(value: Value, indent: number): void {
    const deeper = indent + this.style.indent;
    const members: [Value | undefined, Value][] =
      value instanceof Dict ? this.style.entries(value) : (value as Value[]).map((item) => [undefined, item]);
    members.forEach(([key, member], at) => {
      if (at > 0) this.newLine(indent);
      if (key !== undefined) this.scalar(key, deeper, false, false);
      this.write(key === undefined ? '-' : ':');
      if (this.isFlow(member)) {
        this.write(' ');
        return this.flow(member, deeper, false);
      }
      // A list under a key is not indented.
      const inner = key !== undefined && Array.isArray(member) ? indent : deeper;
      if (key === undefined) this.write(' '.repeat(this.style.indent - 1));
      else this.newLine(inner);
      this.block(member, inner);
    });
  }

  document(value: Value): string {
    const flow = this.isFlow(value);
    if (this.style.explicitStart) this.write('---');
    if (this.style.explicitStart && flow) this.write(' ');
    else if (this.style.explicitStart) this.newLine(0);
    if (flow) this.flow(value, this.style.indent, false);
    else this.block(value, 0);
    return `${this.text}\n${this.style.explicitEnd ? '...\n' : ''}`;
  }
}

export function writeYaml(value: Value, style: YamlStyle): string {
  return new YamlWriter(style).document(value);
}
