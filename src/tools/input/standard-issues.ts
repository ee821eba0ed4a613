import type { StandardIssue } from "../standard-schema";
import { MAX_PROBLEMS, type Path } from "./outcome";

/** Outweighs all of a branch's other faults. */
const WRONG_TAG = 1e9;
/** A little under any other fault, since the branch at least lists the field. */
const WRONG_TYPE = 0.99;

export function keysOf({ path = [] }: StandardIssue): Path {
  return Array.from(path, (step) => (typeof step === "object" ? step.key : step));
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((holder, key) => (holder instanceof Map ? holder.get(key) : Object(holder)[key]), root);
}

/** Of a union, zod says only "Invalid input". The branch that got furthest has the fault that was meant. */
export function withinUnion(issue: StandardIssue, holder: unknown): StandardIssue[] {
  const branches = branchesOf(issue);
  if (!branches) return [issue];
  const value = valueAt(holder, keysOf(issue));
  const isOnGivenField = ({ path: [key, deeper] = [] }: StandardIssue): boolean =>
    key !== undefined && deeper === undefined && valueAt(value, [key as PropertyKey]) !== undefined;
  const isWrongTag = (inner: StandardIssue): boolean => isLiteralWord(inner) && isOnGivenField(inner);
  const weightOf = (inner: StandardIssue): number =>
    isWrongTag(inner) ? WRONG_TAG : inner.code === "invalid_type" && isOnGivenField(inner) ? WRONG_TYPE : 1;
  const distanceOf = (branch: StandardIssue[]): number =>
    branch.reduce((sum, inner) => sum + weightOf(inner), 0);

  const entered = branches.filter((branch) => branch.some(({ path }) => path?.length));
  const [closest] = entered.toSorted((a, b) => distanceOf(a) - distanceOf(b));
  if (!closest) return [anyOf(issue, branches.flat())];

  /** A refused word may be the tag of another branch. The issues do not say whether that branch lists the field. */
  const withOtherReadings = (inner: StandardIssue): StandardIssue => {
    const isOnSameField = ({ path }: StandardIssue): boolean => path?.[0] === inner.path?.[0];
    const open = entered.filter(
      (branch) => branch === closest || !branch.some((other) => isWrongTag(other) && !isOnSameField(other)),
    );
    const refusals = open.map((branch) => branch.find((other) => isChoice(other) && isOnSameField(other)));
    if (open.length > 1 && refusals.every((refusal) => refusal !== undefined)) return anyOf(inner, refusals);
    const taker = open.find((branch) => !branch.some(isOnSameField));
    const fields = new Set(
      taker?.slice(0, MAX_PROBLEMS).flatMap((other) => keysOf(other).slice(0, 1).map(String)),
    );
    return taker && isOnGivenField(inner)
      ? { ...inner, message: `${inner.message}, unless the fault is in ${[...fields].join(" and ")}` }
      : inner;
  };
  // Only the closest is followed: following all would take exponential time in a recursive union.
  return closest
    .slice(0, MAX_PROBLEMS + 1)
    .flatMap((inner) => (isChoice(inner) ? withOtherReadings(inner) : withinUnion(inner, value)))
    .slice(0, MAX_PROBLEMS + 1)
    .map((inner) => ({ ...inner, path: [...keysOf(issue), ...keysOf(inner)] }));
}

/** Why each branch refused the value. A branch that is itself a union gives its own. */
function branchesOf({ message, errors }: StandardIssue): StandardIssue[][] | undefined {
  if (message !== "Invalid input" || !Array.isArray(errors) || !errors.every(Array.isArray)) return undefined;
  return errors.flatMap((branch: StandardIssue[]) => {
    const [only] = branch;
    const inner = only && branch.length === 1 && !only.path?.length ? branchesOf(only) : undefined;
    return inner?.length ? inner : [branch];
  });
}

function isChoice({ values, path }: StandardIssue): boolean {
  return Array.isArray(values) && path?.length === 1;
}

function isLiteralWord({ values }: StandardIssue): boolean {
  return Array.isArray(values) && values.length === 1 && typeof values[0] !== "boolean";
}

function anyOf(issue: StandardIssue, reasons: readonly StandardIssue[]): StandardIssue {
  const texts = new Set(
    reasons.map(({ message }) => message.replace(/^Invalid (input|option): |, received .*/g, "")),
  );
  return { ...issue, message: [...texts].join(", or ") || issue.message };
}
