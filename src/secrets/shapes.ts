// Secrets that are known by how they look, whatever they are called.

import { type Hit, HOLE, isStandIn } from "./values.ts";

interface Shape {
  rule: string;
  /** Occurs, in some letter case, in every text that the pattern matches. */
  hint: string;
  /** Its last group that took part is the secret, and ends the match. */
  pattern: RegExp;
  confirm?: (secret: string) => boolean;
}

const URL_PART = String.raw`((?!\{\{)[^\s&;,"'<>)\\]+)`;
const WEBHOOKS = [
  String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/`,
  String.raw`(?:webhook|outlook)\.office(?:365)?\.com/webhook(?:b2)?/`,
  String.raw`discord(?:app)?\.com/api/webhooks/`,
  String.raw`hooks\.zapier\.com/hooks/catch/`,
  String.raw`api\.telegram\.org/bot`,
  String.raw`events\.pagerduty\.com/integration/`,
];
const TOKENS = [
  String.raw`eyJ[\w-]{8}[\w-]*\.[\w-]+\.[\w-]*`, // JSON Web Token
  String.raw`(?:gh[pousr]_|github_pat_|glpat-)[A-Za-z\d]{16}[\w-]*`,
  String.raw`xox[abeprs]-[\w-]{10}[\w-]*`, // Slack
  String.raw`d(?:api|ose)[\da-f]{32}(?:-\d)?`, // Databricks
  String.raw`A[KS]IA[A-Z\d]{16}\b`, // AWS
  String.raw`AIza[\w-]{35}|ya29\.[\w.-]{20}[\w.-]*`, // Google
  String.raw`sk-(?:(?:proj|ant)-[\w-]{20}|[A-Za-z\d]{32})[\w-]*`,
  String.raw`[sr]k_(?:live|test)_[A-Za-z\d]{16}\w*`, // Stripe
  String.raw`SG\.[\w-]{22}\.[\w-]{43}`, // SendGrid
  String.raw`[\w~.-]{3}[78]Q~[\w~.-]{31,34}`, // Microsoft Entra client secret
];

const SHAPES: Shape[] = [{
  rule: "signed_url",
  hint: "sig|cred",
  pattern: new RegExp(
    String
      .raw`(?:^|[?&;"']|%26|%3F|\\u0026)(?:sig|signature|x-(?:amz|goog)-signature)(?:=|%3D)${URL_PART}`,
    "gi",
  ),
}, {
  rule: "signed_url",
  hint: "code=",
  // A short `code` is a country or a product, unless a function app takes it.
  pattern: new RegExp(
    String.raw`[?&]code=(?:(?=[\w%+/=-]{16})|(?<=azurewebsites\.net/\S{0,200}))${URL_PART}`,
    "gi",
  ),
}, {
  rule: "webhook",
  hint: String.raw`hook|\.org/bot|pagerduty`,
  pattern: new RegExp(`(?:${WEBHOOKS.join("|")})${URL_PART}`, "gi"),
}, {
  rule: "url_user_info",
  hint: "://",
  pattern: new RegExp(
    String
      .raw`://[^\s:/"?;]{0,200}:(?![\d${HOLE}]+[/;?,])((?:[^\s"/]+|(?:(?!://)[^\s"@]){1,200}))(?=@[\w[{$${HOLE}])`,
    "g",
  ),
}, {
  rule: "url_user_info",
  hint: "://|oracle:|sqlplus",
  pattern:
    /https?:\/\/([\w-]{20,200})(?=:?@)|(?:oracle:\w+:|sqlplus (?:-\w+ )?)\w+\/([^\s@/]+)(?=@)/gi,
}, {
  rule: "token",
  hint: "bearer",
  pattern: /\bbearer +([\w.~+/-]*[\w~+/-]=*)/gi,
  confirm: (token) => token.length >= 20 || (token.length >= 6 && /\d/.test(token)),
}, {
  rule: "token",
  hint: "basic ",
  pattern: /\bbasic +([a-z\d+/]+=*)/gi,
  confirm: (token) =>
    /^(?:[^=]{4}){1,500}(?:[^=]{2}==|[^=]{3}=)?$/.test(token) && /^[ -~]*:/.test(atob(token)) &&
    /^[ -~]+$/.test(atob(token)),
}, {
  rule: "token",
  hint: String.raw`eyJ|gh[pousr]_|xox|dapi|dose|A[KS]IA|AIza|ya29|sk-|k_live|k_test|SG\.|Q~`,
  pattern: new RegExp(String.raw`(?<![\w-])(${TOKENS.join("|")})`, "g"),
}, {
  rule: "storage_key",
  hint: "==",
  pattern: /(?<![A-Za-z\d+/])([A-Za-z\d+/]{86}==)/g,
}, {
  rule: "private_key",
  hint: "key",
  pattern:
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----([^]*?(?=-----END|-----BEGIN)|[\w\s+/=\\]*)/g,
}];

/** Every text that holds a secret of a known shape holds one of these. */
export const SHAPE_HINT: string = SHAPES.map(({ hint }) => hint).join("|");

const HINTS = SHAPES.map(({ hint }) => new RegExp(hint, "i"));

/** Finds signed URLs, webhooks, passwords in URLs, tokens and keys. */
export function findShapes(text: string): Hit[] {
  const hits: Hit[] = [];
  SHAPES.forEach(({ rule, pattern, confirm }, index) => {
    if (!HINTS[index].test(text)) return;
    for (const match of text.matchAll(pattern)) {
      const secret = match.findLast((group) => group !== undefined)!;
      if (isStandIn(secret) || confirm?.(secret) === false) continue;
      const end = match.index + match[0].length;
      hits.push({ start: end - secret.length, end, rule });
    }
  });
  return hits;
}
