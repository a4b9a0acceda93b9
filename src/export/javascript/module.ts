import * as z from "zod/mini";
import type { Detector, ModelGraph } from "../../detector/detector.js";
import {
  constantNode,
  type Expression,
  formulaNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { parseWith } from "../../internal/schemas.js";
import { ruleSetOf } from "../../rules/detector.js";
import { rankedAlerts } from "../../rules/signatures.js";
import { exportedGraph } from "../graph.js";
import { toSteps } from "../steps/from-graph.js";
import { breakLines, joinParts, printer, type Syntax } from "../steps/print.js";
import { simplify } from "../steps/simplify.js";
import { isRead, isTest, isText, type Step, stepsInOrder } from "../steps/step.js";
import { toVariables, type Variable } from "../steps/variables.js";
import { toText } from "../text.js";
import { helpersFor } from "./helpers.js";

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

const WIDTH = 90;
/** A longer list is looked up in a set, which is built once. */
const LONGEST_LIST = 8;

/** JavaScript's syntax. It notes the functions that are called, and declares the sets that are used. */
function javaScriptSyntax(called: Set<string>, sets: string[]): Syntax {
  function call(name: string, operands: readonly string[]): string {
    called.add(name);
    return `${name}(${joinParts(operands, WIDTH, ",")})`;
  }
  return {
    width: WIDTH,
    symbols: { and: "&&", or: "||" },
    number: (value) => String(value),
    text: quote,
    read: ({ op, field }) =>
      call(`read${op[0].toUpperCase()}${op.slice(1)}`, [`record[${quote(field)}]`, quote(field)]),
    not: (test) => `!${test}`,
    among(value, literals) {
      const list = `[${literals.join(", ")}]`;
      if (literals.length === 1) return `${value} === ${literals[0]}`;
      if (literals.length <= LONGEST_LIST) return `${list}.includes(${value})`;
      const name = `list${sets.length + 1}`;
      sets.push(`const ${name} = new Set(${list});`);
      return `${name}.has(${value})`;
    },
    within: (address, low, high) => `(${address} >= ${low} && ${address} <= ${high})`,
    call: (op, operands) =>
      call(op === "missing" ? "Number.isNaN" : op in Math ? `Math.${op}` : op, operands),
    cases: (cases, otherwise) =>
      `(${joinParts(
        cases.map(([test, result]) => `${test} ? ${result} :`),
        WIDTH,
      )} ${otherwise})`,
  };
}

/** The statements that compute the score and then the class, and what they need round them. */
interface Body {
  readonly sections: readonly string[][];
  readonly declarations: readonly string[];
  nameOf(step: Step): string | undefined;
}

function plainBody(syntax: Syntax, sections: readonly Variable[][]): Body {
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
function partedBody(syntax: Syntax, sections: readonly Variable[][], roots: readonly Step[]): Body {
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
      const array = isText(step) ? "texts" : "numbers";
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
    "/** @typedef {{ attack: boolean, score: number, category?: string, rule?: string }} Verdict */",
  ].join("\n");
}

/** A text that the verdict on an attack may have: the one at `index` among `names`. */
interface Choice {
  readonly key: "category" | "rule";
  readonly names: readonly string[];
  readonly index: Expression;
}

/** The class, and for a signature set the rule that decides: the first that holds, by rank. */
function choicesOf(detector: Detector, { category }: ModelGraph): Choice[] {
  const choices: Choice[] = category ? [{ key: "category", ...category }] : [];
  const ranked = rankedAlerts(ruleSetOf(detector)?.rules ?? []);
  if (ranked.length === 0) return choices;
  const index = ranked.reduceRight(
    (later, rule, place) => operationNode("choose", formulaNode(rule), place, later),
    constantNode(-1),
  );
  return [...choices, { key: "rule", names: ranked.map(({ id }) => id), index }];
}

function detectFunction(
  { sections, nameOf }: Body,
  [score, ...indices]: readonly Step[],
  choices: readonly Choice[],
): string {
  const verdict =
    choices.length > 0
      ? [
          "  if (score <= 0) return { attack: false, score };",
          ...sections[1],
          "  /** @type {Verdict} */",
          "  const verdict = { attack: true, score };",
          ...choices.flatMap(({ key }, at) => [
            `  const ${key} = ${key}Names[${nameOf(indices[at])}];`,
            `  if (${key} !== undefined) verdict.${key} = ${key};`,
          ]),
          "  return verdict;",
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
  const choices = choicesOf(detector, graph);
  const roots = toSteps(simplify([graph.score, ...choices.map(({ index }) => index)]));
  const steps = stepsInOrder(roots);
  const variables = [...toVariables(roots).values()];
  // The class is worked out for attacks only, but every field is read, and so checked, at once.
  const scoreEnd = 1 + variables.findIndex(({ step }) => step === roots[0]);
  const sections = [variables.slice(0, scoreEnd), variables.slice(scoreEnd)];
  const size = variables.reduce((total, variable) => total + variable.size, 0);
  const [called, sets] = [new Set<string>(), [] as string[]];
  const syntax = javaScriptSyntax(called, sets);
  const body =
    size > STEPS_PER_FUNCTION ? partedBody(syntax, sections, roots) : plainBody(syntax, sections);
  const blocks = [
    comment && toText(detector, { prefix: "// " }),
    typeDefinitions(steps),
    ...choices.map(
      ({ key, names }) =>
        `/** @type {string[]} */\nconst ${key}Names = [${names.map(quote).join(", ")}];`,
    ),
    sets.join("\n"),
    detectFunction(body, roots, choices),
    ...body.declarations,
    ...helpersFor(called),
  ];
  return breakLines(`${blocks.filter(Boolean).join("\n\n")}\n`, "    ");
}
