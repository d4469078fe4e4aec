import { JSONRPCClient, type JSONRPCRequest, type JSONRPCResponse } from "json-rpc-2.0";
import type { Host, Listener } from "../host";
import type { Change, Requests } from "../protocol";
import { Unsent } from "./unsent";

const RETRY_MS = 1000;
const ADVICE = {
  lost: "Your typing is kept. If apeqe has stopped, start it and open this job again.",
  refused: "Start apeqe again, or open the address that it printed when it last started.",
  movedOn: "Your typing has moved to a newer tab. You can close this one.",
};

/** A browser tab that speaks LSP over a websocket to the process that holds the file. */
export class SocketHost implements Host {
  readonly unsent: Unsent;
  private socket: WebSocket | undefined;
  private listener: Listener | undefined;
  private advice = ADVICE.refused;
  private readonly rpc = new JSONRPCClient((message) => {
    if (this.socket?.readyState !== WebSocket.OPEN) throw new Error("Not connected to apeqe.");
    this.socket.send(JSON.stringify(message));
  });

  constructor(
    private readonly token: string,
    private readonly uri: string,
  ) {
    const isConnected = () => this.socket?.readyState === WebSocket.OPEN;
    this.unsent = new Unsent(uri, isConnected, () => {
      if (isConnected()) return;
      this.advice = ADVICE.movedOn;
      this.listener?.disconnected(this.advice);
    });
  }

  connect(listener: Listener) {
    this.listener = listener;
    const socket = new WebSocket(`ws://${location.host}/?token=${encodeURIComponent(this.token)}`);
    this.socket = socket;
    socket.onopen = () => this.initialize().catch(() => socket.close());
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as JSONRPCRequest | JSONRPCResponse;
      if (!("method" in message)) this.rpc.receive(message);
      else if (message.id === undefined) listener.notified(message.method, message.params);
      // The server's questions get no answer here: the page has its own button for a download.
      else socket.send(JSON.stringify({ jsonrpc: "2.0", id: message.id, result: null }));
    };
    socket.onclose = () => {
      listener.disconnected(this.advice);
      this.rpc.rejectAllPendingRequests("The connection to apeqe was lost.");
      setTimeout(() => this.connect(listener), RETRY_MS);
    };
  }

  async request<M extends keyof Requests>(method: M, params: Requests[M]["params"]) {
    return (await this.rpc.request(method, { ...params, uri: this.uri })) as Requests[M]["result"];
  }

  navigate = (job: string | null) => {
    const address = new URLSearchParams({ token: this.token });
    if (job) address.set("file", job);
    if (location.hash === `#${address}`) location.reload();
    else location.hash = address.toString();
  };

  async apply(changes: Change[]) {
    await this.request("apeqe/bilingual/change", { changes });
  }

  private async initialize() {
    await this.rpc.request("initialize", { processId: null, rootUri: null, capabilities: {} });
    this.rpc.notify("initialized", {});
    this.advice = ADVICE.lost;
    this.listener?.connected();
  }
}
