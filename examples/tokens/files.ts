// Made-up files for the tasks, the same on every run.
import { join } from "node:path";

const CATEGORIES = ["travel", "hardware", "software", "meals", "training"];
const AREAS = ["billing", "search", "identity", "checkout", "catalog"];
const KINDS = ["api", "worker", "store", "cache", "gateway", "scheduler"];

function expenses(month: string): string {
  const rows = Array.from({ length: 40 }, (_, row) => {
    const n = Number(month) * 131 + row * 37;
    const day = String(1 + (row % 28)).padStart(2, "0");
    return `2026-${month}-${day},${CATEGORIES[n % 5]},Vendor ${n % 23},${500 + ((n * 7919) % 90_000)}`;
  });
  return ["date,category,vendor,cents", ...rows].join("\n");
}

const services = AREAS.flatMap((area) =>
  KINDS.map((kind, index) => ({
    name: `${area}-${kind}`,
    owner: `${area} team`,
    dependsOn: KINDS.slice(index + 1, index + 3).map((other) => `${area}-${other}`),
  })),
);

const NOTES = {
  "monday.md": `# Release meeting
The checkout tests failed twice last week, both times on a slow payment sandbox. Retrying them would
hide real faults, so that idea was dropped. After some back and forth, everyone was content to move
the release from Thursday to the next Tuesday. The changelog still needs a section on refunds.`,
  "wednesday.md": `# Search review
Queries with accents still miss about one product in ten. Two fixes were compared: folding at query
time, and rebuilding the index. The rebuild takes a night, but leaves queries as fast as they are,
which settled it. Whether to add synonyms as well was left for another day.`,
  "friday.md": `# On call
Disk alerts woke someone on four nights, and none of them needed action. Raising the threshold was
proposed, but the disks really do fill by the end of a month. The logs are the cause, and nobody has
read one older than two weeks, so from now on that is how long they will be kept.`,
};

export async function writeFiles(folder: string): Promise<void> {
  for (let index = 1; index <= 12; index++) {
    const month = String(index).padStart(2, "0");
    await Bun.write(join(folder, `expenses/2026-${month}.csv`), expenses(month));
  }
  await Bun.write(join(folder, "services.json"), JSON.stringify(services, null, 2));
  for (const [name, text] of Object.entries(NOTES)) await Bun.write(join(folder, "notes", name), text);
}
