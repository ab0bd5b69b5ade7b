import { baseName, dirName, extension, joinPath, relativePath, resolvePath, shownName } from '../../base/paths';
import { definedCandidatesOf } from '../../jinja/join';
import { firstUnknown, str, toBoolean } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { mergedOver } from '../../model/hash-merge';
import { FREE_FORM } from '../../model/task-action';
import { itemsOf } from '../../model/values';
import { mergeTables, valuesTable, varsOf, type Definition, type VarTable } from '../../model/variables';
import { walkFolder } from '../../project/source-files';
import { expandQuietly } from '../scope/evaluation';
import type { HostRun } from './host-run';
import { findDataFile, onController } from '../scope/lookups';
import { madeAtRunTime } from './made-files';
import { isNoLog } from '../scope/secrets';
import type { Fault } from '../scope/fault';
import type { Attempt } from './attempt';

/** Lists a file that cannot be read among the plan's problems. */
export function reportUnread(host: HostRun, path: string): void {
  const document = host.load(path);
  const [problem] = document?.problems ?? [];
  if (!document || !problem) return;
  const location = { file: document.file, start: problem.start, end: problem.end };
  const assumption = `${baseName(path)} is encrypted. It is taken to define only names that nothing else defines.`;
  if (problem.kind === 'vault') host.report('unresolved', location, assumption, { unseen: { of: 'encrypted' } });
  else host.report(problem.kind === 'limit' ? 'limit' : 'refused', location, problem.message);
}

/** A file's variables; a cause if they cannot be known; a fault if Ansible would refuse it. Only `vars_files` take a list of mappings. */
export function loadVarsFile(host: HostRun, path: string, mayBeAList = false): VarTable | { cause: Cause } | { fault: Fault } {
  const document = host.load(path);
  const [problem] = document?.problems ?? [];
  if (problem?.kind === 'vault' || problem?.kind === 'limit') {
    reportUnread(host, path);
    const text = problem.kind === 'vault' ? `the vaulted file ${baseName(path)}` : `${baseName(path)}, which is past Rolecast's limits`;
    return { cause: { kind: problem.kind, text } };
  }
  const root = document?.root;
  const isMapping = (mayBeAList || root?.kind !== 'seq') && itemsOf(root).every(({ kind }) => kind === 'map');
  if (document && isMapping && !problem) return varsOf(document.root);
  const location = document && problem && { file: document.file, start: problem.start, end: problem.end };
  return {
    fault: {
      kind: 'bad-file',
      phase: 'action',
      message: `${baseName(path)} ${problem ? `is not valid: ${problem.message}` : 'is not a mapping of variables'}`,
      location,
    },
  };
}

function missingFile(name: string): Fault {
  return { kind: 'missing-file', phase: 'action', message: `there is no vars file ${shownName(name)}`, names: [name] };
}

function filesInFolder({ host, frame, task, run }: Attempt, args: Dict, name: string): string[] | Unknown | Fault {
  const [role] = frame.roles;
  const base = role ? joinPath(role.path, name.split('/')[0] === 'vars' ? '.' : 'vars') : dirName(task.node.file.path);
  const folder = resolvePath(base, name);
  if (!host.project.mayRead(folder)) return onController(name);
  if (!host.project.workspace.isDirectory(folder)) return missingFile(name);
  const matches = (file: string, pattern: string): boolean =>
    expandQuietly(
      run.scope.with(
        valuesTable([
          ['file', baseName(file)],
          ['pattern', pattern],
        ]),
      ),
      MATCHES,
    ) === true;
  const depth = Number(str(args.get('depth') ?? 0)) || Infinity;
  const extensions = [args.get('extensions') ?? ['yaml', 'yml', 'json']].flat().map(str);
  const ignored = [args.get('ignore_files') ?? []].flat().map(str);
  const pattern = args.get('files_matching');
  const files = walkFolder(host.project, folder, host.context.setup.semantics.varsFolderFollowsLinks)
    .filter((file) => relativePath(folder, file).split('/').length <= depth)
    .filter((file) => (!pattern || matches(file, str(pattern))) && !ignored.some((each) => matches(file, `${each}$`)))
    .sort((a, b) => (dirName(a) === dirName(b) ? 0 : dirName(a) < dirName(b) ? -1 : 1));
  if (!files.every((file) => host.project.mayRead(file))) return onController(name);
  const isValid = (file: string): boolean => extensions.includes(extension(file).slice(1));
  const invalid = toBoolean(args.get('ignore_unknown_extensions') ?? false) ? undefined : files.find((file) => !isValid(file));
  return invalid
    ? { kind: 'bad-file', phase: 'action', message: `${baseName(invalid)} does not have the extension of a vars file` }
    : files.filter(isValid);
}

const MATCHES = new Template('{{ file is search(pattern) }}');

function filesNamed(attempt: Attempt, args: Dict, name: Value): string[] | Unknown | Fault {
  const unknown = firstUnknown(name);
  if (unknown) return unknown;
  if (args.has('dir')) return filesInFolder(attempt, args, str(name));
  const found = findDataFile(attempt.run.scope, str(name).replace(/\n+$/, ''), 'vars');
  if (found === 'missing') return madeAtRunTime(attempt.host, attempt.task, attempt.frame, str(name)) ?? missingFile(str(name));
  return found === 'outside' ? onController(str(name)) : [found.path];
}

function load(attempt: Attempt, args: Dict, name: Value, doubt: Cause | undefined): void {
  const { host, run, frame, task } = attempt;
  const files = filesNamed(attempt, args, name);
  const loaded = Array.isArray(files)
    ? files.map((file) => loadVarsFile(host, file))
    : [files instanceof Unknown ? { cause: files.cause } : { fault: files }];
  const tables: VarTable[] = [];
  for (const each of loaded) {
    if ('cause' in each) host.loseTrack(each.cause, files instanceof Unknown ? frame.roles[0]?.assigned('vars') : []);
    else if ('fault' in each) run.fault = each.fault;
    else tables.push(each);
  }
  if (files instanceof Unknown) run.outcomeDoubt = files.cause;
  if (Array.isArray(files)) run.loaded = [...(run.loaded ?? []), ...files];
  if (tables.length === 0) return;
  const definitions = [...mergeTables(tables).values()];
  const holder = args.get('name');
  const gathered: Definition = {
    name: str(holder ?? ''),
    value: new Dict(definitions.map((each) => [each.name, each.value])),
    location: task.arguments.get('name')?.location,
  };
  const merged = (each: Definition): Definition => {
    if (run.scope.hostScope.mergesHashes) return mergedOver(host.state.includedVars.at(each.name, host.state.time)?.definition.value, each);
    return args.get('hash_behaviour') === 'merge' ? mergedOver(run.scope.find(each.name), each) : each;
  };
  const hidden = ({ name, value, location, node }: Definition): Definition => ({ name, value, location, node, secret: true });
  const assigned = (holder ? [gathered] : definitions).map(merged);
  if (task.register && !run.fault && doubt === attempt.effectDoubt)
    attempt.returned = [
      ['ansible_facts', new Dict(assigned.map((each) => [each.name, each.value]))],
      ['ansible_included_var_files', [...(run.loaded ?? [])]],
    ];
  host.state.assign('includedVars', isNoLog(run.scope) ? assigned.map(hidden) : assigned, doubt);
}

const FOLDER_OPTIONS = ['dir', 'depth', 'files_matching', 'ignore_files', 'extensions', 'ignore_unknown_extensions'];
const FILE_OPTIONS = ['file', FREE_FORM];

function optionFault(args: Dict): string | undefined {
  const given = args.keys().map(str);
  const stray = given.find((name) => ![...FOLDER_OPTIONS, ...FILE_OPTIONS, 'name', 'hash_behaviour'].includes(name));
  if (stray !== undefined) return `include_vars has no option ${stray}`;
  if (given.length === 0 && !args.open) return 'include_vars names no file';
  const ofFolder = given.find((name) => FOLDER_OPTIONS.includes(name));
  return ofFolder && given.some((name) => FILE_OPTIONS.includes(name))
    ? `${ofFolder} is for a folder, and cannot go with a file`
    : undefined;
}

export function includeVars(attempt: Attempt, args: Dict): void {
  const message = optionFault(args);
  if (message) {
    attempt.run.fault = { kind: 'arguments', phase: 'arguments', message };
    return;
  }
  const name = args.get('dir') ?? args.get('file') ?? args.get(FREE_FORM) ?? '';
  const candidates = name instanceof Unknown ? definedCandidatesOf(name) : undefined;
  if (!candidates || !(name instanceof Unknown)) return load(attempt, args, name, attempt.effectDoubt);
  for (const candidate of candidates) load(attempt, args, candidate, name.cause);
  attempt.run.outcomeDoubt = name.cause;
}
