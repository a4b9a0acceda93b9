// Signatures as Sigma rules, by version 2 of its specification.
import { Document, isScalar, type ScalarTag, visit } from "yaml";
import * as z from "zod/mini";
import type { Detector } from "../../detector/detector.js";
import { digest } from "../../internal/digest.js";
import { InputError } from "../../internal/errors.js";
import { parseWith } from "../../internal/schemas.js";
import { requireRuleSet } from "../../rules/detector.js";
import { fieldsOf } from "../../rules/formula.js";
import { measuresText, wordText } from "../../rules/print.js";
import type { Rule, RuleSet } from "../../rules/rule-set.js";
import { cannotState, notTextFields, sigmaDetection } from "./detection.js";
import { type SigmaFields, zeekToEcs } from "./fields.js";

/** The logs that a Sigma rule is meant for. */
export interface SigmaLogSource {
  readonly category?: string;
  readonly product?: string;
  readonly service?: string;
  readonly definition?: string;
}

/** Options of {@link toSigma}. */
export interface SigmaOptions {
  /** The fields' names where the rules will run, such as {@link zeekToEcs}. Others keep their own. */
  readonly fields?: SigmaFields;
  /** Default Zeek's conn.log if the rules test a field that only it has, and else the category `network`. */
  readonly logsource?: SigmaLogSource;
  /** Whether texts match in their own case only, as they do here. Not every back end can. Default true. */
  readonly cased?: boolean;
  /** Default none. */
  readonly author?: string;
}

const LONGEST_TITLE = 256;
const LONGEST_DESCRIPTION = 65_535;

function parseOptions(options: SigmaOptions) {
  const text = z.optional(z.string());
  const typed = z.strictObject({
    type: z.enum(["number", "boolean", "address"]),
    name: z.union([z.string(), z.array(z.string()).check(z.minLength(1))]),
    scale: z.optional(z.number().check(z.positive())),
  });
  const logsource = z
    .strictObject({ category: text, product: text, service: text, definition: text })
    .check(
      z.refine(
        (one) => one.category || one.product || one.service,
        "expected a category, a product or a service",
      ),
    );
  const schema = z.strictObject({
    fields: z._default(z.record(z.string(), z.union([z.string(), z.null(), typed])), {}),
    logsource: z.optional(logsource),
    cased: z._default(z.boolean(), true),
    author: text,
  });
  return parseWith(schema, options, "toSigma");
}

/** The `alert` rules that score above the threshold. */
function alarmingRules({ rules, base, threshold = 0 }: RuleSet): Rule[] {
  if (base !== undefined) {
    const fault =
      "adds points, which Sigma cannot sum. Export a signature set, or this card with toSql";
    const added = rules.find(({ action }) => action === "add");
    throw added ? cannotState(added, fault) : new InputError(`toSigma: a scorecard ${fault}`);
  }
  if (threshold < 0) {
    throw new InputError(
      `toSigma: at the threshold ${threshold} every row alarms, whether a rule holds or not`,
    );
  }
  const alarming = rules.filter(({ action, score = 1 }) => action === "alert" && score > threshold);
  if (alarming.length > 0) return alarming;
  throw new InputError(`toSigma: no alert rule scores above the threshold ${threshold}`);
}

function usualLogSource(rules: readonly Rule[]): SigmaLogSource {
  const fields = fieldsOf(rules.map(({ formula }) => formula));
  // Other logs have fields such as `proto` and `duration` too.
  const isZeek = fields.some(
    (field) => /[._]|^history$/.test(field) && Object.hasOwn(zeekToEcs, field),
  );
  return isZeek ? { product: "zeek", service: "conn" } : { category: "network" };
}

/** A UUID that depends on the rule's name and condition alone: Sigma asks for a new one when the logic changes. */
function uuidOf({ id, text }: Rule): string {
  const hex = digest(["first half", id, text]) + digest(["second half", id, text]);
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

/** A written rule has no score, so its measured precision stands in, if there is one. */
function levelOf({ score, measured }: Rule): string {
  const reliability =
    score ?? (measured ? measured.attacks / (measured.attacks + measured.falseAlarms) : NaN);
  return reliability >= 0.95 ? "high" : reliability < 0.8 ? "low" : "medium";
}

function descriptionOf({ note, category, score, measured, text }: Rule): string {
  const lines = [
    category !== undefined && `Class: ${wordText(category)}`,
    score !== undefined && `Reliability: ${score}`,
    measured && `Measured: ${measuresText(measured)}`,
    `Alerts when ${text}`,
    note,
  ];
  return lines.filter(Boolean).join("\n");
}

function shortened(text: string, most: number): string {
  return [...text].slice(0, most).join("");
}

/** YAML 1.1, which pySigma reads, takes `1e-7` for a text. It needs `1.0e-7`. */
const exponentTag: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: /^-?\d\.\d+e[+-]\d+$/,
  identify: (value) => typeof value === "number" && /^-?\de/.test(String(value)),
  resolve: Number,
  stringify: ({ value }) => String(value).replace("e", ".0e"),
};

function yamlText(rule: object): string {
  const document = new Document(rule, {
    compat: "yaml-1.1",
    customTags: (tags) => [exponentTag, ...tags],
    aliasDuplicateObjects: false,
  });
  visit(document, {
    Seq(_, list) {
      // Between brackets, YAML 1.1 ends a text without quotes at a question mark.
      list.flow = list.items.every(isScalar);
      for (const item of list.items) if (isScalar(item)) item.type = "QUOTE_SINGLE";
    },
  });
  return document.toString({ lineWidth: 0, singleQuote: true, flowCollectionPadding: false });
}

/**
 * A signature set as YAML, with one Sigma rule for each `alert` rule that alarms. `allow` rules are
 * filters in each. What Sigma cannot state is an error that names the rule.
 *
 * @example
 * writeFileSync("detector.yml", toSigma(detector, { fields: zeekToEcs }));
 */
export function toSigma(detector: Detector, options: SigmaOptions = {}): string {
  const { fields, logsource, cased, author } = parseOptions(options);
  const set = requireRuleSet(detector, "toSigma");
  const allows = set.rules.filter(({ action }) => action === "allow");
  const style = { fields, cased, notText: notTextFields(set.rules) };
  const source = logsource ?? usualLogSource(set.rules);
  const documents = alarmingRules(set).map((rule) =>
    yamlText({
      title: shortened(rule.id, LONGEST_TITLE),
      id: uuidOf(rule),
      status: "experimental",
      description: shortened(descriptionOf(rule), LONGEST_DESCRIPTION),
      author,
      logsource: source,
      detection: sigmaDetection(rule, allows, style),
      level: levelOf(rule),
    }),
  );
  return documents.join("---\n");
}
