import { type Dataset, encodeTable, fitFeatures, fitInputs, inputColumn } from "evo-ids";
import { matrixFile, runPeer } from "./harness.js";

/** Writes a task for the Python peers, with categories one-hot. Returns the training and the test file. */
export function taskMatrices({ train, test }: { train: Dataset; test: Dataset }) {
  const features = fitFeatures(train.table, train.features);
  const inputs = fitInputs({ features, columns: [] }, { maxCategories: Infinity });
  return Object.entries({ train, test }).map(([name, { table, labels }]) => {
    const columns = encodeTable(features, table);
    const values = inputs.map((input) => inputColumn(input, columns));
    return matrixFile(`${name}-${labels.length}-${inputs.length}`, values, labels);
  });
}

/** Prepares a task for LightGBM and scikit-learn's forest. Encoding is not timed. */
export function blackBoxes(task: { train: Dataset; test: Dataset }) {
  const files = taskMatrices(task);
  return (
    name: "lightgbm" | "forest",
    seed = 1,
  ): { fitSeconds: number; rowsPerSecond: number; accuracy: number } =>
    runPeer("black_box.py", name, ...files, seed);
}
