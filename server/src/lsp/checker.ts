import { perObject } from '../base/cache';
import { InputError } from '../base/errors';
import { ANSIBLE_VERSIONS } from '../catalog/semantics';
import type { Analysis } from '../plan/query/analysis';
import { checkFile, checking, type CheckOptions } from '../rules/engine/check';
import type { Finding } from '../rules/engine/rule';
import { targetOfConfig } from '../semantic/targets';
import { VariantEffect } from './provisional-findings';
import type { Server } from './server';
import { breathe, inSlices } from './slices';

/** So few take less time than running the rules a second time, unless the hosts are fewer still. */
const FEW_VARIANTS = 12;

export interface Checked {
  /** An error if the settings or `.rolecast.yml` name something that does not exist. The findings are then those that need no plan. */
  readonly analysis: Analysis | InputError | undefined;
  readonly findings: readonly Finding[];
}

/** The findings of open documents, made once for diagnostics and quick fixes alike. */
class Checker {
  private readonly running = new Map<string, Promise<Checked | undefined>>();
  private readonly variantEffects = new Map<string, VariantEffect>();
  private generation = -1;

  constructor(private readonly server: Server) {
    server.on('closed', (path) => this.variantEffects.delete(path));
  }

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
    const ansible = ANSIBLE_VERSIONS.find((version) => version === this.server.settingsFor(path).ansible);
    return checkFile(this.server.workspace, path, { ...this.options(path), ansible });
  }

  options(only: string): CheckOptions {
    return { only, onError: (rule, error) => this.server.logFault(`The rule ${rule}`, error) };
  }

  /** Where the last check had many variants, the findings of the default plans are announced first. */
  private async inTwoPasses(path: string, analysis: Analysis, giveUp: () => boolean): Promise<Finding[] | undefined> {
    const pass = async (defaultsOnly: boolean): Promise<Finding[] | undefined> =>
      (await inSlices(checking(analysis, { ...this.options(path), defaultsOnly }), giveUp))?.value;
    const effect = this.variantEffects.get(path);
    const early = effect && (await pass(true));
    if (giveUp()) return undefined;
    if (effect && early) {
      this.server.emit('provisional', path, effect.appliedTo(analysis.setup.project, early));
      await breathe();
    }
    const complete = await pass(false);
    if (!complete) return undefined;
    const ofDefaults = analysis.variants.length > Math.min(FEW_VARIANTS, analysis.plans.length) ? (early ?? (await pass(true))) : undefined;
    if (ofDefaults) this.variantEffects.set(path, new VariantEffect(ofDefaults, complete));
    else this.variantEffects.delete(path);
    return giveUp() ? undefined : complete;
  }

  private async run(path: string): Promise<Checked | undefined> {
    const { server, generation } = this;
    try {
      const planned = targetOfConfig(server.workspace, path) ?? path;
      // As on the command line, an inventory's variables are checked without a plan.
      const analysis = /\/(group|host)_vars\//.test(path) ? undefined : server.session.tryAnalysis(planned, true);
      if (!analysis || analysis instanceof InputError) return { analysis, findings: this.withoutPlan(path) };
      const findings = await this.inTwoPasses(path, analysis, () => generation !== server.generation || !analysis.isCurrent);
      if (!findings && generation === server.generation) return await this.run(path);
      return findings && { analysis: planned === path ? analysis : undefined, findings };
    } catch (error) {
      if (!(error instanceof InputError)) server.logFault(`Planning ${path}`, error);
      return { analysis: error instanceof InputError ? error : undefined, findings: this.withoutPlan(path) };
    }
  }
}

export const checkerOf = perObject((server: Server) => new Checker(server));
