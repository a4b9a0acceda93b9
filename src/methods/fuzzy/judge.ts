// A fuzzy confusion matrix at 32 draws an instruction. A minimum passes a draw's bar if all its parts
// do, and a maximum if any does, so each condition is a bit set, and `and` and `or` are bitwise.

import type { Confusion } from "../../detector/metrics/confusion.js";
import { countWordOnes } from "../../evolution/chromosomes/bits.js";
import { DRAWS, type Draws, GAIN_DRAWS } from "./draws.js";
import { activeGenes, type FuzzyChromosome, type FuzzyGene, statementOf } from "./genotype.js";
import type { FuzzyProblem } from "./problem.js";
import { type FuzzyEdge, triangleSet } from "./sets.js";
import { bindCondition } from "./truth.js";

const WORDS = DRAWS / 32;
const GAIN_WORDS = GAIN_DRAWS / 32;

/** Counts chromosomes' hits on a set of draws. */
export interface DrawJudge {
  /** Whether a gene's condition passes a draw. */
  passes(gene: FuzzyGene, draw: number): boolean;
  /** Positives are loss that the rule could remove, and negatives loss that it could add. */
  confusion(chromosome: FuzzyChromosome): Confusion;
}

/** The draws that pass a set which rises over an edge, and those that pass one which falls over it. */
interface EdgeBits {
  readonly rising: Int32Array;
  readonly falling: Int32Array;
}

function edgeBits({ rows, bars }: Draws, values: Float64Array, [start, end]: FuzzyEdge): EdgeBits {
  const rising = new Int32Array(WORDS);
  const falling = new Int32Array(WORDS);
  const width = end - start;
  for (let word = 0; word < WORDS; word++) {
    let up = 0;
    let down = 0;
    for (let draw = 32 * word; draw < 32 * word + 32; draw++) {
      const value = values[rows[draw]];
      const run = bars[draw] * width;
      up |= +(value - start > run) << draw;
      down |= +(end - value > run) << draw;
    }
    rising[word] = up;
    falling[word] = down;
  }
  return { rising, falling };
}

function countOnesIn(words: Int32Array, start: number, end: number): number {
  let ones = 0;
  for (let word = start; word < end; word++) ones += countWordOnes(words[word]);
  return ones;
}

/** Works out a gene's bit set when it is first asked for. Neighbouring terms share their edges. */
function geneBits({ rows, vocabulary }: FuzzyProblem, draws: Draws) {
  const open: EdgeBits = {
    rising: new Int32Array(WORDS).fill(-1),
    falling: new Int32Array(WORDS),
  };
  const edges = new Map<string, EdgeBits>();
  const known = new Array<Int32Array | undefined>(2 * vocabulary.words.length).fill(undefined);

  function bitsOfEdge(column: number, edge: FuzzyEdge): EdgeBits {
    const key = `${column} ${edge}`;
    const bits = edges.get(key) ?? edgeBits(draws, rows.columns[column], edge);
    edges.set(key, bits);
    return bits;
  }

  function compute(gene: FuzzyGene): Int32Array {
    const { feature, term } = vocabulary.words[gene.word];
    const { column, a: code } = bindCondition({ feature, term, negated: false }, rows.features);
    const { rise, fall } = "category" in term ? triangleSet(code - 1, code, code + 1) : term;
    const left = rise ? bitsOfEdge(column, rise) : open;
    const right = fall ? bitsOfEdge(column, fall) : { rising: open.falling, falling: open.rising };
    const bits = new Int32Array(WORDS);
    for (let word = 0; word < WORDS; word++) {
      bits[word] = gene.negated
        ? left.falling[word] | right.rising[word]
        : left.rising[word] & right.falling[word];
    }
    known[statementOf(gene)] = bits;
    return bits;
  }

  return (gene: FuzzyGene) => known[statementOf(gene)] ?? compute(gene);
}

/** Makes the judge of some draws. */
export function drawJudge(problem: FuzzyProblem, draws: Draws): DrawJudge {
  const bitsOf = geneBits(problem, draws);
  const rule = new Int32Array(WORDS);
  const clause = new Int32Array(WORDS);
  return {
    passes: (gene, draw) => ((bitsOf(gene)[draw >>> 5] >>> draw) & 1) === 1,
    confusion(chromosome) {
      const genes = activeGenes(chromosome);
      rule.fill(0);
      for (let index = 0; index < genes.length; index++) {
        const bits = bitsOf(genes[index]);
        const sofar = index === 0 || genes[index].or ? bits : clause;
        if (index + 1 === genes.length || genes[index + 1].or) {
          for (let word = 0; word < WORDS; word++) rule[word] |= sofar[word] & bits[word];
        } else {
          for (let word = 0; word < WORDS; word++) clause[word] = sofar[word] & bits[word];
        }
      }
      const truePositives = (draws.gain * countOnesIn(rule, 0, GAIN_WORDS)) / GAIN_DRAWS;
      const falsePositives =
        (draws.loss * countOnesIn(rule, GAIN_WORDS, WORDS)) / (DRAWS - GAIN_DRAWS);
      return {
        truePositives,
        falsePositives,
        trueNegatives: draws.loss - falsePositives,
        falseNegatives: draws.gain - truePositives,
      };
    },
  };
}
