/** A server's address, in parts. */
export interface Address {
  /** The host, in lower case. */
  host: string;
  /** The port, if it is given. */
  port?: number;
  /** A SQL Server's named instance, in lower case. */
  instance?: string;
  /** What follows the first slash: an Oracle service, or a container. */
  path?: string;
}

const ADDRESS = new RegExp(
  String.raw`^(?:[a-z][a-z+]*://|//|tcp:\s*)?(?:[^/@]*@)?` +
    String.raw`(?<host>[\w.-]+|\[[\da-f:]+\]|\(local\))(?:\\(?<instance>[\w$#-]+))?` +
    String.raw`(?:\s*[,:]\s*(?<port>\d{1,5}))?(?:/(?<path>[^?]*))?(?:\?.*)?$`,
  "is",
);

/** Reads a host as people write it: `tcp:host,1433`, `host\instance`, a URL, a TNS descriptor. */
export function parseAddress(text: string): Address | undefined {
  const parts = ADDRESS.exec(fromDescriptor(text) ?? text.trim())?.groups;
  if (!parts) return undefined;
  const host = parts.host.toLowerCase().replace(/(?<=\w)\.$/, "");
  const instance = parts.instance?.toLowerCase();
  return {
    host: [".", "(local)", "127.0.0.1", "[::1]"].includes(host) ? "localhost" : host,
    port: parts.port === undefined ? undefined : Number(parts.port),
    instance: instance === "mssqlserver" ? undefined : instance,
    path: parts.path || undefined,
  };
}

function fromDescriptor(text: string): string | undefined {
  const [host, port, service] = ["HOST", "PORT", "(?:SERVICE_NAME|SID)"].map((key) =>
    new RegExp(String.raw`\(\s*${key}\s*=([^()]*)\)`, "i").exec(text)?.[1].trim()
  );
  return host && `${host}${port ? `:${port}` : ""}/${service ?? ""}`;
}

const PRIVATE_ADDRESS = /^(?:10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168)\.[\d.]+$/;

/** Whether a host means something only on one network. */
export function isPrivate(host: string): boolean {
  return !host.includes(".") || PRIVATE_ADDRESS.test(host);
}
