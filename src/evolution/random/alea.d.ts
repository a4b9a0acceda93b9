// @types/seedrandom covers the package's root alone, which calls Math.random and needs `crypto`.
declare module "seedrandom/lib/alea.js" {
  type State = { c: number; s0: number; s1: number; s2: number };
  export default function alea(
    seed: string,
    options: { state: State | true },
  ): (() => number) & { state(): State };
}
