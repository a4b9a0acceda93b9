import { checkRange } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import type { Crossover } from "../types.js";
import { copyGenes } from "./arrays.js";
import { checkLength } from "./length.js";
import {
  boundsId,
  clampGene,
  power,
  type RealBounds,
  type RealChromosome,
  type RealGenes,
} from "./reals.js";

/**
 * BLX-α (Eshelman and Schaffer, 1993): each gene of each child is drawn evenly from the parents'
 * interval, widened on both sides by `alpha` times its width (default 0.5), and clamped.
 */
export function blendCrossover<Genes extends RealGenes = RealChromosome>(
  bounds: RealBounds,
  { alpha = 0.5 } = {},
): Crossover<Genes> {
  checkRange("alpha", alpha, 0, 1000);
  const id = `blendCrossover(${alpha}, ${boundsId(bounds)})`;
  return identified<Crossover<Genes>>(id, (mother, father, random) => {
    checkLength(mother, bounds.low.length);
    checkLength(father, bounds.low.length);
    const children = [copyGenes(mother), copyGenes(father)] as const;
    for (const child of children) {
      for (let gene = 0; gene < child.length; gene++) {
        const along = random.next() * (1 + 2 * alpha) - alpha;
        child[gene] = clampGene(bounds, gene, mother[gene] + along * (father[gene] - mother[gene]));
      }
    }
    return children;
  });
}

/** How far a child lies from the parents' mean, in half-gaps, given `room` gaps to its bound. */
function spreadFactor(room: number, draw: number, eta: number): number {
  const beyondBound = room === Infinity ? 0 : power(1 + 2 * room, -(eta + 1));
  const scaled = draw * (2 - beyondBound);
  return power(scaled <= 1 ? scaled : 1 / (2 - scaled), 1 / (eta + 1));
}

/**
 * Bounded simulated binary crossover (Deb and Agrawal, 1995), as in NSGA-II: each gene is crossed
 * with chance ½. The larger `eta` is (default 15), the nearer children stay to their parents.
 */
export function simulatedBinaryCrossover<Genes extends RealGenes = RealChromosome>(
  bounds: RealBounds,
  { eta = 15 } = {},
): Crossover<Genes> {
  checkRange("eta", eta, 0, 1000);
  const { low, high } = bounds;
  // With this much room, the chance of passing a bound is too small for a draw to tell.
  const ampleRoom = (2 ** (32 / (eta + 1)) - 1) / 2;
  const id = `simulatedBinaryCrossover(${eta}, ${boundsId(bounds)})`;
  return identified<Crossover<Genes>>(id, (mother, father, random) => {
    checkLength(mother, bounds.low.length);
    checkLength(father, bounds.low.length);
    const daughter = copyGenes(mother);
    const son = copyGenes(father);
    for (let gene = 0; gene < mother.length; gene++) {
      if (mother[gene] === father[gene] || random.chance(0.5)) continue;
      const lesser = Math.min(mother[gene], father[gene]);
      const greater = Math.max(mother[gene], father[gene]);
      const gap = greater - lesser;
      const draw = random.next();
      const roomBelow = (lesser - low[gene]) / gap;
      const roomAbove = (high[gene] - greater) / gap;
      const isFree = roomBelow > ampleRoom && roomAbove > ampleRoom;
      const below = gap * spreadFactor(isFree ? Infinity : roomBelow, draw, eta);
      const above = isFree ? below : gap * spreadFactor(roomAbove, draw, eta);
      const swap = random.chance(0.5);
      (swap ? son : daughter)[gene] = clampGene(bounds, gene, (lesser + greater - below) / 2);
      (swap ? daughter : son)[gene] = clampGene(bounds, gene, (lesser + greater + above) / 2);
    }
    return [daughter, son];
  });
}
