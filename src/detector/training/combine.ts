import { jointProgress } from "../../evolution/progress.js";
import { hasEnded } from "../../evolution/run.js";
import type { SearchState } from "../../evolution/types.js";
import { InputError } from "../../internal/errors.js";
import { anyOf, type CombinedDetector } from "../combine.js";
import type { Training } from "./training.js";

/** The state of trainings that run side by side. Its fitness is the first one's. */
export interface JointState extends SearchState {
  readonly members: readonly SearchState[];
}

function jointState(members: readonly SearchState[]): JointState {
  return { ...jointProgress(members, members[0].bestFitness), members };
}

function byMember(options: Readonly<Record<string, string>>[]): Record<string, string> {
  return Object.fromEntries(
    options.flatMap((own, index) =>
      Object.entries(own).map(([name, value]) => [`${name} of member ${index + 1}`, value]),
    ),
  );
}

/**
 * Steps several trainings together and ends in `anyOf` their detectors, so that a combination has
 * one progress report and one checkpoint.
 *
 * @example
 * runTraining(anyOfTraining(scorecardTraining(data), noveltyTraining(data)), { onProgress });
 */
export function anyOfTraining(...trainings: Training[]): Training<JointState, CombinedDetector> {
  if (trainings.length === 0) throw new InputError("anyOfTraining needs at least one training");
  const isOver = (member: SearchState, index: number) => hasEnded(trainings[index], member);
  return {
    goal: trainings[0].goal,
    generations: Math.max(...trainings.map(({ generations }) => generations)),
    start: (random) =>
      jointState(trainings.map((training, index) => training.start(random?.fork(index)))),
    step: ({ members }) =>
      jointState(
        members.map((member, index) =>
          isOver(member, index) ? member : trainings[index].step(member),
        ),
      ),
    isDone: ({ members }) => members.every(isOver),
    finish: ({ members }) =>
      anyOf(...trainings.map((training, index) => training.finish(members[index]))),
    // A member's budget is not the combination's.
    options: Object.assign({}, ...trainings.map(({ options }) => options), {
      falsePositiveRate: undefined,
    }),
    findFault({ members }) {
      const faults = trainings.map((training, index) => training.findFault?.(members[index]));
      return faults.includes(undefined) ? undefined : faults[0];
    },
    migrate: ({ members }: JointState) =>
      jointState(members.map((member, index) => trainings[index].migrate?.(member) ?? member)),
    fingerprint() {
      const prints = trainings.map((training) => training.fingerprint());
      return {
        method: `anyOf(${prints.map(({ method }) => method).join(", ")})`,
        data: prints.map(({ data }) => data).join(" "),
        options: byMember(prints.map(({ options }) => options)),
        formerDefaults: byMember(prints.map(({ formerDefaults = {} }) => formerDefaults)),
      };
    },
  };
}
