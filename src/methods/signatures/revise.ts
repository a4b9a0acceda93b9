// Heeds an analyst's feedback with the least change: first the false alarms, then the missed attacks.
import * as z from "zod/mini";
import { concatTables } from "../../data/dataset/concat.js";
import { checkDataset, type Dataset } from "../../data/dataset/dataset.js";
import {
  cellAt,
  checkTable,
  getColumn,
  selectColumns,
  selectRows,
  type Table,
} from "../../data/table/table.js";
import type { Detector } from "../../detector/detector.js";
import { createRandom, type Random, type Seed } from "../../evolution/random/random.js";
import {
  countRows,
  createRowSet,
  hasRow,
  listRows,
  type RowSet,
  removeRows,
} from "../../fitting/row-sets.js";
import { InputError } from "../../internal/errors.js";
import { numberSchema, parseWith, seedSchema } from "../../internal/schemas.js";
import { spacedIndices } from "../../internal/vectors.js";
import { type RulesDetector, requireRuleSet, rulesDetector } from "../../rules/detector.js";
import { type Formula, fieldsOf, formulaSize, join } from "../../rules/formula.js";
import { tableMatcher } from "../../rules/match-table.js";
import { measureRules } from "../../rules/measure.js";
import type { RuleDraft, RuleSet } from "../../rules/rule-set.js";
import { conjuncts, narrowed, widened } from "./edits.js";
import { leadingClass, newRuleId, reliability } from "./naming.js";
import { separate } from "./separate.js";

/** What {@link reviseSignatures} is to heed, and what that may cost. */
export interface Feedback {
  /** Normal rows that alarmed. */
  readonly falseAlarms?: Table;
  /** Attacks that did not. */
  readonly missed?: Table;
  /** The most of the dataset's attacks, as a share, that silencing may lose. Default 0.01. */
  readonly maxLostAttacks?: number;
  /** The most of its normal rows, as a share, that catching may newly alarm on. Default 0.002. */
  readonly maxNewAlarms?: number;
  /** Default 1. */
  readonly seed?: Seed;
}

/** A marked row whose verdict is still the wrong one. */
export interface UnheededRow {
  readonly table: "falseAlarms" | "missed";
  /** Counted from 0. */
  readonly row: number;
  readonly reason: string;
  /** The rule that stands in the way, if one does. */
  readonly rule?: string;
}

/** The result of {@link reviseSignatures}. */
export interface RevisedDetector extends RulesDetector {
  /** It is not saved. */
  readonly unheeded: readonly UnheededRow[];
}

type DraftRule = RuleDraft & { readonly formula: Formula };

/** Why a rule must stay to the letter, if it must. */
function lockOf({ pinned, score }: DraftRule): string | undefined {
  if (pinned) return "is pinned";
  return score === undefined ? "has no score, and so counts as written by a person" : undefined;
}

/** Near misses that a widening is tried for. */
const WIDENINGS = 16;

/** The prices of one kind of change: all the marked rows together may cost `allowance` rows. */
function pricesOf(allowance: number, markedRows: number) {
  const worth = Math.max(allowance, 0.5) / markedRows;
  return { worth, price: Math.min(worth / 6, Math.max(allowance / 100, 0.25)) };
}

/** A rule set under revision, over one table: the dataset's rows, the false alarms, the missed rows. */
class Revision {
  rules: DraftRule[];
  readonly table: Table;
  private readonly features: readonly string[];
  private readonly match: (formula: Formula, among?: RowSet) => RowSet;
  private readonly threshold: number;
  private readonly attacks: RowSet;
  private readonly normal: RowSet;
  readonly falseAlarms: RowSet;
  readonly missed: RowSet;

  constructor(
    set: RuleSet,
    private readonly dataset: Dataset,
    marked: readonly [falseAlarms?: Table, missed?: Table],
    private readonly random: Random,
  ) {
    this.rules = set.rules.map(({ text: _, ...rule }) => rule);
    this.threshold = set.threshold ?? 0;
    const tables = [dataset.table, ...marked.filter((table) => table !== undefined)];
    this.features = dataset.features.filter((name) =>
      tables.every(({ columnNames }) => columnNames.includes(name)),
    );
    const fields = [
      ...new Set([...fieldsOf(set.rules.map(({ formula }) => formula)), ...this.features]),
    ];
    this.table = concatTables(...tables.map((table) => selectColumns(table, fields)));
    this.match = tableMatcher(this.table);
    const firstMissed = dataset.rowCount + (marked[0]?.rowCount ?? 0);
    [this.normal, this.attacks, this.falseAlarms, this.missed] = [0, 1, 2, 3].map((kind) => {
      const rows = createRowSet(this.table.rowCount);
      for (let row = 0; row < this.table.rowCount; row++) {
        const own = row < dataset.rowCount ? dataset.labels[row] : row < firstMissed ? 2 : 3;
        rows[row >> 5] |= +(own === kind) << row;
      }
      return rows;
    });
  }

  count(rows: RowSet): number {
    return countRows(rows, this.table.rowCount);
  }

  list(rows: RowSet): Int32Array {
    return listRows(rows, this.table.rowCount, new Int32Array(this.count(rows)));
  }

  /** The alert rules that pass the threshold. */
  alerts(): DraftRule[] {
    return this.rules.filter(
      ({ action, score = 1 }) => action === "alert" && score > this.threshold,
    );
  }

  allows(): DraftRule[] {
    return this.rules.filter(({ action }) => action === "allow");
  }

  /** Those of the rows that any of the rules holds on. */
  holding(rules: readonly DraftRule[], rows: RowSet): RowSet {
    return this.match({ gate: "or", parts: rules.map(({ formula }) => formula) }, rows);
  }

  /** Those of the rows that none of the rules holds on, nor any `allow` rule. */
  private escaping(rules: readonly DraftRule[], rows: RowSet): RowSet {
    return removeRows(rows.slice(), this.holding([...rules, ...this.allows()], rows));
  }

  private replace(rule: DraftRule, formula: Formula): DraftRule {
    const changed = { ...rule, formula };
    this.rules = this.rules.map((other) => (other === rule ? changed : other));
    return changed;
  }

  /** Gives exceptions to the rules that hold on the `wanted` false alarms. Returns those that still alarm. */
  private narrowRules(wanted: RowSet, allowance: number): RowSet {
    const { table, features, match } = this;
    const firings = this.alerts().reduce(
      (sum, rule) => sum + this.count(this.holding([rule], wanted)),
      0,
    );
    const hasGaps = (field: string) =>
      this.count(match({ field, test: "is", value: "missing" })) > 0;
    const everyAttack = this.attacks.map((word, index) => word | this.missed[index]);
    for (const rule of this.alerts()) {
      const marked = this.list(this.holding([rule], wanted));
      if (marked.length === 0) continue;
      const caught = this.holding([rule], everyAttack);
      const alone = this.escaping(
        this.alerts().filter((other) => other !== rule),
        caught,
      );
      // An exception needs some attacks to steer clear of, or it would be as wide as the rule.
      const kept = [alone, caught, everyAttack].find((rows) => this.count(rows) > 0) ?? this.normal;
      const sides = {
        marked: selectRows(table, marked),
        others: selectRows(table, this.list(kept)),
      };
      const exceptions = separate(
        { ...sides, features, ...pricesOf(allowance, firings), maxConditions: 3 },
        this.random,
      );
      this.replace(
        rule,
        exceptions.reduce(
          (formula, exception) => narrowed(formula, exception, hasGaps),
          rule.formula,
        ),
      );
    }
    return this.holding(this.alerts(), wanted);
  }

  /** Silences the false alarms that no locked rule holds on, at the cost of a share of the attacks. */
  silence(share: number): void {
    const allowance = share * this.count(this.attacks);
    const wanted = this.escaping(this.alerts().filter(lockOf), this.falseAlarms);
    const original = this.rules;
    const stubborn = this.narrowRules(wanted, allowance);
    // A row that one rule cannot give up is no reason to change another, so start again without it.
    const changed = original.filter((rule) => !this.rules.includes(rule));
    const released = changed.some((rule) => {
      const now = this.rules[original.indexOf(rule)];
      return this.count(this.holding([rule], stubborn)) > this.count(this.holding([now], stubborn));
    });
    if (!released) return;
    this.rules = original;
    this.narrowRules(removeRows(wanted, stubborn), allowance);
  }

  /** The widening of one of a rule's conditions that gains most, if any gains and is nearly free. */
  private bestWidening(
    rule: DraftRule,
    { worth, price }: ReturnType<typeof pricesOf>,
  ): Formula | undefined {
    const [wanted, quiet, silenced] = [this.missed, this.normal, this.falseAlarms].map((rows) =>
      this.escaping(this.alerts(), rows),
    );
    const parts = conjuncts(rule.formula);
    let [best, most] = [undefined as Formula | undefined, 0];
    for (const [place, part] of parts.entries()) {
      const near = this.list(
        this.match({ gate: "and", parts: parts.filter((other) => other !== part) }, wanted),
      );
      for (const index of spacedIndices(near.length, Math.min(near.length, WIDENINGS))) {
        const value =
          "gate" in part ? null : cellAt(getColumn(this.table, part.field), near[index]);
        const wider = value === null ? undefined : widened(part, value);
        if (!wider) continue;
        const formula = join(
          "and",
          parts.map((other, at) => (at === place ? wider : other)),
        );
        const [caught, alarms, undone] = [wanted, quiet, silenced].map((rows) =>
          this.count(this.match(formula, rows)),
        );
        // A listed number that catches one row only memorises it.
        if (wider.test === "in" && typeof value === "number" && caught < 2) continue;
        // A new rule would take about two conditions, so a widening must cost less than those.
        const cost = alarms + price * (formulaSize(wider) - formulaSize(part));
        if (undone === 0 && cost < 2 * price && worth * caught - cost > most)
          [best, most] = [formula, worth * caught - cost];
      }
    }
    return best;
  }

  private addRule(formula: Formula): void {
    const { classes, classNames } = this.dataset;
    const counts = new Float64Array(classNames.length);
    for (const row of this.list(this.match(formula)))
      if (row < classes.length) counts[classes[row]]++;
    const [known, marked] = [this.attacks, this.missed].map((rows) =>
      this.count(this.match(formula, rows)),
    );
    // Marked rows have no class, so a rule takes one only if most of its attacks are the dataset's.
    const category = known > marked ? leadingClass(counts, classNames) : undefined;
    const measured = reliability(known + marked, counts[0]);
    const lowest = Math.min(1, ...this.alerts().map(({ score = 1 }) => score));
    const id = newRuleId(formula, category, new Set(this.rules.map((rule) => rule.id)));
    const score = measured > this.threshold ? measured : lowest;
    const rule = {
      id,
      action: "alert" as const,
      formula,
      score,
      ...(category !== undefined && { category }),
    };
    this.rules = [...this.rules, rule];
  }

  /** Catches the missed rows by widening rules and then by new ones, at the cost of a share of the normal rows. */
  catchMissed(share: number): void {
    const wanted = () => this.list(this.escaping(this.alerts(), this.missed));
    if (wanted().length === 0 || this.threshold >= 1) return;
    const prices = pricesOf(share * this.count(this.normal), wanted().length);
    for (let rule of this.alerts().filter((one) => !lockOf(one))) {
      for (
        let wider = this.bestWidening(rule, prices);
        wider;
        wider = this.bestWidening(rule, prices)
      ) {
        rule = this.replace(rule, wider);
      }
    }
    const marked = wanted();
    if (marked.length === 0) return;
    const [quiet, silenced] = [this.normal, this.falseAlarms].map((rows) =>
      this.escaping(this.alerts(), rows),
    );
    const others = [
      ...this.list(this.count(quiet) > 0 ? quiet : this.normal),
      ...this.list(silenced),
    ];
    const sides = {
      marked: selectRows(this.table, marked),
      others: selectRows(this.table, others),
    };
    for (const formula of separate(
      { ...sides, features: this.features, ...prices, maxConditions: 4 },
      this.random,
    )) {
      if (this.count(this.match(formula, silenced)) === 0) this.addRule(formula);
    }
  }
}

/** The marked rows whose verdicts are still wrong, each with the first thing that stands in its way. */
function unheededRows(revision: Revision, threshold: number): UnheededRow[] {
  const [alerts, allows] = [revision.alerts(), revision.allows()];
  const locksFirst = [...alerts.filter(lockOf), ...alerts.filter((rule) => !lockOf(rule))];
  return (["falseAlarms", "missed"] as const).flatMap((table) => {
    const firstOf = (rules: readonly DraftRule[]) => {
      const sets = rules.map((rule) => revision.holding([rule], revision[table]));
      return (row: number): DraftRule | undefined =>
        rules[sets.findIndex((rows) => hasRow(rows, row))];
    };
    const [alertOf, allowOf] = [firstOf(locksFirst), firstOf(allows)];
    return Array.from(revision.list(revision[table])).flatMap((at, row): UnheededRow[] => {
      const [alert, allow] = [alertOf(at), allowOf(at)];
      const alarms = !allow && (alert !== undefined || threshold < 0);
      if (alarms === (table === "missed")) return [];
      const rule = allow ?? alert;
      return [{ table, row, reason: reasonOf(rule, threshold), ...(rule && { rule: rule.id }) }];
    });
  });
}

function reasonOf(rule: DraftRule | undefined, threshold: number): string {
  if (rule?.action === "allow") return `the allow rule ${rule.id} silences it`;
  if (rule) {
    const lock =
      lockOf(rule) ??
      'cannot tell it from attacks without losing more of them than "maxLostAttacks" allows';
    return `the rule ${rule.id} holds on it, and ${lock}`;
  }
  if (threshold < 0 || threshold >= 1)
    return `at a threshold of ${threshold}, no rule changes a verdict`;
  return 'no rule tells it from the marked false alarms, and from as many normal rows as "maxNewAlarms" asks';
}

/**
 * Makes the least change to a signature set that heeds feedback. It narrows the rules that fired on
 * `falseAlarms`, and widens or adds rules for `missed`. The `dataset`, usually the training set, shows
 * what a change would cost. Every id and score stays, and so does each rule that is pinned or has no
 * score, every `allow` rule, the threshold and the windows.
 *
 * @example
 * const revised = reviseSignatures(detector, train, { falseAlarms });
 * console.log(diffRules(detector, revised), revised.unheeded);
 */
export function reviseSignatures(
  detector: Detector,
  dataset: Dataset,
  feedback: Feedback,
): RevisedDetector {
  const set = requireRuleSet(detector, "reviseSignatures");
  if (set.base !== undefined)
    throw new InputError("reviseSignatures needs a signature set, but this is a scorecard");
  checkDataset(dataset);
  const schema = z.strictObject({
    falseAlarms: z.optional(z.custom<Table>()),
    missed: z.optional(z.custom<Table>()),
    maxLostAttacks: z._default(numberSchema(0, 1), 0.01),
    maxNewAlarms: z._default(numberSchema(0, 1), 0.002),
    seed: seedSchema(),
  });
  const { seed, maxLostAttacks, maxNewAlarms, ...tables } = parseWith(
    schema,
    feedback,
    "reviseSignatures",
  );
  const [falseAlarms, missed] = [tables.falseAlarms, tables.missed].map((table) => {
    if (table !== undefined) checkTable(table);
    return table?.rowCount ? table : undefined;
  });
  const revision = new Revision(set, dataset, [falseAlarms, missed], createRandom(seed));
  const { threshold = 0 } = set;
  if (threshold >= 0) {
    revision.silence(maxLostAttacks);
    revision.catchMissed(maxNewAlarms);
  }
  const revised = rulesDetector({ ...set, rules: revision.rules });
  return { ...measureRules(revised, dataset), unheeded: unheededRows(revision, threshold) };
}
