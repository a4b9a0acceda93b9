import * as z from "zod/mini";
import type { DataRecord } from "../../data/table/cells.js";
import type { Table } from "../../data/table/table.js";
import { assembleDetector } from "../../detector/assemble.js";
import type { Detector, Reason } from "../../detector/detector.js";
import { indent, nameText, numberText } from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { limits } from "../../internal/limits.js";
import { numberSchema } from "../../internal/schemas.js";
import { FILLS_HEADING } from "../cgp/text.js";
import { CONSENSUS, consensusVotes, jointVote, type Voter, voteOf, voteTable } from "./votes.js";

const KIND = "stack";
const REASONS_SHOWN = 3;

/** A learner that a stack uses. */
export interface StackMember {
  /** Its kind or its column, and its place in the pool from 1, as in `forest_3`. */
  readonly name: string;
  readonly detector: Detector;
  /** With x its score times this, its vote is x / √(1 + x²). */
  readonly sharpness: number;
  /** Whether its vote is part of what the rule reads as `consensus`. */
  readonly inConsensus: boolean;
}

/** What a stack is made of. */
export interface StackParts {
  /** The learners that the rule reads. */
  readonly learners: readonly StackMember[];
  /** The names of the pool's other learners, which are not kept. */
  readonly dropped: readonly string[];
  /** The CGP rule. Its features are learners' names and `consensus`. */
  readonly rule: Detector;
}

/** A detector that is a rule over other detectors' votes. */
export interface StackDetector extends Detector, StackParts {}

function votesOnTable(learners: readonly StackMember[], table: Table): Table {
  const voters = learners.map(
    ({ name, detector, sharpness }): Voter => ({
      name,
      votes: detector.score(table).map((score) => voteOf(score, sharpness)),
    }),
  );
  const agreed = voters.filter((_, index) => learners[index].inConsensus);
  if (agreed.length > 0) voters.push(consensusVotes(agreed));
  return voteTable(voters, table.rowCount);
}

function votesOnRecord(learners: readonly StackMember[], record: DataRecord): DataRecord {
  const agreed: number[] = [];
  const entries = learners.map(({ name, detector, sharpness, inConsensus }) => {
    const vote = voteOf(detector.detect(record).score, sharpness);
    if (inConsensus) agreed.push(vote);
    return [name, vote];
  });
  return Object.fromEntries([...entries, [CONSENSUS, jointVote(agreed)]]);
}

/** It carries no points, since a learner's add up to its own score and not to the stack's. */
function learnerReason({ name, detector, sharpness }: StackMember, record: DataRecord): Reason {
  const { attack, score, reasons } = detector.explain(record);
  const grounds = reasons
    .filter(({ points }) => points === undefined || points > 0 === attack)
    .slice(0, REASONS_SHOWN)
    .map(({ text }) => text);
  const vote = `${nameText(name)} votes ${numberText(voteOf(score, sharpness), 2)}`;
  return { text: grounds.length > 0 ? `${vote}: ${grounds.join("; ")}` : vote };
}

function describeStack({ learners, dropped, rule }: StackParts): string {
  const names = (list: readonly string[]) => list.map(nameText).join(", ");
  const agreed = learners.filter(({ inConsensus }) => inConsensus).map(({ name }) => name);
  const summaries = learners.map(({ name, detector }) =>
    indent(
      `${nameText(name)}: ${detector
        .describe()
        .split("\n")[0]
        .replace(/^score = /, "")}`,
    ),
  );
  return [
    `uses ${learners.length} of ${learners.length + dropped.length} learners, each voting from -1 to 1:`,
    ...summaries,
    ...(dropped.length > 0 ? [`drops ${names(dropped)}`] : []),
    ...(agreed.length > 0
      ? [`${CONSENSUS} = 3/4 the mean and 1/4 the highest of ${names(agreed)}`]
      : []),
    // The stack's threshold takes the place of the rule's last line, and no vote is ever missing.
    ...rule
      .describe()
      .split("\n")
      .slice(0, -1)
      .filter((line) => !line.startsWith(FILLS_HEADING)),
  ].join("\n");
}

/** The detector of a rule over learners' votes. */
export function stackDetector(parts: StackParts): StackDetector {
  const { learners, dropped, rule } = parts;
  const detectors = learners.map(({ detector }) => detector);
  const stack = assembleDetector({
    kind: KIND,
    members: [rule, ...detectors],
    features: [...new Set(detectors.flatMap(({ features }) => features))],
    scoreRecord: (record) => rule.detect(votesOnRecord(learners, record)).score,
    scoreTable: (table) => rule.score(votesOnTable(learners, table)),
    reasons: (record) => [
      ...rule.explain(votesOnRecord(learners, record)).reasons,
      ...learners.map((learner) => learnerReason(learner, record)),
    ],
    describe: () => describeStack(parts),
    save: () => ({
      learners: learners.map(({ name, sharpness, inConsensus }) => ({
        name,
        sharpness,
        inConsensus,
      })),
      dropped,
    }),
  });
  return { ...stack, ...parts };
}

function stackSchema([rule, ...detectors]: readonly Detector[]) {
  const learner = z.strictObject({
    name: z.string(),
    sharpness: numberSchema(0),
    inConsensus: z.boolean(),
  });
  const learners = z.array(learner).check(
    z.maxLength(limits.learners),
    z.refine((list) => rule !== undefined && list.length === detectors.length, {
      error: "the members must be a rule and then one detector for each learner",
      abort: true,
    }),
    z.refine(
      (list) => new Set([CONSENSUS, ...list.map(({ name }) => name)]).size === list.length + 1,
      "a name stands twice",
    ),
    z.refine(
      (list) =>
        rule.features.every((read) =>
          list.some(({ name, inConsensus }) => (read === CONSENSUS ? inConsensus : read === name)),
        ),
      "the rule reads a learner that is not there",
    ),
  );
  return z.strictObject({ learners, dropped: z.array(z.string()) });
}

/** Loads what `trainStack` made. The loader needs `cgpKind` and the learners' kinds too. */
export const stackKind: ModelKind<StackDetector> = {
  kind: KIND,
  load(model, members) {
    const { learners, dropped } = parseModel(KIND, stackSchema(members), model);
    return stackDetector({
      learners: learners.map((learner, index) => ({ ...learner, detector: members[index + 1] })),
      dropped,
      rule: members[0],
    });
  },
};
