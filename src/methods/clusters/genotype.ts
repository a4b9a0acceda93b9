/** Cluster centres as one vector, each centre's coordinates after the last's (Ye and Han, 3.1.1). */
export type Centers = Float64Array;

/** A list of centres as one vector. */
export function joinCenters(centers: readonly (readonly number[])[]): Centers {
  return Float64Array.from(centers.flat());
}

/** A vector of centres as a list. */
export function splitCenters(centers: Centers, dimensions: number): number[][] {
  return Array.from({ length: centers.length / dimensions }, (_, cluster) =>
    Array.from(centers.subarray(cluster * dimensions, (cluster + 1) * dimensions)),
  );
}
