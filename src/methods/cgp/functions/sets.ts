import { checkInteger, InputError, showValue } from "../../../internal/errors.js";
import { arithmeticFunctions } from "./arithmetic.js";
import type { CgpFunction } from "./function.js";
import { logicFunctions } from "./logic.js";
import { transcendentalFunctions } from "./transcendental.js";

function builtIns() {
  return { ...arithmeticFunctions(), ...logicFunctions(), ...transcendentalFunctions() };
}

type BuiltIns = ReturnType<typeof builtIns>;

/**
 * The built-in functions by name: the paper's 27, and `choose`. Each gives a finite number for any
 * finite operands.
 *
 * @example
 * const { add, min, greater } = cgpFunctions;
 * trainCgp(data, { functions: [add, min, greater] });
 */
export const cgpFunctions: { readonly [Name in keyof BuiltIns]: CgpFunction } =
  /* @__PURE__ */ builtIns();

/** The built-ins and a user's functions by name. Throws if one is malformed, or two share a name. */
export function functionsByName(functions: readonly CgpFunction[]): Map<string, CgpFunction> {
  const byName = new Map(Object.entries(cgpFunctions));
  for (const given of functions) {
    if (typeof given?.name !== "string" || typeof given.compute !== "function") {
      throw new InputError(
        `A CGP function needs a name, an arity and compute, but is ${showValue(given)}`,
      );
    }
    checkInteger(`The arity of ${showValue(given.name)}`, given.arity, 1, 3);
    if ((byName.get(given.name) ?? given) !== given) {
      throw new InputError(
        `Two CGP functions are named ${showValue(given.name)}, built-in ones included: a stored model could not tell them apart`,
      );
    }
    byName.set(given.name, given);
  }
  return byName;
}
