import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "dist/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  // What GNOME Shell and KWin give the scripts that run inside them.
  { files: ["src/**/gnome/*.js"], languageOptions: { globals: { imports: "readonly" } } },
  { files: ["src/**/gnome/loader-43.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["src/**/kde/*.js"],
    languageOptions: { globals: { workspace: false, QTimer: false, callDBus: false, daemon: false, name: false } },
  },
];
