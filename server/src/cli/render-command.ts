import picomatch from 'picomatch';
import { groupBy } from '../base/cache';
import { InputError } from '../base/errors';
import { fileAndLine, relativePath, resolvePath } from '../base/paths';
import { lineOf, type Location } from '../base/source';
import { counted } from '../base/words';
import type { Host } from '../catalog/hosts';
import { repr, str } from '../jinja/python';
import { taskTitle } from '../model/tasks';
import { analyse } from '../plan/query/analysis';
import { filesOf, type FileAction, type HostFile } from '../plan/query/files';
import { describePlaysLeftOut } from '../plan/query/plays';
import { hostInfo, systemIdOf, targetAt, type Setup } from '../plan/query/setup';
import { secretsOfRun } from '../plan/query/secrets';
import type { Verdict } from '../plan/query/steps';
import { renderedDest, maskedText, secretsOfFile } from '../review/file-text';
import { oneOf, onePath, parseFlags, type Command, type Terminal } from './command';
import { reportProblems } from './plan-command';
import { writeTrees } from './render-tree';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';
import { printable, styled } from './terminal-text';
import { hostsLabel } from '../review/hosts-label';

const FLAGS = {
  ...SCENARIO_FLAGS,
  dest: { type: 'string', multiple: true },
  out: { type: 'string' },
  'with-secrets': { type: 'boolean' },
  format: { type: 'string', default: 'text' },
} as const;

interface HostFiles {
  readonly host: Host;
  readonly files: readonly HostFile[];
}

const verdictOf = (file: HostFile): Verdict => (file.verdict === 'runs' && file.failure ? 'fails' : file.verdict);

/** The arguments of an edit that say what it does to the text. */
function editText({ step, run }: FileAction): string {
  const shown = (run.args?.entries() ?? []).filter(([name]) => !/^(path|dest|destfile|mode|owner|group|backup|validate)$/.test(str(name)));
  const secrets = secretsOfRun(step, run);
  return secrets.mask(shown.map(([name, value]) => `${str(name)}=${repr(value)}`).join(' '));
}

/** Fields may be added here, and never changed or removed. */
function renderJson(setup: Setup, all: readonly HostFiles[], cwd: string): string {
  const place = (location: Location): object => ({ file: relativePath(cwd, location.file.path), line: lineOf(location) });
  const fileJson = (file: HostFile): object => {
    const content = maskedText(file);
    return {
      dest: renderedDest(file),
      ...place(file.step.task.node),
      verdict: verdictOf(file),
      content,
      complete: file.content.complete && content === file.content.text,
      fate: file.fate,
      delegated: file.run.delegate !== undefined || undefined,
      edits: file.edits.map((edit) => ({
        module: edit.step.module,
        ...place(edit.step.task.node),
        verdict: edit.run.verdict,
        arguments: editText(edit),
      })),
    };
  };
  const hosts = all.map(({ host, files }) => ({
    host: systemIdOf(host),
    machines: setup.scenario.limit === undefined ? undefined : hostInfo(setup, host).machines,
    files: files.map(fileJson),
  }));
  return `${JSON.stringify({ version: 1, hosts })}\n`;
}

function remarksOn(file: HostFile): string[] {
  const { fate, run, failure, verdict } = file;
  const doubt = verdict === 'depends' ? run.doubt : undefined;
  return [
    failure && `fails: ${failure.message}`,
    doubt && `depends on ${doubt.text}`,
    file.isOnlyIfMissing && 'only if the host lacks it',
    run.delegate !== undefined && 'on another machine',
    fate !== 'stays' && `${fate} later`,
  ].flatMap((remark) => (remark ? secretsOfFile(file).mask(remark) : []));
}

/** Of a file that the plan did not write, the edits themselves. */
function bodyOf(file: HostFile, cwd: string): string {
  if (file.base === 'host')
    return file.edits
      .map(
        (edit) =>
          `${printable(`‹edit› ${edit.step.module} ${editText(edit)}${edit.run.doubt ? ' (if it runs)' : ''}  ${fileAndLine(cwd, edit.step.task.node)}`)}\n`,
      )
      .join('');
  const text = maskedText(file);
  return text === '' || text.endsWith('\n') ? text : `${text}\n‹no line break at the end›\n`;
}

function renderText(all: readonly HostFiles[], isFiltered: boolean, terminal: Terminal): string {
  const among = all.map(({ host }) => host);
  const entries = all.flatMap(({ host, files }) =>
    files.map((file) => ({ id: host.id, file, dest: renderedDest(file), remarks: remarksOn(file), body: bodyOf(file, terminal.cwd) })),
  );
  const versions = [...groupBy(entries, ({ dest }) => dest).values()].flatMap((same) => [
    ...groupBy(same, ({ remarks, body }) => `${remarks.join()}\0${body}`).values(),
  ]);
  const sections = versions.flatMap((same) =>
    same.slice(0, 1).map(({ file, dest, remarks, body }) => {
      const hosts = hostsLabel([...new Set(same.map(({ id }) => id))], among);
      const title = secretsOfRun(file.step, file.run).mask(taskTitle(file.step.task));
      const origin = [`${title}  ${fileAndLine(terminal.cwd, file.step.task.node)}`, ...remarks].join('; ');
      return `${styled(terminal, 'bold', printable(`── ${dest} on ${hosts}`))}\n${styled(terminal, 'dim', printable(`   ${origin}`))}\n${body}`;
    }),
  );
  return sections.length > 0
    ? sections.join('\n')
    : `${isFiltered ? 'No file matches --dest' : 'No files'} on ${counted(all.length, 'host')}.\n`;
}

export const render: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS);
  const format = oneOf('format', values.format, ['text', 'json']);
  const path = onePath(positionals, terminal);
  if (values.dest?.includes('') || values.out === '') throw new InputError('--dest and --out need a value.');
  if (values['with-secrets'] && values.out === undefined) throw new InputError('--with-secrets needs --out: secrets are never printed.');
  const { workspace, scenario } = openWorkspace(values, [path], terminal);
  const analysis = analyse(targetAt(workspace, path, terminal.cwd), { ...scenario, eachMachine: true });
  // As in .gitignore, a pattern without a slash is for the name alone.
  const patterns = values.dest?.map((glob) => picomatch(glob, { dot: true, basename: !glob.includes('/') }));
  const isWanted = ({ dest }: HostFile): boolean => patterns?.some((matches) => matches(dest)) ?? true;
  const all = analysis.plans.map((plan) => ({ host: plan.host, files: filesOf(plan).filter(isWanted) }));
  const written =
    values.out === undefined ? 0 : writeTrees(resolvePath(terminal.cwd, values.out), all, values['with-secrets'] === true, terminal);
  if (format === 'json') terminal.out(renderJson(analysis.setup, all, terminal.cwd));
  else if (values.out === undefined) terminal.out(renderText(all, patterns !== undefined, terminal));
  const leftOut = describePlaysLeftOut(analysis.setup, analysis.plans);
  if (leftOut) terminal.err(`${printable(`Left out: ${leftOut}.`)}\n`);
  return Math.max(written, reportProblems(analysis, terminal));
};
