import { finiteColumns } from "../table/numeric.js";
import { createTable, type Table } from "../table/table.js";

/** The directions in which some rows vary most. Plain data: applying it needs no matrix library. */
export interface PrincipalAxes {
  /** Each column's mean. */
  readonly mean: readonly number[];
  /** Unit vectors at right angles, the widest first. The largest entry of each is positive. */
  readonly components: readonly (readonly number[])[];
  /** The variance along each component, with n − 1 below the line. */
  readonly variances: readonly number[];
  /** Each component's share of the total variance. All 0 if no column varies. */
  readonly explained: readonly number[];
}

/** A principal component analysis of a table. */
export interface Pca extends PrincipalAxes {
  readonly columnNames: readonly string[];
}

/** The coordinates of some rows along each component, one array for each. */
export function projectColumns(
  { mean, components }: PrincipalAxes,
  columns: readonly Float64Array[],
): Float64Array[] {
  return components.map((loadings) => {
    const projected = new Float64Array(columns[0].length);
    columns.forEach((values, column) => {
      const [center, loading] = [mean[column], loadings[column]];
      for (let row = 0; row < values.length; row++) {
        projected[row] += (values[row] - center) * loading;
      }
    });
    return projected;
  });
}

/**
 * A table's rows in principal components, as the columns `pc1`, `pc2` and so on. The columns that
 * the analysis was fitted on are found by name.
 */
export function projectPca(pca: Pca, table: Table): Table {
  const projected = projectColumns(pca, finiteColumns(table, pca.columnNames));
  return createTable(
    projected.map((_, index) => `pc${index + 1}`),
    projected.map((values) => ({ kind: "numeric", values })),
  );
}
