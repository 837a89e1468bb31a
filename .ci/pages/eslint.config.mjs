import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc finds unknown names, and knows the browser's.
      'no-undef': 'off',
      eqeqeq: 'error',
      'no-sequences': ['error', { allowInParentheses: false }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
];
