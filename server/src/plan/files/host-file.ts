import { perObject } from '../../base/cache';
import type { SourceFile } from '../../base/source';
import { TemplateError } from '../../jinja/errors';
import { writeJson } from '../../jinja/json';
import { firstUnknown, toBoolean } from '../../jinja/python';
import { splitLines } from '../../jinja/trace';
import type { Cause } from '../../jinja/unknown';
import { Dict } from '../../jinja/values';
import { originOf } from '../../model/values';
import { renderingOf } from '../query/sources';
import { inputBehind } from '../scope/evaluation';
import { readTemplate } from '../scope/lookups';
import { strongest, type Run, type Step, type Verdict } from '../walk/steps';
import { Arguments } from './arguments';
import { Content, contentOfTrace, EMPTY, knownContent, knownLine, markerLine } from './content';
import { edited } from './edits';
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
