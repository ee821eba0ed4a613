// Draws the README's chart: bun run bench --json runs.json && bun bench/chart.ts runs.json > docs/runs.svg
import type { Medians } from "./runs";

const SIDES: Record<string, [label: string, colour: string]> = {
  ffi: ["bun-codemode", "#d9480f"],
  quickjs: ["quickjs-emscripten", "#868e96"],
  "isolated-vm": ["isolated-vm", "#868e96"],
  run: ["run", "#868e96"],
};
const [COLUMNS, PANEL_WIDTH, PANEL_HEIGHT, LABEL_WIDTH, BAR_WIDTH, TOP] = [2, 400, 112, 130, 205, 34];

function panel([workload, times]: [string, Record<string, number>], index: number): string {
  const sides = Object.entries(SIDES).flatMap(([name, look]) => {
    const ms = times[name];
    return ms === undefined ? [] : [{ ms, look }];
  });
  const slowest = Math.max(...sides.map(({ ms }) => ms));
  const bars = sides.map(({ ms, look: [label, colour] }, row) => {
    const [y, width] = [10 + row * 19, Math.round((ms / slowest) * BAR_WIDTH)];
    return `<text y="${y + 11}">${label}</text><rect x="${LABEL_WIDTH}" y="${y}" width="${width}" height="14" fill="${colour}"/><text x="${LABEL_WIDTH + width + 5}" y="${y + 11}">${Number(ms.toPrecision(2))}</text>`;
  });
  const [x, y] = [
    12 + (index % COLUMNS) * PANEL_WIDTH,
    TOP + 16 + Math.floor(index / COLUMNS) * PANEL_HEIGHT,
  ];
  return `<g transform="translate(${x} ${y})"><text font-weight="bold">${Bun.escapeHTML(workload)}</text>${bars.join("")}</g>`;
}

const { paced }: Medians = await Bun.file(Bun.argv[2] ?? "runs.json").json();
const panels = Object.entries(paced).map(panel);
const [width, height] = [COLUMNS * PANEL_WIDTH, TOP + Math.ceil(panels.length / COLUMNS) * PANEL_HEIGHT];
const title = "Median ms a run, with 1 ms between runs. Shorter is better; each panel has its own scale.";
console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12" fill="#212529">
<title>${title}</title><rect width="100%" height="100%" fill="#fff"/><text x="12" y="20">${title}</text>
${panels.join("\n")}
</svg>`);
