import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

// A host loads one HTML file, so scripts, styles and images all go inside it.
export default defineConfig({ plugins: [viteSingleFile()] });
