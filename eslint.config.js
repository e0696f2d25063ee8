import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
    { ignores: [".*", "build", "**/node_modules"] },
    js.configs.recommended,
    {
        files: ["**/*.ts"],
        extends: typescript.configs.recommendedTypeChecked,
        languageOptions: { parserOptions: { project: "src/web/tsconfig.json" } },
        rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
    },
    {
        // Tests and tools run in Node, and send functions to the browser.
        files: ["**/*.js"],
        languageOptions: {
            globals: {
                ...globals.node,
                ...globals.browser,
                fragmill: "readonly",
                failure: "readonly",
                gpu: "readonly",
            },
        },
    },
);
