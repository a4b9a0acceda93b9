// A column cannot use another of the same SELECT, so variables are dealt into a chain of them.
import { InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { isRead } from "../steps/step.js";
import type { Variable } from "../steps/variables.js";

/** One SELECT of the chain. */
export interface Stage {
  /** The variables that it hands on from the stage before, unless it hands on every column. */
  readonly carried: readonly Variable[] | "all";
  readonly computed: readonly Variable[];
}

const SMALLEST_BATCH = 32;
/** DuckDB's planning time grows with the square of the number of squares in one SELECT. */
const STEPS_PER_STAGE = 1000;
/** `*` reads better than a list, so this many columns that are no longer needed may tag along. */
const SPARE_COLUMNS = 100;

/** The first level at which every rule can be computed. They all wait for it, so as to stand together. */
function rulesLevel(variables: readonly Variable[]): number {
  const depths = new Map<Variable, number>();
  let deepest = 0;
  for (const variable of variables) {
    const depth = Math.max(0, ...variable.needs.map((need) => (depths.get(need) as number) + 1));
    depths.set(variable, depth);
    if (variable.step.op === "rule") deepest = Math.max(deepest, depth);
  }
  return deepest;
}

/** Each variable goes as early as it can, but not before the batch ahead of its own is done. */
function dealInBatches(variables: readonly Variable[], batchSize: number): Variable[][] {
  const levels: Variable[][] = [[]];
  const levelOf = new Map<Variable, number>();
  const steps = variables.reduce((total, { size }) => total + size, 0);
  const fullLoad = Math.max(STEPS_PER_STAGE, (2 * steps) / limits.sqlStages);
  const loads: number[] = [];
  const ofRules = rulesLevel(variables);
  let floor = 1;
  variables.forEach((variable, index) => {
    if (index % batchSize === 0) floor = Math.max(levels.length - 1, 1);
    const earliest = variable.needs.map((need) => (levelOf.get(need) as number) + 1);
    if (variable.step.op === "rule") earliest.push(ofRules);
    let level = isRead(variable.step) ? 0 : Math.max(floor, ...earliest);
    while (level > 0 && loads[level] >= fullLoad) level++;
    loads[level] = (loads[level] ?? 0) + variable.size;
    levelOf.set(variable, level);
    levels[level] ??= [];
    levels[level].push(variable);
  });
  return levels;
}

/** The stages of these levels, or `undefined` if one would have more than `room` columns. */
function stagesOf(
  levels: readonly Variable[][],
  results: readonly Variable[],
  room: number,
): Stage[] | undefined {
  const lastUse = new Map<Variable, number>();
  levels.forEach((computed, level) => {
    for (const { needs } of computed) for (const need of needs) lastUse.set(need, level);
  });
  for (const result of results) lastUse.set(result, Infinity);
  const stages: Stage[] = [];
  let columns: Variable[] = [];
  for (const [level, computed] of levels.entries()) {
    const needed = columns.filter((column) => (lastUse.get(column) as number) > level);
    const keepsAll =
      columns.length - needed.length <= SPARE_COLUMNS && columns.length + computed.length <= room;
    columns = [...(keepsAll ? columns : needed), ...computed];
    if (columns.length > room) return undefined;
    stages.push({ carried: keepsAll ? "all" : needed, computed });
  }
  return stages;
}

/**
 * Stages that keep within the engines' limits. The first reads the raw fields, and the last
 * has the `results`. `keptColumns` more columns pass through them all.
 */
export function toStages(
  variables: readonly Variable[],
  results: readonly Variable[],
  keptColumns: number,
): Stage[] {
  let batchSize = variables.length;
  do {
    const levels = dealInBatches(variables, batchSize);
    if (levels.length > limits.sqlStages) break;
    const stages = stagesOf(levels, results, limits.sqlColumns - keptColumns);
    if (stages) return stages;
    batchSize >>= 1;
  } while (batchSize >= SMALLEST_BATCH);
  throw new InputError(
    `toSql: the model is too large for one query: its ${variables.length} named values do not fit in ${limits.sqlStages} subqueries of ${limits.sqlColumns} columns. Train a smaller model, or use toJavaScript`,
  );
}
