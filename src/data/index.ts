export {
  holdOutRows,
  subsetRows,
  type TrainingRows,
  trainingRows,
} from "../fitting/training-rows.js";
export {
  chooseFeatures,
  type FeatureChoice,
  type FeatureOptions,
} from "./dataset/choose-features.js";
export { concatTables } from "./dataset/concat.js";
export { createDataset, type DatasetOptions, hasLabels } from "./dataset/create-dataset.js";
export {
  type Dataset,
  type ExcludedColumn,
  groupClasses,
  subsetDataset,
} from "./dataset/dataset.js";
export { obviousLabelColumn } from "./dataset/find-label.js";
export type { Label } from "./dataset/labels.js";
export type { GroupedRows } from "./dataset/partition.js";
export {
  type FoldOptions,
  findTimeColumn,
  foldDataset,
  type GroupBy,
  type Split,
  type SplitOptions,
  splitDataset,
} from "./dataset/split.js";
export { encodeTable } from "./encoding/encode.js";
export {
  type CategoricalFeature,
  categoricalFeature,
  type Feature,
  type NumericFeature,
  numericFeature,
  type PresenceFeature,
} from "./encoding/features.js";
export { fitFeatures } from "./encoding/fit-features.js";
export {
  fitInputs,
  type Input,
  type InputOptions,
  inputColumn,
  inputValue,
} from "./encoding/inputs.js";
export { type Pca, type PrincipalAxes, projectPca } from "./encoding/pca.js";
export { type ComponentChoice, fitPca, type PcaOptions } from "./encoding/pca-fit.js";
export { type TableOptions, tableFromColumns, tableFromRecords } from "./table/build.js";
export type { Cell, DataRecord } from "./table/cells.js";
export { type Renaming, renameColumns } from "./table/rename.js";
export { shareDataset, shareTable } from "./table/share.js";
export {
  type CategoricalColumn,
  type Column,
  getColumn,
  type NumericColumn,
  recordAt,
  selectColumns,
  selectRows,
  type Table,
} from "./table/table.js";
