import type { SyntaxFault } from './formats';

// After systemd.syntax(7). systemd logs a line that it cannot read and goes on, so the service starts without it.

const MESSAGES = {
  uncontinued: 'systemd ignores this line: the one before it does not end in `\\`.',
  swallowing: 'The `\\` makes the setting on the next line a part of the command.',
};

/** The usual settings that only one section takes. Tried with `systemd-analyze verify` of systemd 252. */
const SECTIONS: readonly (readonly [section: string, keys: RegExp])[] = [
  [
    'Unit',
    /^(Description|Documentation|After|Before|Wants|Requires|Requisite|BindsTo|PartOf|Conflicts|OnFailure|StartLimitIntervalSec|(Condition|Assert)\w+)$/,
  ],
  [
    'Service',
    /^(Type|Restart(Sec)?|User|Group|Exec(Start|Reload|Stop)\w*|Environment(File)?|WorkingDirectory|LimitNOFILE|RemainAfterExit)$/,
  ],
  ['Install', /^(WantedBy|RequiredBy|Alias|Also)$/],
];

interface UnitFault extends SyntaxFault {
  readonly kind: keyof typeof MESSAGES | 'misplaced';
}

const faultAt = (line: number, kind: keyof typeof MESSAGES): UnitFault => ({ line, kind, message: MESSAGES[kind] });

function misplacement(line: number, content: string, section: string): UnitFault | undefined {
  const key = /^(\w+)\s*=/.exec(content)?.[1] ?? '';
  const [own] = SECTIONS.find(([, keys]) => keys.test(key)) ?? [];
  if (own === undefined || own === section || !SECTIONS.some(([name]) => name === section)) return undefined;
  return { line, kind: 'misplaced', message: `systemd ignores \`${key}\` under \`[${section}]\`. Move it to \`[${own}]\`.` };
}

const SETTING = /^[A-Z][a-z]+([A-Z][a-zA-Z]*)?\s*=/;

/** A command's line that has lost the `\` before it, a setting that a `\` too many has pulled into a command, or one in another section. */
export function unitFault(text: string): UnitFault | undefined {
  let previous: { readonly line: number; readonly isContinued: boolean } | undefined;
  let isInCommand = false;
  let section = '';
  for (const [line, written] of text.split(/\r?\n/).entries()) {
    const content = written.trim();
    if (/^[#;]/.test(content)) continue;
    // What a template prints may open another section.
    if (/^[[{]/.test(content)) section = content.slice(1, -1);
    if (previous?.isContinued) {
      if (isInCommand && SETTING.test(written) && !content.endsWith('\\')) return faultAt(previous.line, 'swallowing');
    } else if (isInCommand && /^['"]?-/.test(content)) {
      return faultAt(line, 'uncontinued');
    } else if (content !== '') {
      const fault = misplacement(line, content, section);
      if (fault) return fault;
      isInCommand = content.startsWith('Exec');
    }
    previous = { line, isContinued: content.endsWith('\\') };
  }
  return undefined;
}

const STATEMENT_LINE = /^\s*\{%[-+]?\s*(\w+)[^%]*%\}\s*$/;
const SET_BLOCK = /^\s*\{%[-+]?\s*set\s[^=%]*%\}\s*$/;

/**
 * A template's own text with the first branch of each `if` taken, line for line, since no plan turns on all of a service's options. What
 * is left out, or not printed as it is written, is a comment. A line that statements or values may end in anything is taken to go on.
 */
function withBranchesTaken(source: string): string {
  const isLeftOut: boolean[] = [];
  const lines = source.split(/\r?\n/).map((line) => {
    const statement = STATEMENT_LINE.exec(line)?.[1];
    if (statement === 'if' || statement === 'for') isLeftOut.push(false);
    else if (statement === 'filter' || statement === 'macro' || statement === 'call' || SET_BLOCK.test(line)) isLeftOut.push(true);
    else if (/^end(if|for|filter|macro|call|set)$/.test(statement ?? '')) isLeftOut.pop();
    else if (statement === 'else' || statement === 'elif') isLeftOut.splice(-1, 1, true);
    if ((statement ?? 'include') !== 'include' || isLeftOut.includes(true)) return '#';
    return /\{[%#]|[%#]\}|\{\{-|-\}\}|\{\{.*\\/.test(line.replace(/\\\s*$/, '')) ? `${line} \\` : line;
  });
  return lines.join('\n');
}

/** Whether a line is the command's last depends on the branches, so a `\` too many does not show in the template itself. */
export function faultOfUnitTemplate(source: string): SyntaxFault | undefined {
  const fault = /^\[Service\]/m.test(source) ? unitFault(withBranchesTaken(source)) : undefined;
  return fault?.kind === 'swallowing' ? undefined : fault;
}
