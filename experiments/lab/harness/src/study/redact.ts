/** A run is made to be published, so what it stores of a manifest names no path of the machine and no secret. */
import type { Plan } from '#analysis';
import { LIMITS } from '../limits.ts';
import { MASK, isSecretName, tellsNothing } from '../secret-forms.ts';
import { Secrets } from '../secrets.ts';

/** The folders of an absolute path, wherever one begins in a command or value. */
const FOLDERS = /(?<=^|[\s='",]|:(?!\/\/))\/(?:[^\s/'",:]+\/)*(?=[^\s/'",:])/g;
/** A request's path looks like a file's. */
const URL_KEYS = [
  'request',
  'requests',
  'mix',
  'warmup',
  'readyPath',
  'metricsPath',
  'snapshotPath',
  'resetPath',
];
const PROSE_KEYS = ['title', 'question', 'about', 'statement', 'original', 'url', 'hardware'];
/** A whole manifest's worth. Only a body that `load` reads from a file is longer, and it is never stored. */
const MOST_SEARCHED = LIMITS.manifestBytes;
const LOGIN_PATH = /log_?in|sign_?in|auth(?!or)|token/i;

/** Where a string stands in a manifest or a plan. */
interface Spot {
  /** From the top. A list's items have the list's key. */
  keys: string[];
  /** The list or object that holds it. */
  holder: object;
  /** The item before it in a list. */
  previous?: unknown;
}

function mapStrings<T>(
  value: T,
  change: (text: string, spot: Spot) => string,
  spot: Spot = { keys: [], holder: {} },
): T {
  if (typeof value === 'string') return change(value, spot) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value))
    return value.map((item, index) => mapStrings(item, change, { ...spot, previous: value[index - 1] })) as T;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      mapStrings(item, change, { keys: [...spot.keys, key], holder: value }),
    ]),
  ) as T;
}

const isNamed = ({ keys }: Spot): boolean => /^(env|headers)$/.test(keys.at(-2) ?? '');
const isProse = (spot: Spot): boolean => !isNamed(spot) && PROSE_KEYS.includes(spot.keys.at(-1) ?? '');
const isHex = ({ keys }: Spot): boolean => keys.at(-1) === 'bodyHex';
const decoded = (hex: string): string => Buffer.from(hex, 'hex').toString();

/** The end of a variable, header or argument that its name makes a secret, whatever characters it has. */
function declaredSecret(text: string, spot: Spot): string | undefined {
  const { keys, previous } = spot;
  const secret = (name: string | undefined, value = ''): string | undefined =>
    name !== undefined && isSecretName(name) && !tellsNothing(value) ? value : undefined;
  // As a variable, PWD is the working folder only in a shell's own environment.
  if (isNamed(spot)) return secret(keys.at(-1)!.replace(/^PWD$/, 'pwd'), text);
  if (!/^(args|flags)$/.test(keys.at(-1) ?? '')) return undefined;
  const option = typeof previous === 'string' && !text.startsWith('--') ? previous : '';
  const [, name, value] = /^([\w.-]+)(?:=|: ?)(.*)$/s.exec(text) ?? [];
  if (/^(-u|--user)$/.test(option)) return /:(.+)/s.exec(text)?.[1];
  return secret(/^--?(?!no-|skip-)(\w[\w.-]*)$/.exec(option)?.[1], text) ?? secret(name, value);
}

/** Those in a manifest or any part of one, with the variables that it passes on. */
export function secretsIn(manifest: unknown): Secrets {
  const secrets = new Secrets();
  mapStrings(manifest, (text, spot) => {
    secrets.add(declaredSecret(text, spot) ?? '');
    if (spot.keys.at(-1) === 'passEnv') secrets.learnNamed(text, process.env[text] ?? '');
    else if (!isProse(spot)) secrets.learn((isHex(spot) ? decoded(text) : text).slice(0, MOST_SEARCHED));
    return text;
  });
  return secrets;
}

/** All that `passEnv` hands to programs, whatever its name. */
export function passedValues(manifest: unknown): string[] {
  const values: string[] = [];
  mapStrings(manifest, (text, { keys }) => {
    if (keys.at(-1) === 'passEnv') values.push(process.env[text] ?? '');
    return text;
  });
  return values;
}

function maskSetting(text: string, spot: Spot, secrets: Secrets): string {
  if (isHex(spot)) {
    // A binary body names none of its fields, so the path has to speak for it.
    const { path = '' } = spot.holder as { path?: string };
    return LOGIN_PATH.test(path) || secrets.mask(decoded(text)) !== decoded(text) ? MASK : text;
  }
  const declared = declaredSecret(text, spot);
  return declared ? text.slice(0, -declared.length) + MASK : secrets.mask(text);
}

export function withoutSecrets<T>(settings: T, secrets = secretsIn(settings)): T {
  return mapStrings(settings, (text, spot) => maskSetting(text, spot, secrets));
}

export function redact<T>(settings: T, secrets = secretsIn(settings)): T {
  return mapStrings(withoutSecrets(settings, secrets), (text, { keys }) =>
    URL_KEYS.includes(keys[0] ?? '') ? text : text.replace(FOLDERS, `${MASK}/`),
  );
}

/** Names stay as they are, since rows and claims refer to them. */
export function redactPlan(plan: Plan, secrets: Secrets): Plan {
  const visit = (value: unknown, key = ''): unknown => {
    if (key === 'settings' || key === 'services' || key === 'values') return redact(value, secrets);
    if (key === 'post') return withoutSecrets(value, secrets);
    if (typeof value === 'string') return PROSE_KEYS.includes(key) ? secrets.mask(value, 'prose') : value;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => visit(item));
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, visit(item, name)]));
  };
  return visit(plan) as Plan;
}
