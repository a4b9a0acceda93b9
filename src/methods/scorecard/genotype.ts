// One rule of a scorecard as it evolves, and the formula that it spells.
import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { checkInteger } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { type Formula, join } from "../../rules/formula.js";
import { type CgpGenotype, cgpShape, isValidCgpGenotype } from "../cgp/genotype.js";

/**
 * A CGP circuit of `and` and `or` gates, and the condition that each of its inputs stands for. A gate
 * ignores an empty input, so a rule grows or shrinks by one change.
 */
export interface ScorecardGenotype {
  readonly circuit: CgpGenotype;
  /** Each is a condition, its negation, or `null`. */
  readonly conditions: readonly (Formula | null)[];
}

const GATES = ["and", "or"] as const;
const GENES_PER_GATE = 3;
const OR_SHARE = 0.1;

/** A genotype without conditions, whose circuit is a random tree over all its inputs. */
export function emptyScorecardGenotype(inputs: number, random: Random): ScorecardGenotype {
  checkInteger("inputs", inputs, 1, limits.ruleConditions);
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

/** Whether a genotype has a valid circuit of two-input gates, and one condition or `null` an input. */
export function isValidScorecardGenotype({ circuit, conditions }: ScorecardGenotype): boolean {
  const { inputs, arities } = circuit.shape;
  return isValidCgpGenotype(circuit) && conditions.length === inputs && `${arities}` === "2,2";
}

/** Walks a circuit from its output. Only the first wire to an input or a gate counts. */
function spell({ shape, genes }: CgpGenotype, read: (input: number) => Formula | null) {
  const isRead: boolean[] = new Array(shape.inputs + shape.columns);
  function visit(address: number): Formula | null {
    if (isRead[address]) return null;
    isRead[address] = true;
    if (address < shape.inputs) return read(address);
    const first = GENES_PER_GATE * (address - shape.inputs);
    const left = visit(genes[first + 1]);
    const right = visit(genes[first + 2]);
    return left && right ? join(GATES[genes[first]], [left, right]) : (left ?? right);
  }
  return visit(genes[genes.length - 1]);
}

/** The formula that a genotype spells, or `null` if it has no condition. No input stands in it twice. */
export function decodeScorecardRule({ circuit, conditions }: ScorecardGenotype): Formula | null {
  return spell(circuit, (input) => conditions[input]);
}

/** The inputs that a circuit's output depends on. */
export function activeInputs(circuit: CgpGenotype): number[] {
  const inputs: number[] = [];
  spell(circuit, (input) => {
    inputs.push(input);
    return null;
  });
  return inputs;
}

/** The same genotype with another condition, or none, at one input. */
export function withCondition(
  { circuit, conditions }: ScorecardGenotype,
  input: number,
  condition: Formula | null,
): ScorecardGenotype {
  return {
    circuit,
    conditions: conditions.map((old, place) => (place === input ? condition : old)),
  };
}
