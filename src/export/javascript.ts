import * as z from "zod/mini";
import type { Detector } from "../detector/detector.js";
import { childrenFirst } from "../detector/expression/walk.js";
import { parseWith } from "../internal/schemas.js";
import { exportedGraph, rootsOf } from "./graph.js";
import { helpersFor } from "./javascript-helpers.js";
import { breakLines, joinParts, printer, type Syntax } from "./print.js";
import { simplify } from "./simplify.js";
import { isRead, isTest, type Step, toSteps } from "./steps.js";
import { toText } from "./text.js";
import { toVariables, type Variable } from "./variables.js";

/** Options of {@link toJavaScript}. */
export interface JavaScriptOptions {
  /** Whether the module starts with the model in words, as a comment. Default true. */
  readonly comment?: boolean;
}

// V8 never optimises a function of more than 60 kB of bytecode, so a large model is cut into parts.
const STEPS_PER_FUNCTION = 1500;

/** A string literal that is also safe inside a doc comment. */
function quote(text: string): string {
  const unicode = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(/[^\w !#$%&'()+,./:;=?[\]^|~-]/g, unicode)}"`;
}

const syntax: Syntax = {
  symbols: { is: "===", and: "&&", or: "||", not: "!" },
  number: (value) => String(value),
  text: quote,
  read: ({ op, field }) =>
    `${op === "number" ? "readNumber" : "readText"}(record[${quote(field)}], ${quote(field)})`,
  call(op, operands) {
    const isHelper = op === "fill" || op === "equal";
    const name = op === "missing" ? "Number.isNaN" : isHelper ? op : `Math.${op}`;
    return `${name}(${joinParts(operands, ",")})`;
  },
  cases: (cases, otherwise) =>
    `(${joinParts(cases.map(([test, result]) => `${test} ? ${result} :`))} ${otherwise})`,
};

/** The statements that compute the score and then the class, and what they need round them. */
interface Body {
  readonly sections: readonly string[][];
  readonly declarations: readonly string[];
  nameOf(step: Step): string | undefined;
}

function plainBody(sections: readonly Variable[][]): Body {
  const names = new Map(sections.flat().map(({ step, name }) => [step, name]));
  const nameOf = (step: Step) => names.get(step);
  const print = printer(syntax, nameOf);
  const statement = ({ name, step }: Variable) => `  const ${name} = ${print(step)};`;
  return { sections: sections.map((section) => section.map(statement)), declarations: [], nameOf };
}

function cutIntoParts(variables: readonly Variable[]): Variable[][] {
  const parts: Variable[][] = [];
  let size = Infinity;
  for (const variable of variables) {
    size += variable.size;
    if (size > STEPS_PER_FUNCTION) {
      parts.push([]);
      size = variable.size;
    }
    parts[parts.length - 1].push(variable);
  }
  return parts;
}

/** Parts hand their results on through two arrays, so that a call allocates nothing. */
function partedBody(sections: readonly Variable[][], roots: readonly Step[]): Body {
  const parted = sections.map(cutIntoParts);
  const parts = parted.flat();
  const partOf = new Map(parts.flatMap((part) => part.map((variable) => [variable, part])));
  const handedOn = new Set(roots);
  for (const [variable, part] of partOf) {
    for (const need of variable.needs) if (partOf.get(need) !== part) handedOn.add(need.step);
  }
  const counts = { texts: 0, numbers: 0 };
  const slots = new Map(
    [...handedOn].map((step) => {
      const array = step.op === "text" ? "texts" : "numbers";
      return [step, `${array}[${counts[array]++}]`];
    }),
  );
  const names = new Map(parts.flat().map(({ step, name }) => [step, name]));
  const nameOf = (step: Step) =>
    slots.has(step) && isTest(step)
      ? `(${slots.get(step)} > 0)`
      : (slots.get(step) ?? names.get(step));
  const print = printer(syntax, nameOf);
  function statement({ name, step }: Variable): string {
    if (!slots.has(step)) return `  const ${name} = ${print(step)};`;
    return `  ${slots.get(step)} = ${print(step)}${isTest(step) ? " ? 1 : 0" : ""}; // ${name}`;
  }
  const readsRecord = (part: Variable[]) => part.some(({ step }) => isRead(step));
  const call = (part: Variable[]) =>
    `part${parts.indexOf(part) + 1}(${readsRecord(part) ? "record" : ""})`;
  const declarations = [
    `const numbers = new Float64Array(${counts.numbers});`,
    ...(counts.texts > 0 ? [`const texts = new Array(${counts.texts}).fill("");`] : []),
    ...parts.map(
      (part) =>
        `${readsRecord(part) ? "/** @param {Flow} record */\n" : ""}function ${call(part)} {\n${part.map(statement).join("\n")}\n}`,
    ),
  ];
  return {
    sections: parted.map((list) => list.map((part) => `  ${call(part)};`)),
    declarations,
    nameOf,
  };
}

function typeDefinitions(steps: readonly Step[]): string {
  const fields = new Set(steps.filter(isRead).map(({ field }) => field));
  return [
    "/** @typedef {number | string | boolean | bigint | null} Cell */",
    "/**",
    " * @typedef {{",
    ...[...fields].map((field) => ` *   ${quote(field)}: Cell,`),
    " *   [other: string]: any,",
    " * }} Flow",
    " */",
    "/** @typedef {{ attack: boolean, score: number, category?: string }} Verdict */",
  ].join("\n");
}

function detectFunction({ sections, nameOf }: Body, [score, index]: readonly Step[]): string {
  const verdict = index
    ? [
        "  if (score <= 0) return { attack: false, score };",
        ...sections[1],
        `  const category = categories[${nameOf(index)}];`,
        "  return category === undefined ? { attack: true, score } : { attack: true, score, category };",
      ]
    : ["  return { attack: score > 0, score };"];
  return [
    "/**",
    " * The verdict on one record. A score above 0 is an attack.",
    " * @param {Flow} record",
    " * @returns {Verdict}",
    " */",
    "export function detect(record) {",
    ...sections[0],
    `  const score = ${nameOf(score)};`,
    '  if (!Number.isFinite(score)) throw new RangeError("The score is not a finite number");',
    ...verdict,
    "}",
  ].join("\n");
}

/**
 * The source of an ES module that needs nothing else and exports `detect(record)`, typed with JSDoc.
 * It gives the detector's own verdicts, to the last bit of the score.
 *
 * @example
 * writeFileSync("detector.mjs", toJavaScript(detector));
 */
export function toJavaScript(detector: Detector, options: JavaScriptOptions = {}): string {
  const schema = z.strictObject({ comment: z._default(z.boolean(), true) });
  const { comment } = parseWith(schema, options, "toJavaScript");
  const graph = exportedGraph("toJavaScript", detector);
  const roots = toSteps(simplify(rootsOf(graph)));
  const steps = childrenFirst(roots, ({ operands }) => operands);
  const variables = [...toVariables(roots).values()];
  // The class is worked out for attacks only, but every field is read, and so checked, at once.
  const scoreEnd = 1 + variables.findIndex(({ step }) => step === roots[0]);
  const sections = [variables.slice(0, scoreEnd), variables.slice(scoreEnd)];
  const size = variables.reduce((total, variable) => total + variable.size, 0);
  const body = size > STEPS_PER_FUNCTION ? partedBody(sections, roots) : plainBody(sections);
  const blocks = [
    comment && toText(detector, { prefix: "// " }),
    typeDefinitions(steps),
    graph.category &&
      `/** @type {string[]} */\nconst categories = [${graph.category.names.map(quote).join(", ")}];`,
    detectFunction(body, roots),
    ...body.declarations,
    ...helpersFor(new Set(steps.map(({ op }) => op))),
  ];
  return breakLines(`${blocks.filter(Boolean).join("\n\n")}\n`, "    ");
}
