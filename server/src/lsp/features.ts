import type { Feature } from './server';

// To add a feature: write features/NAME.ts, which exports `capabilities` and `register(server)`, and list it here.
// features/plan.ts is the smallest example. In `register`:
// - wrap each handler in `server.guard(NAME, ...)`, and `await server.planned(path, token)` before reading plans;
// - go between the protocol and paths, offsets and edits with `server.convert` and the functions of convert.ts;
// - add code actions and commands through `server.actions`, which also announces their capabilities;
// - follow changes with `server.on(EVENT, ...)`.

import * as completion from './features/completion';
import * as configProblems from './features/config-problems';
import * as diagnostics from './features/diagnostics';
import * as glance from './features/glance';
import * as hover from './features/hover';
import * as indexes from './features/indexes';
import * as panel from './features/panel';
import * as navigation from './features/navigation';
import * as plan from './features/plan';
import * as preview from './features/preview';
import * as quickFixes from './features/quick-fixes';
import * as refactorings from './features/refactorings';
import * as testing from './features/testing';

export const FEATURES: readonly Feature[] = [
  diagnostics,
  configProblems,
  quickFixes,
  glance,
  panel,
  completion,
  hover,
  indexes,
  navigation,
  refactorings,
  plan,
  preview,
  testing,
];
