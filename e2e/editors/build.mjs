import { build } from "esbuild";

await build({
  entryPoints: ["src/page.js"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
  loader: { ".css": "text" },
  logLevel: "warning",
});
