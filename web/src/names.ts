/** The names of files, as people and browsers give them. */

const WRAPPER = /\.(p7s|p7m|p7e|p7|sig|sgn|cms)$/i;
/** What a browser puts before the last ending when it saves a name twice. */
const COPY = / ?\(\d+\)$/;

/** Whether a name is one that signed files have. */
export function isNamedAsSigned(name: string): boolean {
  return WRAPPER.test(name) || /\.(asice|asics|sce|scs)$/i.test(name);
}

function split(name: string): [string, string] {
  const ending = /\.[\p{L}\p{N}]{1,8}$/u.exec(name)?.[0] ?? "";
  return [name.slice(0, name.length - ending.length), ending];
}

/** The name of what a message holds: `invoice.pdf (1).p7s` gives `invoice (1).pdf`. */
export function innerName(name: string): string {
  const bare = name.replace(WRAPPER, "");
  const [stem, ending] = split(bare.replace(COPY, ""));
  return stem + (COPY.exec(bare)?.[0] ?? "") + ending;
}

/** Whether two names are of one file, perhaps saved twice. */
export function isSameName(a: string, b: string): boolean {
  const plain = (name: string): string => {
    const [stem, ending] = split(name.normalize());
    return (stem.replace(COPY, "") + ending).toLowerCase();
  };
  return plain(a) === plain(b);
}

/** A name to save a document under. One with no ending gets that of its content. */
export function savedName(name: string, head: Uint8Array): string {
  const last = name.split(/[/\\]/).pop() ?? "";
  const plain = innerName(last).replace(/[\p{Cc}\p{Bidi_Control}]/gu, "_") || "document";
  if (/\.\p{L}[\p{L}\p{N}]{0,7}$|\.7z$/u.test(plain)) return plain;
  const start = new TextDecoder().decode(head.subarray(0, 512));
  const endings: [RegExp, string][] = [
    [/^%PDF-/, "pdf"],
    [/^PK.*word\//s, "docx"],
    [/^PK/, "zip"],
    [/^\s*<\?xml/, "xml"],
    [/^[\P{Cc}\s]*$/u, "txt"],
  ];
  return `${plain}.${endings.find(([pattern]) => pattern.test(start))?.[1] ?? "bin"}`;
}

/** The common name in a name such as `C=UA, CN=Example`, or else all of it. */
export function shortName(name: string): string {
  const attributes = name.match(/(?:\\.|[^\\,+])+/gsu) ?? [];
  const common = attributes.map((each) => each.trimStart()).find((each) => each.startsWith("CN="));
  return common?.slice(3).replace(/\\([,+\\])/g, "$1") ?? name;
}
