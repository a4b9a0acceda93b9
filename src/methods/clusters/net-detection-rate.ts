import {
  type Confusion,
  detectionRate,
  falseNegativeRate,
  falsePositiveRate,
} from "../../detector/metrics/confusion.js";

/**
 * The score of Ye and Han (2013), DR − OR − FR, from −2 to 1. Their DR is the detection rate, OR (the
 * omission rate) the false-negative rate, and FR the false-positive rate.
 */
export function netDetectionRate(confusion: Confusion): number {
  return detectionRate(confusion) - falseNegativeRate(confusion) - falsePositiveRate(confusion);
}
