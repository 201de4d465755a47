/* The page's scripts are joined into one, so each names what it takes from the others in a
 * "global" comment, and what it gives them in an "exported" one. */
module.exports = {
    root: true,
    extends: "eslint:recommended",
    env: {browser: true, es2020: true},
    parserOptions: {ecmaVersion: 2020},
    rules: {
        "eqeqeq": "error",
        "indent": ["error", 4, {ignoredNodes: ["ConditionalExpression"]}],
        "max-len": ["error", 110],
        "max-lines-per-function": ["error", 60],
        "no-eval": "error",
        /* Users' names must never be parsed as markup. */
        "no-restricted-properties": ["error",
            ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(property => ({property}))],
        "no-shadow": "error",
        "no-var": "error",
        "prefer-const": "error",
        "quotes": ["error", "double", {avoidEscape: true}],
        "semi": "error",
    },
    overrides: [{files: ["tests/**/*.js"], env: {node: true}}],
};
