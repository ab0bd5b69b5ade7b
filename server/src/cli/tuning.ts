import { setFlagsFromString } from 'node:v8';

/** V8's defaults suit a program that runs for hours. Judge a change to these by `npm run bench`. */
export function tuneForCommand(): void {
  // A command is over in seconds. As it is set, V8's optimiser takes most of them, and a second core, to catch up.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  setFlagsFromString('--max-inlined-bytecode-size=60');
  setFlagsFromString(process.versions.node.startsWith('20.') ? '--interrupt-budget=280000' : '--invocation-count-for-turbofan=20000');
  // The same code makes objects that last and objects that do not, so V8 would keep changing its mind and compiling it again.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // A check drops each role's plans, and V8 would let the heap grow to four times what is alive before collecting them.
  setFlagsFromString('--heap-growing-percent=20');
  // Plans outlive the young generation at any size, so letting that grow costs memory and gains little time.
  setFlagsFromString('--semi-space-growth-factor=1');
}
