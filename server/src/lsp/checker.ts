import { perObject } from '../base/cache';
import { InputError } from '../base/errors';
import { ANSIBLE_VERSIONS } from '../catalog/semantics';
import type { Analysis } from '../plan/query/analysis';
import { checkFile, checking, type CheckOptions } from '../rules/engine/check';
import type { Finding } from '../rules/engine/rule';
import type { Server } from './server';
import { inSlices } from './slices';

export interface Checked {
  /** An error if the settings or `.rolecast.yml` name something that does not exist. The findings are then those that need no plan. */
  readonly analysis: Analysis | InputError | undefined;
  readonly findings: readonly Finding[];
}

/** The findings of open documents, made once for diagnostics and quick fixes alike. */
class Checker {
  private readonly running = new Map<string, Promise<Checked | undefined>>();
  private generation = -1;

  constructor(private readonly server: Server) {}

  /** Undefined if something changes before it is done. */
  check(path: string): Promise<Checked | undefined> {
    if (this.generation !== this.server.generation) this.running.clear();
    this.generation = this.server.generation;
    const running = this.running.get(path) ?? this.run(path);
    this.running.set(path, running);
    return running;
  }

  /** The findings that need no plan, at once. */
  withoutPlan(path: string): Finding[] {
    const ansible = ANSIBLE_VERSIONS.find((version) => version === this.server.settings.ansible);
    return checkFile(this.server.workspace, path, { ...this.options(path), ansible });
  }

  private options(only: string): CheckOptions {
    return { only, onError: (rule, error) => this.server.logFault(`The rule ${rule}`, error) };
  }

  private async run(path: string): Promise<Checked | undefined> {
    const { server, generation } = this;
    try {
      // As on the command line, an inventory's variables are checked without a plan.
      const analysis = /\/(group|host)_vars\//.test(path) ? undefined : server.session.tryAnalysis(path, true);
      if (!analysis || analysis instanceof InputError) return { analysis, findings: this.withoutPlan(path) };
      const done = await inSlices(checking(analysis, this.options(path)), () => generation !== server.generation);
      return done && { analysis, findings: done.value };
    } catch (error) {
      if (!(error instanceof InputError)) server.logFault(`Planning ${path}`, error);
      return { analysis: error instanceof InputError ? error : undefined, findings: this.withoutPlan(path) };
    }
  }
}

export const checkerOf = perObject((server: Server) => new Checker(server));
