// Which steps get a name. A shared step does, so that it is computed once, and so does one that
// would make an expression too large for a parser or a reader. All others are written in place.
import { usersOf } from "../../detector/expression/walk.js";
import { isRead, isTest, type Step, stepsInOrder } from "./step.js";

/** A step with a name: a constant in JavaScript, a column in SQL. */
export interface Variable {
  readonly step: Step;
  readonly name: string;
  /** The variables that its expression mentions. */
  readonly needs: readonly Variable[];
  /** How many steps its expression has. */
  readonly size: number;
}

interface Extent {
  readonly size: number;
  readonly height: number;
  readonly nesting: number;
}

// Before version 3.46, SQLite's parser has a stack of 100 and spends up to six on each level of
// nesting, and its functions take 127 arguments. Every engine recurses on an expression's height.
const LARGEST: Extent = { size: 600, height: 100, nesting: 9 };
/** A larger term, such as one distance among many, is named. Terms can share a subquery; links of a chain cannot. */
const LARGEST_TERM = 60;
const NAME: Extent = { size: 1, height: 0, nesting: 0 };

/** Whether an operand is written on the same level as its step: `a + b + c`, or a list of cases. */
export function continues(step: Step, position: number): boolean {
  const chains = ["add", "multiply", "and", "or", "min", "max", "choose", "concat"].includes(
    step.op,
  );
  return (
    chains && position === (step.op === "choose" ? 2 : 0) && step.operands[position].op === step.op
  );
}

/**
 * The difference in `(x - 0.5) * (x - 0.5)` is not worth a name: a distance has one for each input
 * and centre, which is more than a query may have columns.
 */
function isSquaredDifference(step: Step, users: readonly Step[]): boolean {
  return (
    (step.op === "subtract" || step.op === "add") &&
    step.operands.some(({ op }) => op === "constant") &&
    users.length === 2 &&
    users[0] === users[1]
  );
}

/** What a step's name starts with: what it is, if that is short to say. */
function stemOf(step: Step): string {
  const [first, second] = step.operands;
  if (step.label !== undefined) return step.label;
  if (isRead(step)) return `raw ${step.field}`;
  if (step.op === "in" && isRead(first)) return `${first.field} is ${step.values[0]}`;
  if (!isTest(step)) return step.encodes ?? "value";
  return `${first.encodes ?? second?.encodes ?? ""} test`;
}

/** Makes a function that names steps with plain identifiers. Each ends in a number, and so is no keyword. */
export function numberedNames(
  isTaken: (name: string) => boolean = () => false,
): (step: Step) => string {
  let count = 0;
  return (step) => {
    const words = stemOf(step).match(/[a-z][a-z\d]*/gi) ?? ["field"];
    const stem = words.join("_").slice(0, 40).toLowerCase();
    do count++;
    while (isTaken(`${stem}_${count}`));
    return `${stem}_${count}`;
  };
}

function stepsToName(roots: readonly Step[], steps: readonly Step[]): Map<Step, Extent> {
  const users = usersOf(steps, ({ operands }) => operands);
  const named = new Set(roots);
  for (const [step, itsUsers] of users) {
    const isShared = itsUsers.length > 1 && step.operands.length > 0 && !step.isInline;
    if (isShared && isSquaredDifference(step, itsUsers)) {
      for (const operand of step.operands) if (operand.op !== "constant") named.add(operand);
    } else if (isShared || isRead(step) || (step.encodes ?? step.label) !== undefined)
      named.add(step);
  }
  const extents = new Map<Step, Extent>();
  for (const step of steps) {
    let { size, height, nesting } = NAME;
    step.operands.forEach((operand, position) => {
      const own = extents.get(operand) as Extent;
      const isLink = continues(step, position);
      if (!isLink && own.size > LARGEST_TERM) named.add(operand);
      const inner = named.has(operand) ? NAME : own;
      size += inner.size;
      height = Math.max(height, inner.height + 1);
      nesting = Math.max(nesting, inner.nesting + Number(!isLink));
    });
    extents.set(step, { size, height, nesting });
    if (size >= LARGEST.size || height >= LARGEST.height || nesting >= LARGEST.nesting) {
      named.add(step);
    }
  }
  return new Map([...extents].filter(([step]) => named.has(step)));
}

/**
 * The variables that compute `roots`, each after those it needs. The raw fields come first, and
 * what only a later root needs comes after the earlier roots.
 */
export function toVariables(
  roots: readonly Step[],
  nameOf: (step: Step) => string = numberedNames(),
): Map<Step, Variable> {
  const steps = stepsInOrder(roots);
  const named = stepsToName(roots, [
    ...steps.filter(isRead),
    ...steps.filter((step) => !isRead(step)),
  ]);
  const variables = new Map<Step, Variable>();
  const mentions = ({ operands }: Step): Variable[] =>
    operands.flatMap((operand) => variables.get(operand) ?? mentions(operand));
  for (const [step, { size }] of named) {
    variables.set(step, { step, name: nameOf(step), needs: [...new Set(mentions(step))], size });
  }
  return variables;
}
