import * as vscode from "vscode";
import type { Server } from "./server";
import { SERVER_PATH } from "./settings";

export const TROUBLE = {
  missing:
    "apeqe cannot find its program, apeqe-lsp. Install apeqe, then put apeqe-lsp on PATH or " +
    `give its full path in the setting ${SERVER_PATH}.`,
  stopped: "apeqe-lsp has stopped. Nothing is checked until it is restarted.",
};

/** Says what is wrong with the server, if anything, and offers the ways out. */
export async function offerHelp(server: Server): Promise<void> {
  if (server.state !== "missing" && server.state !== "stopped") return;
  const remedy = server.state === "missing" ? "Open the Setting" : "Show the Log";
  const choice = await vscode.window.showWarningMessage(TROUBLE[server.state], remedy, "Try Again");
  if (choice === "Open the Setting") {
    await vscode.commands.executeCommand("workbench.action.openSettings", SERVER_PATH);
  } else if (choice === "Show the Log") {
    server.showLog();
  } else if (choice === "Try Again") {
    await server.restart();
    await offerHelp(server);
  }
}
