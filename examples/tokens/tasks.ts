// The model's turns are scripted, and make no mistakes. Call by call, the script uses the servers' batch
// tools and parallel calls. With run_code, it first looks at any file whose format it cannot know.

/** One model turn: makes these calls together, and gives their results' text. */
export type Turn = (...calls: [name: string, input: object][]) => Promise<string[]>;
/** One model turn: runs this program, and gives what it returned. */
export type Program = (code: string) => Promise<unknown>;

/** Both ways resolve to the model's final answer. */
export interface Task {
  name: string;
  prompt: string;
  callByCall(turn: Turn): Promise<string>;
  codeMode(program: Program): Promise<string>;
}

const pathsIn = (folder: string, listing = ""): string[] =>
  listing.split("\n").map((line) => `${folder}/${line.replace("[FILE] ", "")}`);

const totals: Task = {
  name: "total 12 CSV files",
  prompt: "Total the files in expenses/ by category, and save the totals as totals.json.",
  async callByCall(turn) {
    const [listing] = await turn(["list_directory", { path: "expenses" }]);
    const [text = ""] = await turn(["read_multiple_files", { paths: pathsIn("expenses", listing) }]);
    const sums: Record<string, number> = {};
    for (const [, category = "", cents] of text.matchAll(/^[\d-]+,(\w+),.*,(\d+)$/gm)) {
      sums[category] = (sums[category] ?? 0) + Number(cents);
    }
    await turn(["write_file", { path: "totals.json", content: JSON.stringify(sums) }]);
    return `Saved, in cents: ${JSON.stringify(sums)}`;
  },
  async codeMode(program) {
    await program(`const { content } = await files.list_directory({ path: "expenses" });
const first = content.split("\\n")[0].replace("[FILE] ", "");
return [content, await files.read_text_file({ path: "expenses/" + first, head: 3 })];`);
    const sums = await program(`const { content } = await files.list_directory({ path: "expenses" });
const sums = {};
for (const line of content.split("\\n")) {
  const file = await files.read_text_file({ path: "expenses/" + line.replace("[FILE] ", "") });
  for (const row of file.content.split("\\n").slice(1)) {
    const [, category, , cents] = row.split(",");
    sums[category] = (sums[category] ?? 0) + Number(cents);
  }
}
await files.write_file({ path: "totals.json", content: JSON.stringify(sums) });
return sums;`);
    return `Saved, in cents: ${JSON.stringify(sums)}`;
  },
};

const copy: Task = {
  name: "copy 30 records to memory",
  prompt: "Put the services in services.json into memory, with their owners and what they depend on.",
  async callByCall(turn) {
    const [text = ""] = await turn(["read_text_file", { path: "services.json" }]);
    const services: { name: string; owner: string; dependsOn: string[] }[] = JSON.parse(text);
    const entities = services.map(({ name, owner }) => ({
      name,
      entityType: "service",
      observations: [owner],
    }));
    const relations = services.flatMap(({ name, dependsOn }) =>
      dependsOn.map((to) => ({ from: name, to, relationType: "depends on" })),
    );
    await turn(["create_entities", { entities }], ["create_relations", { relations }]);
    return `Stored ${entities.length} services and ${relations.length} dependencies.`;
  },
  async codeMode(program) {
    await program(`return files.read_text_file({ path: "services.json", head: 12 });`);
    const counts = await program(`const { content } = await files.read_text_file({ path: "services.json" });
const services = JSON.parse(content);
const entities = services.map(({ name, owner }) => ({ name, entityType: "service", observations: [owner] }));
const relations = services.flatMap(({ name, dependsOn }) =>
  dependsOn.map((to) => ({ from: name, to, relationType: "depends on" })));
await memory.create_entities({ entities });
await memory.create_relations({ relations });
return [entities.length, relations.length];`);
    const [services, dependencies] = counts as number[];
    return `Stored ${services} services and ${dependencies} dependencies.`;
  },
};

const observations = [
  "Release moves to Tuesday",
  "The search index is rebuilt",
  "Logs are kept for two weeks",
];
const decisions = { entities: [{ name: "This week", entityType: "decisions", observations }] };

const notes: Task = {
  name: "read 3 notes, save decisions",
  prompt: "Read the meeting notes in notes/, and remember what was decided.",
  async callByCall(turn) {
    const [listing] = await turn(["list_directory", { path: "notes" }]);
    await turn(["read_multiple_files", { paths: pathsIn("notes", listing) }]);
    await turn(["create_entities", decisions]);
    return `Remembered: ${observations.join("; ")}.`;
  },
  async codeMode(program) {
    await program(`const { content } = await files.list_directory({ path: "notes" });
const paths = content.split("\\n").map((line) => "notes/" + line.replace("[FILE] ", ""));
return files.read_multiple_files({ paths });`);
    await program(`return memory.create_entities(${JSON.stringify(decisions)});`);
    return `Remembered: ${observations.join("; ")}.`;
  },
};

const lookUp: Task = {
  name: "read 1 file",
  prompt: "What is in services.json?",
  async callByCall(turn) {
    const [text = ""] = await turn(["read_text_file", { path: "services.json" }]);
    return `${JSON.parse(text).length} services, with their owners and dependencies.`;
  },
  async codeMode(program) {
    const text = await program(`return (await files.read_text_file({ path: "services.json" })).content;`);
    return `${JSON.parse(String(text)).length} services, with their owners and dependencies.`;
  },
};

export const tasks = [totals, copy, notes, lookUp];
