import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { CHANNEL_BYTES, Channel } from "../../src/wire/channel";
import { ProtocolError } from "../../src/wire/messages";
import { RING_BYTES, RingReader, RingWriter } from "../../src/wire/ring";

const seed = 20270103;

test("messages of any size arrive whole and in order, however the two sides interleave", async () => {
  const message = fc.record({
    op: fc.nat(30),
    id: fc.nat(),
    text: fc
      .tuple(fc.string({ unit: "grapheme", maxLength: 5 }), fc.oneof(fc.nat(20), fc.nat(100_000)))
      .map(([piece, times]) => piece.repeat(times)),
  });
  await fc.assert(
    fc.property(fc.array(fc.tuple(message, fc.nat(4)), { maxLength: 20 }), (steps) => {
      const memory = new ArrayBuffer(CHANNEL_BYTES);
      const [host, isolate] = ["host", "isolate"].map((side) => new Channel(memory, side, () => {}, 2 ** 26));
      const received = [];
      const take = (frames) => {
        for (let i = 0; i < frames && isolate.canReceive(); i++) {
          received.push(isolate.receive());
          host.flush();
        }
      };
      for (const [{ op, id, text }, frames] of steps) {
        host.send(op, id, text);
        take(frames);
      }
      take(Number.POSITIVE_INFINITY);
      return Bun.deepEquals(
        received.filter(Boolean),
        steps.map(([sent]) => ({ ...sent })),
      );
    }),
    { seed, numRuns: 60 },
  );
});

test("whatever is written over a ring, its reader ends or throws a ProtocolError", async () => {
  const word = fc.oneof(
    fc.integer(),
    fc.nat(64).map((n) => n * 16),
    fc.constantFrom(2 ** 17, 2 ** 19),
  );
  let refused = 0;
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.oneof(fc.constant(0), fc.nat(60)), word), { minLength: 1 }),
      (damage) => {
        const memory = new ArrayBuffer(RING_BYTES);
        const writer = new RingWriter(memory, 0);
        for (const text of ["one", "two".repeat(10), ""]) writer.tryWrite(1, 2, text);
        for (const [index, value] of damage) new Int32Array(memory)[index] = value;
        const reader = new RingReader(memory, 0, 1000);
        try {
          while (reader.hasFrame()) if (reader.read()?.text.length > 1000) return false;
        } catch (error) {
          refused++;
          return error instanceof ProtocolError;
        }
      },
    ),
    { seed, numRuns: 1000 },
  );
  expect(refused).toBeGreaterThan(300);
});
