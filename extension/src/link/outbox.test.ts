import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { NudgeEvent } from "../protocol";
import { CAPACITY, Outbox, RETRY_MS, type Shelf } from "./outbox";
import { Refusal } from "./refusal";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const POSTED: NudgeEvent = { id: "1", type: "posted", text: "my words", parent: "their words" };

function setUp(shelf: Shelf = { waiting: [], save: vi.fn() }) {
  const courier = { ready: vi.fn(() => true), deliver: vi.fn(async (_: NudgeEvent) => ({})) };
  return { outbox: new Outbox(courier, shelf), courier, shelf };
}

test("an event waits for a connection, and says how long it waited", async () => {
  const { outbox, courier } = setUp();
  courier.ready.mockReturnValue(false);
  outbox.add(POSTED);
  await vi.advanceTimersByTimeAsync(5_000);
  courier.ready.mockReturnValue(true);
  outbox.flush();
  outbox.flush();
  expect(courier.deliver.mock.calls).toEqual([[{ ...POSTED, age_ms: 5_000 }]]);
});

test("a post does not wait for the acknowledgement of an earlier event", () => {
  const { outbox, courier } = setUp();
  outbox.add({ id: "0", type: "accepted" });
  outbox.add(POSTED);
  expect(courier.deliver.mock.calls.map(([event]) => event.id)).toEqual(["0", "1"]);
});

test("what is shelved holds no text, and is delivered after a restart", () => {
  const shelf: Shelf = { waiting: [], save: (waiting) => Object.assign(shelf, { waiting }) };
  setUp(shelf).outbox.add(POSTED);
  expect(JSON.stringify(shelf)).not.toContain("words");
  const { outbox, courier } = setUp(shelf);
  outbox.flush();
  expect(courier.deliver).toHaveBeenCalledWith({ id: "1", type: "posted", age_ms: 0 });
});

test("an event that the server will never take is dropped", async () => {
  const { outbox, courier } = setUp();
  courier.deliver.mockRejectedValue(new Refusal({ code: "invalid_request", message: "" }));
  outbox.add(POSTED);
  await vi.runAllTimersAsync();
  expect(courier.deliver).toHaveBeenCalledOnce();
  expect(outbox.empty).toBe(true);
});

test("a full outbox lets its oldest events go", () => {
  const { outbox, courier } = setUp();
  courier.ready.mockReturnValue(false);
  for (let id = 0; id <= CAPACITY; id++) outbox.add({ id: String(id), type: "shown" });
  courier.ready.mockReturnValue(true);
  outbox.flush();
  expect(courier.deliver).toHaveBeenCalledTimes(CAPACITY);
  expect(courier.deliver.mock.calls[0]?.[0].id).toBe("1");
});

test("whatever fails for a while, each event is acknowledged exactly once", async () => {
  const faults = fc.array(fc.constantFrom(null, "timeout", "busy", "rate_limited", "unavailable"));
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.uuid()), faults, async (ids, outcomes) => {
      const { outbox, courier } = setUp();
      const left = [...outcomes];
      const acknowledged: string[] = [];
      courier.deliver.mockImplementation(async ({ id }) => {
        const code = left.shift();
        if (code) throw code === "timeout" ? new Error() : new Refusal({ code, message: "" });
        return acknowledged.push(id);
      });
      for (const id of ids) outbox.add({ id, type: "shown" });
      await vi.advanceTimersByTimeAsync(RETRY_MS * (outcomes.length + 1));
      expect(acknowledged.toSorted()).toEqual(ids.toSorted());
      expect(outbox.empty).toBe(true);
    }),
    { seed: 1 },
  );
});
