import { startEditor, startHome } from "../editor";
import { SocketHost } from "./socket-host";

const launch = new URLSearchParams(location.hash.slice(1));

// A new launch on the same port changes only the fragment, which by itself loads nothing.
window.addEventListener("hashchange", () => location.reload());
const job = launch.get("file") ?? "";
(job ? startEditor : startHome)(document.body, new SocketHost(launch.get("token") ?? "", job));
