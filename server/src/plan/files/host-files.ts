import { perObject } from '../../base/cache';
import { baseName, isInside, joinPath, normalizePath, relativePath } from '../../base/paths';
import type { SourceFile } from '../../base/source';
import { TemplateError } from '../../jinja/errors';
import { writeJson } from '../../jinja/json';
import { firstUnknown, str, toBoolean } from '../../jinja/python';
import { splitLines } from '../../jinja/trace';
import type { Cause } from '../../jinja/unknown';
import { Dict } from '../../jinja/values';
import { originOf } from '../../model/values';
import type { Project } from '../../project/project';
import { mayChange } from '../effects/changes';
import { UNKNOWN_PART, type Effect } from '../effects/effect';
import { effectsOf } from '../effects/effects';
import { renderingOf, sourceOf } from '../query/sources';
import { inputBehind } from '../scope/evaluation';
import { readTemplate } from '../scope/lookups';
import { mayAct, strongest, type HostPlan, type Run, type Step, type Verdict } from '../walk/steps';
import { Arguments } from './arguments';
import { Content, contentOfTrace, EMPTY, knownContent, knownLine, markerLine } from './content';
import { edited, isEditor } from './edits';
import { REPOSITORY_MODULES } from './repository-files';
import { traceOf, type TemplateCall } from './templates';

/** One run of a task that writes or edits a file. */
export interface FileAction {
  readonly step: Step;
  readonly run: Run;
}

/** What a file is before any edit. `host`: whatever the host has there. */
export type FileBase = 'template' | 'copy' | 'empty' | 'host';

const OF_HOST: Cause = { kind: 'fact', text: 'the file that the host has' };
const HOSTS_OWN = markerLine('the file as the host has it', OF_HOST, undefined);
const PYTHON_JSON = { comma: ', ', colon: ': ', ascii: true, nonFinite: true };

const isBinary = ({ text }: SourceFile): boolean => /[\0\ufffd]/.test(text);

const copiedContent = perObject((file: SourceFile): Content => {
  const whole = { file, start: 0, end: 0 };
  if (isBinary(file)) return new Content([markerLine('binary data', { kind: 'unmodelled', text: 'a binary file' }, whole)]);
  let start = 0;
  return new Content(
    splitLines(file.text).map((text) =>
      knownLine(text, { file, start, end: (start += text.length) - (text.length - text.trimEnd().length) }),
    ),
  );
});

/** One version of a file on a host: from the task that writes it, through its edits, until another task replaces or removes it. */
export class HostFile {
  /** In run order. */
  readonly edits: FileAction[] = [];
  /** What becomes of it by the end of the run, if that is certain. */
  fate: 'stays' | 'replaced' | 'removed' = 'stays';
  private made: Content | undefined;

  constructor(
    /** With markers for the parts that are not known. */
    readonly dest: string,
    readonly isDestKnown: boolean,
    readonly base: FileBase,
    /** The task that writes it, or else its first edit. */
    readonly step: Step,
    readonly run: Run,
    /** The file of the project that is rendered or copied. */
    readonly sourcePath: string | undefined,
  ) {}

  private get decidingRun(): Run {
    return (this.base === 'host' ? strongest(this.edits.map(({ run }) => run)) : undefined) ?? this.run;
  }

  get verdict(): Verdict {
    return this.decidingRun.verdict;
  }

  /** What Ansible would stop at in its template. A variable that the role leaves to its user is no failure. */
  get failure(): TemplateError | undefined {
    const errors = this.written.lines.flatMap(({ gaps }) =>
      gaps.flatMap(({ reason, certain }) => (certain && reason instanceof TemplateError ? reason : [])),
    );
    return errors.find((error) => inputBehind(error, this.run.scope) === undefined);
  }

  /** With `force: false` a file that the host already has is kept. */
  get isOnlyIfMissing(): boolean {
    return (this.base === 'template' || this.base === 'copy') && toBoolean(this.run.args?.get('force') ?? true) === false;
  }

  /** Undefined if it is missing, encrypted or too large. */
  get source(): SourceFile | undefined {
    return this.sourcePath === undefined ? undefined : originOf(readTemplate(this.run.scope, this.sourcePath))?.file;
  }

  get template(): TemplateCall | undefined {
    return this.base === 'template' ? renderingOf(this.step, this.run) : undefined;
  }

  /** Rendered when it is first asked for. Of a file that the plan only edits: a marker, and then the lines that the edits put in. */
  get content(): Content {
    if (this.made) return this.made;
    const { doubt, doubtedBy } = this.decidingRun;
    const content = this.edits.reduce(
      (each, { step, run }) =>
        edited(each, new Arguments(step, run), run.doubt === doubt && run.doubtedBy === doubtedBy ? undefined : run.doubt),
      this.written,
    );
    return (this.made = this.base === 'host' ? new Content([HOSTS_OWN, ...content.lines]) : content);
  }

  /** Before any edit. */
  get written(): Content {
    if (this.base === 'host' || this.base === 'empty') return EMPTY;
    const { template } = this;
    if (template) return contentOfTrace(traceOf(template));
    const source = this.base === 'copy' ? this.source : undefined;
    if (source) return copiedContent(source);
    const args = new Arguments(this.step, this.run);
    const value = args.value('content');
    const isData = (value instanceof Dict || Array.isArray(value)) && !firstUnknown(value);
    const given = isData ? knownContent(writeJson(value, PYTHON_JSON), args.origin('content')) : args.content('content');
    if (given) return given;
    const name = `the content of ${args.content('src')?.text ?? 'its source'}`;
    return new Content([
      markerLine(name, firstUnknown(args.value('src') ?? null)?.cause ?? { kind: 'lookup', text: name }, args.origin('src')),
    ]);
  }
}

function filesBelow(project: Project, folder: string, depth = 0): string[] {
  const { workspace } = project;
  // A link may lead back up.
  if (depth > 32) return [];
  return workspace
    .list(folder)
    .map((name) => joinPath(folder, name))
    .filter((path) => project.mayRead(path))
    .flatMap((path) => (workspace.isDirectory(path) ? filesBelow(project, path, depth + 1) : path));
}

/** Follows a plan's steps, and keeps the files that are on the host so far. */
class FileLog {
  readonly files: HostFile[] = [];
  /** By machine and path. There are several where the later ones may not be written. */
  private readonly current = new Map<string, HostFile[]>();
  private readonly folders = new Set<string>();
  private readonly removed = new Set<string>();

  private key({ delegate }: Run, dest: string): string {
    return delegate === undefined ? dest : `${firstUnknown(delegate)?.cause.text ?? str(delegate)}:${dest}`;
  }

  private add(file: HostFile): HostFile {
    const key = this.key(file.run, file.dest);
    const earlier = this.current.get(key) ?? [];
    if (file.isOnlyIfMissing && earlier.some(({ run }) => !run.doubt)) return file;
    const isCertain = !file.run.doubt && file.isDestKnown;
    if (isCertain) for (const each of earlier) each.fate = 'replaced';
    this.current.set(key, isCertain ? [file] : [...earlier, file]);
    this.files.push(file);
    return file;
  }

  private write(args: Arguments, dest: string, isKnown: boolean): void {
    const { step, run } = args;
    const { project } = run.scope.hostScope.context.setup;
    const [source, base] = [sourceOf(step, run), step.module === 'template' ? 'template' : 'copy'] as const;
    if (source?.path !== undefined && project.workspace.isDirectory(source.path)) {
      const top = source.name.endsWith('/') ? dest : joinPath(dest, baseName(source.path));
      for (const path of filesBelow(project, source.path))
        this.add(new HostFile(joinPath(top, relativePath(source.path, path)), isKnown, base, step, run, path));
      return;
    }
    const isFolder = str(args.value('dest') ?? '').endsWith('/') || this.folders.has(this.key(run, dest));
    const name = isFolder ? args.content('src') : undefined;
    const path = name ? joinPath(dest, baseName(name.text)) : dest;
    this.add(new HostFile(path, isKnown && name?.complete !== false, base, step, run, source?.path));
  }

  private edit({ step, run }: Arguments, dest: string, isKnown: boolean, startsEmpty: boolean): void {
    const key = this.key(run, dest);
    const base = startsEmpty || this.removed.has(key) ? 'empty' : 'host';
    for (const file of this.current.get(key) ?? [this.add(new HostFile(dest, isKnown, base, step, run, undefined))])
      file.edits.push({ step, run });
  }

  private remove(key: string): void {
    this.removed.add(key);
    for (const [path, files] of this.current) {
      if (!isInside(key, path)) continue;
      for (const file of files) file.fate = 'removed';
      this.current.delete(path);
    }
  }

  note(step: Step, run: Run): void {
    const [{ module }, args] = [step, new Arguments(step, run)];
    const repository = REPOSITORY_MODULES.get(module);
    if (repository) {
      const dest = repository.dest(args);
      const isNeedless = args.value('state') === 'absent' && !this.current.has(this.key(run, dest ?? ''));
      if (dest !== undefined && !isNeedless) this.edit(args, dest, !dest.includes('‹'), true);
      return;
    }
    const isWrite = module === 'template' || module === 'copy';
    const given = args.content('dest', 'path', 'destfile', 'name');
    if (!given || given.text === '') return;
    const dest = given.complete ? normalizePath(given.text) : given.text;
    if (isWrite) this.write(args, dest, given.complete);
    else this.edit(args, dest, given.complete, false);
  }

  /** Of a task whose files are not rendered, such as `file`, `get_url` or `sed -i`. */
  noteEffect({ action, name, step, run }: Effect<'file'>): void {
    if (name.includes(UNKNOWN_PART) || run.fault) return;
    const key = this.key(run, normalizePath(name));
    const isTouched = step.module === 'file' && action === 'write';
    if (action === 'directory') this.folders.add(key);
    else if (action === 'remove' && !run.doubt) this.remove(key);
    else if ((action === 'write' || action === 'edit') && !isTouched) {
      this.removed.delete(key);
      for (const file of this.current.get(key) ?? []) file.edits.push({ step, run });
    }
  }
}

/** The file that one run of `template` or `copy` writes, as if no other task touched it. */
export function writtenBy(step: Step, run: Run): HostFile | undefined {
  const log = new FileLog();
  if (mayAct(run) && !run.fault) log.note(step, run);
  return log.files[0];
}

/** The files that a plan writes or edits, in run order. Listing them renders nothing. */
export const filesOf = perObject((plan: HostPlan): readonly HostFile[] => {
  const log = new FileLog();
  for (const step of plan.steps) {
    const { module } = step;
    if (step.verdict === 'skipped') continue;
    if (module === 'template' || module === 'copy' || isEditor(module)) {
      for (const run of step.runs) if (mayAct(run) && !run.fault) log.note(step, run);
    } else if (mayChange(step.task, 'file')) for (const effect of effectsOf(step)) if (effect.kind === 'file') log.noteEffect(effect);
  }
  return log.files;
});
