import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig(({ command }) => ({
  base: command === "build" ? "/static/app/" : "/",
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  // `npm run dev` serves the pages and passes API calls to a running `mien serve`.
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", ws: true } }, fs: { allow: [".", "../docs"] } },
  build: {
    outDir: "../webapp/static/app",
    emptyOutDir: true,
    // The first with light-dark(), which the styles use.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    reportCompressedSize: false,
    chunkSizeWarningLimit: 900,
  },
}));
