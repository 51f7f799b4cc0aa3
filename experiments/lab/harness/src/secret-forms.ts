/** Where a secret stands in a text, as far as its form or the name beside it can tell. */

export const MASK = '…';

/** Start and end. */
export type Span = [number, number];

const ANYWHERE = /passw|passphrase|secret|token(?!i[sz])|credential|cookie|authorization|apikey/;
const AS_A_WORD = /^(\w*(?<!mon|tur|hot|don)key|\w*(?<!by|com)pass|\w*auth|pwd?|pwrd|jwt|bearer|hmac)\d*$/;
const AS_LAST_WORD = /^(\w*sess(ion)?(id)?|sid|sig|signature|pin|otp|salt|authentication|creds|sas|pat)$/;
/** A bare KEYS is more often a count. */
const AS_LAST_TWO_WORDS = /^(sessionid|(api|access|signing|encryption|private|license|master|ssh)keys)$/;
/** These end the name of something about a secret: TOKEN_TTL, PASSWORD_FILE, KeyError. */
const ABOUT_ONE =
  /^(ttl|timeout|expiry|expires|count|size|length|bits|rounds|rate|limit|space|prefix|enabled|mode|source|mechanism|scheme|provider|type|method|algorithm|name|user|username|file|path|dir|sock|url|uri|endpoint|host|port|addr|s|ms|seconds|error|exception)$/;

export function isSecretName(name: string): boolean {
  const words =
    name
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const last = words.at(-1) ?? '';
  if (/^(max|min|num)$/.test(words[0] ?? '') || ABOUT_ONE.test(last) || /^(OLD)?PWD_?$/.test(name))
    return false;
  return (
    words.some((word) => ANYWHERE.test(word) || AS_A_WORD.test(word)) ||
    AS_LAST_WORD.test(last) ||
    AS_LAST_TWO_WORDS.test(words.slice(-2).join(''))
  );
}

/** A switch, or what only stands for a value. */
export function tellsNothing(value: string): boolean {
  return /^(|…|true|false|on|off|yes|no|none|null|((bearer|basic) )?\{\{[\w-]+\}\})$/i.test(value);
}

const SHELL_REFERENCE = /^(\$[A-Z_][A-Z\d_]*|\$\{\w+\}|\$\(.*)$/;

const form = (source: string, flags = ''): RegExp => new RegExp(source, `dg${flags}`);
const { raw } = String;

const NAME = raw`(?<![\w.%-])(?<name>[\w.%[\]-]{1,80})`;
/** Also as it looks inside another quoted text. */
const QUOTED = raw`\\"(?<escaped>(?:(?!\\").|(?<=\\\\)\\")*)|"(?<double>(?:[^"\\]|\\.)*)|\\?'(?<single>[^']*?)(?=\\?'|$)`;
/** Up to a space, a closing quote or the next parameter. */
const BARE = raw`(?<bare>(?:(?!\\?"|[&;][\w.%[\]-]+=|['),;]+(?:\s|$))\S)+)`;
const VALUE = `(?:${QUOTED}|${BARE})`;
const SCHEME = raw`(?<![\w+.-])[a-z][\w+.-]{0,30}:\/\/`;

/** Every group but `name` is a secret. Where there is a name, it decides. A value is looked ahead at, as it may hold more. */
const FORMS = [
  form(raw`${SCHEME}[^\s:/"]*:(?<password>[^\s/"]+)@`, 'i'),
  // One with an unescaped / in it. What follows a port is a path.
  form(
    raw`${SCHEME}[^\s:/"@]*:(?!(?:\d+|\$\{?\w+\}?)[/?,@])(?<password>(?:(?!:\/\/|[?&][\w.-]+=)[^\s"])+)@`,
    'i',
  ),
  // A token in place of the user.
  form(
    raw`(?!postgres|mysql|mariadb|ssh|git)${SCHEME}(?<user>[^\s:/"@]+(?=:?@)|[^\s:/"@]{20,}(?=:[^\s/"]+@))`,
    'i',
  ),
  // user:password@tcp(host), and Oracle's user/password@host.
  form(
    raw`(?<![^\s"'=])(?!mailto:|jdbc:)[\w.-]+:(?![\w:+]*\/\/)(?<password>[^\s"']{1,200})@(?!sha256)(?=[\w([$])`,
  ),
  form(raw`jdbc:oracle:\w+:\w+\/(?<password>\S+)@`),
  // Queries, forms, DSNs, variables, --token=x and -Dx.password=x.
  form(raw`${NAME}(?:=| = )(?=${VALUE})`),
  form(raw`;\s*(?:password|pwd)=(?<password>[^;"\n]+)(?=;)`, 'i'),
  form(raw`(?<!\S)--?(?!no-|skip-)(?<name>[a-zA-Z][\w.-]*)(?:[ \t]|\\\n)+(?!--)(?=${VALUE})`),
  // JSON, and objects as a log prints them.
  form(
    raw`["'](?<name>[\w.$ -]{1,80})\\?["']\s*(?::|=>)\s*(?=${QUOTED}|(?<other>-?\d+|\[[^[\]]*\]|\{(?:[^{}]|\{[^{}]*\})*\}))`,
  ),
  form(raw`"(?:name|key)":\s*"(?<name>[\w.-]+)",\s*"value":\s*(?:${QUOTED})`),
  form(raw`<(?<name>[\w:.-]+)(?: [^<>]*)?>(?<element>[^<]+)(?=<\/)`),
  form(raw`name="(?<name>[^"]+)"\r?\n\r?\n(?<part>[^\r\n]+)`),
  // Headers within a command or a log.
  form(raw`\b(?:authorization|cookie):[ \t]*(?!(?:bearer|basic) )(?<header>[^\s'"\\][^\n'"\\]*)`, 'i'),
  form(raw`(?:-H|--header)[ =]?['"](?<name>[\w-]+):[ \t]*(?!Bearer |Basic )(?<header>[^\s'"][^'"]*)`),
  form(raw`\b(?:Bearer|bearer|Basic) (?<token>(?=[a-z]*[A-Z\d_~+/=-])[\w.~+/=-]{6,})`),
  form(raw`\bauthorization:[ \t]*(?:bearer|basic) +${BARE}`, 'i'),
  // Clients' own options.
  form(raw`\bconfig set (?<name>\S+) ${VALUE}`),
  form(raw`\b(?:mysql|mariadb)\w*\b[^\n|;&]*? -p${VALUE}`),
  form(raw`\b(?:redis-(?:cli|benchmark)\b[^\n|;&]*? -a|(?:sshpass|mongo\w*|login)\b[^\n|;&]*? -p) +${VALUE}`),
  form(raw`(?<!\S)(?:-u|--user|--proxy-user)[ =]?['"]?[^\s:'"]+:(?!\/\/)${BARE}`),
  form(raw`\b(?:identified by|password) '(?<password>[^']+)`, 'i'),
  // Those that show what they are.
  form(
    raw`(?<![\w-])(?<token>eyJ[\w-]{8,}\.[\w.-]+|(?:gh[pousr]_|github_pat_|glpat-|xox[abps]-|sk[-_]|AKIA|AIza)[\w-]{16,})`,
  ),
  form(raw`(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/(?<token>[\w/-]+)`),
  form(raw`-----BEGIN [A-Z ]*PRIVATE KEY-----(?<key>[^]*?)(?=-----END|$)`),
];

/** As in YAML. In a sentence it is only a colon. */
const COLON_FORM = form(raw`${NAME}:(?:[ \t]+|(?=\\?"))(?!Bearer |Basic |[[{])(?=${VALUE})`);

export function secretSpans(text: string, kind: 'data' | 'prose' = 'data'): Span[] {
  const forms = kind === 'data' ? [...FORMS, COLON_FORM] : FORMS;
  return forms.flatMap((each) =>
    [...text.matchAll(each)].flatMap(({ groups, indices }) => {
      if (groups!.name !== undefined && !isSecretName(groups!.name)) return [];
      return Object.entries(groups!).flatMap(([group, value]): Span[] =>
        group === 'name' || value === undefined || tellsNothing(value) || SHELL_REFERENCE.test(value)
          ? []
          : [indices!.groups![group]!],
      );
    }),
  );
}

/** Spans may overlap. */
export function withoutSpans(text: string, spans: Span[]): string {
  let result = '';
  let done = -1;
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start > done) result += text.slice(Math.max(0, done), start) + MASK;
    done = Math.max(done, end);
  }
  return result + text.slice(Math.max(0, done));
}
