import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

/** Chooses the server: the setting, else the bundled one, else the one on PATH. */
export function chooseProgram(setting: string, extensionFolder: string): string {
  const chosen = setting.trim();
  if (/^~[\\/]/.test(chosen)) {
    return path.join(homedir(), chosen.slice(2));
  }
  const bundled = path.join(extensionFolder, "bin", process.platform === "win32" ? "tfls.exe" : "tfls");
  return chosen || (existsSync(bundled) ? bundled : "tfls");
}

/** Returns the program's version line, or throws an error that says why it cannot serve. */
export async function probe(program: string): Promise<string> {
  let output: string;
  try {
    output = (await promisify(execFile)(program, ["version"], { timeout: 60_000 })).stdout;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") {
      throw new Error(`Cannot find the tfls server "${program}".`, { cause: error });
    }
    if (code === "EACCES") {
      throw new Error(`The tfls server "${program}" is not an executable file.`, { cause: error });
    }
    output = "";
  }
  if (!output.startsWith("tfls ")) {
    throw new Error(`"${program}" is not this extension's server (terraform-ls-rs also calls its program tfls).`);
  }
  return output.trim();
}

/** Asks the program whether it reads a file. One that cannot run reads none. */
export function reads(program: string, file: string): Promise<boolean> {
  return new Promise((resolve) => execFile(program, ["reads", file], { timeout: 60_000 }, (error) => resolve(!error)));
}
