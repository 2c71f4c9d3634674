const js = require("@eslint/js");

// tsc knows the browser's names, and reports any that is undefined.
module.exports = [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } }];
