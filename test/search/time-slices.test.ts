import { expect, test } from "bun:test";
import { inTimeSlice } from "../../src/search/time-slices";

const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

test("the first search of a turn runs at once", async () => {
  await nextTurn();
  expect(inTimeSlice(() => "found")).toBe("found");
});

test("slow searches run in order, with a turn of the event loop between them", async () => {
  await nextTurn();
  const events = [];
  const slow = (name) => () => {
    events.push(name);
    setImmediate(() => events.push("turn"));
    Bun.sleepSync(5);
    return name;
  };
  expect(await Promise.all(["a", "b", "c"].map((name) => inTimeSlice(slow(name))))).toEqual(["a", "b", "c"]);
  expect(events.filter((event) => event !== "turn")).toEqual(["a", "b", "c"]);
  expect(events.indexOf("turn")).toBeWithin(1, events.indexOf("c"));
});
