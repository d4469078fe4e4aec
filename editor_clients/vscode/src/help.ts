import * as vscode from "vscode";
import type { Server } from "./server";
import { PROGRAM, SERVER_PATH, serverPath } from "./settings";

export const DOWNLOAD = "apeqe.downloadModel";

const INSTALL = "Install apeqe";
const SETTING = "Open the Setting";
const LOG = "Show the Log";
const AGAIN = "Try Again";

interface Trouble {
  message: string;
  remedies: string[];
}

/** What is wrong with the server, if anything. */
export function troubleOf({ state, program }: Server): Trouble | undefined {
  switch (state) {
    case "missing":
      if (serverPath() !== PROGRAM) {
        const message = `apeqe cannot find its program at ${serverPath()}, which the setting ${SERVER_PATH} names.`;
        return { message, remedies: [SETTING, AGAIN] };
      }
      return {
        message:
          `apeqe cannot find its program, ${PROGRAM}. Installing it downloads Python and its ` +
          "libraries: some hundred MB, or several GB with an NVIDIA card. If you have it " +
          `already, give its path in the setting ${SERVER_PATH}.`,
        remedies: [INSTALL, SETTING, AGAIN],
      };
    case "notInstalled":
      return {
        message: "apeqe could not be installed. The log says why.",
        remedies: [LOG, INSTALL],
      };
    case "failed":
      return {
        message: `${program} did not start as apeqe's server. The setting ${SERVER_PATH} should name ${PROGRAM}; if it does, the log says why.`,
        remedies: [SETTING, LOG, AGAIN],
      };
    case "stopped":
      return {
        message: `${program} has stopped. Nothing is checked until it is restarted.`,
        remedies: [LOG, AGAIN],
      };
    default:
      return undefined;
  }
}

/** Says what is wrong with the server, if anything, and offers the ways out. */
export async function offerHelp(server: Server): Promise<void> {
  const trouble = troubleOf(server);
  if (!trouble) return;
  const choice = await vscode.window.showWarningMessage(trouble.message, ...trouble.remedies);
  if (choice === SETTING) {
    // A remote window has this setting only among those of the remote machine.
    const command = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
    await vscode.commands.executeCommand(`workbench.action.${command}`, { query: SERVER_PATH });
  } else if (choice === LOG) {
    server.showLog();
  } else if (choice) {
    await (choice === INSTALL ? server.install() : server.restart());
    await offerHelp(server);
  }
}

/** Says why a file has no model, and offers the one that it could have, or else the settings. */
export async function offerModel(message: string, offer: string | null): Promise<void> {
  const remedy = offer ? `Install ${offer}` : "Open the Settings";
  if (!(await vscode.window.showInformationMessage(`apeqe: ${message}`, remedy))) return;
  if (offer) await vscode.commands.executeCommand(DOWNLOAD, offer);
  else await vscode.commands.executeCommand("workbench.action.openSettings", "@ext:apeqe.apeqe");
}
