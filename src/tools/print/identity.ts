import { notesText } from "./notes";
import type { Shape } from "./shape";

/** Shapes that print alike have one fingerprint, whichever schemas they came from. */
export interface Identity {
  readonly fingerprint: string;
  readonly isRecursive: boolean;
}

interface Visit {
  readonly shape: Shape;
  readonly order: number;
  readonly children: Shape[];
  /** Everything but the children. */
  readonly label: string;
  earliestReached: number;
  nextChild: number;
}

const identities = new WeakMap<Shape, Identity>();

export function identityOf(shape: Shape): Identity {
  const known = identities.get(shape);
  if (known) return known;
  identifyFrom(shape);
  return identities.get(shape) as Identity;
}

/** Tarjan's strongly connected components, on a stack of its own. Each is finished after all that it uses. */
function identifyFrom(root: Shape): void {
  const visits = new Map<Shape, Visit>();
  const open: Visit[] = [];
  const path: Visit[] = [];
  const enter = (shape: Shape) => {
    const visit = visitOf(shape, visits.size);
    visits.set(shape, visit);
    open.push(visit);
    path.push(visit);
  };
  enter(root);
  for (let visit = path.at(-1); visit; visit = path.at(-1)) {
    const child = visit.children[visit.nextChild];
    if (!child) {
      path.pop();
      if (visit.earliestReached === visit.order) identifyComponent(open.splice(open.lastIndexOf(visit)));
    } else if (identities.has(child)) {
      visit.nextChild++;
    } else {
      const reached = visits.get(child)?.earliestReached;
      if (reached === undefined) {
        enter(child);
      } else {
        visit.earliestReached = Math.min(visit.earliestReached, reached);
        visit.nextChild++;
      }
    }
  }
}

function visitOf(shape: Shape, order: number): Visit {
  const { form, text, definition } = shape;
  const parts = [form, text, definition?.name, definition && notesText(definition.notes)];
  const children = shape.slots.map((slot) => {
    const use = slot.use();
    parts.push(slot.label, notesText(use.notes));
    return use.shape;
  });
  return { shape, order, children, label: hash(JSON.stringify(parts)), earliestReached: order, nextChild: 0 };
}

/** In a cycle, members take in their children's hashes until that tells no more of them apart. */
function identifyComponent(members: Visit[]): void {
  const isRecursive = members.length > 1 || members.some(({ shape, children }) => children.includes(shape));
  let hashes: Map<Shape, string> | undefined;
  const hashOf = (shape: Shape) => identities.get(shape)?.fingerprint ?? hashes?.get(shape);
  const withChildren = ({ label, children }: Visit) => hash(`${label}:${children.map(hashOf)}`);
  if (!isRecursive) {
    for (const only of members) identities.set(only.shape, { fingerprint: withChildren(only), isRecursive });
    return;
  }
  let distinct = new Set<string>();
  let before: number;
  do {
    before = distinct.size;
    hashes = new Map(members.map((member) => [member.shape, withChildren(member)]));
    distinct = new Set(hashes.values());
  } while (distinct.size > before);
  const whole = hash([...distinct].sort().join());
  for (const [shape, own] of hashes) identities.set(shape, { fingerprint: own + whole, isRecursive });
}

function hash(text: string): string {
  return Bun.hash(text).toString(36);
}
