import { perObject } from '../../base/cache';
import { baseName, dirName, isInside, joinPath, normalizePath, relativePath } from '../../base/paths';
import { isUsualFolder, namesContents } from '../../catalog/folders';
import { firstUnknown, str } from '../../jinja/python';
import { walkFolder } from '../../project/source-files';
import { mayChange } from '../effects/changes';
import { UNKNOWN_PART, type Effect } from '../effects/effect';
import { effectsOf } from '../effects/effects';
import { sourceOf } from '../query/sources';
import { mayAct, type HostPlan, type Run, type Step } from '../walk/steps';
import { Arguments } from './arguments';
import { isEditor } from './edits';
import { HostFile } from './host-file';
import { REPOSITORY_MODULES } from './repository-files';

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

  private addFolder(run: Run, path: string): void {
    for (let at = path; at !== dirName(at) && !this.folders.has(this.key(run, at)); at = dirName(at)) this.folders.add(this.key(run, at));
  }

  private isFolder(run: Run, written: string): boolean {
    return isUsualFolder(written) || this.folders.has(this.key(run, normalizePath(written)));
  }

  private add(file: HostFile): HostFile {
    if (file.isDestKnown) this.addFolder(file.run, dirName(file.dest));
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
    const src = str(args.value('src') ?? '');
    if (source?.path !== undefined && project.workspace.isDirectory(source.path)) {
      const top = namesContents(src) ? dest : joinPath(dest, baseName(source.path));
      for (const path of walkFolder(project, source.path, true).filter((each) => project.mayRead(each)))
        this.add(new HostFile(joinPath(top, relativePath(source.path, path)), isKnown, base, step, run, path));
      return;
    }
    // What a folder on the host holds is not known.
    if (!source && (namesContents(src) || (src.startsWith('/') && this.isFolder(run, src)))) return this.addFolder(run, dest);
    const name = this.isFolder(run, args.content('dest')?.text ?? dest) ? args.content('src') : undefined;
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
    for (const folder of this.folders) if (isInside(key, folder)) this.folders.delete(folder);
    for (const [path, files] of this.current) {
      if (!isInside(key, path)) continue;
      for (const file of files) file.fate = 'removed';
      this.current.delete(path);
    }
  }

  /** A link takes the place of a file, and leads to whatever the host has. */
  private relink(key: string): void {
    for (const file of this.current.get(key) ?? []) file.fate = 'replaced';
    this.current.delete(key);
    this.removed.delete(key);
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
    if (action === 'directory') this.addFolder(run, normalizePath(name));
    else if (action === 'remove' && !run.doubt) this.remove(key);
    else if (action === 'link' && !run.doubt) this.relink(key);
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
