import type { Expression } from "./expression.js";

/** The nodes that a node is computed from. */
export function operandsOf(node: Expression): readonly Expression[] {
  if (node.kind === "operation") return node.operands;
  return node.kind === "labelled" ? [node.value] : [];
}

/** Every node under `roots`, once, each after its children. It keeps its own stack: sums run deep. */
export function childrenFirst<Node>(
  roots: readonly Node[],
  childrenOf: (node: Node) => readonly Node[],
): Node[] {
  const ordered = new Set<Node>();
  const pending = [...roots].reverse();
  while (pending.length > 0) {
    const node = pending[pending.length - 1];
    const waiting = childrenOf(node).filter((child) => !ordered.has(child));
    if (waiting.length === 0) ordered.add(pending.pop() as Node);
    else for (const child of waiting.reverse()) pending.push(child);
  }
  return [...ordered];
}

/** Every node of an expression, once, each after the nodes that it is computed from. */
export function nodesInOrder(
  roots: readonly Expression[],
  childrenOf: (node: Expression) => readonly Expression[] = operandsOf,
): Expression[] {
  return childrenFirst(roots, childrenOf);
}

/**
 * Rebuilds a graph from its leaves up, without its labels. `rewrite` is given each node once, with
 * its operands already rewritten, and returns the node or what is to stand for it.
 */
export function rewriteNodes(
  roots: readonly Expression[],
  rewrite: (node: Expression) => Expression,
): Expression[] {
  const rewritten = new Map<Expression, Expression>();
  const resultOf = (node: Expression) => rewritten.get(node) as Expression;
  for (const node of nodesInOrder(roots)) {
    const operands = operandsOf(node).map(resultOf);
    if (node.kind === "labelled") rewritten.set(node, operands[0]);
    else rewritten.set(node, rewrite(node.kind === "operation" ? { ...node, operands } : node));
  }
  return roots.map(resultOf);
}

/** The nodes that use each node, with one entry for each use. */
export function usersOf<Node>(
  nodes: readonly Node[],
  childrenOf: (node: Node) => readonly Node[],
): Map<Node, Node[]> {
  const users = new Map(nodes.map((node): [Node, Node[]] => [node, []]));
  for (const node of nodes) for (const child of childrenOf(node)) users.get(child)?.push(node);
  return users;
}
