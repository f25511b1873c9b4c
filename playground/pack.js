// Runs pack.py in the Python that the page will use, since bytecode suits only one version.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, script, gathered, site] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const python = await loadPyodide();
python.mountNodeFS("/calculator", gathered);
python.mountNodeFS("/site", site);
try {
  python.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
