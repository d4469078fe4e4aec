import { startEditor } from "../editor";
import { SocketHost } from "./socket-host";

const launch = new URLSearchParams(location.hash.slice(1));

// A new launch on the same port changes only the fragment, which by itself loads nothing.
window.addEventListener("hashchange", () => location.reload());
startEditor(document.body, new SocketHost(launch.get("token") ?? "", launch.get("file") ?? ""));
