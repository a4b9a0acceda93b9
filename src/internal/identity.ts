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
