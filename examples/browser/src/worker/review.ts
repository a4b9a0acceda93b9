// A trained detector as the user has changed it, with all that the page shows of it.
import {
  auditDetector,
  type Detector,
  evaluateVerdicts,
  measureRules,
  parseRules,
  printRules,
  rocCurve,
  ruleSetOf,
  type SignaturesDetector,
  type Split,
  toDot,
  toText,
  withThreshold,
} from "evo-ids";
import { exportsOf } from "./exports.js";

/** The user's changes. Rule text takes the place of the trained rules, of whatever size. */
export interface Choice {
  /** An index into the front. */
  readonly size?: number;
  readonly text?: string;
  readonly threshold?: number;
}

const MOST_POINTS = 400;

/** The score of a row that an `allow` rule silences is −1e30, which is no use as a threshold. */
const SILENCED = -1e29;

/** Evenly spaced items, the first and the last included. */
export function thinned<Item>(items: readonly Item[]): Item[] {
  const stride = Math.ceil(items.length / MOST_POINTS);
  return items.filter((_, index) => index % stride === 0 || index === items.length - 1);
}

function pointsOf(detector: Detector) {
  return (detector as Partial<SignaturesDetector>).front ?? [];
}

/** The sizes that a signature set comes in, and the index of the trained one. Others have none. */
export function frontOf(trained: Detector) {
  const texts = (detector: Detector) => `${ruleSetOf(detector)?.rules.map(({ text }) => text)}`;
  const points = pointsOf(trained);
  return {
    points: points.map(({ detector, ...point }) => ({ ...point, rules: detector.rules.length })),
    trained: points.findIndex(({ detector }) => texts(detector) === texts(trained)),
  };
}

/** See {@link frontOf}. */
export type Front = ReturnType<typeof frontOf>;

async function draw(detector: Detector): Promise<string> {
  const { instance } = await import("@viz-js/viz");
  const nodeAttributes = { fontname: "Helvetica", fontsize: 11, height: 0.3, color: "#0b6bcb" };
  const edgeAttributes = { color: "#5b6b7c", arrowsize: 0.6 };
  return (await instance()).renderString(toDot(detector), {
    format: "svg",
    nodeAttributes,
    edgeAttributes,
  });
}

/** The slider's stops: a sample of the distinct scores, and the thresholds to come back to. */
function stopsOf(scores: Float64Array, thresholds: readonly number[]): number[] {
  const distinct = Float64Array.from(new Set(scores)).sort();
  const sample = thinned([...distinct].filter((score) => score > SILENCED));
  return [...new Set([...sample, ...thresholds])].sort((a, b) => a - b);
}

/** Measures the user's choices for one trained detector. */
export function createReviewer(trained: Detector, { train, test }: Split) {
  const scoresOf = (detector: Detector) => withThreshold(detector, 0).score(test.table);
  // A black box may be slow to score, and only its threshold can change.
  const fixedScores = ruleSetOf(trained) ? undefined : scoresOf(trained);
  const hasBothClasses = new Set(test.labels).size === 2;
  let detector = trained;

  /** The figures of a choice on the test rows. It throws if the rule text is wrong. */
  async function review({ size = -1, text, threshold }: Choice) {
    const chosen =
      text === undefined ? (pointsOf(trained)[size]?.detector ?? trained) : parseRules(text);
    const moved = withThreshold(chosen, threshold ?? chosen.threshold);
    const isRules = ruleSetOf(moved) !== undefined;
    detector = isRules ? measureRules(moved, train) : moved;
    const scores = fixedScores ?? scoresOf(detector);
    const margins = scores.map((score) => score - detector.threshold);
    const curve = hasBothClasses ? rocCurve(test.labels, scores) : undefined;
    return {
      text: isRules ? printRules(detector) : toText(detector),
      /** With the figures of the test rows, where the text has those of the training rows. */
      ruleSet: isRules ? ruleSetOf(measureRules(detector, test)) : undefined,
      threshold: detector.threshold,
      stops: stopsOf(scores, [0, trained.threshold, detector.threshold]),
      evaluation: evaluateVerdicts(margins, test, { train }),
      curve: curve && { ...curve, points: thinned(curve.points) },
      drawing: detector.kind === "cgp" ? await draw(detector) : undefined,
    };
  }

  /** What is too slow to follow a slider: the audit and the files of the last choice. */
  function details() {
    const findings = auditDetector(detector, train).map(({ text }) => text);
    return { findings, exports: exportsOf(detector) };
  }

  return { review, details };
}

/** See {@link createReviewer}. */
export type Reviewer = ReturnType<typeof createReviewer>;

/** All that the page shows of a detector. */
export type Review = Awaited<ReturnType<Reviewer["review"]>>;
