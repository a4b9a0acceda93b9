import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { type CgpGenotype, cgpShape, decodeCgp } from "../cgp/genotype.js";
import { type Condition, type Formula, join } from "./formula.js";

/**
 * One rule as it evolves: a CGP circuit of `and` and `or` gates, and the condition that each of its
 * inputs stands for. A gate ignores an empty input, so a rule grows or shrinks by one change.
 */
export interface RuleGenotype {
  readonly circuit: CgpGenotype;
  readonly conditions: readonly (Condition | null)[];
}

const GATES = ["and", "or"] as const;
const OR_SHARE = 0.1;

/** A genotype without conditions, whose circuit is a random tree over all its inputs. */
export function emptyRuleGenotype(inputs: number, random: Random): RuleGenotype {
  const shape = cgpShape({ inputs, arities: [2, 2], columns: Math.max(inputs - 1, 1) });
  const genes: number[] = [];
  const unread = Array.from(permutation(inputs, random));
  for (let node = 0; node < shape.columns; node++) {
    const [left] = unread.splice(random.int(unread.length), 1);
    const [right = left] = unread.splice(random.int(unread.length), 1);
    genes.push(Number(random.chance(OR_SHARE)), left, right);
    unread.push(inputs + node);
  }
  genes.push(unread[0]);
  return { circuit: { shape, genes }, conditions: new Array(inputs).fill(null) };
}

/**
 * The formula that a genotype spells, if it has any condition. Only the first wire from an input or
 * a gate counts, so that no condition stands twice and none has more conditions than inputs.
 */
export function decodeRule({ circuit, conditions }: RuleGenotype): Formula | undefined {
  const { nodes, outputs } = decodeCgp(circuit);
  const unread = conditions.map((condition): Formula | undefined => condition ?? undefined);
  for (const { function: gate, operands } of nodes) {
    const [left, right] = operands;
    unread.push(join(GATES[gate], [unread[left], left === right ? undefined : unread[right]]));
    unread[left] = unread[right] = undefined;
  }
  return unread[outputs[0]];
}

/** The inputs that a circuit's output depends on. One that is read twice is listed twice. */
export function activeInputs(circuit: CgpGenotype): number[] {
  const { inputs, nodes, outputs } = decodeCgp(circuit);
  return [...nodes.flatMap(({ operands }) => operands), ...outputs].filter(
    (address) => address < inputs,
  );
}

/** The same genotype with another condition, or none, at one input. */
export function withCondition(
  { circuit, conditions }: RuleGenotype,
  input: number,
  condition: Condition | null,
): RuleGenotype {
  return {
    circuit,
    conditions: conditions.map((old, place) => (place === input ? condition : old)),
  };
}
