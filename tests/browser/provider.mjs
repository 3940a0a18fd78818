// A real OpenID Connect provider on loopback, with the package's own sign-in and consent pages.
// Arguments: the front end's folder, its port, Mien's callback, and a JSON file of claims, read at each sign-in.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [frontEnd, port, callback, accounts] = process.argv.slice(2);
const { default: Provider } = await import(createRequire(`${frontEnd}/`).resolve("oidc-provider"));

const provider = new Provider(`http://localhost:${port}`, {
  clients: [{ client_id: "mien", client_secret: "the tests+ own: secret%", redirect_uris: [callback] }],
  claims: { openid: ["sub"], profile: ["preferred_username", "groups"], email: ["email"] },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...JSON.parse(readFileSync(accounts))[sub] }) }),
});
// Its pages would fetch a font from the internet.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/g, "");
});
provider.listen(Number(port), "127.0.0.1");
