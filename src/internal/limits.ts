/** The {@link limits} that every model loader checks. They stand apart, so that it bundles no others. */
export const modelLimits = {
  /** Columns in one table. */
  columns: 10_000,
  /** Categories of one feature. */
  categories: 65_536,
  /** Genes in one genotype. */
  genes: 1_000_000,
  /** Numbers, strings and other values in one stored model or checkpoint. */
  storedValues: 50_000_000,
  /** Levels of JSON in one stored model or checkpoint. */
  storedDepth: 200,
  /** Levels of detectors made of detectors, and of objects in one line of JSON. */
  nesting: 32,
} as const;

const otherLimits = {
  /** Rows in one table. */
  rows: 100_000_000,
  /** Rows times columns in one table that is read from text. */
  cells: 1_000_000_000,
  /** Characters in one line of text, or in one row that spans lines. */
  lineLength: 4_000_000,
  /** Characters in the flattened name of one field of JSON. */
  nameLength: 1_000,
  /** Distinct texts in one column. */
  texts: 16_000_000,
  /** Attack classes in one dataset. */
  classes: 1_000,
  /** Columns of one principal component analysis, whose time grows with their cube. */
  pcaColumns: 2_000,
  /** Clusters of one partition. */
  clusters: 1_000,
  /** Rules in one signature set or scorecard. */
  rules: 10_000,
  /** Thresholds and listed values in one set of rules. */
  conditions: 1_000_000,
  /** Levels of `and`, `or` and `not` in one rule. */
  formulaDepth: 64,
  /** Characters in one text of rules. */
  ruleText: 50_000_000,
  /** Rules in one scorecard that is trained. */
  scorecardRules: 1_000,
  /** Conditions in one fuzzy rule, or in one rule of a scorecard that is trained. */
  ruleConditions: 32,
  /** Conditions in one signature set that is trained. */
  signatureConditions: 1_000,
  /** Intrusion patterns in one misuse problem. */
  patterns: 1_000_000,
  /** Overlapping windows that one audit event is counted in. */
  windowsPerEvent: 1_000,
  /** Rules in one fuzzy rule base. */
  fuzzyRules: 1_000,
  /** Prototypes in one prototype classifier. */
  prototypes: 10_000,
  /** Nodes on the longest path through a CGP rule in training. */
  ruleDepth: 1_000,
  /** Members of one population. */
  population: 1_000_000,
  /** Trees in one forest or boosted model. */
  trees: 10_000,
  /** Leaves of one tree. */
  leaves: 1_000_000,
  /** Hidden units of one network. */
  hiddenUnits: 1_024,
  /** Learners offered to one stack. */
  learners: 256,
  /** Windows in one definition. */
  windows: 64,
  /** Flows that one window may hold. */
  windowFlows: 5_000_000,
  /** Incidents that one monitor may keep open. */
  openIncidents: 1_000_000,
  /** Distinct peers that one incident counts. */
  incidentPeers: 100_000,
  /** Columns in one subquery of exported SQL. PostgreSQL allows 1,664. */
  sqlColumns: 1_600,
  /** Subqueries in exported SQL. */
  sqlStages: 200,
} as const;

/** The sizes past which the library refuses, before it allocates. */
export const limits = /* @__PURE__ */ Object.assign(otherLimits, modelLimits);
