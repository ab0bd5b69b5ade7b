import { parseShell, QUOTED } from '../../base/shell';
import { majorVersionOf, type Host } from '../../catalog/hosts';

// What bash has and dash lacks. Each was tried on the dash of Debian 11 to 13.

/** Debian 12's dash 0.5.12-2 refuses it. That Debian 13 and Ubuntu 24.10 are the first to take it is model-labelled. */
function lacksPipefail(host: Host): boolean {
  return host.facts.distribution === 'Ubuntu'
    ? majorVersionOf(host) <= 24
    : host.facts.distribution === 'Debian' && majorVersionOf(host) <= 12;
}

/** A script without any of these has no bashism. */
export const MAY_HAVE_BASHISM = /pipefail|source|\[\[|pushd|shopt|declare|function|&>|<<<|[<>]\(|==|echo +-|\{/;

const BRACE_EXPANSION = /\{[\w.*/-]*(,[\w.*/-]*)+\}|\{\w+\.\.\w+\}/;
/** A replacement, a slice, a change of case or an array. */
const PARAMETER_EXPANSION = /\$\{\w+(\/|\^|,|:\d|\[)[^}]*\}/;

function inCommand([program = '', ...words]: readonly string[], host: Host): string | undefined {
  if (program === 'set' && words.includes('pipefail') && lacksPipefail(host)) return 'set -o pipefail';
  if (/^(source|\[\[|pushd|shopt|declare|function)$/.test(program) && words.length > 0) return program;
  if ((program === '[' || program === 'test') && words.includes('==')) return '==';
  return undefined;
}

function inWord(written: string): string | undefined {
  // A command inside `$( )` has quotes of its own.
  if (/\$\(|`/.test(written)) return undefined;
  // Parameters are expanded in double quotes too.
  const expanded = written.replace(QUOTED, (quoted) => (quoted.startsWith('"') ? quoted.replace(/\\./gs, '') : '"'));
  const bare = written.replace(QUOTED, '"').replace(/\$\{[^}]*\}/g, '"');
  return (PARAMETER_EXPANSION.exec(expanded) ?? BRACE_EXPANSION.exec(bare))?.[0];
}

/** dash prints the `-e`, which matters where a file or a program gets the text. */
const ECHOES_ON = /\becho +-e +("[^"]*"|'[^']*'|\S+) *(>>? *\/(?!dev\/)|\|(?!\|))/;

/** The first thing in a script that this host's dash does not know. */
export function bashismIn(script: string, host: Host): string | undefined {
  // A script that catches a failure, or asks which shell it is in, may have thought of this.
  if (/\bBASH|\(\s*set -\w*o pipefail|pipefail\s*(2>|\|\|)/.test(script)) return undefined;
  const { commands, redirections, written } = parseShell(script);
  const plain = commands.map((words) => words.slice(words.findIndex((word) => !/^(if|then|elif|else|while|do|!)$/.test(word))));
  for (const words of plain) {
    if (/^(grep|test|case|\[)$/.test(words[0] ?? '') && words.some((word) => word.includes('bash'))) return undefined;
    const found = inCommand(words, host);
    if (found !== undefined) return found;
  }
  if (ECHOES_ON.test(script) && plain.some(([program, flag]) => program === 'echo' && flag === '-e')) return 'echo -e';
  // dash refuses the others, and takes `&>` for `&`: the command then runs in the background, and always succeeds.
  return redirections.find((operator) => /^(&>>?|<<<|[<>]\()$/.test(operator)) ?? written.map(inWord).find((found) => found !== undefined);
}
