import type { Accessible } from '../model.js';

const secretWords =
  /pass(word|phrase|code|wort)|\b(pin|secret)\b|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|пароль|密码|密碼|口令|パスワード|비밀번호/i;

/** Whether it is a password field. Everything that reads text asks this first. */
export async function isSecret(object: Accessible): Promise<boolean> {
  const masked = await isMasked(object);
  if (masked !== 'empty') return masked;
  // Only its label can tell.
  const [name, attributes] = await Promise.all([object.name(), object.attributes()]);
  return secretWords.test(`${name} ${attributes['placeholder-text'] ?? ''}`);
}

/** It asks for no name, so a name may depend on it. `empty` where the field has no text to tell by. */
export async function isMasked(object: Accessible): Promise<boolean | 'empty'> {
  return (await object.kind()) === 'passwordText' || ((await object.toolkit.isMasked?.(object)) ?? false);
}
