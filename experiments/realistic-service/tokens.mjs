// Prints a signed token for each of 1,000 customers, and leaves the key that verifies them in target/public-key.pem.
import { createPrivateKey, createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';

const CUSTOMERS = 1000;
const LIFETIME_S = 7 * 24 * 3600;

const folder = new URL('target/', import.meta.url);
const [privateFile, publicFile, draft] = ['private-key.pem', 'public-key.pem', `draft-${process.pid}`].map(
  (name) => new URL(name, folder),
);

/** Kept from call to call, since a server from an earlier one may be running. Of two that race, the first wins. */
function signingKey() {
  if (!existsSync(privateFile)) {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    writeFileSync(draft, privateKey.export({ type: 'pkcs8', format: 'pem' }), { mode: 0o600 });
    try {
      linkSync(draft, privateFile);
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    rmSync(draft);
  }
  return createPrivateKey(readFileSync(privateFile));
}

mkdirSync(folder, { recursive: true });
const key = signingKey();
writeFileSync(draft, createPublicKey(key).export({ type: 'spki', format: 'pem' }));
renameSync(draft, publicFile);

const encoded = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');
const now = Math.floor(Date.now() / 1000);
for (let customer = 1; customer <= CUSTOMERS; customer++) {
  const claims = { sub: String(customer), scope: 'orders', iat: now, exp: now + LIFETIME_S };
  const signed = `${encoded({ alg: 'RS256', typ: 'JWT' })}.${encoded(claims)}`;
  console.log(`${signed}.${sign('sha256', Buffer.from(signed), key).toString('base64url')}`);
}
