import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import typescript from 'typescript-eslint'

export default [
  { ignores: ['dist', 'src/api/schema.d.ts'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  ...vue.configs['flat/recommended'],
  { files: ['**/*.vue'], languageOptions: { parserOptions: { parser: typescript.parser } } },
  prettier,
  {
    rules: {
      // TypeScript knows the globals, and which props are optional.
      'no-undef': 'off',
      'vue/require-default-prop': 'off',
      // People's text stays text.
      'vue/no-v-html': 'error',
      'no-eval': 'error',
      'no-new-func': 'error',
      'max-lines': ['error', 400],
    },
  },
]
