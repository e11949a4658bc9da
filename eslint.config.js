import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['gnome-extension/**/*.js'],
    languageOptions: { globals: { imports: 'readonly', logError: 'readonly' } },
  },
  { files: ['gnome-extension/extension-43.js'], languageOptions: { sourceType: 'script' } },
  {
    files: ['kwin-script/*.js'],
    languageOptions: {
      sourceType: 'script',
      globals: { workspace: 'readonly', KWin: 'readonly', QTimer: 'readonly', callDBus: 'readonly' },
    },
  },
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Stdout carries the protocol.
      'no-console': 'error',
      'max-lines': ['error', 350],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      // Ports are asynchronous even where one back end has its answer at hand.
      '@typescript-eslint/require-await': 'off',
    },
  },
  {
    files: ['src/platform/atspi/**/*.ts'],
    ignores: ['src/platform/atspi/toolkits/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: 'toolkits/(?!index)', message: 'Reach an adapter through `object.toolkit`.' }] },
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector: 'Literal[value=/^(atk|gail|gtk|qt|chromium|gecko|vcl|libreoffice|soffice|java)\\d?$/i]',
          message: 'Only toolkits/ may ask which toolkit a program uses. Add a method to `Toolkit` instead.',
        },
      ],
    },
  },
);
