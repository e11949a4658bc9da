// Takes the place of the MCP SDK's Node shims in the bundle. Theirs bring in Ajv, a third of all that loads at start,
// to check the answers to elicitations. glasshand reads its one answer itself.
export const { process } = globalThis;

export class DefaultJsonSchemaValidator {
  getValidator() {
    throw new Error('This build has no JSON Schema validator');
  }
}
