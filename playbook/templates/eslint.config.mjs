// Catches the mistakes that coding agents make. It leaves style alone, and caps complexity rather than lines.
import js from "@eslint/js";
import comments from "@eslint-community/eslint-plugin-eslint-comments";
import { defineConfig, globalIgnores } from "eslint/config";
import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import sonarjs from "eslint-plugin-sonarjs";
import tseslint from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/dist/", "**/build/", "**/coverage/", "**/.next/"]),
  {
    files: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"],
    extends: [js.configs.recommended],
    languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    plugins: { "eslint-comments": comments, "import-x": importX, sonarjs },
    settings: { "import-x/resolver-next": [createTypeScriptImportResolver()] },
    rules: {
      // Imports that do not exist, or that package.json does not declare.
      "import-x/no-unresolved": ["error", { commonjs: true }],
      "import-x/no-extraneous-dependencies": "error",
      // A suppression names its rule and gives a reason after "--".
      "eslint-comments/no-unlimited-disable": "error",
      "eslint-comments/require-description": ["error", { ignore: ["eslint-enable"] }],
      "sonarjs/cognitive-complexity": ["error", 15],
      // Needs a list of the runtime's globals: without one it flags console and process.
      "no-undef": "off",
    },
  },
  {
    // Dropped awaits, misused promises, any and its unsafe use, and @ts-ignore. These need a tsconfig.json.
    files: ["**/*.{ts,tsx,mts,cts}"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  {
    // Tools' config files are often outside tsconfig.json.
    files: ["**/*.config.{ts,mts,cts}"],
    extends: [tseslint.configs.disableTypeChecked],
  },
);
