import { build, preview } from "vite";

/** Builds the page as users get it, minified, and serves it on loopback while the tests run. */
export default async function serve({ provide }) {
  await build({ logLevel: "error" });
  const server = await preview({ preview: { port: 0 } });
  provide("url", server.resolvedUrls.local[0]);
  return () => server.close();
}
