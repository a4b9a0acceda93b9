import { checkFunction, InputError } from "./errors.js";

/**
 * Gives an operator or a cost the identity by which a checkpoint recognises it. Put its settings in
 * the `id`. A function without one is recognised by its source text.
 *
 * @typeParam Operator - Any function. It is returned itself, with the `id` added.
 * @example
 * const nudge = (step: number) => identified(`nudge(${step})`, (x: number) => x + step);
 */
export function identified<Operator extends (...args: never[]) => unknown>(
  id: string,
  operator: Operator,
): Operator {
  return Object.assign(operator, { id });
}

/** The `id` that {@link identified} gave a function, or else its source text. */
export function identityOf(operator: object): string {
  return "id" in operator ? String(operator.id) : String(operator);
}

/**
 * The function given for `option`, guarded against being a factory that was not called, such as
 * `bitFlipMutation` for `bitFlipMutation()`. Given an operator's arguments, a factory either refuses
 * them or returns a function.
 */
export function checkedOperator<Operator extends (...args: never[]) => unknown>(
  option: string,
  operator: Operator,
): Operator {
  const { name, length } = checkFunction(option, operator);
  // A factory has a name of its own, no identity, and at most one required parameter.
  if (name === "" || name === option || "id" in operator || length > 1) return operator;
  const advice = `If ${name} makes the operator, call it: ${option}: ${name}(…)`;
  function guarded(...args: never[]): unknown {
    try {
      const result = operator(...args);
      if (typeof result !== "function") return result;
    } catch (cause) {
      if (!(cause instanceof InputError)) throw cause;
      throw new InputError(`"${option}" failed: ${cause.message}. ${advice}`, { cause });
    }
    throw new InputError(`"${option}" returned a function. ${advice}`);
  }
  return identified(identityOf(operator), Object.assign(guarded, operator));
}
