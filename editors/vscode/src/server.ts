import * as vscode from "vscode";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { ownFiles, servedFiles } from "./files";
import { clickableLenses } from "./lenses";
import { chooseProgram, probe } from "./program";
import { settingsForServer } from "./settings";

export const syncCommand = "tfls.syncSchemas";
export const getCommand = "tfls.get";

const crashLimit = 3;
const crashWindowMs = 3 * 60_000;

// VS Code uses one provider of each of these in a file, so offering them for JSON, YAML
// or Nickel would displace the user's own, or make them choose a formatter.
const exclusiveFeatures = /^textDocument\/(formatting|rangeFormatting|onTypeFormatting|semanticTokens)$/;

class Client extends LanguageClient {
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    if ("registrationType" in feature && exclusiveFeatures.test(feature.registrationType.method)) {
      const initialize = feature.initialize.bind(feature);
      feature.initialize = (capabilities) => initialize(capabilities, ownFiles);
    }
    super.registerFeature(feature);
  }

  // Errors go to the log alone; Server shows one message that says what to do.
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** The server's process: started on demand, restarted after a crash, and explained when it fails. */
export class Server {
  private client?: Client;
  private pending = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts or stops, or its schemas change. */
  readonly onDidChange = this.changed.event;
  /** Why the server is not running, once it has failed. */
  failure?: string;
  wanted = false;

  constructor(
    private readonly extensionFolder: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get program(): string {
    return chooseProgram(vscode.workspace.getConfiguration("tfls").get("path", ""), this.extensionFolder);
  }

  get running(): LanguageClient | undefined {
    return this.client?.state === State.Running ? this.client : undefined;
  }

  /** Starts the server afresh. Calls queue up, so two never leave two processes. */
  restart(): Promise<void> {
    this.wanted = true;
    this.pending = this.pending.then(() => this.stop()).then(() => this.start());
    return this.pending;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(`Stopping the server: ${error}`));
  }

  private async start(): Promise<void> {
    this.failure = undefined;
    this.changed.fire();
    const command = this.program;
    try {
      this.log.info(`Starting ${command}: ${await probe(command)}`);
    } catch (error) {
      return this.fail(`${(error as Error).message} Set tfls.path to the program's full path.`);
    }
    this.client = new Client("tfls", "tfls", { command, args: ["serve"] }, this.options());
    this.client.registerFeature(clickableLenses);
    this.client.onDidChangeState(({ newState }) => {
      this.failure = newState === State.Running ? undefined : this.failure;
      this.changed.fire();
    });
    this.client.onNotification("tfls/schemasChanged", () => this.changed.fire());
    await this.client.start().catch(() => this.fail("The tfls server could not start. See its log, then restart it."));
  }

  private options(): LanguageClientOptions {
    let crashes: number[] = [];
    const settings = () => settingsForServer(vscode.workspace.getConfiguration("tfls"), vscode.workspace.isTrusted);
    return {
      documentSelector: servedFiles,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      // Pulling would show nothing for the closed files of a module.
      initializationOptions: () => ({ ...settings(), diagnostics: "push" }),
      initializationFailedHandler: () => false,
      synchronize: { configurationSection: "tfls" },
      middleware: {
        workspace: {
          configuration: ({ items }) => items.map(({ section }) => (section === "tfls" ? settings() : null)),
          didChangeConfiguration: async () =>
            this.running?.sendNotification("workspace/didChangeConfiguration", { settings: { tfls: settings() } }),
        },
        executeCommand: (command, args, next) => {
          if ((command === syncCommand || command === getCommand) && !vscode.workspace.isTrusted) {
            void vscode.window.showWarningMessage("This command runs this workspace's providers. Trust it first.");
            return undefined;
          }
          return next(command, args);
        },
      },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          crashes = [...crashes.filter((time) => Date.now() - time < crashWindowMs), Date.now()];
          if (!this.failure && crashes.length < crashLimit) {
            return { action: CloseAction.Restart, handled: true };
          }
          this.fail(`The tfls server crashed ${crashLimit} times. See its log, then restart it.`);
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    };
  }

  private fail(message: string): void {
    if (this.failure) {
      return;
    }
    this.failure = message;
    this.log.error(message);
    this.changed.fire();
    void this.explainFailure();
  }

  async explainFailure(): Promise<void> {
    const choice = await vscode.window.showErrorMessage(
      this.failure ?? "The tfls server is still starting.",
      { title: "Show Log", command: "tfls.showLog" },
      { title: "Open Settings", command: "workbench.action.openSettings", argument: "tfls.path" },
      { title: "Restart", command: "tfls.restart" },
    );
    if (choice) {
      await vscode.commands.executeCommand(choice.command, choice.argument);
    }
  }
}
