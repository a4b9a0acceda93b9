export { evaluateExpression } from "./evaluate.js";
export {
  constantNode,
  type ExactOperator,
  type Expression,
  featureNode,
  foldNodes,
  type InexactOperator,
  labelledNode,
  type Operator,
  operationNode,
} from "./expression.js";
export { nameText, valueText } from "./text.js";
