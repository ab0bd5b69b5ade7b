/** Input past one of these is refused with a message. docs/limits.md lists them for users. */
export const LIMITS = {
  fileBytes: 2 * 1024 * 1024,
  yamlDepth: 100,
  yamlAliases: 10_000,
  yamlExpandedNodes: 1_000_000,
  schemaMilliseconds: 1_000,
  inventoryHosts: 100_000,
  expressionLength: 100_000,
  expressionDepth: 100,
  evaluationSteps: 1_000_000,
  evaluationText: 10_000_000,
  regexMilliseconds: 100,
  includeDepth: 64,
  doubtfulAssignments: 100,
  /** A loop that builds a list or a mapping keeps each stage of it, so memory grows with the square of this. */
  loopItems: 2_000,
  /** Sets of options that are planned besides the defaults, for one role or playbook. */
  optionSets: 64,
  /** Entries into roles and files, past which a check follows only one route of a playbook to each. */
  routes: 5_000,
  stepsPerHost: 50_000,
  /** What entering a role or an imported playbook counts as. */
  stepsPerRole: 20,
  nestedTemplates: 1_000,
  indexBytes: 500 * 1024 * 1024,
  indexNames: 1_000_000,
} as const;
