import type { GuestModule } from "../module";

const cloneModule: GuestModule = ({ clone }) => ({
  structuredClone(value: unknown, options?: { transfer?: Iterable<ArrayBuffer> }): unknown {
    const copy = clone(value);
    for (const buffer of options?.transfer ?? []) buffer.transfer(0);
    return copy;
  },
});

export default cloneModule;
