import type * as lsp from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { normalizePath } from '../../base/paths';
import { stepViews } from '../../ide/panel/action';
import { scenarioOf } from '../../ide/panel/choices';
import { comparisonView } from '../../ide/panel/comparison';
import { expectationEdits, scenarioEdits } from '../../ide/panel/config-edits';
import { exportText } from '../../ide/panel/export';
import { Marks } from '../../ide/panel/marks';
import type { Choices, Comparison, ComparisonView, GapView, PanelRequest, Place, Requests, View } from '../../ide/panel/messages';
import { optionsView } from '../../ide/panel/options';
import { placeOf, startOfFile } from '../../ide/panel/places';
import { tableOf } from '../../ide/panel/table';
import { planView } from '../../ide/panel/view';
import { planOn, whyView } from '../../ide/panel/why';
import { Analysis } from '../../plan/query/analysis';
import { coverOf } from '../../review/cover';
import type { Setup } from '../../plan/query/setup';
import { checking } from '../../rules/engine/check';
import { cancelled } from '../cancellation';
import { likelyRefs, workspaceAtRef } from '../../git/git-workspace';
import type { Server } from '../server';
import { inSlices } from '../slices';
import { importEdits, importView } from '../../ide/panel/import-machines';
import { inlineYaml } from '../../yaml/write';
import { CommitWatcher } from '../commit-watcher';
import { supportRows } from '../../ide/panel/support';
import { systemEdits, systemsView } from '../../ide/systems';
import { uncheckedView } from '../../ide/panel/unchecked';
import { Coverage } from '../../rules/engine/coverage';
import { targetFor } from '../../semantic/targets';

export const capabilities: lsp.ServerCapabilities = {};

const NO_MARKS = new Marks([]);

/** What the rules have made of an analysis. */
interface Checked {
  readonly analysis: Analysis;
  readonly marks: Marks;
  readonly gaps: readonly GapView[];
}

/** The server's side of the host panel. */
class Panel {
  /** By target. They hold for hovers, hints and diagnostics too, until the panel is closed. */
  private readonly choices = new Map<string, Choices>();
  private readonly checks = new WeakMap<Analysis, Checked>();
  private isOpen = false;

  private readonly commits = new CommitWatcher(() => this.server.background('git', () => this.tellChanged()));

  constructor(private readonly server: Server) {}

  async tellChanged(): Promise<void> {
    if (this.isOpen) await this.server.connection.sendNotification('rolecast/panelChanged');
  }

  private choose(target: string, choices: Choices): void {
    if (JSON.stringify(choices) === JSON.stringify(this.choices.get(target) ?? {})) return;
    this.server.choose(target, scenarioOf(choices));
    this.choices.set(target, choices);
  }

  close(): null {
    this.isOpen = false;
    this.commits.stop();
    for (const target of this.choices.keys()) this.server.choose(target, undefined);
    this.choices.clear();
    return null;
  }

  private async analysis(path: string, token: lsp.CancellationToken): Promise<Analysis> {
    const analysis = (await this.server.planned(path, token)) ?? this.server.session.tryAnalysis(path);
    if (analysis instanceof Analysis) return analysis;
    throw analysis ?? new InputError('This file belongs to no role or playbook.');
  }

  private setup(path: string): Setup {
    const analysis = this.server.session.tryAnalysis(path, true);
    if (analysis instanceof Analysis) return analysis.setup;
    throw analysis ?? new InputError('This file belongs to no role or playbook.');
  }

  /** An edit in the meantime ends it too, and the webview then asks again. */
  private async worked<T>(work: Generator<void, T>, token: lsp.CancellationToken): Promise<T> {
    const { generation } = this.server;
    const done = await inSlices(work, () => token.isCancellationRequested || generation !== this.server.generation);
    if (!done) throw cancelled();
    return done.value;
  }

  private marksOf(analysis: Analysis): Marks {
    return this.checks.get(analysis)?.marks ?? NO_MARKS;
  }

  /** Starts again after an edit, as `Server.planned` does. */
  private async checked(path: string, token: lsp.CancellationToken): Promise<Checked> {
    const { server } = this;
    for (;;) {
      const analysis = await this.analysis(path, token);
      const known = this.checks.get(analysis);
      if (known) return known;
      const { generation } = server;
      const coverage = new Coverage();
      const work = checking(analysis, { coverage, onError: (rule, error) => server.logFault(rule, error) });
      const findings = await inSlices(work, () => token.isCancellationRequested || generation !== server.generation);
      if (token.isCancellationRequested) throw cancelled();
      if (findings) this.checks.set(analysis, { analysis, marks: new Marks(findings.value), gaps: uncheckedView(analysis, coverage) });
    }
  }

  async view(path: string, { choices, findings }: Requests['view']['params'], token: lsp.CancellationToken): Promise<View> {
    this.isOpen = true;
    const target = targetFor(this.server.workspace, path)?.path;
    if (target === undefined) return { state: 'empty' };
    try {
      this.choose(target, new Map(choices).get(target) ?? {});
      const checked = findings ? await this.checked(path, token) : undefined;
      const analysis = checked?.analysis ?? (await this.analysis(path, token));
      return { ...planView(analysis, this.marksOf(analysis), path), unchecked: checked?.gaps.length };
    } catch (error) {
      if (error instanceof InputError) return { state: 'error', message: error.message, target };
      throw error;
    }
  }

  private async compare(analysis: Analysis, comparison: Comparison, token: lsp.CancellationToken): Promise<ComparisonView> {
    const { path, project } = analysis.setup;
    if (comparison.of === 'git') await this.commits.watch(project.root);
    const atRef = comparison.of === 'git' ? await workspaceAtRef(this.server.workspace, path, comparison.before) : undefined;
    return this.worked(comparisonView(analysis, comparison, atRef), token);
  }

  /** Has the editor apply edits to `.rolecast.yml`, so that they can be undone there. */
  private async apply(edits: readonly FileEdit[]): Promise<Place> {
    const { connection, convert, workspace } = this.server;
    const [edit] = edits;
    if (!edit) throw new InputError('There is nothing to save.');
    const [file, start] = [workspace.source(edit.path), 'edits' in edit ? (edit.edits[0]?.start ?? 0) : 0];
    const isNeeded = edits.some((each) => 'create' in each || each.edits.length > 0);
    if (isNeeded && !(await connection.workspace.applyEdit(convert.workspaceEdit(edits))).applied)
      throw new InputError(`The editor did not change ${edit.path}.`);
    return file ? placeOf({ file, start, end: start }) : startOfFile(edit.path);
  }

  /** A test must hold without the editor's settings, so it takes what they say along. */
  private withSettings({ setup }: Analysis, choices: Choices): Choices {
    const { scenario: name, groups, ansible, selinux, arch, alone, extraVars = {} } = this.server.settingsFor(setup.path);
    const vars = [...Object.entries(extraVars).map(([key, value]) => [key, inlineYaml(value, false)] as const), ...(choices.vars ?? [])];
    const given = Object.entries({ name, groups, ansible, selinux, arch, alone, ...choices, vars: vars.length > 0 && vars });
    return Object.fromEntries(given.filter(([key, value]) => value || (value === false && key in choices && key !== 'vars')));
  }

  async answer(request: PanelRequest, token: lsp.CancellationToken): Promise<unknown> {
    if (request.kind === 'close') return this.close();
    const path = this.server.convert.path(request.uri);
    if (request.kind === 'target') return path === undefined ? null : targetFor(this.server.workspace, path)?.path;
    if (path === undefined) throw new InputError('Open a file of a role, or a playbook, first.');
    if (request.kind === 'view') return this.view(path, request.params, token);
    // These two need no plan.
    if (request.kind === 'systems') return systemsView(this.setup(path));
    if (request.kind === 'setSystem') return this.apply(systemEdits(this.setup(path), request.params.names, request.params.hosts));
    const analysis = await this.analysis(path, token);
    const table = tableOf(analysis);
    const choices = this.choices.get(analysis.setup.path) ?? {};
    switch (request.kind) {
      case 'why':
        return whyView(table, this.marksOf(analysis), request.params);
      case 'steps':
        return stepViews(table, planOn(table, request.params.host));
      case 'options':
        return optionsView(analysis, this.server.session.settingsFor(analysis.setup.path));
      case 'compare':
        return this.compare(analysis, request.params.comparison, token);
      case 'export':
        return exportText(planView(analysis, this.marksOf(analysis), path), request.params);
      case 'cover':
        return coverOf(analysis).hosts.map(({ host }) => host.id);
      case 'unchecked':
        return (await this.checked(path, token)).gaps;
      case 'support':
        return this.worked(
          supportRows(analysis.setup, (rule, error) => this.server.logFault(rule, error)),
          token,
        );
      case 'refs':
        return likelyRefs(this.server.workspace, analysis.setup.path);
      case 'saveScenario':
        return this.apply(scenarioEdits(analysis, choices, request.params.name));
      case 'expect':
        return this.apply(expectationEdits(analysis, this.withSettings(analysis, choices), request.params));
      case 'machines':
        return importView(analysis.setup.project, normalizePath(request.params.file));
      case 'importHosts': {
        const { ids, edits } = importEdits(analysis.setup.project, { ...request.params, file: normalizePath(request.params.file) });
        return { ids, place: await this.apply(edits), files: edits.map((edit) => edit.path) };
      }
      default:
        throw new InputError('rolecast/panel has no such request.');
    }
  }
}

/** `rolecast/panel` and `rolecast/panelChanged` are private to this package's extension. ide/panel/messages.ts has their types. */
export function register(server: Server): void {
  const panel = new Panel(server);
  server.connection.onRequest(
    'rolecast/panel',
    server.guard('rolecast/panel', (request: PanelRequest, token) => panel.answer(request, token)),
  );
  server.on('changed', () => panel.tellChanged());
}
