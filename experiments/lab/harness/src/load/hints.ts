/** What to do about a failed request. The generator names what it met, and knows nothing of options or keys. */
import type { Settings } from '../study/schema.ts';
import type { Result } from './source.ts';
import type { Traffic } from './traffic.ts';

/** What the same settings are called by `load`, and in a manifest. */
const OPTIONS = {
  withTls: 'Use https://',
  withoutTls: 'Use http://',
  cacert: '--cacert FILE',
  insecure: '--insecure',
  name: "in the URL or with -H 'Host: name'",
  protocol: (name: string) => `--protocol ${name}`,
};
type Words = typeof OPTIONS;
const KEYS: Words = {
  withTls: 'Add "client: { tls: {} }"',
  withoutTls: 'Remove "client.tls"',
  cacert: '"client.tls.cacert"',
  insecure: '"client.tls.insecure: true"',
  name: 'as "client.tls.serverName"',
  protocol: (name) => `"client.protocol: ${name}"`,
};

function tlsHint(failure: string, { tls }: Traffic, words: Words): string | undefined {
  const { withTls, withoutTls, cacert, insecure, name } = words;
  const skip = `To skip the check, give ${insecure}.`;
  const trust = `Give it, or its authority's certificate, with ${cacert}. ${skip}`;
  const p521 = tls?.insecure ? 'P-521 works over TLS 1.3' : `P-521 works over TLS 1.3 with ${insecure}`;
  const hints: [RegExp, string][] = [
    [/speaks TLS/, `${withTls}.`],
    [/not speak TLS/, `${withoutTls}.`],
    [
      /client certificate/,
      'None can be sent: make it optional, or measure behind the proxy that asks for it.',
    ],
    [/neither TLS/, 'Enable one of them on the server.'],
    [/none of the ciphers/, `Enable ECDHE with AES-GCM or ChaCha20 on the server. ${p521}.`],
    [/no subjectAltName/, `Issue it again with one, such as subjectAltName=DNS:localhost. ${skip}`],
    [
      /without its intermediate/,
      `Have the server send its whole chain, or give that with ${cacert}. ${skip}`,
    ],
    [/is self-signed|is not trusted/, trust],
    [/for another host/, `Use the name that it is for, ${name}. ${skip}`],
    [/serves no host/, `Use a name that it serves, ${name}.`],
    [/server's certificate/, `To measure all the same, give ${insecure}.`],
  ];
  return hints.find(([cause]) => cause.test(failure))?.[1];
}

function protocolHint(failure: string, { protocol, tls }: Traffic, words: Words): string | undefined {
  const [http1, http2, grpc] = ['http1', tls ? 'h2' : 'h2c', 'grpc'].map(words.protocol);
  if (protocol === 'http1')
    return /(answered in|may speak).*HTTP\/2/.test(failure) ? `Try ${http2}, or ${grpc}.` : undefined;
  if (/(answered in|may speak) HTTP\/1\.1/.test(failure)) return `Try ${http1}.`;
  if (protocol === 'grpc')
    return /(no|without( a)?) grpc-status/.test(failure)
      ? `If it is no gRPC server, try ${http2}.`
      : undefined;
  return /status 415/.test(failure) ? `If it is a gRPC server, try ${grpc}.` : undefined;
}

/** Begins with a space, or is empty. */
export function hintOn(failure: string, traffic: Traffic, words = OPTIONS): string {
  const hint = tlsHint(failure, traffic, words) ?? protocolHint(failure, traffic, words);
  return hint ? ` ${hint}` : '';
}

/** For a study's server that failed its probe. Of a mix, it names the requests that did. */
export function describeFault(
  fault: string,
  { requests }: Result,
  { mix }: Settings,
  traffic: Traffic,
): string {
  const names = Object.keys(mix ?? {}).filter((_, index) => requests[index]?.failed);
  const which = names.map((name) => `"${name}"`).join(', ');
  const subject = which && `${names.length > 1 ? 'requests' : 'request'} ${which} `;
  return `The server did not answer ${subject}rightly: ${fault}.${hintOn(fault, traffic, KEYS)}`;
}
